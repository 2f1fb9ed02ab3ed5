"""Run a simulation study: every scenario, many times over, into one tidy table."""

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
    """Run a function many times in each scenario, and collect what it returns.

    A replicate's random numbers depend only on the seed, its scenario's values and
    its index. So more scenarios, repeats or workers leave earlier rows as they were.

    Parameters
    ----------
    replicate : callable
        ``replicate(rng, **scenario)`` simulates one data set and analyses it. It
        returns a dict of numbers, strings or booleans, or a list with one dict for
        each method. If it raises, each method gets a row with the ``error``.
    scenarios : dict of lists, or list of dicts
        A dict of lists, for every combination; or a list of dicts, for just those
        scenarios. Values are numbers, strings, booleans, None or tuples of those.
    repeats : int
        The number of replicates in each scenario; at most 10⁷ in all.
    rng : int, numpy.random.Generator or None
        The seed. None takes the store's seed, or else a new one.
    common : str or sequence of str
        Factors that leave the random numbers alone, such as the plan. Scenarios that
        differ only in these get the same ones, so their differences are paired.
    store : path, optional
        An SQLite file that keeps results as they come. The same call resumes or
        extends it, and refuses it if the seed, `common` or the model has changed.
    timings : str or sequence of str
        Outputs that may differ between two runs of one replicate, such as its time.
    same_model : bool
        Go on although the function's code or settings differ from the store's, or
        from a worker's. Stored replicates are still replayed, and must agree.
    check : bool
        Run T replicates twice, and raise `ModelError` if they differ. T is a tenth of
        all the replicates, from 30 to 300, or two for each scenario if that is more.
        That is T extra calls, 10 more with workers, and T more to replay a store; each
        is fewer only if there are fewer replicates to try. False makes none, and
        allows a model with no seed. A store still compares its seed and fingerprint.
    workers, progress
        As for `probability`, but a count gives processes. The bar shows the time left.

    Returns
    -------
    pandas.DataFrame
        The scenario's columns, ``replicate`` (from 0), the outputs and ``error``.
        Its ``attrs`` hold the ``seed``, the ``factors``, how many ``failed``, and
        any ``common`` factors.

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
        due = product(range(repeats), records.values())  # in the order of `locate`
        jobs = [job for job, (index, done) in enumerate(due) if index not in done]

        is_new = not (saved and saved.worked)
        first = run_with_checks(runner, pool, jobs[:n_checked], same_model, is_new)
        rest = pool.run(runner, runner.run, jobs[n_checked:], CRASHED)
        results: Iterator[Result] = chain(first, rest)
        for running in (first, rest):  # so that an error cancels the jobs in flight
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
            f"{failed:,} of {repeats * len(grid):,} replicates failed; see the "
            f"error column. The commonest: {table['error'].mode()[0]}"
        )
    return table


def _check_streams(
    file: Store, seed: int, common: frozenset[str], grid: list[Scenario]
) -> None:
    """Refuse a call that would give a store's scenarios other random numbers."""
    if seed != file.seed:
        raise ValueError(
            f"{file.path} was started with the seed {file.seed}, got {seed}. It is "
            f"unchanged. Use rng={file.seed}, or a store with another name."
        )
    stored = file.common & {name for s in grid for name in s.values}
    if common != stored:
        raise ValueError(
            f"{file.path} was started with common={sorted(file.common)}, got "
            f"{sorted(common)}, which gives other random numbers. It is unchanged. "
            f"Use common={sorted(stored)}, or a store with another name."
        )


def _warn_if_unpaired(grid: list[Scenario], common: frozenset[str]) -> None:
    """Plans that each have settings of their own share nothing until all are named."""
    plans = {tuple(s.values.get(name) for name in common) for s in grid}
    if len(plans) > 1 and len({s.without(common) for s in grid}) == len(grid):
        log.warning(
            f"No two scenarios differ only in {sorted(common)}, so none share random "
            "numbers. List in common= every factor that is part of the plan."
        )
