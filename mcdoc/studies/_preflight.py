"""Check the reader's code by running replicates again. No check reads the clock."""

import logging
from collections.abc import Generator
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from mcdoc._checks import ModelError
from mcdoc.studies._fingerprint import Fingerprint, changes, fingerprint, mark_state
from mcdoc.studies._records import CRASHED, Record, Records, Result, difference
from mcdoc.studies._workers import RestartingPool
from mcdoc.studies.replicate import Runner

# Flags and counts often agree by luck: 30 trials catch, 19 times in 20, a slip that
# changes one replicate in ten, and 300 trials one in a hundred.
MIN_CHECKED, MAX_CHECKED = 30, 300
PROPORTION_CHECKED = 0.1  # of the replicates, between those bounds
CHECKED_LOCALLY = 10  # few, since the workers wait while the calling process runs them

USE_RNG = (
    "Pass rng, or rng.integers(2**32), to every function that takes a generator or a "
    "seed, and write rng.normal() for np.random.normal()."
)
NO_SEED = "If the model cannot be seeded, pass check=False."
NEW_METHOD = (
    "To add a method, run it alone in a new store, with the same seed and the same "
    "code to draw the data, and stack the tables with pandas.concat: they pair exactly."
)
ON_WORKERS = (
    "A worker imports your modules afresh, so it misses a value that was set after "
    "import. Put the value in the scenario, or in functools.partial."
)

log = logging.getLogger("mcdoc")


def count_to_check(scenarios: int, repeats: int) -> int:
    """Say how many replicates are run again, as the docstring of `study` does."""
    proportional = int(PROPORTION_CHECKED * scenarios * repeats)
    return max(min(proportional, MAX_CHECKED), MIN_CHECKED, 2 * scenarios)


def replay_stored(
    runner: Runner, pool: RestartingPool, worked: Records, n_checked: int
) -> None:
    """Run stored replicates again, and expect the outputs that the store has."""
    # Other scenarios are replayed only if they must be: the function may not take them.
    shared = [scenario for scenario in runner.grid if scenario in worked]
    runner = replace(runner, grid=shared or list(worked)[:1])
    stored: dict[int, Record] = {}
    first: dict[tuple[bool, int], int] = {}
    for s, scenario in enumerate(runner.grid):
        for index, record in worked[scenario].items():
            if record != CRASHED and not record.is_transient():
                stored[job := index * len(runner.grid) + s] = record
                first.setdefault((not record.rows, s), job)
    # A success and a failure from each scenario, then a sample of the whole store.
    sample = np.random.default_rng(0).permutation(list(stored))[:n_checked].tolist()
    jobs = list(dict.fromkeys([first[key] for key in sorted(first)] + sample))[
        :n_checked
    ]

    # One runs here, so that the model's counters and caches are seen to move.
    here = [(jobs[0], runner.run(jobs[0]))]
    for job, record in chain(here, pool.run(runner, runner.run, jobs[1:], CRASHED)):
        if change := difference(stored[job], record, runner.timings):
            name, old, new = change
            raise ModelError(
                f"The model has changed: for {runner.describe(job)} the store has "
                f"{name} = {old!r}, and replicate now gives {new!r}. The store is "
                "unchanged. Restore the function and its library versions, or start a "
                f"store with another name. {NEW_METHOD} {NO_SEED}"
            )


def run_with_checks(
    runner: Runner, pool: RestartingPool, jobs: list[int], same_model: bool, new: bool
) -> Generator[Result, None, None]:
    """Run each job twice, and yield it once it has passed, to be saved meanwhile."""
    local = [] if pool.is_here else jobs[:CHECKED_LOCALLY]
    watched = [] if same_model else local[:1]
    used: dict[str, bool] = {}  # for each scenario that worked: did it draw from rng?
    task = partial(_run_twice, runner, watched)
    for job, (record, on_worker) in pool.run(
        runner, task, jobs, (CRASHED, Fingerprint())
    ):
        if job in local and record != CRASHED:
            _compare_with_worker(runner, job, record, on_worker)
        if record.rows:
            name = str(runner.locate(job)[0].values)
            used[name] = used.get(name, False) or record.used_rng
        yield job, record
    if new and used and not any(used.values()):
        raise ModelError(
            "replicate must take all its randomness from the rng it is given, but it "
            f"never used it, so every replicate would be the same. {USE_RNG} {NO_SEED}"
        )
    if unused := [name for name in used if not used[name]]:
        log.warning(
            f"replicate never used rng in {', '.join(unused[:3])}. That is right if "
            "nothing there is random, and wrong if it has a fixed seed of its own."
        )


def _run_twice(
    runner: Runner, watched: list[int], job: int
) -> tuple[Record, Fingerprint]:
    """Expect the same outputs twice. Give a watched job's fingerprint as well."""
    before = fingerprint(runner.model) if job in watched else {}
    record = runner.run(job)
    change = difference(record, runner.run(job), runner.timings)
    if change and (name := change[0]) != "error":  # a fit may run out of time only once
        unused = "" if record.used_rng else "it never used it, and "
        timed = f"Only if that output is a running time, pass timings=[{name!r}]. "
        is_flag = any(isinstance(value, bool) for value in change[1:])
        raise ModelError(
            "replicate must take all its randomness from the rng it is given, but "
            f"{unused}the same rng gave another {name!r}. {USE_RNG} "
            f"{'' if is_flag else timed}{NO_SEED}"
        )
    return record, before and mark_state(before, fingerprint(runner.model))


def _compare_with_worker(
    runner: Runner, job: int, record: Record, on_worker: Fingerprint
) -> None:
    """Run a worker's job here. Compare settings too, since flags agree by luck."""
    before = on_worker and fingerprint(runner.model)
    again = runner.run(job)
    if on_worker and (
        names := changes(mark_state(before, fingerprint(runner.model)), on_worker)
    ):
        raise ModelError(
            f"The workers have another model: it differs in {names}. {ON_WORKERS} If "
            "the difference cannot alter any result, pass same_model=True."
        )
    change = difference(record, again, runner.timings)
    if change and not (record.is_transient() or again.is_transient()):
        raise ModelError(
            f"The workers have another model: for {runner.describe(job)} a worker "
            f"gives {change[0]} = {change[1]!r}, and here it is {change[2]!r}. "
            + ON_WORKERS
        )
