"""Run one replicate of a study again, to debug it."""

from collections.abc import Mapping
from typing import Any

from mcdoc import _checks
from mcdoc._engine.seeds import Rng, seed_from, stream
from mcdoc.studies._runner import EXAMPLE, Model, check_signature
from mcdoc.studies._scenarios import Scenario, whole


def replay(
    replicate: Model, scenario: Mapping[str, Any], index: int, *, rng: Rng
) -> Any:
    """Run one replicate of a study again, and let its exception through.

    Parameters
    ----------
    replicate : callable
        The function that was given to `study`.
    scenario : dict
        The values of one scenario, as a dict.
    index : int
        The number in the table's ``replicate`` column.
    rng : int
        The study's seed, which is also in the table's ``attrs["seed"]``.

    Returns
    -------
    dict or list of dict
        Whatever `replicate` returns.

    Examples
    --------
    >>> import mcdoc
    >>> def mean(rng, n):
    ...     return {"estimate": float(rng.normal(size=n).mean())}
    >>> table = mcdoc.study(mean, {"n": [5]}, repeats=100, rng=1)
    >>> again = mcdoc.replay(mean, {"n": 5}, 99, rng=1)
    >>> print(again["estimate"] == table.loc[99, "estimate"])
    True
    """
    _checks.function("replicate", replicate, EXAMPLE)
    if rng is None:
        raise ValueError("rng must be the study's seed, table.attrs['seed']; got None.")
    checked = Scenario.of(scenario)
    if not isinstance(scenario, Mapping):  # a table's row of numbers turns 5 into 5.0
        checked = Scenario.of({k: whole(v) for k, v in checked.values.items()})
    elif scenario and all(isinstance(value, list) for value in scenario.values()):
        raise ValueError(
            f"scenario must hold one value for each name, got the grid {scenario}. "
            "If a list is really one value, write it as a tuple."
        )
    check_signature(replicate, checked)
    index = _checks.count("index", index, least=0)
    return replicate(stream(seed_from(rng), checked.key, index), **checked.values)
