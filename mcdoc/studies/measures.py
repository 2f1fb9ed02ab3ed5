"""The ten performance measures, each with its Monte Carlo standard error.

Throughout, ``b`` holds the estimates, ``s`` their standard errors and ``t`` the truth.
The functions work on pandas Series, whose ``std`` and ``var`` divide by n - 1.
"""

from typing import Any

import numpy as np
import pandas as pd

Column = Any  # a Series of floats
Measure = tuple[float, float]  # the value, and its Monte Carlo standard error

MEASURES = (
    "bias",
    "relative_bias",
    "empirical_se",
    "mse",
    "relative_precision",
    "model_se",
    "relative_se_error",
    "coverage",
    "bias_eliminated_coverage",
    "power",
)


def averages(rows: pd.DataFrame) -> dict[str, Measure]:
    """Compute the measures that are means, or functions of means."""
    b, t = rows["estimate"], rows["truth"]
    found = {"bias": mean(b - t), "empirical_se": empirical_se(b)}
    found["mse"] = mean((b - t) ** 2)
    if (t != 0).all():
        found["relative_bias"] = mean((b - t) / t)
    if "se" in rows:
        found["model_se"] = model_se(rows["se"])
        found["relative_se_error"] = relative_se_error(b, rows["se"])
    return found


def successes(rows: pd.DataFrame, z: float) -> dict[str, Column]:
    """Say which rows count towards each of the measures that are shares."""
    if "low" not in rows and "se" not in rows:
        return {}
    b, t, (low, high) = rows["estimate"], rows["truth"], limits(rows, z)
    return {
        "coverage": (low <= t) & (t <= high),
        "bias_eliminated_coverage": (low <= b.mean()) & (b.mean() <= high),
        "power": abs(b) >= z * rows["se"] if "se" in rows else (low > 0) | (high < 0),
    }


def limits(rows: pd.DataFrame, z: float) -> tuple[Column, Column]:
    """Take the limits that are given, or else the estimate give or take z errors."""
    if "low" in rows:
        return rows["low"], rows["high"]
    return rows["estimate"] - z * rows["se"], rows["estimate"] + z * rows["se"]


def mean(x: Column) -> Measure:
    """Any average over the replicates."""
    return x.mean(), x.std() / np.sqrt(len(x))


def share(hits: Column) -> Measure:
    """Any share of the replicates."""
    c = hits.mean()
    return c, np.sqrt(c * (1 - c) / np.float64(len(hits)))


def empirical_se(b: Column) -> Measure:
    """The true spread of the estimates."""
    return b.std(), b.std() / np.sqrt(2 * (len(b) - 1))


def model_se(s: Column) -> Measure:
    """The spread that the method itself reports."""
    g = np.sqrt((s**2).mean())
    return g, np.sqrt((s**2).var() / (4 * len(s) * g**2))


def relative_se_error(b: Column, s: Column) -> Measure:
    """By what percentage the reported spread is too large."""
    (g, g_error), (e, e_error) = model_se(s), empirical_se(b)
    return 100 * (g / e - 1), 100 * g / e * np.hypot(g_error / g, e_error / e)


def relative_precision(b: Column, reference: Column) -> Measure:
    """The percentage gain in precision over the reference, on the same data sets."""
    if len(b) < 2:
        return np.nan, np.nan
    if b.equals(reference):
        return 0.0, 0.0
    ratio = np.divide(reference.var(), b.var())
    unshared = max(1 - b.corr(reference) ** 2, 0)
    return 100 * (ratio - 1), 200 * ratio * np.sqrt(unshared / (len(b) - 1))
