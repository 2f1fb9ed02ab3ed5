"""Estimate a rare event's probability by importance sampling, from your proposal."""

from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import Chunk, Source
from mcdoc._engine.seeds import Rng
from mcdoc._guards.preflight import start_run
from mcdoc._summaries import Each, LogWeights
from mcdoc.estimators import _support
from mcdoc.estimators._arguments import model_of
from mcdoc.estimators._averaging import returned
from mcdoc.inputs.declared import rare_inputs, why_too_short
from mcdoc.inputs.mixture import target_and_proposal
from mcdoc.inputs.samplers import Inputs
from mcdoc.methods.importance import log_weights
from mcdoc.results.weighted import Weighted


def importance(
    event: Function,
    target: Inputs,
    proposal: Inputs,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
    check: bool = True,
) -> Weighted | Any:
    """Estimate the probability of a rare event by importance sampling.

    The inputs really follow the `target` distribution. This call draws them from a
    `proposal` instead, which you choose so that the event happens often. Each draw has
    a *weight*: the target's density divided by the proposal's density. The estimate is
    the sum of the weights of the draws in which the event happens, divided by the
    number of draws.

    The proposal must reach every region in which the event happens. If `check` finds an
    important region that the proposal can never reach, it raises `mcdoc.ModelError`.
    But the proposal may reach a region so rarely that no draw lands there. The estimate
    then leaves that region out, and nothing in the result warns you. If you have no
    proposal in mind, use `mcdoc.rare_probability`.

    Parameters
    ----------
    event : callable
        Takes one array for each input, and returns True or False for each draw. It may
        return a dict of such arrays, for several events.
    target, proposal : distribution, list, dict, Correlated or Mixture
        The true distribution of the inputs, and the distribution to draw from. Each is
        one SciPy distribution, a list or a dict of them, a `mcdoc.Correlated` or a
        `mcdoc.Mixture`. Two dicts are matched by name. Correlated inputs must be
        continuous.
    draws : int
        The number of draws to make from the proposal, at least 2.
    rng : int, numpy.random.Generator or None
        The seed. The same seed gives the same result.
    workers, chunk, progress
        For a long run: the number of threads, the number of draws that each thread
        holds at once, and whether to show a progress bar. They are as for
        `probability`.
    check : bool
        Check your code for common mistakes before the run, as for `probability`. If an
        input of the proposal is bounded, this also tries the event at up to 2,048
        points beyond the bounds, to see whether the proposal misses part of the event.

    Returns
    -------
    Weighted or dict
        The estimate, with its standard error, its confidence interval, and diagnostics
        of the weights. If `event` returns a dict, so does this call.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> normal, shifted = stats.norm(), stats.norm(6)
    >>> result = mcdoc.importance(lambda x: x > 6, normal, shifted, draws=10**5, rng=1)
    >>> print(f"{result.estimate:.0e}")
    1e-09
    """
    model = model_of("event", event, target)._replace(keeps_inputs=True)
    draws = _checks.count("draws", draws, least=2)
    f, g = target_and_proposal(target, proposal)

    def weigh(chunk: Chunk) -> Each[LogWeights]:
        with np.errstate(invalid="ignore"):
            densities = f.log_density(chunk.inputs), g.log_density(chunk.inputs)
        logs = {k: log_weights(hits, *densities) for k, hits in chunk.outputs.items()}
        if not all((x < np.inf).all() for x in logs.values()):
            raise ValueError(
                "A hit's weight is infinite or NaN. One cause is that some draws round "
                "to a point where a density is infinite, as draws of Beta(2, 0.1) "
                "round to 1. Then make the input the distance from that point, or "
                "count hits with mcdoc.probability. Otherwise, check the parameters of "
                "target, and that the tail probabilities of its correlated inputs do "
                "not round to 0."
            )
        return Each({name: LogWeights.of(x) for name, x in logs.items()})

    source, doubt = Source(g), why_too_short(rare_inputs(event, g), draws)
    with start_run(model, source, draws, rng, workers, chunk, progress, check) as run:
        results = {
            k: Weighted(x, doubt=doubt) for k, x in run.total(weigh, draws).items()
        }
    for name, result in results.items():
        if check and result.hits:
            _support.check(model, name, f, g, result)
    return returned(results, run, draws)
