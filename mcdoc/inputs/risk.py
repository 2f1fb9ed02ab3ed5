"""An input for a risk event: its impact if the event happens, and otherwise 0."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc.inputs import distributions
from mcdoc.inputs.joint import as_distribution
from mcdoc.inputs.quantiles import QuantileMap

ROUNDING = 1e-11  # the rounding error that is allowed for in z = Φ⁻¹(q)


@dataclass(frozen=True, eq=False)
class Risk:
    """A draw of `impact` with probability `chance`, or else 0, with SciPy's methods."""

    chance: float
    impact: Any

    def rvs(self, size: Any = None, random_state: Any = None) -> Any:
        """Draw whether the risk happens, and then an impact only where it does."""
        rng = np.random.default_rng(random_state)
        happens = np.asarray(rng.random(size) < self.chance)
        x = np.zeros(happens.shape)
        x[happens] = distributions.draw_each(self.impact, rng, int(happens.sum()))
        return x[()]

    def cdf(self, x: ArrayLike) -> Any:
        """Give the probability of a draw at or below `x`."""
        zeros = (1 - self.chance) * np.greater_equal(x, 0)
        return zeros + self.chance * self.impact.cdf(x)

    def ppf(self, q: ArrayLike) -> Any:
        """Give the smallest value whose cumulative probability is at least `q`."""
        # The quantile function can jump, as it does at q = 1 - chance. Lower z
        # slightly, so that rounding cannot select the value above the jump.
        z = ndtri(np.ravel(q))
        z = np.where(np.isfinite(z), z - ROUNDING, z)
        x = np.where(np.isnan(z), np.nan, self.of_normals(z))
        return x.reshape(np.shape(q))[()]

    def mean(self) -> float:
        """Give the exact mean, which a control variate needs."""
        return self.chance * float(self.impact.mean())

    def support(self) -> tuple[float, float]:
        """Give the smallest and the largest possible value."""
        ends = [*self.impact.support()] * (self.chance > 0) + [0] * (self.chance < 1)
        return min(ends), max(ends)

    @np.errstate(divide="ignore")
    def logpdf(self, x: Floats) -> Floats:
        """Give the log density, treating each point mass as a very tall spike."""
        spike = distributions.LOG_SPIKE
        happens = np.log(self.chance) + distributions.log_each(self.impact, x)
        happens += spike * distributions.is_discrete(self.impact)
        return np.logaddexp(happens, np.log((1 - self.chance) * (x == 0)) + spike)

    def of_normals(self, z: Floats) -> Floats:
        """Give the quantiles at Φ(z): negative impacts, zeros, then positive ones."""
        x = np.zeros(z.shape)
        for side, chance in self._chances.items():
            happens = side * z > -ndtri(chance)
            # This is the probability of a more extreme impact, given that it happens.
            beyond = ndtr(-side * z[happens]) / self.chance
            x[happens] = self._quantiles(-side * ndtri(beyond.clip(1e-300, 1 - 1e-16)))
        return x

    @cached_property
    def _quantiles(self) -> QuantileMap:
        return QuantileMap(self.impact)

    @cached_property
    def _chances(self) -> dict[int, float]:
        """The probabilities of a negative (-1) and a positive (1) draw, unless 0."""
        below, up_to = self.impact.cdf([-math.ulp(0), 0])
        chances = {-1: self.chance * below, 1: self.chance * (1 - up_to)}
        return {side: chance for side, chance in chances.items() if chance}

    def __reduce__(self) -> tuple[Any, ...]:
        # Leave out the cached properties, which would change a study's fingerprint.
        return Risk, (self.chance, self.impact)


def risk(chance: float, impact: Any) -> Risk:
    """Make an input for a risk event: its impact if it happens, and otherwise 0.

    Use it for a cost that may or may not arise, such as an entry in a project's risk
    register. It can go anywhere that a distribution can. In `mcdoc.Correlated`, a
    correlation applies to the whole input, including its zeros. `mcdoc.Sample.drivers`
    measures the effect of a risk by setting it to 0.

    Parameters
    ----------
    chance : float
        The probability that the risk happens, from 0 to 1.
    impact : float or distribution
        The cost if the risk happens, such as ``mcdoc.pert(100, 250, 600)``. A negative
        impact is a saving, or an opportunity.

    Returns
    -------
    distribution
        A distribution to use as an input. It has the methods ``rvs``, ``cdf``, ``ppf``,
        ``support`` and ``mean``, which work as in SciPy.

    Examples
    --------
    P95 is the 95th percentile.

    >>> import mcdoc
    >>> flood = mcdoc.risk(0.1, mcdoc.pert(100, 250, 700))
    >>> print(f"{flood.mean():.0f} on average, and {flood.ppf(0.95):.0f} at P95")
    30 on average, and 288 at P95
    """
    chance = _checks.proportion("chance", _checks.cell("chance", chance), ends=True)
    if not distributions.is_distribution(impact):
        impact = _checks.cell("impact", impact)
    dist = as_distribution("impact", impact)
    if not distributions.is_univariate(dist) or np.ndim(ends := dist.support()[0]):
        raise TypeError(
            "impact must be a number, or a distribution with one number per draw; got "
            f"{_checks.show(impact)}. Call mcdoc.risk once for each risk."
        )
    if np.isnan(ends):  # SciPy gives NaN for a scale of 0 or invalid parameters
        dist = as_distribution(
            "impact", distributions.draw(dist, np.random.default_rng(0), 1)[0]
        )
    return Risk(chance, dist)
