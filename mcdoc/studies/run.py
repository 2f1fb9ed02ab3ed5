"""Run a simulation study: every scenario, many times over, into one tidy table."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc._engine.pool import Pool, Workers, open_pool, progress_bar
from mcdoc._engine.seeds import Rng, seed_from
from mcdoc.studies._resume import resume
from mcdoc.studies._scenarios import Scenario, expand
from mcdoc.studies._store import open_store
from mcdoc.studies.replicates import EXAMPLE, Model, Record, check_signature, run

MAX_REPLICATES = 10**7  # the table is held in memory

log = logging.getLogger("mcdoc")


def study(
    replicate: Model,
    scenarios: Mapping[str, Any] | Iterable[Mapping[str, Any]],
    *,
    repeats: int,
    rng: Rng,
    store: str | os.PathLike[str] | None = None,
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
        each method. If it raises, that replicate becomes a row with its ``error``.
    scenarios : dict of lists, or list of dicts
        Every combination of the lists, or just the scenarios listed. Values are
        numbers, strings, booleans, None or tuples of those.
    repeats : int
        The number of replicates in each scenario; at most 10⁷ in all.
    rng : int, numpy.random.Generator or None
        The seed. None takes the store's seed, or else a new one.
    store : path, optional
        An SQLite file that keeps results as they come. The same call resumes or
        extends it, and refuses it if the seed or the model has changed.
    workers : int or concurrent.futures.Executor
        How many processes to use, with -1 for all cores, or an executor.
    progress : bool
        Show a bar with the time left, on a terminal or in a notebook.

    Returns
    -------
    pandas.DataFrame
        The scenario's columns, ``replicate`` (from 0), the outputs and ``error``.
        Its ``attrs`` hold the ``seed`` and the number of replicates that ``failed``.

    Examples
    --------
    >>> import mcdoc
    >>> def mean(rng, n):
    ...     return {"estimate": rng.normal(size=n).mean()}
    >>> table = mcdoc.study(mean, {"n": [5, 50]}, repeats=100, rng=1)
    >>> len(table), list(table.columns)
    (200, ['n', 'replicate', 'estimate', 'error'])
    """
    _checks.function("replicate", replicate, EXAMPLE)
    grid = expand(scenarios)
    for scenario in grid:
        check_signature(replicate, scenario)
    repeats = _checks.count("repeats", repeats, most=MAX_REPLICATES // len(grid))
    seed, save = seed_from(rng), None
    records: list[dict[int, Record]] = [{} for _ in grid]

    with ExitStack() as stack:
        pool = stack.enter_context(open_pool(workers, processes=True))
        if store is not None:
            file = stack.enter_context(open_store(store, seed))
            if rng is not None and seed != file.seed:
                raise ValueError(
                    f"{store} was started with the seed {file.seed}, got {seed}. It is "
                    f"unchanged. Use rng={file.seed}, or a store with another name."
                )
            seed, records = file.seed, resume(file, replicate, grid, pool)
            save = stack.enter_context(file.saving(grid))
        for s, index, record in _run_missing(
            replicate, grid, records, repeats, seed, pool, progress
        ):
            records[s][index] = record
            if save:
                save(grid[s], index, record)

    table = _tidy(grid, records, repeats)
    errors = table["error"].dropna()
    table.attrs.update(seed=seed, failed=len(errors))
    if len(errors):
        log.warning(
            f"{len(errors):,} of {repeats * len(grid):,} replicates failed; see the "
            f"error column. The commonest: {errors.mode()[0]}"
        )
    return table


def _run_missing(
    model: Model,
    grid: list[Scenario],
    records: list[dict[int, Record]],
    repeats: int,
    seed: int,
    pool: Pool,
    progress: bool,
) -> Iterator[tuple[int, int, Record]]:
    # Scenarios take turns, which keeps the time left honest when some are slower.
    missing = np.ones((repeats, len(grid)), dtype=bool)
    for s, done in enumerate(records):
        missing[[i for i in done if i < repeats], s] = False
    jobs = np.flatnonzero(missing).tolist()

    def task(job: int) -> Record:
        index, s = divmod(job, len(grid))
        return run(model, grid[s], index, seed)

    with progress_bar(len(jobs), "replicates", progress) as bar:
        for job, record in pool.as_completed(task, jobs):
            bar.update()
            index, s = divmod(job, len(grid))
            yield s, index, record


def _tidy(
    grid: list[Scenario], records: list[dict[int, Record]], repeats: int
) -> pd.DataFrame:
    rows = [
        {**scenario.values, "replicate": i, **row, "error": done[i].error}
        for scenario, done in zip(grid, records, strict=True)
        for i in range(repeats)
        for row in done[i].rows or [{}]
    ]
    factors = [name for scenario in grid for name in scenario.values]
    outputs = (name for row in rows for name in row if name != "error")
    names = dict.fromkeys([*factors, "replicate", *outputs, "error"])
    columns = {name: _column([row.get(name) for row in rows]) for name in names}
    return pd.DataFrame(columns).astype({"error": "string"})


def _column(values: list[Any]) -> "pd.Series[Any]":
    """Choose a type that the gaps left by failed replicates cannot spoil."""
    kind = pd.api.types.infer_dtype(values)
    if kind == "boolean" and None in values:  # as objects, ~True would be -2
        return pd.Series(values, dtype="boolean")
    if (
        kind == "integer"
        and None in values
        and max(abs(x or 0) for x in values) > 2**53
    ):
        return pd.Series(values, dtype=object)  # as floats, they would be rounded
    return pd.Series(values)
