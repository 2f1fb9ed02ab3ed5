"""Estimate an expectation: draw, apply a function, average."""

from typing import Any

from mcdoc import _checks
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.seeds import Rng
from mcdoc._guards.preflight import start_run
from mcdoc.estimators._arguments import Controls, averaging_of
from mcdoc.estimators._designs import source_for
from mcdoc.inputs.samplers import Inputs
from mcdoc.results.mean import Mean


def expectation(
    function: Function,
    inputs: Inputs,
    *,
    draws: float,
    design: str = "independent",
    control: Controls = None,
    given: Function | None = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
    check: bool = True,
) -> Mean | Any:
    """Estimate the mean of a function of random inputs, with a confidence interval.

    It makes random draws of the inputs, applies `function`, and averages the values.
    The values are not kept, so memory does not grow with the number of draws. If you
    also want percentiles or a histogram, use `mcdoc.simulate`.

    For a more precise answer from the same number of draws, try ``design="auto"``.

    Parameters
    ----------
    function : callable
        Takes one array for each input, and returns a finite number for each draw. To
        estimate several means from the same draws, return a dict of such arrays.
    inputs : distribution, list, dict, Correlated or callable
        The random inputs: one SciPy distribution, a list of them, or a dict of them to
        pass by name. The other forms are as for `probability`.
    draws : int
        The number of draws to make, at least 2. A `design` may make fewer, since it
        makes only complete pairs or complete sets of points. The result's ``draws``
        says how many were made.
    design : str
        How to place the draws:

        - ``"independent"`` makes ordinary random draws.
        - ``"antithetic"`` pairs each draw with its mirror image, so an input at its
          10th percentile is paired with that input at its 90th. That helps if the
          function only rises, or only falls, in each input.
        - ``"sobol"`` spreads the draws evenly, with scrambled Sobol points. The
          standard error comes from several independent sets of points, called
          scrambles.
        - ``"auto"`` spends its first draws on a pilot run, to learn which combinations
          of the inputs matter most. It then rotates and scales the Sobol points to
          cover those combinations most evenly. The pilot takes about an eighth of
          `draws`, and at most a quarter. If `draws` is below 8,192, the call skips the
          pilot and uses plain Sobol points, and the printed result says so. That
          threshold is higher if there are many inputs.

        Every design but the first needs inputs that are univariate distributions or
        multivariate normals. Those designs cannot use a sampler of your own.
    control : tuple, or list of tuples, optional
        A control variate, as a pair ``(g, exact mean of g)``. Here ``g`` is a second
        function of the same inputs, whose values are correlated with `function`'s. The
        estimate is corrected by subtracting b × (the control's average in the run − its
        exact mean). The slope b is fitted by regression in a small pilot run, which
        counts towards `draws`.
    given : callable, optional
        A condition, such as ``lambda x: x > 0``. Only the draws that meet the condition
        are used, which gives a conditional mean. It cannot be combined with a `design`
        or a `control`.
    rng : int, numpy.random.Generator or None
        The seed. The same seed gives the same result.
    workers, chunk, progress
        For a long run: the number of threads, the number of draws that each thread
        holds at once, and whether to show a progress bar. They are as for
        `probability`.
    check : bool
        Check your code for common mistakes before the run, as for `probability`.

        An input may have a rare outcome, such as a `mcdoc.risk` with a chance of one in
        a million. The check calls your function with that outcome, to find which
        outputs it affects. If the run is so short that it could miss the outcome, the
        means of those outputs get unbounded confidence intervals. With ``check=False``,
        every output is assumed to be affected.

    Returns
    -------
    Mean or dict
        The estimate, with its standard error and confidence interval. Print it, or see
        `mcdoc.Estimate`. If `function` returns a dict, so does this call. An output of
        booleans, or of 0 and 1, gives a `mcdoc.Proportion`. With a `control`, or
        after the pilot of ``design="auto"``, such an output gives a `mcdoc.Mean`
        instead.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> result = mcdoc.expectation(lambda x: x**2, stats.norm(), draws=10**6, rng=1)
    >>> print(f"mean {result.estimate:.1f}, variance {result.variance:.1f}")
    mean 1.0, variance 2.0
    """
    averaging, model = averaging_of(function, inputs, design, control, given)
    draws = _checks.count("draws", draws, least=2)
    source = source_for(averaging.design, inputs)
    with start_run(model, source, draws, rng, workers, chunk, progress, check) as run:
        averaging = averaging.checked(run, inputs, draws) if check else averaging
        return averaging.fitted(run, draws).estimate(run, draws)
