"""Run a simulation study: every scenario, many times over, into one tidy table."""

import logging
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc._engine.pool import Workers, progress_bar
from mcdoc._engine.seeds import Rng, seed_from
from mcdoc.studies._checkpoint import Checkpoint
from mcdoc.studies._preflight import check_first, check_settings
from mcdoc.studies._records import Record
from mcdoc.studies._runner import EXAMPLE, Model, Runner, check_signature
from mcdoc.studies._scenarios import MAX_REPLICATES, expand
from mcdoc.studies._store import open_store
from mcdoc.studies._tidy import tidy
from mcdoc.studies._workers import RestartingPool

log = logging.getLogger("mcdoc")


def study(
    replicate: Model,
    scenarios: Mapping[str, Any] | Iterable[Mapping[str, Any]],
    *,
    repeats: int,
    rng: Rng,
    store: str | os.PathLike[str] | None = None,
    timings: str | Iterable[str] = (),
    same_model: bool = False,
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
    store : path, optional
        An SQLite file that keeps results as they come. The same call resumes or
        extends it, and refuses it if the seed or the model has changed.
    timings : str or sequence of str
        Outputs that may differ between two runs of one replicate, such as its time.
    same_model : bool
        Go on although the function's code or settings differ from the store's, or
        from a worker's. Stored replicates are still replayed, and must agree.
    workers : int or concurrent.futures.Executor
        How many processes to use, with -1 for all cores, or an executor.
    progress : bool
        Show a bar with the time left, on a terminal or in a notebook.

    Returns
    -------
    pandas.DataFrame
        The scenario's columns, ``replicate`` (from 0), the outputs and ``error``.
        Its ``attrs`` hold the ``seed``, the ``factors``, and how many ``failed``.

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
    runner = Runner(replicate, grid, seed_from(rng), _names(timings))
    records: list[dict[int, Record]] = [{} for _ in grid]

    with ExitStack() as stack:
        pool, checkpoint = stack.enter_context(closing(RestartingPool(workers))), None
        if store is not None:
            file = stack.enter_context(open_store(store, runner.seed))
            checkpoint = Checkpoint(
                file, runner, pool, same_model, any_seed=rng is None
            )
            runner, records = checkpoint.runner, checkpoint.records()
        jobs = _missing(records, repeats)
        if jobs and not same_model:
            check_settings(runner, pool, jobs[0])

        bar = stack.enter_context(progress_bar(len(jobs), "replicates", progress))
        rest = stack.enter_context(closing(pool.run(runner, jobs)))
        first = check_first(runner, pool, rest)
        if checkpoint:
            rest = stack.enter_context(closing(checkpoint.saving(first, rest)))
        for job, record in chain(first, rest):
            index, s = divmod(job, len(grid))
            records[s][index] = record
            bar.update()

    asked = [{i: done[i] for i in range(repeats)} for done in records]
    table = tidy(grid, asked, runner.seed)
    if failed := table.attrs["failed"]:
        log.warning(
            f"{failed:,} of {repeats * len(grid):,} replicates failed; see the "
            f"error column. The commonest: {table['error'].mode()[0]}"
        )
    return table


def _names(timings: str | Iterable[str]) -> frozenset[str]:
    if isinstance(timings, str) or not isinstance(timings, Iterable):
        timings = [timings]
    names = list(timings)
    if not all(isinstance(name, str) for name in names):
        raise TypeError(
            "timings must name outputs, such as ['seconds']; "
            f"got {_checks.show(timings)}."
        )
    return frozenset(names)


def _missing(records: list[dict[int, Record]], repeats: int) -> list[int]:
    """List the jobs that are still to run, numbered as `Runner.job` does."""
    missing = np.ones((repeats, len(records)), dtype=bool)
    for s, done in enumerate(records):
        missing[[i for i in done if i < repeats], s] = False
    return np.flatnonzero(missing).tolist()
