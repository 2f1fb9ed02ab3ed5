"""Estimate a rare probability: draw where the event is, and weigh each hit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from scipy.special import logsumexp

from mcdoc import _checks, _printing
from mcdoc._engine.chunks import CHUNK, Chunk
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc.binomial.formulas import z_value
from mcdoc.binomial.intervals import Interval
from mcdoc.inputs.mixture import as_mixture, layout
from mcdoc.inputs.samplers import Inputs

FEW_EFFECTIVE_HITS = 100


def importance(
    event: Callable[..., Any],
    target: Inputs,
    proposal: Inputs,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int = CHUNK,
    progress: bool = True,
) -> "Weighted":
    """Estimate the probability of an event under `target`, drawing from `proposal`.

    Each hit counts for its weight, the target's density over the proposal's. The
    proposal must reach every region where the event happens: one that it misses is
    left out of the estimate, and nothing in the result can show that.

    Parameters
    ----------
    event : callable
        As for `probability`.
    target, proposal : distribution, list of distributions, or Mixture
        The true law of the inputs, and the law to draw from. Distributions may be
        univariate or multivariate, and those in a list are independent.
    draws, rng, workers, chunk, progress
        As for `probability`, with at least two draws.

    Returns
    -------
    Weighted
        The estimate, its standard error and interval, and diagnostics of the weights.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> normal, shifted = stats.norm(), stats.norm(6)
    >>> result = mcdoc.importance(lambda x: x > 6, normal, shifted, draws=10**5, rng=1)
    >>> round(result.estimate, 10)
    1e-09
    """
    _checks.function("event", event, "lambda x: x > 6")
    draws = _checks.count("draws", draws, least=2)
    f, g = as_mixture("target", target), as_mixture("proposal", proposal)
    if (wanted := layout(f.components[0])) != (got := layout(g.components[0])):
        raise ValueError(
            f"proposal must describe the same variables as target, {wanted}; got {got}."
            " A list holds independent inputs; for a mixture, use mcdoc.Mixture."
        )

    def weigh(part: Chunk) -> _checks.Floats:
        log_weights = f.log_density(part.values) - g.log_density(part.values)
        return log_weights[part.hits(event) & (log_weights != -np.inf)]

    hits, log_sum, log_squares, log_largest = 0, -np.inf, -np.inf, -np.inf
    with start_run(g, draws, rng, workers, chunk, progress) as run:
        for count, total, squares, largest in run.map(lambda c: _sums(weigh(c)), draws):
            hits, log_largest = hits + count, max(log_largest, largest)
            log_sum = float(np.logaddexp(log_sum, total))
            log_squares = float(np.logaddexp(log_squares, squares))
    return Weighted(hits, draws, log_sum, log_squares, log_largest, run.seed)


def _sums(log_weights: _checks.Floats) -> tuple[int, float, float, float]:
    """Add in logs: the square of a weight of 1e-200 is 0 in floating point."""
    if not np.isfinite(log_weights).all():
        raise ValueError(
            "A weight is infinite or NaN. Check the parameters of target, and that "
            "its density is finite wherever proposal draws."
        )
    largest = float(log_weights.max(initial=-np.inf))
    return len(log_weights), logsumexp(log_weights), logsumexp(2 * log_weights), largest


@dataclass(frozen=True)
class Weighted(_printing.Printed):
    """A probability estimated by importance sampling.

    Attributes
    ----------
    hits, draws : int
        The hits that have any weight, and the draws from the proposal.
    seed : int
        Pass it as `rng` to repeat the run.
    """

    hits: int
    draws: int
    log_sum: float
    log_squares: float
    log_largest: float
    seed: int

    @property
    def log_estimate(self) -> float:
        """The natural log of the estimate, which stays usable below 1e-308."""
        return self.log_sum - math.log(self.draws)

    @property
    def estimate(self) -> float:
        """The sum of the hits' weights, over the number of draws."""
        return math.exp(self.log_estimate)

    @property
    def effective_hits(self) -> float:
        """The effective sample size: the weighted hits' worth in equal ones."""
        return math.exp(2 * self.log_sum - self.log_squares) if self.hits else 0.0

    @property
    def largest_share(self) -> float:
        """The share of the estimate that comes from its heaviest draw."""
        return math.exp(self.log_largest - self.log_sum)

    @property
    def relative_se(self) -> float:
        """The standard error over the estimate; NaN with no hits."""
        if not self.hits:
            return math.nan
        return math.sqrt(
            max(self.draws / self.effective_hits - 1, 0) / (self.draws - 1)
        )

    @property
    def se(self) -> float:
        """The estimated standard error; NaN with no hits."""
        return self.estimate * self.relative_se

    def interval(self, level: float = 0.95) -> Interval:
        """Find the normal interval, within [0, 1]. With no hits it is all of that."""
        _, low, high = self._decimals(_checks.proportion("level", level))
        return Interval(float(low), max(float(high), math.ulp(0)))

    def _decimals(self, level: float) -> tuple[Decimal, Decimal, Decimal]:
        zero, one = Decimal(0), Decimal(1)
        if not self.hits:
            return zero, zero, one
        centre = Decimal(self.log_estimate).exp()  # a Decimal does not underflow
        half = centre * Decimal(z_value(1 - level) * self.relative_se)
        return centre, min(max(centre - half, zero), one), min(centre + half, one)

    def __str__(self) -> str:
        if not self.hits:
            return (
                f"no hits in {self.draws:,} draws, so this run learnt nothing: "
                "move the proposal to where the event happens"
            )
        promise = (
            _printing.APPROXIMATE
            if self.effective_hits >= FEW_EFFECTIVE_HITS
            else "too few effective hits to trust the interval"
        )
        return (
            f"{_printing.headline(*self._decimals(0.95), 0.95)}\n"
            f"{self.effective_hits:,.0f} effective hits in {self.draws:,} draws; "
            f"heaviest {100 * self.largest_share:.2g}% of the estimate\n{promise}"
        )
