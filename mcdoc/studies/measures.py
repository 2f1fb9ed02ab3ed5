"""The performance measures, each with its influence values.

Throughout, ``d`` holds the errors, estimate less truth, and ``s`` the standard errors
that the method reports. They are pandas Series, whose ``std`` and ``var`` divide by
n - 1.

To first order, a measure moves as the mean of its influence values, one for each
replicate (the delta method). So it has that mean's standard error and interval, and
neither assumes that the estimates are normal.

References
----------
The values are defined as in "Introduction to rsimsum", by Alessandro Gasparini:
https://ellessenne.github.io/rsimsum/articles/A-introduction.html
"""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Column: TypeAlias = "pd.Series[Any]"  # one value for each replicate
Measure = tuple[float, Column]  # the value, and its influence values

# Each measure's name in a summary, and its title in a table or figure.
TITLES = {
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
    "mse_difference": "MSE difference",
    "coverage_difference": "Coverage difference",
    "power_difference": "Power difference",
}
# The least that a measure can be, for those that have no limit above.
LEAST = dict.fromkeys(["empirical_se", "mse", "model_se"], 0.0)
LEAST |= dict.fromkeys(["relative_precision", "relative_se_error"], -100.0)


def mcse(influence: Column) -> float:
    """A measure's Monte Carlo standard error."""
    return influence.std() / np.sqrt(len(influence))


def mean(x: Column) -> Measure:
    """Any average over the replicates: bias, MSE, or a paired difference."""
    return x.mean(), x


def empirical_se(d: Column) -> Measure:
    """The true spread of the estimates about the truth."""
    return d.std(), d.std() * _relative_squares(d - d.mean()) / 2


def model_se(s: Column) -> Measure:
    """The spread that the method itself reports."""
    g = np.sqrt((s**2).mean())
    return g, g * _relative_squares(s) / 2


def relative_se_error(d: Column, s: Column) -> Measure:
    """By what percentage the reported spread is too large."""
    ratio = np.divide(np.sqrt((s**2).mean()), d.std())
    terms = _relative_squares(s) - _relative_squares(d - d.mean())
    return 100 * (ratio - 1), 100 * ratio * terms / 2


def relative_precision(d: Column, other: Column) -> Measure:
    """The percentage gain in precision over another method, on the same data sets."""
    ratio = np.divide(other.var(), d.var())
    terms = _relative_squares(other - other.mean()) - _relative_squares(d - d.mean())
    return 100 * (ratio - 1), 100 * ratio * terms


def bias_eliminated_coverage(d: Column, low: Column, high: Column) -> Measure:
    """The share of intervals that hold the bias, with the truth taken from each."""
    bias, step = d.mean(), d.std() / 4
    hits = covers(low, high, bias)
    # The bias is itself estimated, and the coverage moves with it at this rate.
    rise = covers(low, high, bias + step).mean() - covers(low, high, bias - step).mean()
    slope = rise / (2 * step) if step else 0
    return hits.mean(), hits + slope * d


def covers(low: Column, high: Column, value: "Column | float") -> Column:
    """Say which intervals hold the value. The ends count as inside."""
    return (low <= value) & (value <= high)


def _relative_squares(x: Column) -> Column:
    """Each replicate's term in the logarithm of a mean square."""
    return x**2 / ((x**2).mean() or 1)
