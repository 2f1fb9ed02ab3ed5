"""Run a simulation study: repeat every scenario, and collect the results in a table."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain, product
from typing import Any

import pandas as pd

from mcdoc import _checks
from mcdoc._engine.pool import Workers, progress_bar
from mcdoc._engine.seeds import Rng, seed_from
from mcdoc.studies._checkpoint import Checkpoint
from mcdoc.studies._preflight import count_to_check, replay_stored, run_with_checks
from mcdoc.studies._records import CRASHED, Result
from mcdoc.studies._scenarios import MAX_REPLICATES, Scenario, common_factors, expand
from mcdoc.studies._store import Store, open_store
from mcdoc.studies._workers import RestartingPool
from mcdoc.studies.replicate import EXAMPLE, Model, Runner, check_signature
from mcdoc.studies.table import tidy

log = logging.getLogger("mcdoc")


def study(
    replicate: Model,
    scenarios: Mapping[str, Any] | Iterable[Mapping[str, Any]],
    *,
    repeats: int,
    rng: Rng,
    common: str | Iterable[str] = (),
    store: str | os.PathLike[str] | None = None,
    timings: str | Iterable[str] = (),
    same_model: bool = False,
    check: bool = True,
    workers: Workers = 1,
    progress: bool = True,
) -> pd.DataFrame:
    """Run a simulation study, and return a table of every replicate's results.

    A *scenario* is one setting of the study's *factors*, such as ``n=50``. A
    *replicate* simulates one data set in that scenario and analyses it. Write one
    replicate as a function, and `study` calls it `repeats` times in each scenario. Then
    summarise the table with `mcdoc.performance`.

    A replicate's random numbers depend only on the seed, the values in its scenario and
    its index. So if you add scenarios, repeats or workers, the rows that you already
    had do not change.

    Parameters
    ----------
    replicate : callable
        A function ``replicate(rng, **scenario)``, which must take all its random
        numbers from the NumPy generator `rng`. It returns a dict of outputs, such as
        ``{"estimate": 0.4, "se": 0.1}``, each a number, string, boolean or None. To
        compare methods, return a list with one dict for each method, and give the
        method's name under the key ``"method"``. If the function raises an exception,
        the study goes on, and the table records the error.
    scenarios : dict of lists, or list of dicts
        A dict of lists, such as ``{"n": [10, 50], "sd": [1, 2]}``, runs every
        combination of the values. A list of dicts runs only the scenarios listed. Each
        value must be a number, string, boolean, None or a tuple of these. If the study
        has no factors, pass ``{}``.
    repeats : int
        The number of replicates in each scenario. A study can have at most 10⁷
        replicates in all.
    rng : int, numpy.random.Generator or None
        The seed. With None, the study uses the seed in `store` if there is one, and
        otherwise a new seed.
    common : str or sequence of str
        The factors whose values you want to compare with common random numbers.
        Scenarios that differ only in these factors get the same random numbers, so
        their results are paired. By default, scenarios are independent.
    store : path, optional
        An SQLite file in which to save the results as they arrive. Repeat the call to
        resume an interrupted study, or to add scenarios or repeats. The call raises an
        error if the seed, `common` or the function has changed since the file was
        written.
    timings : str or sequence of str
        The names of outputs that may differ between two runs of the same replicate,
        such as a running time. These outputs are ignored when `check` compares two
        runs.
    same_model : bool
        The study normally raises an error if your function differs from the version
        recorded in `store`, or from the copy that a worker process imports. It compares
        the code, and the values that the code uses, such as global constants. Pass True
        to go on if the difference cannot change any result, as with an added ``print``.
        `check` still reruns some stored replicates, whose outputs must be unchanged.
    check : bool
        Run some replicates twice, and raise `mcdoc.ModelError` if their outputs differ,
        as they do when the function takes random numbers from anywhere but `rng`. Pass
        False if the model cannot be seeded, or is too slow for the extra calls. Even
        with False, the seed and the function must match those recorded in `store`.
    workers : int or concurrent.futures.Executor
        The number of processes to use, with -1 for all cores, or an executor such as
        Dask's. The results do not depend on it.
    progress : bool
        Show a progress bar with the time left, on a terminal or in a notebook.

    Returns
    -------
    pandas.DataFrame
        One row for each scenario, replicate and method. The columns are the factors,
        ``replicate`` (an index from 0), the outputs, and ``error``. If a replicate
        raised an exception, each method has a row with the message in ``error``.

        The table's ``attrs`` dict holds the ``"seed"``, the names of the ``"factors"``,
        the number of replicates that ``"failed"``, and the ``"common"`` factors if
        there are any.

    Notes
    -----
    With ``check=True``, the study makes extra calls of your function:

    - It reruns a tenth of all the replicates, but at least 30 and at most 300. That
      number is raised, if necessary, to twice the number of scenarios.
    - If you resume from a store, it also reruns the same number of stored replicates.
    - If you use workers, it reruns 10 of their replicates in your own process.

    In each case, if there are fewer replicates than that, it reruns all of them.

    Examples
    --------
    >>> import mcdoc
    >>> def mean(rng, n):
    ...     return {"estimate": rng.normal(size=n).mean()}
    >>> table = mcdoc.study(mean, {"n": [5, 50]}, repeats=100, rng=1)
    >>> print(len(table), list(table.columns))
    200 ['n', 'replicate', 'estimate', 'error']
    """
    _checks.function("replicate", replicate, EXAMPLE)
    repeats = _checks.count("repeats", repeats, most=MAX_REPLICATES)
    grid = expand(scenarios, repeats)
    for scenario in grid:
        check_signature(replicate, scenario)
    seed, common = seed_from(rng), common_factors(common, grid)
    timings = frozenset([timings] if isinstance(timings, str) else timings)
    n_checked = count_to_check(len(grid), repeats) if check else 0

    with ExitStack() as stack:
        pool = stack.enter_context(RestartingPool(workers))
        file = (
            None
            if store is None
            else stack.enter_context(open_store(store, seed, common))
        )
        if file:
            _check_streams(file, file.seed if rng is None else seed, common, grid)
            seed, common = file.seed, file.common
        _warn_if_unpaired(grid, common)
        runner = Runner(replicate, grid, seed, timings, common)
        saved = Checkpoint(file, runner, same_model) if file else None
        if saved and saved.worked:
            if check:
                replay_stored(runner, pool, saved.worked, n_checked)
            saved.check_fingerprint()
        records = {scenario: saved.kept(scenario) if saved else {} for scenario in grid}
        # Jobs are numbered in the order that `Runner.locate` expects.
        due = product(range(repeats), records.values())
        jobs = [job for job, (index, done) in enumerate(due) if index not in done]

        is_new = not (saved and saved.worked)
        first = run_with_checks(runner, pool, jobs[:n_checked], same_model, is_new)
        rest = pool.run(runner, runner.run, jobs[n_checked:], CRASHED)
        results: Iterator[Result] = chain(first, rest)
        # Closing the generators cancels the unfinished jobs if there is an error.
        for running in (first, rest):
            stack.callback(running.close)
        if saved:
            results = stack.enter_context(closing(saved.saving(results, n_checked)))
        bar = stack.enter_context(progress_bar(len(jobs), "replicates", progress))
        for job, record in results:
            scenario, index = runner.locate(job)
            records[scenario][index] = record
            bar.update()

    asked = {s: {i: done[i] for i in range(repeats)} for s, done in records.items()}
    table = tidy(asked, runner.seed, common)
    if failed := table.attrs["failed"]:
        log.warning(
            f"{failed:,} of {repeats * len(grid):,} replicates failed. See the table's "
            f"'error' column. The most common error was: {table['error'].mode()[0]}"
        )
    return table


def _check_streams(
    file: Store, seed: int, common: frozenset[str], grid: list[Scenario]
) -> None:
    """Raise an error if this call would give stored scenarios other random numbers."""
    if seed != file.seed:
        raise ValueError(
            f"{file.path} was started with the seed {file.seed}, got {seed}. The store "
            f"is unchanged. Pass rng={file.seed} to resume it, or start a store with "
            "another name."
        )
    stored = file.common & {name for s in grid for name in s.values}
    if common != stored:
        raise ValueError(
            f"{file.path} was started with common={sorted(file.common)}, got "
            f"{sorted(common)}, which would give different random numbers. The store "
            f"is unchanged. Use common={sorted(stored)} to resume it, or start a store "
            "with another name."
        )


def _warn_if_unpaired(grid: list[Scenario], common: frozenset[str]) -> None:
    """Warn if `common` pairs no scenarios.

    This happens when the alternatives being compared also differ in a setting that is
    not listed in `common`.
    """
    plans = {tuple(s.values.get(name) for name in common) for s in grid}
    if len(plans) > 1 and len({s.without(common) for s in grid}) == len(grid):
        log.warning(
            f"No two scenarios differ only in {sorted(common)}, so none share random "
            "numbers. In common=, list every factor that differs between the "
            "alternatives that you are comparing."
        )
