"""A table of a discrete law's quantiles, from its masses. See `tables` for terms.

A knot is a value whose mass is worked out. Every value is one, unless the law is so
wide that the masses between two knots can be taken to lie on a line.
"""

import math
from typing import Any

import numpy as np
from scipy.special import ndtr

from mcdoc._checks import Floats
from mcdoc.inputs.tables import FAR, MASS_ERROR, MOST_ENTRIES, NO_MASS, TAIL_ERROR

LARGEST = 2.0**63 - 1024  # the last float that is an int64; it stands for all beyond
# These were tuned on wide Poisson, negative binomial and Zipf laws.
LINE_ERROR = 1e-7  # allowed in a sum of masses of which some are read off lines
MASS_ROUNDING = 1e-14  # SciPy's masses near a count of n are off by up to n times this
EVEN_KNOTS = 8192  # on each side of the median, before their spacing starts to grow
GROWTH = 2000  # the knots over which it then grows e times
MOST_KNOTS = 2**17  # on each side, which reach past the largest integer
SEARCHES = 2**6, 2**10, 2**13, 2**16  # how far to look for mass that the knots missed
LEAST_SLOTS = 256  # in a guide, so that few draws need a search


class Steps:
    """Knots among a discrete law's values, and the probability up to each."""

    def __init__(self, law: Any, draws: Floats) -> None:
        if hasattr(table := getattr(law, "dist", law), "xk"):  # values of any spacing
            x = table.xk[:, None] + (law.support()[0] - table.xk[0])
            masses = sums = table.pk[:, None]
            gaps, good = np.ones(x.shape), True
        else:
            x, gaps, masses, sums, good = _covering(law, draws)
        below = sums.cumsum(axis=0)
        below = np.where(good, below / below[-1], 1)

        # Trust a line only if it cannot shift its tail by much.
        shift = (gaps - 1) * abs(masses - np.roll(masses, 1, axis=0)) / 8
        is_close = shift <= TAIL_ERROR * np.minimum(below, 1 - below + sums)
        self.values = np.where(good & is_close, x, np.nan).T.ravel()
        # Variable j's probabilities run from j to j + 1, so that one list serves all.
        self.below = (below + np.arange(x.shape[1])).T.ravel()
        self.slopes = np.where((gaps > 1) & (sums > 0), gaps / sums, 0).T.ravel()
        self.has_lines = self.slopes.any()
        # The guide gives the first knot in each of many equal slots of probability.
        self.slots = max(2 * len(x), LEAST_SLOTS)
        self.guide = np.bincount((self.below * self.slots).astype(int) + 1).cumsum()

    def __call__(self, z: Floats) -> Floats:
        return self.of_uniforms(ndtr(z))

    def of_uniforms(self, u: Floats) -> Floats:
        """Give the values at these probabilities."""
        near = u.clip(ndtr(-FAR), ndtr(FAR))
        is_far, u = near != u, near + np.arange(u.shape[1])
        i = self.guide.take((u * self.slots).astype(int))
        i += self.below.take(i) < u
        later = self.below.take(i) < u
        i[later] = self.below.searchsorted(u[later])
        x = self.values.take(i)
        if self.has_lines:
            x -= np.floor((self.below.take(i) - u) * self.slopes.take(i))
        x[is_far] = np.nan
        return x


def _covering(law: Any, draws: Floats) -> tuple[Any, ...]:
    """Add knots until the masses come to 1, or there is no room for more.

    Give the knots, the gap before each, its mass, the sum of the masses over that gap,
    and for each variable whether they came to 1.
    """
    knots, ends = _knots(law, draws), law.support()
    least, most = draws.min(axis=0), draws.max(axis=0)
    count = np.minimum(abs(draws).min(axis=0), least - ends[0]).ravel()
    rounding = (MASS_ROUNDING * count).clip(0, TAIL_ERROR)
    for reach in *SEARCHES, MOST_ENTRIES:
        masses = law.pmf(knots).reshape(len(knots), -1)
        x = knots.reshape(masses.shape)
        gaps, earlier = np.diff(x, axis=0, prepend=x[:1] - 1), np.roll(masses, 1, 0)
        sums = masses + (gaps - 1) * (masses + earlier) / 2
        if (is_cut := x[-1] == LARGEST).any():  # a tail so long falls as a power
            power = np.log2(np.ravel(law.pmf(LARGEST / 2)) / masses[-1]) - 1
            sums[-1] += np.where(is_cut & (power > 0), LARGEST * masses[-1] / power, 0)
        allowed = np.where((gaps > 1).any(axis=0), LINE_ERROR, MASS_ERROR) + rounding
        good = abs(sums.sum(axis=0) - 1) < allowed
        # A line from a value with no mass may give mass to others that have none.
        good &= sums.sum(axis=0, where=(gaps > 1) & (earlier == 0)) < NO_MASS
        if good.all() or x.size + 9 * reach * x.shape[1] > MOST_ENTRIES:
            break
        # Take every value near the outermost draws and 0, and some far above them.
        away = np.append(np.arange(-reach, reach), np.geomspace(1, LARGEST, reach))
        near = np.add.outer(away.round(), [least, most, 0 * most])
        near = near.reshape(-1, *knots.shape[1:]).clip(*ends).clip(-LARGEST, LARGEST)
        knots = _merged(knots, near)
    return x, gaps, masses, sums, good


def _knots(law: Any, draws: Floats) -> Floats:
    """Choose whole numbers out to each tail: evenly at first, then ever more thinly."""
    low, centre, high = np.sort(draws, axis=0)[np.arange(1, 4) * len(draws) // 4]
    step, ends = np.maximum((high - low) // EVEN_KNOTS, 1), law.support()

    def knot(j: Any) -> Floats:
        even = np.minimum(abs(j), EVEN_KNOTS)
        away = np.sign(j) * (even + GROWTH * np.expm1((abs(j) - even) / GROWTH))
        x = centre + np.multiply.outer(away.round(), step)
        return x.clip(*ends).clip(-LARGEST, LARGEST)

    # Go out as far as there is mass to speak of, or room for it.
    most = min(MOST_KNOTS, max(MOST_ENTRIES / np.size(centre) / 2, 16))
    tries = np.geomspace(8, most, 4 * int(math.log2(most))).astype(int)
    x = knot(both := np.append(-tries, tries))
    matters = law.pmf(x) * abs(x - centre) > NO_MASS
    matters &= x != knot(both - np.sign(both))  # or the support has ended
    last = (matters.reshape(2, len(tries), -1).any(axis=2) * tries).max(axis=1)
    left, right = tries.take(tries.searchsorted(last, "right"), mode="clip")
    x = knot(np.arange(-left, right + 1))
    if left <= EVEN_KNOTS and step.max() == 1:
        return x
    # The masses may bend sharply at their start, so crowd the knots there too.
    near = np.geomspace(1, GROWTH * step, EVEN_KNOTS // 2).round()
    return _merged(x, np.minimum(x[0] + near, x[-1]))


def _merged(knots: Floats, more: Floats) -> Floats:
    """Sort them together. A repeat is harmless: its gap is 0, and so is its sum."""
    x = np.sort(np.concatenate([knots, more]), axis=0)
    return x if x.ndim > 1 else x[np.diff(x, prepend=-np.inf) > 0]
