"""An estimated quantile, from all the values."""

import math
from dataclasses import dataclass, field

import numpy as np

from mcdoc import _checks, _dependence, _printing
from mcdoc.methods.proportions import Limits, z_value
from mcdoc.methods.quantiles import enclosing_ranks, quantile_interval
from mcdoc.results.estimate import Estimate, Forecast, variance_allowance


@dataclass(frozen=True, eq=False)
class Quantile(Estimate):
    """An estimated quantile: the least value with a share `q` at or below it.

    Its limits are two of the values, and hold whatever the distribution. One is
    infinite if there are too few draws to set it.

    Attributes
    ----------
    q : float
        The share of the distribution at or below the quantile.
    values : ndarray
        All the simulated values, sorted. Built by hand, they may be in any order,
        but those that plainly form a chain are refused.
    seed : int or None
        Pass it as `rng` to repeat the run.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.Quantile(0.5, [7, 2, 9, 4, 1, 8, 3]).estimate)
    4.0
    """

    q: float
    values: _checks.Floats = field(repr=False)
    seed: int | None = None

    _promise = _printing.GUARANTEED

    def __post_init__(self) -> None:
        values = _checks.sample("values", self.values)
        unsorted = (values[1:] < values[:-1]).any()
        if unsorted and _dependence.is_a_chain(values):
            raise ValueError(
                "These values follow on from each other, as a chain's do, and a "
                "quantile's interval needs independent draws. For a chain, estimate "
                "the share past a threshold: mcdoc.summarise(values > threshold, "
                "correlated=True). If they are independent, pass sorted(values)."
            )
        # A run's own values come sorted and locked, and may be too large to copy.
        if unsorted or values.flags.writeable or values.base is not None:
            values = np.sort(values)
            values.flags.writeable = False
        q = _checks.proportion("q", self.q)
        estimate, low, high = quantile_interval(values, q)
        se = (high - low) / (2 * z_value(0.05)) if low < high else 0.0
        self._set(q=q, values=values, draws=len(values), estimate=estimate, se=se)
        self._set(_subject=f"the {q:.12g} quantile")

    def _limits(self, alpha: float) -> Limits:
        return quantile_interval(self.values, self.q, alpha)[1:]

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        """Scale the gaps between neighbouring values, which are about exponential."""
        (low, high), q = self._limits(0.05), self.q
        first, last = enclosing_ranks(self.draws, q, 0.05)
        sparsity = self.draws * (high - low) / (last - first)  # 1 over the density
        sparsity /= self._least_size(assurance) if relative else 1

        def margin(n: int) -> float:
            if max(q, 1 - q) ** n > alpha / 2:  # a limit would be open
                return math.inf
            gaps = 2 * z_value(alpha) * math.sqrt(n * q * (1 - q)) + 1
            allowance = variance_allowance(
                2 * (last - first), 2 * gaps, assurance=assurance
            )
            return allowance * sparsity * gaps / (2 * n)

        return margin

    def _why_open(self) -> str:
        cause = "too few finite values lie beyond this quantile. Make more draws."
        return cause if math.isinf(self.se) else ""

    def _why_no_plan(self) -> str:
        cause = "near the quantile its values are too few, or tied. Make a larger one."
        return "" if 0 < self.se < math.inf else cause

    def _evidence(self) -> str:
        return f"{super()._evidence()}; order statistics"
