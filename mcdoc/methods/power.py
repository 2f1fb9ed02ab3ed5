"""A trial's sample size: the least n at which a simulated test has a given power.

A *tally* has a row for each size that was tried, in rising order: the size, how many of
its simulated trials rejected, and how many there were.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, ndtr, ndtri, rel_entr

from mcdoc.methods.proportions import z_value

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

# The constants are tuned on t tests, and on powers that level off at 0.83 and 0.9.
ROUNDS = 12
SIZES_PER_ROUND = 10
# A round reaches this factor either side of the crossing, so that the slope is known.
LEAST_REACH = 1.15
# The line is fitted within this factor of it. At 2, a power that levels off biases it.
WINDOW = 1.5
# Many runs of sizes are tested, so a sure bracket tests each at alpha over this.
COMPARISONS = 40
# If the answer is outside the range, so many trials describe the power at each end.
TRIALS_AT_AN_END = 400


def sample_size_search(
    rejections: Callable[[Counts, Counts], Counts],
    low: int,
    high: int,
    power: float,
    repeats: int,
) -> Counts:
    """Spend `repeats` simulated trials near the size that has `power`, and tally them.

        rejections(sizes, trials) simulates so many trials of each size, and counts

    The first round spans the range. Each later one spans the sizes that are still
    plausible, most densely where the power crosses its target. That assumes only that
    the power rises. Each row of the tally is a size, its rejections and its trials.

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
        # 1. Share this round's trials among its sizes, and add them to the tally.
        each = np.resize(wanted.round().astype(np.int64), calls)
        sizes, trials = np.unique(each, return_counts=True)
        rows = np.vstack([tally, np.c_[sizes, rejections(sizes, trials), trials]])
        sizes, row = np.unique(rows[:, 0], return_inverse=True)
        hits, trials = (np.bincount(row, column) for column in rows.T[1:])
        tally = np.c_[sizes, hits, trials].astype(np.int64)

        # 2. If the answer is surely outside the range, only the ends are of interest.
        below, _, above = bracket(tally, power, 0.05 / COMPARISONS)
        if below == high or above == low:
            if min(trials[0], trials[-1]) >= TRIALS_AT_AN_END:
                break
            wanted = np.array([low, high])
            continue

        # 3. Otherwise close in. A loose bracket will do: the next round can mend it.
        below, middle, above = bracket(tally, power, 0.05)
        least = max(min(below, middle / LEAST_REACH), low)
        most = min(max(above, middle * LEAST_REACH), high)
        reach = np.where(steps < 0, least, most) / middle
        wanted = middle * reach ** (abs(steps) ** 1.5)
    return tally


def sample_size_interval(
    tally: Counts, power: float, alpha: float = 0.05
) -> tuple[float, float, float]:
    """Give the least size with `power`, and its limits, from a tally of trials.

        probit(power at n) = a + b sqrt(n),  fitted only near the answer

    The estimate is where that line crosses the target, and the limits are where its
    confidence band does. Beyond the fitted sizes they assume only that the power rises.
    If the sizes scatter about the line, as an exact test's do, the band takes in that
    scatter. Open limits are 1 and infinity, and the estimate is NaN if even the largest
    size falls short.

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
    if not scatter:  # a saw-tooth crosses the target outside the bracket too
        lower, upper = max(lower, below), min(upper, above)
    return float(estimate), float(lower + 1), float(upper)


def bracket(tally: Counts, power: float, alpha: float) -> tuple[float, float, float]:
    """Give a size that falls short, the one at the crossing, and one that is enough.

    The crossing is that of the isotonic regression. On each side of it, every run of
    neighbouring sizes is pooled, and tested against `power` by its likelihood ratio.
    """
    sizes = tally[:, 0]
    totals = np.vstack([[0, 0], tally[:, 1:].cumsum(axis=0)])
    short = int(np.argmin(totals @ [1, -power]))  # how many lie before the crossing
    first, last = np.triu_indices(len(sizes))
    hits, trials = (totals[last + 1] - totals[first]).T
    due = power * trials
    deviance = 2 * (rel_entr(hits, due) + rel_entr(trials - hits, trials - due))
    clear = deviance > z_value(alpha) ** 2
    below = sizes[first[clear & (hits < due) & (last < short)]]
    above = sizes[last[clear & (hits > due) & (first >= short)]]
    return max(below, default=0), sizes[max(short - 1, 0)], min(above, default=np.inf)


def power_curve(tally: Counts, power: float) -> tuple[Floats, Floats, Floats, float]:
    """Give sizes near the crossing, the fitted probit and its SE at each, and scatter.

    The scatter is the variance of the true probits about the line, by the method of
    moments. It is 0 unless Pearson's test finds it at the 1% level.
    """
    distance = abs(np.log(tally[:, 0] / bracket(tally, power, 0.05)[1]))
    near = distance <= max(np.log(WINDOW), *np.sort(distance)[:3])
    sizes, hits, trials = tally[near].T
    # One more trial, shared out, keeps the line finite if the power jumps from 0 to 1.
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
        probit = np.clip(x @ line, -5, 5)

    pearson, degrees, scatter = weights @ residuals**2, len(sizes) - 2, 0.0
    if degrees and chdtrc(degrees, pearson) < 0.01:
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
