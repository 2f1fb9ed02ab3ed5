"""Read a study back from its store, once sure that it is still the same study."""

import builtins

from mcdoc._engine.pool import Pool
from mcdoc.studies._scenarios import Scenario
from mcdoc.studies._store import Store
from mcdoc.studies.replicates import Model, Record, differences, run


def resume(
    store: Store, model: Model, scenarios: list[Scenario], pool: Pool
) -> list[dict[int, Record]]:
    """Give each scenario's stored replicates, after replaying a few of them."""
    stored = [store.records(scenario) for scenario in scenarios]
    known = [pair for pair in zip(scenarios, stored, strict=True) if pair[1]]
    known = known or [(s, store.records(s)) for s in store.scenarios()[:1]]
    samples = [(s, i, records[i]) for s, records in known for i in _to_replay(records)]
    seed = store.seed

    def compare(number: int) -> str | None:
        scenario, index, old = samples[number]
        changes = differences(old, run(model, scenario, index, seed))
        for name, (was, now) in changes.items():
            return (
                f"for replicate {index} of {scenario.values} the store has "
                f"{name} = {was!r}, and replicate now gives {now!r}"
            )
        return None

    for change in pool.in_order(compare, range(len(samples))):
        if change:
            raise ValueError(
                f"The model has changed: {change}. The store is unchanged. Restore the "
                "function and its library versions, or start a store with another name."
            )
    return stored


def _to_replay(records: dict[int, Record]) -> list[int]:
    """Choose a replicate that worked and one that failed."""
    worked = [i for i, record in records.items() if not record.error]
    failed = [
        i
        for i, record in records.items()
        if record.error and not _is_passing(record.error)
    ]
    # Yes-or-no outputs often agree by luck, so more of those are needed.
    telling = worked and records[worked[0]].looks_random()
    return worked[: 1 if telling else 20] + failed[:1]


def _is_passing(error: str) -> bool:
    """Say whether a failure was the machine's, not the model's, so need not recur."""
    name = error.partition(":")[0]
    kind = getattr(builtins, name, Exception)
    return issubclass(kind, OSError | MemoryError) or "Timeout" in name
