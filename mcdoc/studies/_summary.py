"""Compute one method's measures in every scenario, with their Monte Carlo errors.

MCSE stands for Monte Carlo standard error.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc.methods.differences import tango_interval
from mcdoc.methods.means import hall_limits
from mcdoc.methods.proportions import clopper_pearson
from mcdoc.results.statistic import standard_deviation
from mcdoc.results.structures import Structure
from mcdoc.studies import _columns, measures
from mcdoc.studies._attempts import Attempts
from mcdoc.studies.measures import Measure, Values, average

Fits = dict[str, Values]  # Arrays, by column name.


class Figures(NamedTuple):
    """One measure's value, MCSE and confidence limits, with an entry per scenario."""

    value: Values
    mcse: Values
    low: Values
    high: Values


# Cache these intervals, since each needs a root search and scenarios share counts.
_clopper_pearson = lru_cache(4096)(clopper_pearson)
_tango = lru_cache(4096)(tango_interval)


@np.errstate(divide="ignore", invalid="ignore")  # Too few rows give NaN.
def summarise(own: Attempts, other: Attempts | None, alpha: float) -> pd.DataFrame:
    """Return a row for each scenario and measure, for the method `own`.

    `other` is the reference method, if there is one.
    """
    parts = []
    for scenarios, rows, used in _same_size(own):
        found = _measures(own.take(rows[:used]), used, len(rows), alpha)
        parts += _rows(found, scenarios, used, len(rows))
    if other is not None:
        for scenarios, rows, used in _same_size(own, other):
            found = _comparisons(own.take(rows), other.take(rows), used, alpha)
            # The reference differs from itself by exactly 0, whichever fits failed.
            if own is other and used:
                found = dict.fromkeys(found, Figures(*np.zeros((4, len(scenarios)))))
            parts += _rows(found, scenarios, used, len(rows))
    table = pd.DataFrame({k: np.concatenate([x[k] for x in parts]) for k in parts[0]})
    if "truth" in own.fits:
        at_zero = table["scenario"].isin(own.scenario[own.fits["truth"] == 0])
        table = table[~(at_zero & (table["measure"] == "relative_bias"))]
    return table.assign(null=table["scenario"].map(_nulls(own)))


def _same_size(*methods: Attempts) -> Iterator[tuple[Values, Values, int]]:
    """Group scenarios by their numbers of fits, so that each group is one array.

    For each group, yield:

    - the numbers of its scenarios;
    - the indices of the data sets that all the `methods` were run on, with a column for
      each scenario;
    - the number of those data sets on which all the `methods` worked, which come first
      in each column.
    """
    scenario = methods[0].scenario
    tried = np.all([x.tried for x in methods], axis=0)
    worked = np.all([x.worked for x in methods], axis=0)
    order = np.flatnonzero(tried)[np.lexsort([~worked[tried], scenario[tried]])]
    counts = pd.DataFrame({"tried": tried, "used": worked}).groupby(scenario).sum()
    counts["start"] = counts["tried"].cumsum() - counts["tried"]
    for method in methods:
        counts = counts[counts.index.isin(scenario[method.tried])]
    for _, alike in counts.groupby(["tried", "used"]):
        size, used, _ = alike.to_numpy()[0].tolist()
        rows = order[np.add.outer(alike["start"].to_numpy(), np.arange(size))]
        yield alike.index.to_numpy(), rows.T, used


def _rows(
    found: dict[str, Figures], scenarios: Values, used: int, tried: int
) -> list[Fits]:
    """Label each measure's figures with its name, scenarios and counts of fits."""
    labels = {"scenario": scenarios, "used": used, "failed": tried - used}
    parts = [labels | {"measure": name} | x._asdict() for name, x in found.items()]
    return [{k: np.full(len(scenarios), x) for k, x in part.items()} for part in parts]


def _nulls(own: Attempts) -> "pd.Series[float]":
    """Return the null value that each scenario's intervals were tested against.

    It is NaN if the intervals were not tested, or if the null value varies.
    """
    nulls = pd.Series(own.fits["null"]).groupby(own.scenario)
    by_intervals = "truth" in own.fits and "p" not in own.fits
    return nulls.min().where((nulls.min() == nulls.max()) & by_intervals)


def _measures(fits: Fits, used: int, tried: int, alpha: float) -> dict[str, Figures]:
    """Compute the measures of one method, from the fits that worked."""
    found = {name: _hall(name, x, alpha) for name, x in _averages(fits).items()}
    if "d" in fits:
        found["empirical_se"] = _empirical_se(fits["d"], alpha)
    for name, hits in _hits(fits, alpha).items():
        # A failed fit did not reject, so it counts towards power. Whether its interval
        # would have covered is unknown, so it is left out of the coverage.
        known = tried if name == "power" and used else used
        proportion = hits.sum(axis=0) / known
        mcse = np.sqrt(proportion * (1 - proportion) / known)
        exact = _exact(proportion, mcse, known, tried, alpha)
        if name == "mean":
            exact = _if_binary(fits["estimate"], exact, found[name])
        found[name] = exact
    if "coverage" in found:
        low, high = (x - fits["truth"] for x in _columns.limits(fits, alpha))
        proportion, terms = measures.bias_eliminated_coverage(fits["d"], low, high)
        figures = _exact(proportion, measures.mcse(terms), used, tried, alpha)
        found["bias_eliminated_coverage"] = figures
    return found


def _averages(fits: Fits) -> dict[str, Measure]:
    """Compute the measures that are means, or functions of means."""
    if "estimate" not in fits:
        return {}
    if "truth" not in fits:
        return {"mean": measures.mean(fits["estimate"])}
    d = fits["d"]
    found = {
        "bias": measures.mean(d),
        "relative_bias": measures.mean(d / fits["truth"]),
        "mse": measures.mean(d**2),
    }
    if "se" in fits:
        found["model_se"] = measures.model_se(fits["se"])
        found["relative_se_error"] = measures.relative_se_error(d, fits["se"])
    return found


def _hits(fits: Fits, alpha: float) -> dict[str, Values]:
    """Say which outcomes are 1, which intervals cover, and which tests reject."""
    is_outcome = "estimate" in fits and "truth" not in fits
    found = {"mean": fits["estimate"] == 1} if is_outcome else {}
    if "estimate" in fits and ("low" in fits or "se" in fits):
        low, high = _columns.limits(fits, alpha)
        found["coverage"] = measures.covers(low, high, fits["truth"])
        found["power"] = ~measures.covers(low, high, fits["null"])
    if "p" in fits:
        found["power"] = fits["p"] <= alpha
    return found


def _comparisons(own: Fits, other: Fits, used: int, alpha: float) -> dict[str, Figures]:
    """Compare a method with the reference. Both worked on the first `used` rows."""
    averages = {}
    if "estimate" in own and "estimate" in other:
        if "truth" in own:
            d, e = own["d"][:used], other["d"][:used]
            averages["relative_precision"] = measures.relative_precision(d, e)
            averages["mse_difference"] = measures.mean(d**2 - e**2)
        else:
            gaps = (own["estimate"] - other["estimate"])[:used]
            averages["mean_difference"] = measures.mean(gaps)
    found = {name: _hall(name, x, alpha) for name, x in averages.items()}
    ours, theirs, tried = _hits(own, alpha), _hits(other, alpha), len(own["worked"])
    for name in ours.keys() & theirs.keys():
        failed, known = (0, tried) if name == "power" and used else (np.nan, used)
        a = np.where(own["worked"], ours[name], failed)
        b = np.where(other["worked"], theirs[name], failed)
        paired = _paired(a, b, known, alpha)
        if name == "mean":
            both = np.vstack([own["estimate"], other["estimate"]])
            paired = _if_binary(both, paired, found["mean_difference"])
        found[f"{name}_difference"] = paired
    return found


def _if_binary(outcomes: Values, counted: Figures, averaged: Figures) -> Figures:
    """Choose `counted` in scenarios whose outcomes are all 0 or 1, else `averaged`."""
    seen = (x[np.isfinite(x)] for x in outcomes.T)
    is_binary = [x.size > 0 and _checks.is_binary(x) for x in seen]
    return Figures(*np.where(is_binary, counted, averaged))


def _hall(name: str, measure: Measure, alpha: float) -> Figures:
    """Compute a measure's MCSE and Hall's interval, from its influence values."""
    value, influence = measure
    mcse, n = measures.mcse(influence), len(influence)
    each = np.vectorize(hall_limits, otypes=[float, float])
    limits = each(value, mcse, n, *measures.shape(influence), alpha)
    low, high = np.where(np.isfinite(average(influence)), limits, np.nan)
    lower_bound = measures.LOWER_BOUNDS.get(name, -np.inf)
    return Figures(value, mcse, np.maximum(low, lower_bound), high)


def _empirical_se(d: Values, alpha: float) -> Figures:
    """Compute the standard deviation of each scenario's errors, as `Sample.sd` does."""
    figures = np.full((4, d.shape[1]), np.nan)
    for i, errors in enumerate(d.T if len(d) > 1 else ()):
        # Rescale, since the error of a fit that diverged may overflow when squared.
        scale = abs(errors).max() or 1
        sd = standard_deviation(errors / scale, Structure())
        figures[:, i] = scale * np.array([sd.estimate, sd.se, *sd._limits(alpha)])
    return Figures(*figures)


def _exact(
    proportion: Values, mcse: Values, used: int, tried: int, alpha: float
) -> Figures:
    """Add Clopper-Pearson limits to a proportion, allowing for the failed fits.

    The lower limit counts each failure as a 0, and the upper limit counts it as a 1.
    """
    hits, failed = np.nan_to_num(proportion * used).round().tolist(), tried - used
    low = [_clopper_pearson(k, tried, alpha)[0] for k in hits]
    high = [_clopper_pearson(k + failed, tried, alpha)[1] for k in hits]
    return Figures(proportion, mcse, np.array(low, float), np.array(high, float))


def _paired(a: Values, b: Values, used: int, alpha: float) -> Figures:
    """Compute a paired difference of proportions, a - b, with Tango's interval.

    A failed fit is NaN. The lower limit gives each failure the outcome that makes the
    difference smallest, and the upper limit the outcome that makes it largest.
    """

    def limits(gaps: Values) -> Values:
        each = zip((gaps > 0).sum(0).tolist(), (gaps < 0).sum(0).tolist(), strict=True)
        return np.array(
            [_tango(*k, len(a), alpha) if len(a) else (-1, 1) for k in each]
        )

    low = limits(np.nan_to_num(a, nan=0) - np.nan_to_num(b, nan=1))[:, 0]
    high = limits(np.nan_to_num(a, nan=1) - np.nan_to_num(b, nan=0))[:, 1]
    gaps = (a - b)[:used]
    return Figures(average(gaps), measures.mcse(gaps), low, high)
