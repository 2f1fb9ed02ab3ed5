"""Each statistic of some columns, under any structure."""

import math
from functools import partial

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.methods import influence
from mcdoc.methods.differences import mover_interval, tango_interval
from mcdoc.methods.proportions import Limits
from mcdoc.results.estimate import Estimate, Units
from mcdoc.results.mean import Difference, Mean, mean_of, plain_mean
from mcdoc.results.proportion import Proportion
from mcdoc.results.statistic import Spread, Statistic
from mcdoc.results.structures import Structure

# Fewer independent draws in a shortfall's tail say too little of how long it is.
FEWEST_IN_A_TAIL = 5
# A divisor must be so many of its margins from 0, or the delta method falls short.
CLEAR_OF_ZERO = 2


def mean(x: Floats, structure: Structure, flags: bool = True) -> Proportion | Mean:
    """Give the mean: a proportion, if there may be `flags` and all are 0 or 1."""
    if flags and _checks.is_binary(x):
        return structure.share(x == 1)
    values = Moments.of(x)
    if not structure.words:
        return plain_mean(values)
    se, units = structure.error(x, values)
    return mean_of(values, values.mean, se, units, structure.words, len(x))


def sd(x: Floats, structure: Structure) -> Statistic:
    """Give the standard deviation. Either tail, if heavy, opens the upper limit."""
    values, found = Moments.of(x), influence.standard_deviation(x)
    result = Spread.of("the standard deviation", found, values, structure)
    side = abs(result._units.open_side)
    return result._set(_units=result._units._replace(open_side=side))


def shortfall(x: Floats, q: float, structure: Structure) -> Statistic:
    """Give the mean beyond a quantile, on the side away from the median."""
    values, (side, word) = Moments.of(x), (1, "above") if q >= 0.5 else (-1, "below")
    value, terms = influence.expected_shortfall(side * x, tail := max(q, 1 - q))
    subject = f"the mean {word} the {q:.12g} quantile"
    result = Statistic.of(subject, (side * value, side * terms), values, structure)
    units = result._units._replace(open_side=side * (result._units.open_side == side))
    worth = terms.var() / result.se**2 if result.se else len(x)
    if min(worth, len(x)) * (1 - tail) < FEWEST_IN_A_TAIL:
        units = units._replace(open_side=side)
        result._set(_doubt="too few draws lie beyond this quantile. Make more.")
    return result._set(_units=units)


def ratio(
    a: Floats, b: Floats, names: tuple[str, str], structure: Structure
) -> Statistic:
    """Give mean(a) / mean(b)."""
    if not (divisor := mean(b, structure)).estimate:
        raise ValueError(f"The mean of {names[1]} is 0, so there is no ratio.")
    Moments.of(a)  # refuses an infinite value
    found = influence.ratio_of_means(a, b)
    subject = f"the mean of {names[0]} over the mean of {names[1]}"
    result = Statistic.of(subject, found, Moments.of(found[1]), structure)
    low, high = divisor.interval()
    margin = min(divisor.estimate - low, high - divisor.estimate)
    if divisor.se and CLEAR_OF_ZERO * margin > abs(divisor.estimate):
        doubt = f"the mean of {names[1]} is too near 0, for its error. Make more draws."
        result._set(_units=Units(1), _doubt=doubt)
    return result


def paired_difference(
    a: Floats, b: Floats, structure: Structure, flags: bool = True
) -> Difference:
    """Give mean(a - b): a difference of rates, on the same terms as in `mean`."""
    Moments.of(a), Moments.of(b)  # these refuse an infinite value
    gap = Moments.of(gaps := a - b)
    se, units = structure.error(gaps, gap)
    limits, ends = partial(units.limits, gap.mean, se), (-math.inf, math.inf)
    if flags and _checks.is_binary(a) and _checks.is_binary(b):
        worth = structure.worth(gaps)
        counts = (worth * n for n in ((a > b).sum(), (a < b).sum(), len(a)))
        limits, ends = partial(tango_interval, *counts), (-1.0, 1.0)
    result = Difference(gap.mean, se, len(a), True, units, limits, ends)
    return result._set(**structure.describing())


def separate_difference(*sets: tuple[Floats, Structure]) -> Difference:
    """Give mean(a) - mean(b), for two sets of draws with a structure each."""
    are_rates = all(_checks.is_binary(x) for x, _ in sets)
    a, b = (mean(x, structure, are_rates) for x, structure in sets)

    def doubt(error: tuple[float, Units]) -> float:
        se, units = error
        if not se:  # equal rates still have limits, and equal numbers do not
            return not are_rates
        return abs(units.open_side) + units.kurtosis / units.number

    # The less trustworthy of the two says why a limit is open, and what a plan allows.
    errors = (structure.error(x, Moments.of(x)) for x, structure in sets)
    _, units = max(errors, key=doubt)
    ends = (-1.0, 1.0) if are_rates else (-math.inf, math.inf)
    estimate, se = a.estimate - b.estimate, math.hypot(a.se, b.se)
    limits = partial(_mover, a, b)
    result = Difference(estimate, se, a.draws + b.draws, False, units, limits, ends)
    words = " and ".join(structure.words for _, structure in sets if structure.words)
    return result._set(_method=words, _promise=a._promise) if words else result


def _mover(a: Estimate, b: Estimate, alpha: float) -> Limits:
    # Clopper-Pearson's caution, twice over, would cost power and add little coverage.
    method = "mid-p" if isinstance(a, Proportion) else None
    first, second = ((x.estimate, *x.interval(1 - alpha, method)) for x in (a, b))
    return mover_interval(first, second)
