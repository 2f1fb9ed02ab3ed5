"""Run replicates a second time, to see that a store or a worker has this model."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from mcdoc.studies._fingerprint import Fingerprint, changes, fingerprint, steady
from mcdoc.studies._records import CRASH, Record, difference
from mcdoc.studies._runner import Runner
from mcdoc.studies._store import Contents
from mcdoc.studies._workers import RestartingPool, Result

REPLAY_SECONDS = 2.0
FIRST_SECONDS, MOST_FIRST = 1.0, 300  # what `check_first` may spend

WORKER_ADVICE = (
    "A worker imports your modules afresh, so it misses a value that was set after "
    "import. Put the value in the scenario, or in functools.partial."
)


def check_stored(
    runner: Runner, contents: Contents, pool: RestartingPool
) -> tuple[Runner, int]:
    """Replay stored replicates until time is up. Give their runner, and a good job."""
    asked = {scenario.key for scenario in runner.grid}
    known = list(zip(contents.grid, contents.records, strict=True))
    # Other scenarios are replayed only if they must be: the function may not take them.
    shared = [(scenario, done) for scenario, done in known if scenario.key in asked]
    worked = [(s, done) for s, done in known if any(r.rows for r in done.values())]
    if not any(scenario.key in asked for scenario, _ in worked):
        shared.append(worked[0])
    # The new scenarios come too, since those shared may have nothing random in them.
    old = {scenario.key for scenario in contents.grid}
    new = [scenario for scenario in runner.grid if scenario.key not in old]
    runner = replace(runner, grid=[*(scenario for scenario, _ in shared), *new])
    stored = {
        runner.job(s, i): record
        for s, (_, done) in enumerate(shared)
        for i, record in done.items()
        if record.is_replayable()
    }
    required = {
        runner.job(s, i)
        for s, (_, done) in enumerate(shared)
        for i in _fewest(done, runner.timings)
    }
    spread = np.random.default_rng(0).permutation(list(stored)).tolist()
    jobs = [*sorted(required), *(job for job in spread if job not in required)]

    with closing(pool.run(runner, jobs)) as results:
        for seconds, (job, record) in _timed(results, pool):
            if change := difference(stored[job], record, runner.timings):
                raise ValueError(
                    f"The model has changed: for {runner.describe(job)} the store has "
                    f"{change.name} = {change.old!r}, and replicate now gives "
                    f"{change.new!r}. The store is unchanged. Restore the function and "
                    "its library versions, or start a store with another name."
                )
            required.discard(job)
            if seconds > REPLAY_SECONDS and not required:
                break
    return runner, next(job for job in jobs if stored[job].rows)


def check_settings(runner: Runner, pool: RestartingPool, job: int) -> None:
    """Compare fingerprints with a worker, since yes-or-no outputs agree by luck."""

    def now(_: int) -> Fingerprint:
        return fingerprint(runner.model)

    def through_a_run(_: int) -> Fingerprint:
        before = now(0)
        runner.run(job)
        return steady(before, now(0))

    if pool.is_here:
        return
    for look in (now, through_a_run):  # the second leaves out counters and caches
        [there] = pool.pool.in_order(look, range(1))
        if not (names := changes(look(0), there)):
            return
    raise ValueError(
        f"The workers have another model: it differs in {names}. {WORKER_ADVICE} If "
        "the difference cannot alter any result, pass same_model=True."
    )


def check_first(
    runner: Runner, pool: RestartingPool, results: Iterator[Result]
) -> list[Result]:
    """Take the first results, and repeat them here before any is kept."""
    first: list[Result] = []
    for seconds, (job, record) in _timed(results, pool):
        first.append((job, record))
        start = time.perf_counter()
        if pool.is_here:
            if _is_telling(record, runner.timings):
                break
            if job >= len(runner.grid):  # the rest have been run twice already
                runner.check_repeats(job, record)
        elif record.error != CRASH and (change := runner.rerun(job, record)):
            runner.check_repeats(job, runner.run(job))
            raise ValueError(
                f"The workers have another model: for {runner.describe(job)} a worker "
                f"gives {change.name} = {change.old!r}, and this process gives "
                f"{change.new!r}. {WORKER_ADVICE}"
            )
        seconds += time.perf_counter() - start
        if seconds > FIRST_SECONDS or len(first) == MOST_FIRST:
            break
    return first


def _fewest(records: dict[int, Record], timings: frozenset[str]) -> list[int]:
    """Choose what is replayed however long it takes: a success and a failure."""
    worked = [i for i, record in records.items() if record.rows]
    failed = [i for i, r in records.items() if r.error and r.is_replayable()]
    # Yes-or-no outputs often agree by luck, so more of those are needed.
    telling = worked and records[worked[0]].looks_random(timings)
    return worked[: 1 if telling else 20] + failed[:1]


def _is_telling(record: Record, timings: frozenset[str]) -> bool:
    """Say whether one repeat is enough: whether no output can well agree by luck."""
    values = [x for row in record.rows for k, x in row.items() if k not in timings]
    coarse = any(isinstance(x, int) for x in values)  # a boolean, or a count
    return record.looks_random(timings) and not coarse


def _timed(
    results: Iterator[Result], pool: RestartingPool
) -> Iterator[tuple[float, Result]]:
    """Give each result with the time so far, less the workers' start."""
    start = time.perf_counter() if pool.is_here else None
    for result in results:
        start = start or time.perf_counter()
        yield time.perf_counter() - start, result
