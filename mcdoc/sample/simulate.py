"""Make draws, and keep all their inputs and outputs in a `Sample`."""

from functools import partial
from typing import Any

from mcdoc import _checks
from mcdoc._checks import ModelError
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.seeds import Rng, stream
from mcdoc._guards.preflight import start_run
from mcdoc.estimators._arguments import model_of
from mcdoc.estimators._designs import design_named, source_for
from mcdoc.estimators._effects import with_effects
from mcdoc.estimators._rules import FIRST_LOOK
from mcdoc.inputs.samplers import Inputs
from mcdoc.sample._keeping import Keeper, check_size
from mcdoc.sample._series import split_series
from mcdoc.sample._until import EXAMPLE, Condition, draw_until
from mcdoc.sample.sample import Sample


def simulate(
    function: Function,
    inputs: Inputs,
    *,
    draws: float,
    until: Condition | None = None,
    design: str = "independent",
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
    check: bool = True,
) -> Sample:
    """Run a model on random inputs, and keep every draw.

    Start here if you want to describe a model's outcomes. The result is a
    `mcdoc.Sample`. Print it for each output's mean, standard deviation and percentiles,
    or ask it for a probability or for the inputs that matter most. Every answer comes
    with a confidence interval, and none needs another run.

    Parameters
    ----------
    function : callable
        The model. It takes one array for each input, and returns a number or a boolean
        for each draw. For several outputs, return a dict of such arrays. An output of
        shape ``(draws, k)`` is a series of k steps, such as a balance by month. If an
        output is NaN in some draws, those draws are kept so that you can examine them.
    inputs : distribution, list, dict, Correlated or callable
        The random inputs: one SciPy distribution, a list of them, or a dict of them to
        pass by name. The other forms are as for `probability`.
    draws : int
        The number of draws to make, at least 2. With `until`, the run may stop sooner.
        The inputs and outputs are kept in memory, at 8 bytes a value, so a run is
        limited to 10⁸ values in all.
    until : callable, optional
        A stopping rule. It takes the sample so far, and returns True when the sample is
        precise enough, as in ``lambda s: s.quantile(0.8).within(rel_error=0.01)``. It
        is first called after 4,096 draws, and then each time the run has grown by 50%.
        With ``design="sobol"``, the run doubles between calls instead. The sample's
        ``reached`` says whether the rule was met. Every confidence interval from such a
        run is approximate.
    design : str
        How to place the draws. ``"independent"`` makes ordinary random draws.
        ``"antithetic"`` pairs each draw with its mirror image, so an input at its 10th
        percentile is paired with that input at its 90th. ``"sobol"`` spreads the draws
        evenly, which usually gives narrower intervals. The last two may make somewhat
        fewer draws than `draws`. See `expectation` for more on them.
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

        With `until`, the check also searches once for a *spike*: a rare output value
        far beyond any that the run has seen. See `expectation_within`.

    Returns
    -------
    Sample
        The inputs and outputs of every draw. If the model returns one array, that
        output is named ``"value"``.

    Examples
    --------
    This prints the standard deviation of a rectangle's area, and then the inputs in
    order of how much of the area's variance they explain.

    >>> import mcdoc
    >>> from scipy import stats
    >>> sides = {"width": stats.norm(3, 0.1), "height": stats.norm(2, 0.2)}
    >>> def model(width, height):
    ...     return width * height
    >>> area = mcdoc.simulate(model, sides, draws=100_000, rng=1)
    >>> print(f"{area.sd().estimate:.2f}", list(area.sensitivity().index))
    0.63 ['height', 'width']
    """
    model = model_of("function", function, inputs)
    by_column = partial(split_series, model.function)
    model = model._replace(function=by_column, keeps_inputs=True, keeps_nan=True)
    draws, placing = _checks.count("draws", draws, least=2), design_named(design)
    if placing.learns:
        raise ValueError(
            'design="auto" weights its draws to estimate a mean, so they are not a '
            'sample. Use design="sobol" here, or call mcdoc.expectation.'
        )
    source = source_for(placing, inputs)
    # Two draws show how many values a draw holds. A user's own sampler may be slow, so
    # its size is left to be checked during the run.
    known = () if source.own else source.sample(stream(0), 2)
    check_size(draws, max(sum(x[0].size for x in known), 1) + 1)
    if not (until is None or callable(until)):
        raise TypeError(
            f"until must be a function of the sample, such as `{EXAMPLE}`; got "
            f"{_checks.show(until)}."
        )

    keeper = Keeper(function, inputs, placing, draws)
    options = rng, workers, chunk, progress, check
    reached, spikes, mistake, is_done = None, dict[Any, str](), "", False
    try:
        with start_run(model, source, None if until else draws, *options) as run:
            if check:
                least = min(draws, FIRST_LOOK) if until else draws
                keeper.rare = with_effects(keeper.rare, model, inputs, least)
            if until:
                reached, spikes = draw_until(until, keeper, run, draws, check)
            else:
                keeper.add(run, draws)
            is_done = True
    except ModelError as error:
        # One check comes after the run. If that one fails, keep the finished draws.
        if not is_done:
            raise
        mistake = str(error)
    return Sample(keeper.draws(run, spikes=spikes, reached=reached, mistake=mistake))
