"""Try the reader's code on draws of its own, apart from the run.

The trials have fixed random numbers, and their sizes follow from the run's `draws`.
So the verdict is the same for every seed and on every machine.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._checks import ModelError
from mcdoc._engine.model import Model, Values, copied, rows
from mcdoc._engine.pool import Workers, open_pool, progress_bar
from mcdoc._engine.run import Run, Source, largest_chunk
from mcdoc._engine.seeds import Rng, seed_from, stream
from mcdoc._engine.sizes import MOST_DRAWS
from mcdoc._guards import mixing, nans, randomness

# Tuned on the slips and the honest programs in the tests.
MIN_ROWS, MAX_ROWS = 12, 512
WORKER_CHECKS = 4  # enough for threads to overlap
MAX_DRAWS_ON_A_PROCESS = 4096  # draws in such a trial


@contextmanager
def start_run(
    model: Model,
    source: Source,
    draws: int | None,
    rng: Rng,
    workers: Workers,
    chunk: int | None,
    progress: bool,
    check: bool,
) -> Iterator[Run]:
    """Keep the workers for a run. If its `draws` are known, do its preflight first."""
    _checks.choice("check", check, (True, False))
    seed = seed_from(rng)
    largest = None if chunk is None else _checks.count("chunk", chunk)
    if not (largest or source.own):
        largest = _largest(source)
    with (
        open_pool(workers, processes=source.holds_gil) as pool,
        progress_bar(draws, "draws", progress) as bar,
    ):
        run = Run(model, source, seed, largest, pool, bar)
        saw_nan = bool(check and draws and preflight(run, draws))
        yield run
        if check and not saw_nan:  # a NaN may have been too rare for the trials
            check_nan(run)


def check_nan(run: Run) -> None:
    """Try the model again on the run's latest chunk that made a NaN, if any did."""
    if run.with_nan:
        source, key, size = run.with_nan
        run.with_nan = None
        check_model(run.model, nans.draw(source, partial(stream, run.seed, *key), size))


def preflight(run: Run, draws: int) -> bool:
    """Raise `ModelError` for a slip. Say whether a harmless NaN came up."""
    model, source = run.model, run.source
    largest = run.largest or _largest(source)
    size = min(max(math.isqrt(draws), MIN_ROWS), MAX_ROWS, max(largest // 4, 2))
    probe = nans.draw(source, partial(stream, 0), size)
    if source.own:
        with np.errstate(all="ignore"):
            randomness.check_seeding(source.sample, probe)
            if not source.one_at_a_time:
                mixing.check_sampler(source.sample, probe, largest)
                randomness.check_independence(source.sample, draws, largest)
    if model.given:  # it leaves fewer draws on which to try the function
        probe = nans.draw(source, partial(stream, 0), min(size + draws // 8, largest))
    saw_nan = check_model(model, probe, size)
    if run.pool.executor:
        # Processes share no buffers, so they need only show that they have the model.
        most = MAX_DRAWS_ON_A_PROCESS if source.holds_gil else MOST_DRAWS
        _check_workers(run, min(max(draws // 16, 4), most, largest))
    return saw_nan


def check_model(model: Model, values: Values, to_mix: int = 0) -> bool:
    """Try each function for NaNs, and for mixing on some rows. Say if it met one."""
    saw_nan, given = False, [("given", model.given)] if model.given else []
    controls = [("control", control) for control in model.controls]
    for name, function in [*given, *controls, (model.name, model.function)]:
        outputs, met_nan = nans.evaluate(function, name, values)
        some, found = rows(values, slice(to_mix)), rows(outputs, slice(to_mix))
        if len(some[0]) > 1:
            mixing.check_function(function, name, some, found)
        values = rows(values, outputs[0]) if name == "given" else values
        saw_nan |= met_nan
    return saw_nan


@np.errstate(invalid="ignore")
def _largest(source: Source) -> int:
    return largest_chunk(source.sample(rng := stream(0), 2), rng)


def _check_workers(run: Run, size: int) -> None:
    """Make the same draws on the workers and here. They must agree."""
    model, source = run.model, run.source

    def task(i: int) -> list[Any]:
        """Add up each array of numbers, and their sizes, which bound the rounding."""
        with np.errstate(all="ignore"):
            values = source.sample(stream(2, i), size)
            arrays = *values, *model.evaluate(copied(values))[0].values()
            numeric = (x.astype(float) for x in arrays if x.dtype.kind in "biuf")
            return [(float(np.nansum(x)), float(np.nansum(abs(x)))) for x in numeric]

    # The middle ones are the likeliest to have run beside another.
    for i, there in list(enumerate(run.pool.in_order(task, range(WORKER_CHECKS))))[1:3]:
        pairs = zip_longest(task(i), there, fillvalue=(math.inf, 0))
        if any(abs(a - b) > mixing.ROUNDING * scale for (a, scale), (b, _) in pairs):
            raise ModelError(
                "The same draws gave other results on a worker than here. A process "
                "imports your modules afresh, and misses anything set since, such as "
                "`mymodel.EFFECT = 5`: pass such values to your function as arguments. "
                "Threads must not write to anything that they share, such as a buffer "
                "or an object's generator. Or use workers=1."
            )
