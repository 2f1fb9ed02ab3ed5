"""A table of a discrete law's quantiles, from its masses. See `tables` for terms."""

import math
from typing import Any

import numpy as np
from scipy.special import ndtr

from mcdoc._checks import Floats
from mcdoc.inputs.tables import FAR, MASS_ERROR, MOST_ENTRIES, NO_MASS, TAIL_ERROR

LARGEST = 2**62  # stands for all values from here up, which no integer type can hold
# These were tuned on wide Poisson, negative binomial and Zipf laws.
THINNED_ERROR = 1e-7  # allowed in a sum of masses of which some are read off lines
EVEN_KNOTS = 8192  # on each side of the median, before their spacing starts to grow
THINNING = 2000  # the knots over which it then grows e times
MOST_KNOTS = 2**17  # on each side, which reach past the largest integer
MASS_ROUNDING = 1e-14  # SciPy's masses near a count of n are off by up to n times this
LEAST_SLOTS = 256  # in a guide, so that few draws need a search


class Steps:
    """Knots among a discrete law's values, and the probability up to each.

    Every value is a knot, unless the law is so wide that the masses between two knots
    can be taken to lie on a line.
    """

    def __init__(self, law: Any, draws: Floats) -> None:
        if hasattr(table := getattr(law, "dist", law), "xk"):  # values of any spacing
            shift = law.support()[0] - table.xk[0]
            x, masses = table.xk[:, None] + shift, table.pk[:, None]
            gaps = np.ones(x.shape)
        else:
            masses = law.pmf(x := _knots(law, draws)).reshape(len(x), -1)
            x = x.reshape(masses.shape)
            gaps = np.diff(x, axis=0, prepend=x[:1] - 1)
        earlier = np.roll(masses, 1, axis=0)
        sums = masses + (gaps - 1) * (masses + earlier) / 2
        sums[-1] += np.where(x[-1] == LARGEST, np.maximum(1 - sums.sum(axis=0), 0), 0)
        total = (below := sums.cumsum(axis=0))[-1].copy()
        below /= total

        # Trust the sum if it is 1, and a line if it cannot shift its tail by much.
        allowed = np.where((gaps > 1).any(axis=0), THINNED_ERROR, MASS_ERROR)
        allowed += MASS_ROUNDING * abs(draws).min(axis=0).ravel()
        good = abs(total - 1) < allowed
        tail = np.minimum(below, 1 - below + sums)
        is_close = (gaps - 1) * abs(masses - earlier) / 8 <= TAIL_ERROR * tail
        self.values = np.where(good & is_close, x, np.nan).T.ravel()
        # Variable j's probabilities run from j to j + 1, so that one list serves all.
        self.below = (np.where(good, below, 1) + np.arange(x.shape[1])).T.ravel()
        self.slopes = np.where((gaps > 1) & (sums > 0), gaps / sums, 0).T.ravel()
        self.is_thinned = self.slopes.any()
        # The guide gives the first knot in each of many equal slots of probability.
        self.slots = max(2 * len(x), LEAST_SLOTS)
        self.guide = np.bincount((self.below * self.slots).astype(int) + 1).cumsum()

    def __call__(self, z: Floats) -> Floats:
        u = ndtr(z.clip(-FAR, FAR)) + np.arange(z.shape[1])
        i = self.guide.take((u * self.slots).astype(int))
        i += self.below.take(i) < u
        later = self.below.take(i) < u
        i[later] = self.below.searchsorted(u[later])
        x = self.values.take(i)
        if self.is_thinned:
            x -= np.floor((self.below.take(i) - u) * self.slopes.take(i))
        x[abs(z) > FAR] = np.nan
        return x


def _knots(law: Any, draws: Floats) -> Floats:
    """Choose whole numbers out to each tail: evenly at first, then ever more thinly."""
    low, centre, high = np.sort(draws, axis=0)[np.arange(1, 4) * len(draws) // 4]
    step, ends = np.maximum((high - low) // EVEN_KNOTS, 1), law.support()

    def knots(j: Any) -> Floats:
        even = np.minimum(abs(j), EVEN_KNOTS)
        away = np.sign(j) * (even + THINNING * np.expm1((abs(j) - even) / THINNING))
        x = centre + np.multiply.outer(away.round(), step)
        return x.clip(*ends).clip(-LARGEST, LARGEST)

    # Go out as far as there is mass to speak of, or room for it.
    most = min(MOST_KNOTS, max(MOST_ENTRIES / np.size(centre) / 2, 16))
    tries = np.geomspace(8, most, 4 * int(math.log2(most))).astype(int)
    x = knots(both := np.append(-tries, tries))
    matters = (law.pmf(x) * abs(x - centre) > NO_MASS) & (
        x != knots(both - np.sign(both))
    )
    last = (matters.reshape(2, len(tries), -1).any(axis=2) * tries).max(axis=1)
    left, right = tries.take(tries.searchsorted(last, "right"), mode="clip")
    x = knots(np.arange(-left, right + 1))
    if (
        left > EVEN_KNOTS or step.max() > 1
    ):  # the masses may bend sharply at their start
        near = np.geomspace(1, THINNING * step, EVEN_KNOTS // 2).round()
        x = np.sort(np.concatenate([x, np.minimum(x[0] + near, x[-1])]), axis=0)
    return x
