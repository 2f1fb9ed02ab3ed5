"""Check that the user's function is reproducible, by running some replicates again.

No check depends on timing, so a slow machine reaches the same verdict as a fast one.
"""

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

# Boolean and integer outputs often agree by luck, so many replicates must be checked.
# With probability 95%, 30 checks catch a mistake that changes one replicate in ten, and
# 300 checks catch a mistake that changes one in a hundred.
MIN_CHECKED, MAX_CHECKED = 30, 300
PROPORTION_CHECKED = 0.1  # Between those bounds, check this proportion of replicates.
# This many of the workers' replicates are also run in the calling process. The number
# is small because the workers wait meanwhile.
CHECKED_LOCALLY = 10

USE_RNG = (
    "Pass rng, or rng.integers(2**32), to every function that takes a generator or a "
    "seed, and write rng.normal() instead of np.random.normal()."
)
NO_SEED = "If the model cannot be seeded, pass check=False."
NEW_METHOD = (
    "To add a method, run it alone in a new store, with the same seed and the same "
    "code to draw the data. It then sees the same data sets, so you can stack the two "
    "tables with pandas.concat."
)
ON_WORKERS = (
    "A worker imports your modules afresh, so it does not see a value that you set "
    "after importing them. Put the value in the scenario, or bind it to your function "
    "with functools.partial."
)

log = logging.getLogger("mcdoc")


def count_to_check(scenarios: int, repeats: int) -> int:
    """Return the number of replicates to run again. The notes of `study` state it."""
    proportional = int(PROPORTION_CHECKED * scenarios * repeats)
    return max(min(proportional, MAX_CHECKED), MIN_CHECKED, 2 * scenarios)


def replay_stored(
    runner: Runner, pool: RestartingPool, worked: Records, n_checked: int
) -> None:
    """Run some stored replicates again, and raise `ModelError` if an output differs."""
    # Prefer the stored scenarios that this call also asks for, because the function may
    # not accept the others.
    shared = [scenario for scenario in runner.grid if scenario in worked]
    runner = replace(runner, grid=shared or list(worked)[:1])
    stored: dict[int, Record] = {}
    first: dict[tuple[bool, int], int] = {}
    for s, scenario in enumerate(runner.grid):
        for index, record in worked[scenario].items():
            if record != CRASHED and not record.is_transient():
                stored[job := index * len(runner.grid) + s] = record
                first.setdefault((not record.rows, s), job)
    # Take a success and a failure from each scenario, then a sample of the whole store.
    sample = np.random.default_rng(0).permutation(list(stored))[:n_checked].tolist()
    chosen = [first[key] for key in sorted(first)] + sample
    jobs = list(dict.fromkeys(chosen))[:n_checked]

    # Run one job in this process. Any counter or cache in the model then changes, and
    # the fingerprint can mark it as state.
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
    """Run each job twice, and raise `ModelError` if the two runs differ.

    Each result is yielded as soon as it passes, so that it can be saved. `new` says
    that no earlier results exist, in which case some scenario must use its generator.
    """
    local = [] if pool.is_here else jobs[:CHECKED_LOCALLY]
    watched = [] if same_model else local[:1]
    # For each scenario that worked, whether it drew from its generator.
    used: dict[str, bool] = {}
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
            "never used rng. Either every replicate would be the same, or the study "
            f"could not be repeated. {USE_RNG} {NO_SEED}"
        )
    if unused := [name for name in used if not used[name]]:
        log.warning(
            f"replicate never used rng in {', '.join(unused[:3])}. That is fine if "
            "such a scenario has nothing random in it. If the function sets its own "
            "seed there, use rng instead, or every replicate will be the same."
        )


def _run_twice(
    runner: Runner, watched: list[int], job: int
) -> tuple[Record, Fingerprint]:
    """Run a job twice, and raise `ModelError` if the outputs differ.

    Return its record. For a `watched` job, also return the fingerprint of the model in
    the process that ran it.
    """
    before = fingerprint(runner.model) if job in watched else {}
    record = runner.run(job)
    change = difference(record, runner.run(job), runner.timings)
    # Errors may differ, since a fit can time out in one run and not in the other.
    if change and (name := change[0]) != "error":
        unused = "" if record.used_rng else "it never used rng, and "
        timed = f"If that output is a running time, pass timings=[{name!r}]. "
        is_flag = any(isinstance(value, bool) for value in change[1:])
        raise ModelError(
            "replicate must take all its randomness from the rng it is given, but "
            f"{unused}two runs from the same seed gave different values of {name!r}. "
            f"{USE_RNG} {'' if is_flag else timed}{NO_SEED}"
        )
    return record, before and mark_state(before, fingerprint(runner.model))


def _compare_with_worker(
    runner: Runner, job: int, record: Record, on_worker: Fingerprint
) -> None:
    """Run a worker's job in this process, and raise `ModelError` if anything differs.

    The fingerprints are compared too, because boolean outputs often agree by luck.
    """
    before = on_worker and fingerprint(runner.model)
    again = runner.run(job)
    if on_worker and (
        names := changes(mark_state(before, fingerprint(runner.model)), on_worker)
    ):
        raise ModelError(
            "The model on the workers is not the one in this process: it differs in "
            f"{names}. {ON_WORKERS} If the difference cannot alter any result, pass "
            "same_model=True."
        )
    change = difference(record, again, runner.timings)
    if change and not (record.is_transient() or again.is_transient()):
        raise ModelError(
            "The model on the workers is not the one in this process: for "
            f"{runner.describe(job)} a worker gives {change[0]} = {change[1]!r}, and "
            f"this process gives {change[2]!r}. " + ON_WORKERS
        )
