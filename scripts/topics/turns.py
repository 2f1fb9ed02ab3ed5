"""The exact answers to the "Your turn" exercises, and to their known mistakes.

Each is a value and an sd, such that a plain run of m draws has the SE sd / sqrt(m).
Where two methods are natural, the sd is that of the noisier.
"""

from collections.abc import Callable
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, stats

from scripts.outputs import Outputs

Answer = tuple[float, float]
Answers = dict[str, Answer]


def share(p: Any) -> Answer:
    """Describe the estimate of a probability."""
    return p, np.sqrt(p * (1 - p))


def mean(h: Callable[[float], float], law: Any) -> Answer:
    """Describe the mean of h(X)."""
    first = law.expect(h)
    return first, np.sqrt(law.expect(lambda x: (h(x) - first) ** 2))


def spread(values: ArrayLike, chances: ArrayLike) -> Answer:
    """Describe the standard deviation of draws from a discrete law."""
    x, p = np.asarray(values), np.asarray(chances)
    squares = (x - p @ x) ** 2
    variance = p @ squares
    return np.sqrt(variance), np.sqrt(p @ (squares - variance) ** 2 / variance) / 2


def squared(answer: Answer) -> Answer:
    """Describe an estimate's square, by the delta method."""
    value, sd = answer
    return value**2, 2 * abs(value) * sd


def dice() -> Answers:
    rolls = np.array(list(product(range(1, 7), repeat=3)))
    total, six = rolls.sum(axis=1), (rolls == 6).any(axis=1)
    return {
        "right": share(np.mean((total > 12) & six)),
        "ties": share(np.mean((total >= 12) & six)),
        "marginals": share(np.mean(total > 12) * np.mean(six)),
        "no_six": share(0),
    }


def misses() -> Answers:
    m, theta, tolerance = 50, 0.3, 0.11
    hits = np.arange(m + 1)
    chance, error = stats.binom.pmf(hits, m, theta), hits / m - theta
    return {
        "right": share(chance @ (abs(error) >= tolerance)),
        "one_side": share(chance @ (error >= tolerance)),
        "bound": (theta * (1 - theta) / (m * tolerance**2), 0),
        "counts": share(chance @ (abs(hits - theta) >= tolerance)),
    }


def fault() -> Answers:
    m, theta, faulty = 10_000, 0.25, 0.26
    hits, variance = np.arange(m + 1), theta * (1 - theta)

    def caught(p: float, se: float) -> Answer:
        return share(stats.binom.pmf(hits, m, p) @ (abs(hits / m - theta) > 2 * se))

    return {
        "right": caught(faulty, np.sqrt(variance / m)),
        "sound": caught(theta, np.sqrt(variance / m)),
        "no_root": caught(faulty, variance / m),
        "one_draw": share(round(caught(faulty, np.sqrt(variance))[0], 12)),
    }


def delays() -> Answers:
    return {
        "right": share(stats.gamma(3, scale=2).sf(26)),
        "tripled": share(stats.expon(scale=6).sf(26)),
        "rate": share(round(stats.gamma(3, scale=1 / 2).sf(26), 12)),
    }


def downloads() -> Answers:
    def quantile(law: Any, p: float) -> Answer:
        return law.ppf(p), np.sqrt(p * (1 - p)) / law.pdf(law.ppf(p))

    later = stats.exponweib(2, 1)  # whose distribution function is (1 - exp(-x))^2
    return {
        "right": quantile(later, 0.95),
        "other_tail": quantile(later, 0.05),
        "each": quantile(stats.expon(), 0.95),
        "added": quantile(stats.gamma(2), 0.95),
    }


def coverage() -> Answers:
    n, z = 5, 1.96
    t = stats.t(n - 1)
    return {
        "right": share(1 - 2 * t.sf(z)),
        "divisor": share(1 - 2 * t.sf(z * np.sqrt((n - 1) / n))),
        "known_sd": share(1 - 2 * stats.norm.sf(z)),
        "no_root": share(1 - 2 * t.sf(z * np.sqrt(n))),
    }


def wald() -> Answers:
    n, theta = 60, 0.02
    chance, p = stats.binom.pmf(np.arange(n + 1), n, theta), np.arange(n + 1) / n
    covered = chance @ (abs(p - theta) <= 1.96 * np.sqrt(p * (1 - p) / n))
    wilson = chance @ (abs(p - theta) <= 1.96 * np.sqrt(theta * (1 - theta) / n))
    kept = 1 - chance[0]
    return {
        "right": share(covered),
        "true_se": share(wilson),
        "dropped": (covered / kept, share(covered / kept)[1] / np.sqrt(kept)),
        "missed": share(1 - covered),
    }


def journey() -> Answers:
    first, second, spare = 40 - 10, 32 - 15, 40 + 32 - 60
    return {
        "right": share(spare**2 / 2 / (first * second)),
        "alike": share(spare / (first + second)),
    }


def benford() -> Answers:
    law, kept = stats.loguniform(1, 10), np.log(10) / 9

    def clipped(power: int) -> float:
        return integrate.quad(lambda x: x**power * min(law.pdf(x), 1 / 9), 1, 10)[0]

    area, first, second = map(clipped, range(3))
    return {
        # Rejection, where m counts the proposals and the envelope's height is 1.
        "right": (law.mean(), law.std() * 3),
        "low": (first / area, np.sqrt((second / area - (first / area) ** 2) / area)),
        "forwards": mean(np.log10, stats.uniform()),
        "proposals": (
            kept * law.mean(),
            np.sqrt(kept * law.moment(2) - (kept * law.mean()) ** 2),
        ),
    }


def area() -> Answers:
    height, sd = mean(lambda x: 1 / np.log(x), stats.uniform(2, 3))
    box = 3 * 2  # for darts
    return {
        "right": (3 * height, box * share(3 * height / box)[1]),
        "no_width": (height, sd),
        "upper_end": (5 * height, 5 * sd),
        "mean_first": (3 / np.log(3.5), 3 / (3.5 * np.log(3.5) ** 2) * np.sqrt(3 / 4)),
    }


def option() -> Answers:
    z = np.linspace(-12, 12, 480_001)
    chance = stats.norm.pdf(z) * (z[1] - z[0])
    price = np.exp(z / 2)
    payout, mirrored = np.maximum(price - 1, 0), np.maximum(np.exp((1 - z) / 2) - 1, 0)
    exact, known = np.exp(1 / 8) * stats.norm.cdf(1 / 2) - 1 / 2, np.exp(1 / 8)
    sd = spread(payout, chance)[0]
    beta = chance @ (payout * (price - known)) / spread(price, chance)[0] ** 2
    return {
        "right": (exact, sd),
        "rough_mean": (exact - beta * (known - 1), sd),
        "no_mean": (exact - beta * known, 2 * sd),  # the slope's error counts too
        "mirror": (chance @ (payout + mirrored) / 2, sd),
    }


def weather() -> Answers:
    days, stay = 365, 0.9
    # The chances of each number of wet days so far, with today dry and with it wet.
    dry, wet = np.eye(2, days + 1) / 2
    for _ in range(days - 1):
        dry, wet = (
            stay * dry + (1 - stay) * wet,
            np.roll((1 - stay) * dry + stay * wet, 1),
        )
    counts = np.arange(days + 1)
    right = spread(counts / days, dry + wet)
    return {
        "right": right,
        "independent": spread(counts / days, stats.binom.pmf(counts, days, 0.5)),
        "days": spread(counts, dry + wet),
        "divided": (0, right[0]),
    }


def maximum() -> Answers:
    shortfall = stats.beta(1, 8, scale=10)
    mse, sd = mean(np.square, shortfall)
    return {
        "right": (mse, sd),
        "variance": mean(lambda x: (x - shortfall.mean()) ** 2, shortfall),
        "bias": squared((shortfall.mean(), shortfall.std())),
        "root": (np.sqrt(mse), sd / (2 * np.sqrt(mse))),
    }


def bills() -> Answers:
    x = np.array([42, 48, 55, 61, 74, 90, 112, 125, 138, 150, 165])
    n = len(x)
    # The median is at most the jth value when more than half of the picks are.
    se, sd = spread(x, np.diff(stats.binom.sf(n // 2, n, np.arange(n + 1) / n)))
    of_mean = x.std() / np.sqrt(n)
    return {
        "right": (se, sd),
        "nothing": (0, se),
        "divided": (se / np.sqrt(n), sd / np.sqrt(n)),
        "of_mean": (of_mean, of_mean * np.sqrt(2 + stats.kurtosis(x) / n) / 2),
    }


def typists() -> Answers:
    old = np.array([41, 55, 62, 48, 70, 36, 59, 66])
    new = np.array([44, 54, 67, 50, 67, 40, 57, 68])
    gain, both = (new - old).sum(), np.concatenate([old, new])
    swapped = np.array(list(product((-1, 1), repeat=len(old)))) @ (new - old)
    dealt = 2 * np.sum(list(combinations(both, len(old))), axis=1) - both.sum()
    return {
        "right": share(np.mean(abs(swapped) >= gain)),
        "ties": share(np.mean(abs(swapped) > gain)),
        "one_side": share(np.mean(swapped >= gain)),
        "unpaired": share(np.mean(abs(dealt) >= gain)),
    }


def odds() -> Answers:
    n, k = 30, np.arange(1, 30)  # the counts with which the test works
    chance = np.outer(stats.binom.pmf(k, n, 0.35), stats.binom.pmf(k, n, 0.05))
    logit, variance = np.log(k / (n - k)), 1 / k + 1 / (n - k)
    z = np.subtract.outer(logit, logit) / np.sqrt(np.add.outer(variance, variance))
    power, works = chance[abs(z) > 1.96].sum(), chance.sum()
    return {
        "right": share(power),
        "dropped": (power / works, share(power / works)[1] / np.sqrt(works)),
        "rejected": share(power + 1 - works),
        "misses": share(1 - power),
    }


EXERCISES = (
    *(dice, misses, fault, delays, downloads, coverage, wald, journey),
    *(benford, area, option, weather, maximum, bills, typists, odds),
)


def make(out: Outputs) -> None:
    out.values(**{exercise.__name__: exercise() for exercise in EXERCISES})
