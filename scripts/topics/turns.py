"""The exact answers to the "Your turn" exercises, and to their known mistakes."""

from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, stats

from scripts.outputs import Outputs

# Each is a number, or the two ends of the range that a mistake can give.
Answers = dict[str, Any]


def sd(values: ArrayLike, chances: ArrayLike) -> float:
    """Give the standard deviation of a discrete distribution."""
    x, p = np.asarray(values), np.asarray(chances)
    return np.sqrt(p @ (x - p @ x) ** 2)


def proportion(chance: Any) -> Answers:
    """Give a probability, with the standard deviation of one draw's 0 or 1."""
    return {"right": chance, "one_draw_sd": np.sqrt(chance * (1 - chance))}


def dice() -> Answers:
    rolls = np.array(list(product(range(1, 7), repeat=3)))
    total, six = rolls.sum(axis=1), (rolls == 6).any(axis=1)
    distinct = np.array([len(set(roll)) == 3 for roll in rolls])
    return {
        **proportion(np.mean((total > 12) & six)),
        "ties": np.mean((total >= 12) & six),
        "marginals": np.mean(total > 12) * np.mean(six),
        "distinct": np.mean((total > 12) & six, where=distinct),
        "no_six": 0,
    }


def misses() -> Answers:
    m, theta, tolerance = 50, 0.3, 0.11
    hits = np.arange(m + 1)
    chance, error = stats.binom.pmf(hits, m, theta), hits / m - theta
    return {
        **proportion(chance @ (abs(error) >= tolerance)),
        "one_side": chance @ (error >= tolerance),
        "bound": theta * (1 - theta) / (m * tolerance**2),
        "counts": chance @ (abs(hits - theta) >= tolerance),
    }


def fault() -> Answers:
    m, theta, faulty = 10_000, 0.25, 0.26
    hits, variance = np.arange(m + 1), theta * (1 - theta)

    def caught(p: float, se: float) -> float:
        return stats.binom.pmf(hits, m, p) @ (abs(hits / m - theta) > 2 * se)

    return {
        **proportion(caught(faulty, np.sqrt(variance / m))),
        "sound": caught(theta, np.sqrt(variance / m)),
        "no_root": caught(faulty, variance / m),
        "one_draw": round(caught(faulty, np.sqrt(variance)), 12),
    }


def delays() -> Answers:
    late, relative_se = stats.gamma(3, scale=2).sf(26), 0.1
    return {
        **proportion(late),
        "se": relative_se * late,
        "draws": int(np.ceil((1 - late) / late / relative_se**2)),
        "tripled": stats.expon(scale=6).sf(26),
        "rate": round(stats.gamma(3, scale=1 / 2).sf(26), 12),
    }


def downloads() -> Answers:
    later = stats.exponweib(2, 1)  # whose distribution function is (1 - exp(-x))^2
    return {
        "right": later.ppf(0.95),
        "other_tail": later.ppf(0.05),
        "each": stats.expon.ppf(0.95),
        "added": stats.gamma(2).ppf(0.95),
    }


def coverage() -> Answers:
    n, z = 5, 1.96
    t = stats.t(n - 1)
    return {
        **proportion(1 - 2 * t.sf(z)),
        # With the unrounded 1.96, which asks for one repetition fewer.
        "draws": int(np.ceil(stats.norm.ppf(0.975) ** 2 * 0.5 * 0.5 / 0.005**2)),
        "divisor": 1 - 2 * t.sf(z * np.sqrt((n - 1) / n)),
        "known_sd": 1 - 2 * stats.norm.sf(z),
        "no_root": 1 - 2 * t.sf(z * np.sqrt(n)),
    }


def wald() -> Answers:
    n, theta = 60, 0.02
    chance, p = stats.binom.pmf(np.arange(n + 1), n, theta), np.arange(n + 1) / n
    covered = chance @ (abs(p - theta) <= 1.96 * np.sqrt(p * (1 - p) / n))
    return {
        **proportion(covered),
        "true_se": chance @ (abs(p - theta) <= 1.96 * np.sqrt(theta * (1 - theta) / n)),
        "dropped": covered / (1 - chance[0]),
        "missed": 1 - covered,
    }


def journey() -> Answers:
    first, second, spare = 40 - 10, 32 - 15, 40 + 32 - 60
    return {
        **proportion(spare**2 / 2 / (first * second)),
        "alike": spare / (first + second),
    }


def benford() -> Answers:
    dist = stats.loguniform(1, 10)

    def clipped(power: int) -> float:
        return integrate.quad(lambda x: x**power * min(dist.pdf(x), 1 / 9), 1, 10)[0]

    return {
        "right": dist.mean(),
        "one_draw_sd": dist.std(),
        "low": [dist.mean(), clipped(1) / clipped(0)],  # as the envelope falls to M = 1
        "forwards": stats.uniform.expect(np.log10),
        "proposals": np.log(10) / 9 * dist.mean(),
    }


def area() -> Answers:
    height = stats.uniform(2, 3).expect(lambda x: 1 / np.log(x))
    variance = stats.uniform(2, 3).expect(lambda x: (1 / np.log(x) - height) ** 2)
    return {
        "right": 3 * height,
        "one_draw_sd": 3 * np.sqrt(variance),
        "no_width": height,
        "upper_end": 5 * height,
        "mean_first": 3 / np.log(3.5),
    }


def option() -> Answers:
    z = np.linspace(-12, 12, 480_001)
    chance = stats.norm.pdf(z) * (z[1] - z[0])
    price = np.exp(z / 2)
    payout, mirrored = np.maximum(price - 1, 0), np.maximum(np.exp((1 - z) / 2) - 1, 0)
    exact, known = np.exp(1 / 8) * stats.norm.cdf(1 / 2) - 1 / 2, np.exp(1 / 8)
    beta = chance @ (payout * (price - known)) / sd(price, chance) ** 2
    return {
        "right": exact,
        "one_draw_sd": sd(payout, chance),
        "rough_mean": exact - beta * (known - 1),
        "no_mean": exact - beta * known,
        "mirror": chance @ (payout + mirrored) / 2,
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
    right = sd(np.arange(days + 1) / days, dry + wet)
    return {
        "right": right,
        "independent": 0.5 / np.sqrt(days),
        "days": right * days,
        "divided": [0, right / np.sqrt(100)],  # for a hundred years or more
    }


def maximum() -> Answers:
    shortfall = stats.beta(1, 8, scale=10)
    return {
        "right": shortfall.moment(2),
        "one_draw_sd": np.sqrt(shortfall.moment(4) - shortfall.moment(2) ** 2),
        "variance": shortfall.var(),
        "bias": shortfall.mean() ** 2,
        "root": np.sqrt(shortfall.moment(2)),
    }


def bills() -> Answers:
    x = np.array([42, 48, 55, 61, 74, 90, 112, 125, 138, 150, 165])
    n = len(x)
    # The median is at most the jth value when more than half of the picks are.
    se = sd(x, np.diff(stats.binom.sf(n // 2, n, np.arange(n + 1) / n)))
    return {
        "right": se,
        "nothing": [0, se / np.sqrt(100)],  # for a hundred resamples or more
        "divided": se / np.sqrt(n),
        "of_mean": x.std() / np.sqrt(n),
    }


def typists() -> Answers:
    old = np.array([41, 55, 62, 48, 70, 36, 59, 66])
    new = np.array([44, 54, 67, 50, 67, 40, 57, 68])
    gain, both = (new - old).sum(), np.concatenate([old, new])
    swapped = np.array(list(product((-1, 1), repeat=len(old)))) @ (new - old)
    dealt = 2 * np.sum(list(combinations(both, len(old))), axis=1) - both.sum()
    return {
        **proportion(np.mean(abs(swapped) >= gain)),
        "ties": np.mean(abs(swapped) > gain),
        "one_side": np.mean(swapped >= gain),
        "unpaired": np.mean(abs(dealt) >= gain),
    }


def odds() -> Answers:
    n, k = 30, np.arange(1, 30)  # the counts with which the test works
    chance = np.outer(stats.binom.pmf(k, n, 0.35), stats.binom.pmf(k, n, 0.05))
    logit, variance = np.log(k / (n - k)), 1 / k + 1 / (n - k)
    z = np.subtract.outer(logit, logit) / np.sqrt(np.add.outer(variance, variance))
    power, works = chance[abs(z) > 1.96].sum(), chance.sum()
    return {
        **proportion(power),
        "dropped": power / works,
        "rejected": power + 1 - works,
        "misses": 1 - power,
    }


EXERCISES = (
    *(dice, misses, fault, delays, downloads, coverage, wald, journey),
    *(benford, area, option, weather, maximum, bills, typists, odds),
)


def make(out: Outputs) -> None:
    out.values(**{exercise.__name__: exercise() for exercise in EXERCISES})
