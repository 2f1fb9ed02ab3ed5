"""An estimated quantile, with the sorted values that it comes from."""

import math
from dataclasses import KW_ONLY, InitVar, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mcdoc import _checks, _printing
from mcdoc.methods.proportions import Limits, z_value
from mcdoc.methods.quantiles import enclosing_ranks, quantile_interval
from mcdoc.results.estimate import Estimate, Forecast, variance_allowance
from mcdoc.results.structures import Structure, structure_of

TIED = (
    "its values near the quantile are tied, so they cannot show how the interval at "
    "that level would narrow. Make a larger pilot."
)


@dataclass(frozen=True, eq=False, repr=False)
class Quantile(Estimate):
    """An estimated quantile, such as a median.

    The estimate is the smallest value that has at least a proportion `q` of the values
    at or below it.

    Make one yourself to put a confidence interval on a quantile of your own values.
    Give `q` and `values`, and also `cluster`, `chain` or `correlated` if the values are
    dependent. `level` sets the confidence level. The other arguments are there for the
    estimators to fill in.

    The two confidence limits are order statistics, which means that they are two of the
    sorted values. For independent draws, the interval is valid whatever the
    distribution. A limit is infinite if too few values lie beyond the quantile.

    Attributes
    ----------
    q : float
        The proportion of the distribution at or below the quantile. The median is 0.5.
    values : ndarray
        All the simulated values, sorted.
    seed : int or None
        Pass it as `rng` to repeat the run.
    cluster, chain, correlated
        Arguments for values of your own that come in groups or in chains. They are as
        for `mcdoc.Sample`.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.Quantile(0.5, [7, 2, 9, 4, 1, 8, 3]).estimate)
    4.0
    """

    q: float
    values: _checks.Floats
    seed: int | None = None
    _: KW_ONLY
    cluster: InitVar[Any] = None
    chain: InitVar[Any] = None
    correlated: InitVar[bool | None] = None
    # If a structure is given, `values` must already be checked and sorted. A structure
    # of dependent rows also needs `rows`: the values in their original order.
    structure: Structure | None = None
    rows: _checks.Floats | None = None

    def __post_init__(self, cluster: Any, chain: Any, correlated: bool | None) -> None:
        checked: dict[str, Any] = {"q": _checks.proportion("q", self.q)}
        if self.structure is None:
            _checks.aligned(values=self.values, cluster=cluster, chain=chain)
            rows = _checks.sample("values", self.values).copy()
            structure = structure_of({"values": rows}, cluster, chain, correlated)
            checked |= {"values": sorted_copy(rows), "rows": rows}
            checked |= {"structure": structure, "how": structure.words}
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @cached_property
    def estimate(self) -> float:
        return quantile_interval(self.values, self.q)[0]

    @cached_property
    def se(self) -> float:
        low, high = self._limits(0.05)
        return (high - low) / (2 * z_value(0.05)) if low < high else 0.0

    @cached_property
    def draws(self) -> int:
        return len(self.values)

    @cached_property
    def _effective_fraction(self) -> float:
        """The effective fraction of the draws, for the count below the estimate."""
        structure, rows = self.structure, self.rows
        if structure is None or rows is None or not structure.words:
            return 1.0
        structure = structure.for_events_of(rows)
        # With ties, the proportion on either side of the estimate may matter.
        sides = rows <= self.estimate, rows < self.estimate
        fractions = [
            structure.effective_fraction(below)
            for below in sides
            if 0 < below.mean() < 1
        ]
        return min(fractions, default=structure.min_efficiency)

    @property
    def _subject(self) -> str:
        return f"the {self.q:.12g} quantile"

    @property
    def _promise(self) -> str:
        return _printing.GUARANTEED if self._is_plain else super()._promise

    def _limits(self, alpha: float) -> Limits:
        return quantile_interval(self.values, self.q, alpha, self._effective_fraction)[
            1:
        ]

    def _forecast(self, alpha: float, assurance: float, relative: bool) -> Forecast:
        """Forecast from the gaps between sorted values, which are near exponential."""
        (low, high), q = self._limits(0.05), self.q
        if low == high:
            if np.ptp(self._limits(alpha)):
                raise ValueError(f"This pilot cannot set a number of draws: {TIED}")
            return lambda n: 0 if n >= self.draws else math.inf  # it has no width
        first, last = enclosing_ranks(self.draws, q, 0.05, self._effective_fraction)
        sparsity = self.draws * (high - low) / (last - first)  # 1 / density
        sparsity /= self._least_size(assurance) if relative else 1

        def margin(n: int) -> float:
            if (
                max(q, 1 - q) ** (n * self._effective_fraction) > alpha / 2
            ):  # a limit is unbounded
                return math.inf
            gaps = (
                2
                * z_value(alpha)
                * math.sqrt(n * q * (1 - q) / self._effective_fraction)
                + 1
            )
            allowance = variance_allowance(
                *(
                    2 * min(self._effective_fraction, 1) * x
                    for x in (last - first, gaps)
                ),
                assurance=assurance,
            )
            return allowance * sparsity * gaps / (2 * n)

        return margin

    def _why_unbounded(self) -> str:
        cause = "too few finite values lie beyond this quantile. Make more draws."
        return cause if math.isinf(self.se) else ""

    def _why_no_plan(self) -> str:
        return (
            "it has too few values near the quantile. Make a larger pilot."
            if self._why_unbounded()
            else ""
        )

    def _evidence(self) -> str:
        return f"{super()._evidence()}; order statistics"


def sorted_copy(values: _checks.Floats) -> _checks.Floats:
    """Sort values into a read-only array, which several results can share."""
    ordered = np.sort(values)
    ordered.flags.writeable = False
    return ordered
