"""Estimate a quantile: draw, apply a function, sort."""

from typing import Any

from mcdoc import _checks
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.seeds import Rng
from mcdoc._guards.preflight import start_run
from mcdoc._summaries import Kept
from mcdoc.estimators._arguments import model_of
from mcdoc.estimators._averaging import returned
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.results.quantile import Quantile
from mcdoc.results.structures import Structure

MOST_DRAWS = 10**8


def quantile(
    function: Function,
    inputs: Inputs,
    q: float,
    *,
    draws: float,
    given: Function | None = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
    check: bool = True,
) -> Quantile | Any:
    """Estimate a quantile of a function of random inputs, with a confidence interval.

    It makes random draws of the inputs, applies `function`, and sorts the values. For
    several quantiles from one run, use `mcdoc.simulate`.

    Parameters
    ----------
    function : callable
        Takes one array for each input, and returns a number for each draw. It may
        return a dict of such arrays, for several outputs.
    inputs : distribution, list, dict, Correlated or callable
        The random inputs: one SciPy distribution, a list of them, or a dict of them to
        pass by name. The other forms are as for `probability`.
    q : float
        The proportion of the distribution at or below the quantile. The median is 0.5,
        and the 95th percentile is 0.95.
    draws : int
        The number of draws to make. Every value is kept in memory, at 8 bytes each, so
        the limit is 10⁸.
    given : callable, optional
        A condition, such as ``lambda x: x > 0``. Only the draws that meet the condition
        are used, which gives a conditional quantile.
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
    Quantile or dict
        The estimate, with a confidence interval that is valid for any distribution. If
        `function` returns a dict, so does this call.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> result = mcdoc.quantile(abs, stats.norm(), 0.95, draws=10**6, rng=1)
    >>> print(f"{result.estimate:.1f}")
    2.0
    """
    model, q = model_of("function", function, inputs, given), _checks.proportion("q", q)
    size = _checks.count("draws, which are kept in memory,", draws, most=MOST_DRAWS)
    source, kept = as_source(inputs), Kept(size)
    with start_run(model, source, size, rng, workers, chunk, progress, check) as run:
        for outputs in run.map(lambda chunk: chunk.outputs, size):
            kept.add({name: x.astype(float, copy=False) for name, x in outputs.items()})
    for values in kept.values():  # in place, since they may be too large to copy
        values.resize(kept.rows, refcheck=False)
        values.sort()
        values.flags.writeable = False
    results = {k: Quantile(q, x, structure=Structure()) for k, x in kept.items()}
    return returned(results, run, size)
