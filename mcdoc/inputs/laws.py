"""Two distributions that SciPy lacks: PERT, and the empirical distribution of data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from mcdoc import _checks


def pert(low: float, mode: float, high: float, shape: float = 4) -> Any:
    """Make a PERT distribution from a three-point estimate: low, most likely and high.

    Use it for an input, such as a cost or a duration, for which you have an expert's
    estimate and no data. It is the beta distribution from `low` to `high` with the
    given `mode`. Its mean is (low + shape × mode + high) / (shape + 2).

    Parameters
    ----------
    low, mode, high : float
        The smallest possible value, the most likely value and the largest possible
        value. `mode` may equal `low` or `high`. If all three are equal, the input is a
        constant.
    shape : float
        The weight of the mode in the mean. The standard PERT distribution has 4. A
        smaller `shape` spreads the outcomes out, and 0 makes them uniform.

    Returns
    -------
    distribution
        A SciPy distribution, to use as an input.

    Examples
    --------
    P80 is the 80th percentile.

    >>> import mcdoc
    >>> days = mcdoc.pert(10, 12, 20)
    >>> print(f"{days.mean():.1f} days on average, and {days.ppf(0.8):.1f} at P80")
    13.0 days on average, and 14.5 at P80
    """
    low, mode, high = map(_checks.cell, ("low", "mode", "high"), (low, mode, high))
    if (shape := _checks.cell("shape", shape)) < 0:
        raise ValueError(f"shape cannot be negative, got {shape:g}.")
    if not low <= mode <= high:
        raise ValueError(
            "pert takes the smallest, the most likely and the largest value, in that "
            f"order; got low={low:.12g}, mode={mode:.12g} and high={high:.12g}."
        )
    if low == high:
        return scipy.stats.rv_discrete(values=([low], [1]))
    place = (mode - low) / (high - low)
    a, b = 1 + shape * place, 1 + shape - shape * place
    return scipy.stats.beta(a, b, loc=low, scale=high - low)


@dataclass(frozen=True, eq=False)
class Empirical:
    """Equal probabilities on some sorted values, with SciPy's method names.

    SciPy's ``rv_discrete`` compares every draw with every value, which is too slow.
    """

    values: NDArray[Any]

    def rvs(self, size: Any = None, random_state: Any = None) -> Any:
        """Draw with replacement. A single value uses no random numbers."""
        rng = np.random.default_rng(random_state)
        return self.values[rng.integers(len(self.values), size=size)]

    def cdf(self, x: ArrayLike) -> Any:
        """Give the proportion of the values at or below `x`."""
        return self.values.searchsorted(x, "right") / len(self.values)

    def ppf(self, q: ArrayLike) -> Any:
        """Give the smallest value with at least a proportion `q` at or below it."""
        rank = np.ceil(np.multiply(q, len(self.values))).astype(np.intp)
        return self.values.take(rank - 1, mode="clip")

    @np.errstate(divide="ignore")
    def logpmf(self, x: ArrayLike) -> Any:
        """Give the log of the proportion of the values that equal `x`."""
        ties = self.values.searchsorted(x, "right") - self.values.searchsorted(x)
        return np.log(ties / len(self.values))

    def support(self) -> tuple[Any, Any]:
        """Give the smallest and the largest value."""
        return self.values[0], self.values[-1]

    def mean(self) -> float:
        """Give the exact mean, which a control variate needs."""
        return float(self.values.mean())


def empirical(column: ArrayLike) -> Empirical:
    """Make an input that draws from a column of data, with replacement.

    Every draw is one of the values in the column. So the simulation says nothing about
    outcomes more extreme than your data. A result's confidence interval covers only the
    Monte Carlo error: it treats the column as the true distribution, and leaves out the
    sampling error of the data.

    Parameters
    ----------
    column : list, array or Series
        Numbers or booleans, with none missing. Integers stay integers.

    Returns
    -------
    distribution
        A distribution to use as an input. It has the methods ``rvs``, ``cdf``, ``ppf``,
        ``logpmf``, ``support`` and ``mean``, which work as in SciPy.

    Examples
    --------
    >>> import mcdoc
    >>> inputs = {"sold": mcdoc.empirical([3, 5, 5, 8, 14]), "stock": 7}
    >>> run = mcdoc.probability(
    ...     lambda sold, stock: sold > stock, inputs, draws=10**5, rng=1
    ... )
    >>> print(f"{run.estimate:.1f}")
    0.4
    """
    floats, given = _checks.sample("column", column), np.asarray(column)
    given = np.array(given.tolist()) if given.dtype == object else given
    if given.dtype.kind in "iu" and given.max() < 2**63:
        given = given.astype(np.int64)  # a narrow or unsigned type would soon overflow
    values = np.sort(given if given.dtype.kind in "biu" else floats)
    values.flags.writeable = False
    return Empirical(values)
