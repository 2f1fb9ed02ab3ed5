"""Keep drawing until an estimate is precise enough."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from mcdoc import _checks
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.seeds import Rng
from mcdoc._guards.preflight import start_run
from mcdoc.estimators import _rules, _spikes
from mcdoc.estimators._arguments import Controls, averaging_of, model_of
from mcdoc.estimators._averaging import Averaging
from mcdoc.estimators._designs import source_for
from mcdoc.inputs.samplers import Inputs, as_source
from mcdoc.results.mean import Mean
from mcdoc.results.proportion import Stopped


def probability_within(
    event: Function,
    inputs: Inputs,
    *,
    abs_error: float | None = None,
    rel_error: float | None = None,
    level: float = 0.95,
    max_draws: float = 10**9,
    given: Function | None = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
    check: bool = True,
) -> Stopped | Any:
    """Draw until the estimate of a probability is as precise as you ask.

    You give the error that you can accept, and the call chooses the number of draws.
    Whatever the true probability is, the chance is at least `level` that both of these
    hold:

    - The confidence interval contains the true probability.
    - The estimate is within the error that you asked for. This part does not apply if
      `max_draws` cuts the run short.

    Parameters
    ----------
    event : callable
        Takes one array for each input, and returns True or False for each draw. It may
        return a dict of such arrays. The run then goes on until every event has met the
        target.
    inputs : distribution, list, dict, Correlated or callable
        The random inputs: one SciPy distribution, a list of them, or a dict of them to
        pass by name. The other forms are as for `probability`.
    abs_error : float, optional
        The largest distance that you accept between the estimate and the true
        probability. 0.01 is one percentage point.
    rel_error : float, optional
        The largest distance as a proportion of the true probability. 0.1 is 10% of it.
        This suits rare events. Give either `abs_error` or `rel_error`.
    level : float
        The confidence level: the chance of being that close.
    max_draws : int
        Stop here even if the target has not been reached. The interval is then wider
        than you asked, but still valid.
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
    Stopped or dict
        The estimate and its confidence interval. Its ``reached`` says whether the
        target was met. If `event` returns a dict, so does this call.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> run = mcdoc.probability_within(
    ...     lambda x: x > 3, stats.norm(), rel_error=0.1, rng=1
    ... )
    >>> print(f"{run.estimate:.3f}", run.reached)
    0.001 True
    """
    model, source = model_of("event", event, inputs, given), as_source(inputs)
    targets = _checks.Targets(abs_error, rel_error, level)
    target = _checks.Target.of(abs_error, rel_error, level)  # one for all events
    _checks.proportion("abs_error", target.error)
    most = _checks.count("max_draws", max_draws)
    with start_run(model, source, None, rng, workers, chunk, progress, check) as run:
        kind = _rules.CountedHits if target.relative else _rules.SizedStages
        new_rule = partial(kind, most=most, seed=run.seed)
        return _rules.run_until(new_rule, targets, run, Averaging(), most, check)


def expectation_within(
    function: Function,
    inputs: Inputs,
    *,
    abs_error: float | Mapping[str, float] | None = None,
    rel_error: float | Mapping[str, float] | None = None,
    level: float = 0.95,
    min_draws: float = 4096,
    max_draws: float = 10**9,
    design: str = "independent",
    control: Controls = None,
    given: Function | None = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
    check: bool = True,
) -> Mean | Any:
    """Draw until the estimate of a mean is as precise as you ask.

    You give the error that you can accept, and the call chooses the number of draws. It
    draws in stages, and stops when the half-width of the confidence interval is within
    that error.

    The confidence level is approximate, since no rule can know of values that are too
    rare to have come up. To be safer, the run does not stop while any of these is true:

    - All its values are equal.
    - A few extreme values make most of the variance.
    - The run is so short that it could miss a rare outcome of an input, such as a
      `mcdoc.risk` with a chance of one in a million.
    - A search has found a *spike*: an output value far beyond any that the run has seen
      so far. The search uses bisection: it tries inputs midway between two random
      draws, keeps the half in which the output changes more, and repeats.

    Parameters
    ----------
    function : callable
        Takes one array for each input, and returns a finite number for each draw. It
        may return a dict of such arrays. The run then goes on until every output has
        met its target.
    inputs : distribution, list, dict, Correlated or callable
        The random inputs: one SciPy distribution, a list of them, or a dict of them to
        pass by name. The other forms are as for `probability`.
    abs_error : float or dict, optional
        The largest distance that you accept between the estimate and the true mean.
    rel_error : float or dict, optional
        The largest distance as a proportion of the mean. 0.01 is 1% of it. Give either
        `abs_error` or `rel_error`. To give each named output its own target, pass a
        dict such as ``{"price": 0.01, "delta": 0.001}``. With dicts you may use both
        arguments, so long as each output has exactly one target.
    level : float
        The confidence level: the chance of being that close.
    min_draws : int
        The number of draws to make before the interval is first checked, at least 5.
        For a slow simulator, use 10 if its output is roughly normal, and 30 or more if
        its output is skewed. A run that short will probably miss any rare value. With a
        slow simulator, also pass ``check=False``, since the checks would cost about 40
        more draws.
    max_draws : int
        Stop here even if the target has not been reached. The result then says so.
    design : str
        How to place the draws: ``"independent"``, ``"antithetic"``, ``"sobol"`` or
        ``"auto"``, as for `expectation`. The last two often need far fewer draws.
        ``"auto"`` starts with plain Sobol points. It spends draws on a pilot run only
        if it forecasts that the target needs many more draws.
    control : tuple, or list of tuples, optional
        A control variate, as a pair ``(g, exact mean of g)``, where ``g`` is a second
        function of the inputs. See `expectation`.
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
        Check your code for common mistakes and for rare outcomes, as for `expectation`.
        This also searches once for a spike, which takes up to 22 calls of `function`,
        each on up to 67 rows.

    Returns
    -------
    Mean or dict
        The estimate, with its standard error and confidence interval. Its ``reached``
        says whether the target was met. If `function` returns a dict, so does this
        call.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> run = mcdoc.expectation_within(abs, stats.norm(), abs_error=0.005, rng=1)
    >>> print(f"{run.estimate:.1f}", run.reached)
    0.8 True
    """
    averaging, model = averaging_of(function, inputs, design, control, given)
    targets = _checks.Targets(abs_error, rel_error, level)
    most = _checks.count("max_draws", max_draws, least=2)
    first = _checks.count("min_draws", min_draws, least=_rules.EARLIEST_LOOK)
    source = source_for(averaging.design, inputs)
    with start_run(model, source, None, rng, workers, chunk, progress, check) as run:
        if check:
            averaging = averaging.checked(run, inputs, min(first, most))
        averaging = averaging.fitted(run, min(8 * first, most))
        new_rule = partial(_rules.NarrowInterval, averaging=averaging, wanted=first)
        search = partial(_spikes.extremes, model, as_source(inputs), run.seed)
        return _rules.run_until(
            new_rule, targets, run, averaging, most, check, search if check else None
        )
