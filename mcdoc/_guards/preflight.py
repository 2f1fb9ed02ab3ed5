"""Check the user's code before a run, on draws that are separate from the run's.

The checks use fixed random numbers, and their sizes depend on the run's `draws` and not
on timing. So the verdict is the same for every seed and on every machine.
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

# The checks use about sqrt(draws) probe draws, within these bounds. The bounds were
# tuned on the wrong and the correct programs in tests/_guards.
MIN_ROWS, MAX_ROWS = 12, 512
WORKER_CHECKS = 4  # Enough tasks for threads to run at the same time.
# The largest number of draws in such a task, if the workers are processes.
MAX_DRAWS_ON_A_PROCESS = 4096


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
    """Start the workers and the progress bar, and yield a `Run`.

    With `check`, the user's code is checked first, if the number of `draws` is known.
    """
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
        # A NaN may have been too rare for the probe draws to meet it.
        if check and not saw_nan:
            check_nan(run)


def check_nan(run: Run) -> None:
    """Check the model on the run's latest chunk that made a NaN, if there was one."""
    if run.with_nan:
        source, key, size = run.with_nan
        run.with_nan = None
        check_model(run.model, nans.draw(source, partial(stream, run.seed, *key), size))


def preflight(run: Run, draws: int) -> bool:
    """Run every check, and raise `ModelError` if one finds a mistake.

    Return whether the model met a NaN that proved harmless.
    """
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
    # The function sees only the draws that meet the condition, so make more.
    if model.given:
        probe = nans.draw(source, partial(stream, 0), min(size + draws // 8, largest))
    saw_nan = check_model(model, probe, size)
    if run.pool.executor:
        # Processes share no memory, so a few draws can show that they have the same
        # model. Threads need longer tasks to reveal a shared buffer.
        most = MAX_DRAWS_ON_A_PROCESS if source.holds_gil else MOST_DRAWS
        _check_workers(run, min(max(draws // 16, 4), most, largest))
    return saw_nan


def check_model(model: Model, values: Values, to_mix: int = 0) -> bool:
    """Check each of the model's functions, and return whether any met a NaN.

    All the `values` are checked for NaNs, and the first `to_mix` rows are checked for
    dependence on other draws.
    """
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
    """Choose the largest chunk size, from the size of two draws."""
    return largest_chunk(source.sample(rng := stream(0), 2), rng)


def _check_workers(run: Run, size: int) -> None:
    """Make the same draws on the workers and locally, and raise if they disagree."""
    model, source = run.model, run.source

    def task(i: int) -> list[Any]:
        """Return each array's sum, and its absolute sum, which scales the tolerance."""
        with np.errstate(all="ignore"):
            values = source.sample(stream(2, i), size)
            arrays = *values, *model.evaluate(copied(values))[0].values()
            numeric = (x.astype(float) for x in arrays if x.dtype.kind in "biuf")
            return [(float(np.nansum(x)), float(np.nansum(abs(x)))) for x in numeric]

    # The middle tasks are the most likely to have run at the same time as another.
    for i, there in list(enumerate(run.pool.in_order(task, range(WORKER_CHECKS))))[1:3]:
        pairs = zip_longest(task(i), there, fillvalue=(math.inf, 0))
        if any(abs(a - b) > mixing.ROUNDING * scale for (a, scale), (b, _) in pairs):
            raise ModelError(
                "The same draws gave different results on a worker and in the calling "
                "process. A worker process imports your modules afresh, so it does not "
                "see a later setting such as `mymodel.EFFECT = 5`: pass such values to "
                "your function as arguments. Worker threads must not write to anything "
                "that they share, such as a buffer or an object's generator. If you "
                "cannot change the code, use workers=1."
            )
