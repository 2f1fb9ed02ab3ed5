"""The performance measures of a simulation study, each with its influence values.

Throughout, ``d`` holds the errors, estimate - truth, and ``s`` holds the standard
errors that the method reports. Both arrays have a row for each replicate and a column
for each scenario. A measure has one value for each scenario.

A measure has an influence value for each replicate. To first order, the error of the
measure equals the error of the mean of these values (the delta method). So the standard
error and confidence interval of that mean serve for the measure too, and neither
assumes that the estimates are normal.

References
----------
The measures are defined as in "Introduction to rsimsum", by Alessandro Gasparini:
https://ellessenne.github.io/rsimsum/articles/A-introduction.html
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]
Measure = tuple[Values, Values]  # The measure's value, and its influence values.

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
# The smallest possible value of each measure that is bounded only from below.
LOWER_BOUNDS = dict.fromkeys(["mse", "model_se"], 0.0)
LOWER_BOUNDS |= dict.fromkeys(["relative_precision", "relative_se_error"], -100.0)
# The step of a central difference, in standard deviations of the errors. A smaller
# step would make the slope noisier, and a larger step would make it more biased.
SLOPE_STEP = 0.25


def average(x: Values) -> Values:
    """Return each scenario's mean, which is NaN if no replicate worked."""
    return x.sum(axis=0) / len(x)


def sd(x: Values) -> Values:
    """Return each scenario's standard deviation, with the divisor n - 1."""
    x = x - x[:1]  # After this shift, equal values give exactly 0.
    return np.sqrt(average((x - average(x)) ** 2) * len(x) / (len(x) - 1))


def mcse(influence: Values) -> Values:
    """Return a measure's Monte Carlo standard error, from its influence values."""
    return sd(influence) / np.sqrt(len(influence))


def shape(influence: Values) -> tuple[Values, Values]:
    """Return the skewness and kurtosis, which Hall's confidence interval needs."""
    z = influence - average(influence)
    z /= np.sqrt(average(z**2))
    # NumPy squares and multiplies far faster than it computes z**3 and z**4.
    return average(z**2 * z), average(z**2 * z**2)


def mean(x: Values) -> Measure:
    """Compute a measure that is a plain mean: bias, MSE, or a paired difference."""
    return average(x), x


def model_se(s: Values) -> Measure:
    """Compute the root mean square of the standard errors that the method reports."""
    g = np.sqrt(average(s**2))
    return g, g * _relative_squares(s) / 2


def relative_se_error(d: Values, s: Values) -> Measure:
    """Compute the percentage by which the model SE exceeds the empirical SE."""
    ratio = np.sqrt(average(s**2)) / sd(d)
    terms = _relative_squares(s) - _relative_squares(d - average(d))
    return 100 * (ratio - 1), 100 * ratio * terms / 2


def relative_precision(d: Values, other: Values) -> Measure:
    """Compute the percentage gain in 1 / variance over another method's paired fits."""
    ratio = (sd(other) / sd(d)) ** 2
    terms = _relative_squares(other - average(other)) - _relative_squares(
        d - average(d)
    )
    return 100 * (ratio - 1), 100 * ratio * terms


def bias_eliminated_coverage(d: Values, low: Values, high: Values) -> Measure:
    """Compute the proportion of intervals that contain the true value plus the bias.

    The true value has already been subtracted from `low` and `high`.
    """
    bias, step = average(d), SLOPE_STEP * sd(d)
    hits = covers(low, high, bias)
    # The bias is itself estimated, so its error adds to the error of the coverage. The
    # delta method needs the slope of the coverage with respect to the bias, which a
    # central difference estimates.
    above, below = (average(covers(low, high, bias + x)) for x in (step, -step))
    slope = np.where(step > 0, (above - below) / (2 * step), 0)
    return average(hits), hits + slope * d


def covers(low: Values, high: Values, value: Values) -> Values:
    """Say which intervals contain the value. The limits count as inside."""
    return (low <= value) & (value <= high)


def _relative_squares(x: Values) -> Values:
    """Return x² / mean(x²), the influence values of log(mean(x²))."""
    mean_square = average(x**2)
    return x**2 / np.where(mean_square > 0, mean_square, 1)
