"""Estimate a probability: draw, check the event, count."""

from bisect import bisect_right
from typing import Any

from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import Chunk
from mcdoc._engine.seeds import Rng
from mcdoc._guards.preflight import start_run
from mcdoc._summaries import Each, Moments
from mcdoc.estimators._arguments import model_of
from mcdoc.estimators._averaging import Averaging, returned
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.results.mean import plain_mean
from mcdoc.results.proportion import Proportion


def probability(
    event: Function,
    inputs: Inputs,
    *,
    draws: float,
    given: Function | None = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
    check: bool = True,
) -> Proportion | Any:
    """Estimate the probability of an event, with a confidence interval.

    It makes `draws` random draws of the inputs, and counts the *hits*: the draws in
    which the event happens. The estimate is the proportion of hits. The confidence
    interval is Clopper-Pearson's, which is valid for any probability and any number of
    draws. Memory does not grow with the number of draws.

    Parameters
    ----------
    event : callable
        A function such as ``lambda x: x > 1``. It takes one array for each input, and
        returns True or False for each draw. It is called on many draws at a time, so
        the answer for one draw must not depend on the other draws. To estimate several
        probabilities from the same draws, return a dict of arrays.
    inputs : distribution, list, dict, Correlated or callable
        The random inputs, in one of these forms:

        - One distribution: a SciPy distribution such as ``stats.norm()``, or one from
          `mcdoc.pert`, `mcdoc.from_quantiles`, `mcdoc.risk` or `mcdoc.empirical`.
        - A list of independent distributions, which are passed to `event` in order.
        - A dict of independent distributions, which are passed by name.
        - A `mcdoc.Correlated`, for inputs that depend on each other.
        - A sampler of your own: a function ``(rng, size)`` that returns an array, or a
          tuple of arrays, with one row for each of the `size` draws.

        A plain number in a list or a dict is a constant, and is passed as that number.
    draws : int
        The number of draws to make. To choose it, see `mcdoc.draws_needed`.
    given : callable, optional
        A condition, such as ``lambda x: x > 0``, for a conditional probability. `event`
        sees only the draws that meet the condition, and the result's ``draws`` counts
        only those. The `draws` argument counts every draw, including those that fail
        the condition.
    rng : int, numpy.random.Generator or None
        The seed. The same seed gives the same result. If you give no seed, one is made
        for you and kept in the result's ``seed``, so you can still repeat the run.
    workers : int or concurrent.futures.Executor
        The number of threads to use, or -1 for one on each core. You may also pass an
        executor, such as Dask's. The result does not depend on the workers.
    chunk : int, optional
        The largest number of draws that a worker holds at once. The default depends on
        the size of a draw, and is 131,072 if a draw is one number. Lower it if `event`
        is slow or builds large arrays. Like the seed, `chunk` decides which random
        numbers are drawn.
    progress : bool
        Show a progress bar after two seconds, on a terminal or in a notebook.
    check : bool
        Before the run, call your code on a few extra draws to look for common mistakes,
        such as a missing ``axis=1``. A mistake raises `mcdoc.ModelError`. False skips
        these checks, and gives the same estimate.

    Returns
    -------
    Proportion or dict
        The estimate, with its standard error and confidence interval. Print it, or see
        `mcdoc.Estimate`. If `event` returns a dict, so does this call.

    Notes
    -----
    The checks cost some evaluations, on top of `draws`. A row is one draw's inputs.

    - Each function that you pass is called up to 15 more times, on at most
      120 + 9 √draws rows in all.
    - A sampler of your own makes up to 650 + 12 √draws + draws / 3 more draws.
    - With several workers, add up to 6 calls and 24 + 0.4 × draws rows to those limits.
    - A `given` adds draws / 8 rows.
    - If a NaN comes up, its chunk is evaluated up to twice more.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> result = mcdoc.probability(lambda x: x > 1, stats.norm(), draws=10**6, rng=1)
    >>> print(f"{result.estimate:.2f}")
    0.16
    """
    model, source = model_of("event", event, inputs, given), as_source(inputs)
    draws = _checks.count("draws", draws)
    with start_run(model, source, draws, rng, workers, chunk, progress, check) as run:
        return Averaging().estimate(run, draws)


def convergence(
    event: Function,
    inputs: Inputs,
    *,
    draws: ArrayLike,
    given: Function | None = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
    check: bool = True,
) -> list[Proportion] | Any:
    """Record the estimate of a probability at several checkpoints of a single run.

    Use it to see how an estimate settles as the draws are made. To plot the result,
    pass it to `mcdoc.plot.running_estimate`.

    Parameters
    ----------
    event : callable
        Takes one array for each input, and returns True or False for each draw. It may
        return a dict of such arrays, for several events.
    inputs : distribution, list, dict, Correlated or callable
        The random inputs: one SciPy distribution, a list of them, or a dict of them to
        pass by name. The other forms are as for `probability`.
    draws : sequence of int
        The numbers of draws at which to record the estimate, in increasing order.
    given : callable, optional
        A condition, such as ``lambda x: x > 0``. Only the draws that meet the condition
        are used, which gives a conditional probability.
    rng : int, numpy.random.Generator or None
        The seed. The same seed gives the same result.
    workers, chunk, progress
        For a long run: the number of threads, the number of draws that each thread
        holds at once, and whether to show a progress bar. They are as for
        `probability`.
    check : bool
        Check your code for common mistakes before the run, as for `probability`.

    Returns
    -------
    list[Proportion] or dict
        A result for each checkpoint. The last result is what `mcdoc.probability` gives
        with the same seed. If `event` returns a dict, each event gets such a list.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> run = mcdoc.convergence(lambda x: x > 1, stats.norm(), draws=[10, 1000], rng=1)
    >>> print([step.estimate for step in run])
    [0.4, 0.154]
    """
    model, source = model_of("event", event, inputs, given), as_source(inputs)
    stops = _checks.rising_counts("draws", draws)

    def count(chunk: Chunk) -> list[Each[Moments]]:
        """Count a chunk's hits up to each checkpoint in it, and then up to its end."""
        size = len(chunk.inputs[0])
        first, last = (bisect_right(stops, chunk.start + x) for x in (0, size))
        ends = [stop - chunk.start for stop in stops[first:last]] + [size]
        if chunk.met is not None:
            ends = [int(chunk.met[:end].sum()) for end in ends]
        outputs = chunk.outputs.items()
        return [Each({k: Moments.of(x[:n]) for k, x in outputs if n}) for n in ends]

    before, counts, most = Each[Moments](), [], stops[-1]
    with start_run(model, source, most, rng, workers, chunk, progress, check) as run:
        for *parts, whole in run.map(count, most):
            counts += [before + part for part in parts]
            before += whole
    steps = [
        returned({name: plain_mean(x) for name, x in each.items()}, run, stop)
        for each, stop in zip(counts, stops, strict=True)
    ]
    return steps if None in before else {k: [x[k] for x in steps] for k in before}
