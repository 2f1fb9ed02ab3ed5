"""The performance measures, each with its influence values.

Throughout, ``d`` holds the errors, estimate less truth, and ``s`` the standard errors
that the method reports. Each has a row for each replicate and a column for each
scenario, and a measure has a value for each scenario.

To first order, a measure moves as the mean of its influence values, one for each
replicate (the delta method). So it has that mean's standard error and interval, and
neither assumes that the estimates are normal.

References
----------
The values are defined as in "Introduction to rsimsum", by Alessandro Gasparini:
https://ellessenne.github.io/rsimsum/articles/A-introduction.html
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]
Measure = tuple[Values, Values]  # the value, and its influence values

# Each measure's name in a summary, and its title in a table or figure.
TITLES = {
    "mean": "Mean",
    "bias": "Bias",
    "relative_bias": "Relative bias",
    "empirical_se": "Empirical SE",
    "mse": "MSE",
    "relative_precision": "Precision gain, per cent",
    "model_se": "Model SE",
    "relative_se_error": "Error in SE, per cent",
    "coverage": "Coverage",
    "bias_eliminated_coverage": "Bias-eliminated coverage",
    "power": "Power",
    "mean_difference": "Mean difference",
    "mse_difference": "MSE difference",
    "coverage_difference": "Coverage difference",
    "power_difference": "Power difference",
}
# The least that a measure can be, for those that have no limit above.
LOWER_BOUNDS = dict.fromkeys(["mse", "model_se"], 0.0)
LOWER_BOUNDS |= dict.fromkeys(["relative_precision", "relative_se_error"], -100.0)


def average(x: Values) -> Values:
    """Each scenario's mean, which is NaN if no replicate worked."""
    return x.sum(axis=0) / len(x)


def sd(x: Values) -> Values:
    """Each scenario's standard deviation, with the divisor n - 1."""
    x = x - x[:1]  # so that equal values give exactly 0
    return np.sqrt(average((x - average(x)) ** 2) * len(x) / (len(x) - 1))


def mcse(influence: Values) -> Values:
    """A measure's Monte Carlo standard error."""
    return sd(influence) / np.sqrt(len(influence))


def shape(influence: Values) -> tuple[Values, Values]:
    """The skewness and kurtosis, which a measure's limits allow for."""
    z = influence - average(influence)
    z /= np.sqrt(average(z**2))
    return average(z**2 * z), average(z**2 * z**2)  # far quicker than higher powers


def mean(x: Values) -> Measure:
    """Any average over the replicates: bias, MSE, or a paired difference."""
    return average(x), x


def model_se(s: Values) -> Measure:
    """The spread that the method itself reports."""
    g = np.sqrt(average(s**2))
    return g, g * _relative_squares(s) / 2


def relative_se_error(d: Values, s: Values) -> Measure:
    """By what percentage the reported spread is too large."""
    ratio = np.sqrt(average(s**2)) / sd(d)
    terms = _relative_squares(s) - _relative_squares(d - average(d))
    return 100 * (ratio - 1), 100 * ratio * terms / 2


def relative_precision(d: Values, other: Values) -> Measure:
    """The percentage gain in precision over another method, on the same data sets."""
    ratio = (sd(other) / sd(d)) ** 2
    terms = _relative_squares(other - average(other)) - _relative_squares(
        d - average(d)
    )
    return 100 * (ratio - 1), 100 * ratio * terms


def bias_eliminated_coverage(d: Values, low: Values, high: Values) -> Measure:
    """The share of intervals that hold the bias, with the truth taken from each."""
    bias, step = average(d), sd(d) / 4
    hits = covers(low, high, bias)
    # The bias is itself estimated, and the coverage moves with it at this rate.
    above, below = (average(covers(low, high, bias + x)) for x in (step, -step))
    slope = np.where(step > 0, (above - below) / (2 * step), 0)
    return average(hits), hits + slope * d


def covers(low: Values, high: Values, value: Values) -> Values:
    """Say which intervals hold the value. The ends count as inside."""
    return (low <= value) & (value <= high)


def _relative_squares(x: Values) -> Values:
    """Each replicate's term in the logarithm of a mean square."""
    mean_square = average(x**2)
    return x**2 / np.where(mean_square > 0, mean_square, 1)
