"""An estimated quantile, from all the values."""

import math
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import Any, Self

import numpy as np

from mcdoc import _checks, _printing
from mcdoc.methods.proportions import Limits, z_value
from mcdoc.methods.quantiles import enclosing_ranks, quantile_interval
from mcdoc.results.estimate import Estimate, Forecast, variance_allowance
from mcdoc.results.structures import Structure, structure_of


@dataclass(frozen=True, eq=False)
class Quantile(Estimate):
    """An estimated quantile: the least value with a share `q` at or below it.

    Its limits are two of the values, and for independent draws they hold whatever the
    distribution. One is infinite if there are too few draws to set it.

    Attributes
    ----------
    q : float
        The share of the distribution at or below the quantile.
    values : ndarray
        All the simulated values, sorted.
    seed : int or None
        Pass it as `rng` to repeat the run.
    cluster, chain, correlated
        Arguments for values of your own, as for `mcdoc.Sample`. With none of them,
        values that come sorted are taken as independent.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.Quantile(0.5, [7, 2, 9, 4, 1, 8, 3]).estimate)
    4.0
    """

    q: float
    values: _checks.Floats = field(repr=False)
    seed: int | None = None
    _: KW_ONLY
    cluster: InitVar[Any] = None
    chain: InitVar[Any] = None
    correlated: InitVar[bool | None] = None

    _promise = _printing.GUARANTEED
    _worth = 1.0  # of a value, as an independent one

    def __post_init__(self, cluster: Any, chain: Any, correlated: bool | None) -> None:
        _checks.aligned(values=self.values, cluster=cluster, chain=chain)
        given = values = _checks.sample("values", self.values)
        unsorted = (values[1:] < values[:-1]).any()
        if not unsorted and chain is None and correlated is None:
            correlated = False  # as another Quantile's values are
        structure = structure_of({"values": given}, cluster, chain, correlated)
        # A run's own values come sorted and locked, and may be too large to copy.
        if unsorted or values.flags.writeable or values.base is not None:
            values = np.sort(values)
            values.flags.writeable = False
        q = _checks.proportion("q", self.q)
        self._set(q=q, values=values, draws=len(values))
        self._set(_subject=f"the {q:.12g} quantile")._under(structure, given)

    def _under(self, structure: Structure, rows: _checks.Floats) -> Self:
        """Allow for a structure, by what it costs the share of `rows` below a point."""
        estimate, low, high = quantile_interval(self.values, self.q)
        if structure.words:
            # With ties, the share on either side of the estimate may matter.
            sides = [x for x in (rows <= estimate, rows < estimate) if 0 < x.mean() < 1]
            worth = min(map(structure.worth, sides), default=structure.least_worth)
            low, high = self._set(_worth=worth, **structure.describing())._limits(0.05)
        se = (high - low) / (2 * z_value(0.05)) if low < high else 0.0
        return self._set(estimate=estimate, se=se)

    def _limits(self, alpha: float) -> Limits:
        return quantile_interval(self.values, self.q, alpha, self._worth)[1:]

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        """Scale the gaps between neighbouring values, which are about exponential."""
        (low, high), q = self._limits(0.05), self.q
        first, last = enclosing_ranks(self.draws, q, 0.05, self._worth)
        sparsity = self.draws * (high - low) / (last - first)  # 1 over the density
        sparsity /= self._least_size(assurance) if relative else 1

        def margin(n: int) -> float:
            if max(q, 1 - q) ** (n * self._worth) > alpha / 2:  # a limit would be open
                return math.inf
            gaps = 2 * z_value(alpha) * math.sqrt(n * q * (1 - q) / self._worth) + 1
            allowance = variance_allowance(
                *(2 * min(self._worth, 1) * x for x in (last - first, gaps)),
                assurance=assurance,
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
