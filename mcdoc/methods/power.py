"""A trial's sample size: the smallest n at which a simulated test has a given power.

A *tally* is an array with a row for each sample size that was tried, in increasing
order. Its columns are the size, the number of simulated trials that rejected the null
hypothesis, and the number of simulated trials.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, ndtr, ndtri, rel_entr

from mcdoc.methods.proportions import z_value

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

# The search's constants were tuned on t tests, and on power curves that level off at
# 0.83 and at 0.9.
ROUNDS = 12
SIZES_PER_ROUND = 10
# Each round spans at least this factor on either side of the current estimate, so that
# the slope of the power curve can be estimated.
MIN_SPAN = 1.15
# The probit line is fitted to the sizes within this factor of the estimate. With a
# factor of 2, a power curve that levels off would bias the fit.
WINDOW = 1.5
# `bracket` tests many groups of sizes. When its bounds must be reliable, alpha is
# divided by this number, as in a Bonferroni correction.
COMPARISONS = 40
# If the answer is outside the range, the search stops once each end of the range has
# this many trials, which is enough to report the power there.
TRIALS_AT_AN_END = 400
# The significance level of the test for scatter about the line. It is small so that a
# smooth power curve seldom has its band widened by chance.
SCATTER_ALPHA = 0.01
MAX_PROBIT = 5  # Fitted probits are clipped to this, so that p (1 - p) is never 0.


def sample_size_search(
    rejections: Callable[[Counts, Counts], Counts],
    low: int,
    high: int,
    power: float,
    repeats: int,
) -> Counts:
    """Search for the sample size at which a simulated test reaches a target `power`.

        rejections(sizes, trials) -> the number of rejections at each size

    A trial is one simulated experiment, with its hypothesis test. You supply the
    function `rejections`. It simulates ``trials[i]`` trials with the sample size
    ``sizes[i]``, and counts those that reject the null hypothesis. The search tries
    sizes from `low` to `high`, and simulates at most `repeats` trials in all.

    Returns a tally to pass to `sample_size_interval`. It has a row for each size that
    was tried, in increasing order: the size, its rejections and its trials.

    The first round of trials spans the whole range. Each later round spans the sizes
    that are still plausible, most densely where the power crosses the target. The
    search assumes only that the power increases with the sample size.

    After Wu (1985), Journal of the American Statistical Association 80.

    >>> rng = np.random.default_rng(1)
    >>> def z_test(n, trials):  # of an effect of 0.25, which needs n = 126
    ...     return rng.binomial(trials, ndtr(0.25 * np.sqrt(n) - 1.96))
    >>> tally = sample_size_search(z_test, 3, 2000, 0.8, 4000)
    >>> print(sample_size_interval(tally, 0.8))
    (127.0, 122.0, 128.0)
    """
    tally = np.zeros((0, 3), np.int64)
    wanted = np.geomspace(low, high, SIZES_PER_ROUND)
    steps = np.linspace(-1, 1, SIZES_PER_ROUND)
    rounds = min(ROUNDS, repeats // (2 * SIZES_PER_ROUND))
    for calls in np.diff(np.linspace(0, repeats, rounds + 1).astype(int)):
        # 1. Divide this round's trials among its sizes, and add them to the tally.
        each = np.resize(wanted.round().astype(np.int64), calls)
        sizes, trials = np.unique(each, return_counts=True)
        rows = np.vstack([tally, np.c_[sizes, rejections(sizes, trials), trials]])
        sizes, row = np.unique(rows[:, 0], return_inverse=True)
        hits, trials = (np.bincount(row, column) for column in rows.T[1:])
        tally = np.c_[sizes, hits, trials].astype(np.int64)

        # 2. If the answer is clearly outside the range, simulate only at the two ends.
        below, _, above = bracket(tally, power, 0.05 / COMPARISONS)
        if below == high or above == low:
            if min(trials[0], trials[-1]) >= TRIALS_AT_AN_END:
                break
            wanted = np.array([low, high])
            continue

        # 3. Otherwise narrow the range. The bracket needs no correction for multiple
        # tests here, because the next round can recover from a wrong bracket.
        below, middle, above = bracket(tally, power, 0.05)
        smallest = max(min(below, middle / MIN_SPAN), low)
        largest = min(max(above, middle * MIN_SPAN), high)
        reach = np.where(steps < 0, smallest, largest) / middle
        # An exponent above 1 puts more of the sizes near the middle.
        wanted = middle * reach ** (abs(steps) ** 1.5)
    return tally


def sample_size_interval(
    tally: Counts, power: float, alpha: float = 0.05
) -> tuple[float, float, float]:
    """Estimate the smallest sample size with a given `power`, with confidence limits.

        probit(power at n) = a + b sqrt(n),  fitted only to sizes near the estimate

    `tally` has a row for each sample size, in increasing order: the size, the number of
    simulated trials that rejected the null hypothesis, and the number of trials.
    `sample_size_search` makes such an array. Returns ``(estimate, low, high)``, at the
    confidence level 1 - `alpha`.

    The probit is the standard normal quantile function, and a and b are the fitted
    line's coefficients. The estimate is where the line crosses the target power, and
    the limits are where the edges of its confidence band cross that target. The band is
    widened if the simulated powers scatter about the line by more than chance explains.
    That can happen with an exact test on counts, whose power zigzags as n increases.
    Outside the fitted sizes, the limits assume only that the power increases with n.

    If the trials cannot bound the size, `low` is 1 or `high` is infinite. The estimate
    is NaN if even the largest size clearly has too little power.

    Fieller (1954), Journal of the Royal Statistical Society B 16, 175-185.

    >>> tally = np.array([[49, 300, 500], [64, 400, 500], [81, 465, 500]])
    >>> print(sample_size_interval(tally, 0.75))
    (60.0, 58.0, 62.0)
    """
    low, high = tally[[0, -1], 0]
    below, middle, above = bracket(tally, power, alpha / COMPARISONS)
    if below == high:
        return np.nan, float(high + 1), np.inf
    if above == low:
        return float(low), 1.0, float(low)
    sizes, probit, se, scatter = power_curve(tally, power)
    t = (probit - ndtri(power)) / se
    short = sizes[t < 0].max(initial=sizes[0] - 1) if probit[-1] > probit[0] else middle
    estimate = min(max(short, below) + 1, above, high)
    z = z_value(alpha)
    lower = sizes[(t < -z) & (sizes < estimate)].max(initial=0) or below
    upper = min(sizes[(t > z) & (sizes >= estimate)], default=above)
    # The bracket assumes that the power increases, which is false if it zigzags.
    if not scatter:
        lower, upper = max(lower, below), min(upper, above)
    return float(estimate), float(lower + 1), float(upper)


def bracket(tally: Counts, power: float, alpha: float) -> tuple[float, float, float]:
    """Give three sizes: clearly too small, at the target power, and clearly enough.

    The middle size is where the isotonic regression of power on size crosses `power`.
    On each side of it, every group of consecutive sizes is pooled and compared with
    `power` by a likelihood ratio test. If no test is significant on a side, the size
    for that side is 0 or infinity.
    """
    sizes = tally[:, 0]
    totals = np.vstack([[0, 0], tally[:, 1:].cumsum(axis=0)])
    short = int(np.argmin(totals @ [1, -power]))  # the sizes below the crossing
    first, last = np.triu_indices(len(sizes))
    hits, trials = (totals[last + 1] - totals[first]).T
    expected = power * trials
    deviance = 2 * (
        rel_entr(hits, expected) + rel_entr(trials - hits, trials - expected)
    )
    significant = deviance > z_value(alpha) ** 2
    below = sizes[first[significant & (hits < expected) & (last < short)]]
    above = sizes[last[significant & (hits > expected) & (first >= short)]]
    return max(below, default=0), sizes[max(short - 1, 0)], min(above, default=np.inf)


def power_curve(tally: Counts, power: float) -> tuple[Floats, Floats, Floats, float]:
    """Fit the probit line to the sizes near the target `power`.

    Returns a grid of sizes, the fitted probit and its standard error at each size, and
    the scatter. The scatter is the variance of the true probits about the line,
    estimated by the method of moments. It is 0 unless Pearson's goodness-of-fit test
    rejects the line.
    """
    distance = abs(np.log(tally[:, 0] / bracket(tally, power, 0.05)[1]))
    near = distance <= max(np.log(WINDOW), *np.sort(distance)[:3])
    sizes, hits, trials = tally[near].T
    # Add one imaginary trial, divided among the sizes. It keeps the slope finite if the
    # power jumps from 0 to 1.
    hits, trials = hits + power / len(sizes), trials + 1 / len(sizes)
    centre = np.sqrt(sizes).mean()
    x = np.vander(np.sqrt(sizes) - centre, 2)
    probit = ndtri((hits + 0.5) / (trials + 1))
    for _ in range(10):  # iteratively reweighted least squares
        p, density = ndtr(probit), np.exp(-(probit**2) / 2) / np.sqrt(2 * np.pi)
        weights = trials * density**2 / (p * (1 - p))
        residuals = (hits / trials - p) / density
        covariance = np.linalg.inv(x.T * weights @ x)
        line = covariance @ (x.T * weights) @ (probit + residuals)
        probit = np.clip(x @ line, -MAX_PROBIT, MAX_PROBIT)

    pearson, degrees, scatter = weights @ residuals**2, len(sizes) - 2, 0.0
    if degrees and chdtrc(degrees, pearson) < SCATTER_ALPHA:
        fitted = np.trace(covariance @ (x.T * weights**2 @ x))
        scatter = (pearson - degrees) / (weights.sum() - fitted)
    grid = np.unique(np.linspace(sizes[0], sizes[-1], 5000).round())
    x = np.vander(np.sqrt(grid) - centre, 2)
    return (
        grid,
        x @ line,
        np.sqrt(np.sum(x @ covariance * x, axis=1) + scatter),
        scatter,
    )
