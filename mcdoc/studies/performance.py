"""Summarise a simulation study by scenario and method, counting what failed."""

import logging
from collections.abc import Hashable, Sequence
from itertools import takewhile
from types import EllipsisType
from typing import NamedTuple

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc.methods.differences import tango_interval
from mcdoc.methods.means import hall_interval
from mcdoc.methods.proportions import clopper_pearson
from mcdoc.studies import _attempts, _columns, measures
from mcdoc.studies._attempts import Attempts
from mcdoc.studies.measures import Column, Measure

log = logging.getLogger("mcdoc")


class _Row(NamedTuple):
    value: float
    mcse: float
    low: float
    high: float
    used: int
    failed: int


COLUMNS = ["method", "measure", *_Row._fields, "null"]


def performance(
    table: pd.DataFrame,
    *,
    truth: float | str | None = None,
    estimate: str = "estimate",
    se: str | None = "se",
    low: str | None = "low",
    high: str | None = "high",
    p: str | EllipsisType | None = ...,
    reject: str | None = None,
    null: float | str = 0,
    method: str | None = "method",
    replicate: str | None = "replicate",
    by: str | Sequence[str] | None = None,
    reference: Hashable = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Measure how each method performed, with the Monte Carlo error of each measure.

    A fit has failed if its estimate, standard error, limits or p-value are missing,
    or if other methods have a row for its replicate and it has none.

    Parameters
    ----------
    table : pandas.DataFrame
        One row for each replicate and method: from `study`, R, Stata or anywhere.
    truth : float or str, optional
        The true value, or the column that holds it. Without it, there is power alone.
    estimate, se : str
        The columns of estimates and their standard errors. With no standard errors,
        the measures that need them are left out.
    low, high : str
        The columns of interval limits. Without them, an interval is the estimate give
        or take z standard errors.
    p : str or None
        The column of p-values: by default ``p``, unless that is absent or a factor. A
        test rejects when its p-value is at most ``1 - level``.
    reject : str, optional
        In place of `p`, a column that is True where the test rejects.
    null : float or str
        With neither, a test rejects when its interval leaves out this value, or the
        one in this column. Use 1 for a ratio.
    method, replicate : str
        The columns that name the method and the data set. Under their default names,
        they may be absent.
    by : str or sequence of str, optional
        The columns that define a scenario. By default, the factors that vary in a
        table from `study`. A file does not record those, so name them for its table.
    reference : optional
        The method that the others are compared with, on the same data sets. It adds
        ``relative_precision``, and the differences in MSE, coverage and power.
    level : float
        The level for z, for tests, and for the Monte Carlo intervals.

    Returns
    -------
    pandas.DataFrame
        The `by` columns, then ``method``, ``measure``, ``value``, ``mcse``, ``low``,
        ``high``, ``used``, ``failed`` and ``null``, which is blank if a column
        decides. For coverage, power and their differences, ``low`` and ``high`` count
        the failures in the worst way and in the best. For the other measures they
        allow for skewness, and are open where the replicates cannot set them.

    References
    ----------
    Alessandro Gasparini, [Introduction to rsimsum](https://ellessenne.github.io/rsimsum/articles/A-introduction.html).

    Examples
    --------
    >>> import mcdoc
    >>> import pandas as pd
    >>> fits = pd.DataFrame({"estimate": [0.5, 1, 1.5, 2, None]})
    >>> summary = mcdoc.performance(fits, truth=1)
    >>> print(summary.loc[0, ["measure", "value", "used", "failed"]].to_dict())
    {'measure': 'bias', 'value': 0.25, 'used': 4, 'failed': 1}
    """
    table = _columns.as_table(table)
    alpha = float(f"{1 - _checks.proportion('level', level):.12g}")  # not 0.0999...
    known = [name for name in table.attrs.get("factors", ()) if name in table]
    # A file forgets which the factors were, but they still come first.
    first = list(takewhile(lambda name: name != replicate, table.columns))
    by = _scenario_columns(table, by, known, method)
    # A factor may be named like a limit or a p-value, and is never one.
    not_results = list({*by, *known} - {truth, null, estimate, se})
    names = {"estimate": estimate, "se": se, "low": low, "high": high}
    test = _test_column(table.drop(columns=not_results), p, reject)
    if truth is None and not test:
        raise TypeError(
            "Give truth, as a number or a column. Or, for size and power alone, name "
            "a column of p-values in p=, or of True and False in reject=."
        )
    names = (dict.fromkeys(names) if truth is None else names) | test
    outcome = names["estimate"] or reject or names["p"]
    table = _attempts.spread_failures(table, by, known or first, outcome)
    if {*table} - {*names.values()}:  # a failed fit would have kept its labels
        table = table.dropna(how="all")  # so these are a spreadsheet's empty lines
    results = table.drop(columns=not_results)
    fits = _columns.fits(results, names, truth=truth, null=null)
    worked = fits[_columns.outcome(fits)].notna().any()
    if method not in table and (method == "method" or not worked):
        method = None  # failures leave no names either
    numbered = _columns.optional(table, "replicate", replicate)
    fits = _attempts.labelled(fits, table, by, method, numbered)

    read = {*by, *names.values(), truth, null, method, numbered, "error"}
    unnamed = {"p"} if p is ... and "p" in test else set()  # so it may be a factor
    if replicate is not None:
        suspects = [c for c in table if c in {*known, *first} - (read - unnamed)]
        _attempts.refuse_pooling(table[suspects], fits["group"])
    if "p" in test and worked:
        _columns.refuse_flags(table[test["p"]], fits["method"])
    if unnamed:
        _columns.refuse_constant(fits, ["p"])
    _columns.check_defaults(results[[c for c in results if c not in read]], fits, names)
    if reference is not None and worked:
        if numbered is None:
            raise ValueError(
                "reference needs the replicate column, to pair the methods. Name the "
                "column that numbers the data sets in replicate=."
            )
        _checks.choice("reference", reference, _attempts.methods(fits), "the methods ")

    rows = []
    for values, index, methods in _attempts.by_scenario(fits, [table[c] for c in by]):
        for name, own in methods.items():
            if own is None or own.rows.empty:
                where = dict(zip(by, values, strict=True)) | {"method": name}
                _name_failure(table.loc[index], where)
            if own is not None:
                found = _summarise(own, methods.get(reference), alpha)
                tested = _tested(own.rows)
                rows += [(*values, name, k, *row, tested) for k, row in found.items()]
    return pd.DataFrame(rows, columns=[*by, *COLUMNS])


@np.errstate(divide="ignore", invalid="ignore")  # too few rows give NaN
def _summarise(own: Attempts, other: Attempts | None, alpha: float) -> dict[str, _Row]:
    """Give every measure that the columns allow, in the order of their titles."""
    rows, tried = own.rows, len(own.tried)
    found = {
        name: _hall(name, measure, tried, alpha)
        for name, measure in _averages(rows).items()
    }
    for name, hits in _hits(rows, alpha).items():
        share = hits.mean()
        mcse = np.sqrt(share * (1 - share) / np.float64(len(hits)))
        found[name] = _exact(share, mcse, len(rows), tried, alpha)
    if "coverage" in found:
        low, high = (x - rows["truth"] for x in _columns.limits(rows, alpha))
        share, terms = measures.bias_eliminated_coverage(rows["d"], low, high)
        row = _exact(share, measures.mcse(terms), len(rows), tried, alpha)
        found["bias_eliminated_coverage"] = row
    if other is not None:
        found |= _comparisons(own, other, alpha)
    return {name: found[name] for name in measures.TITLES if name in found}


def _averages(rows: pd.DataFrame) -> dict[str, Measure]:
    """Compute the measures that are means, or functions of means."""
    if "estimate" not in rows:
        return {}
    d = rows["d"]
    found = {
        "bias": measures.mean(d),
        "empirical_se": measures.empirical_se(d),
        "mse": measures.mean(d**2),
    }
    if (rows["truth"] != 0).all():
        found["relative_bias"] = measures.mean(d / rows["truth"])
    if "se" in rows:
        found["model_se"] = measures.model_se(rows["se"])
        found["relative_se_error"] = measures.relative_se_error(d, rows["se"])
    return found


def _hits(rows: pd.DataFrame, alpha: float) -> dict[str, Column]:
    """Say which intervals cover the truth, and which tests reject."""
    found = {}
    if "estimate" in rows and ("low" in rows or "se" in rows):
        low, high = _columns.limits(rows, alpha)
        found["coverage"] = measures.covers(low, high, rows["truth"])
        found["power"] = ~measures.covers(low, high, rows["null"])
    if "p" in rows:
        found["power"] = rows["p"] <= alpha
    return found


def _comparisons(own: Attempts, other: Attempts, alpha: float) -> dict[str, _Row]:
    """Compare a method with the reference, on the data sets that both were given."""
    tried = own.tried.intersection(other.tried)
    both = own.rows.index.intersection(other.rows.index)
    found = {}
    if "estimate" in own.rows and "estimate" in other.rows:
        d, e = own.rows.loc[both, "d"], other.rows.loc[both, "d"]
        for name, measure in [
            ("relative_precision", measures.relative_precision(d, e)),
            ("mse_difference", measures.mean(d**2 - e**2)),
        ]:
            found[name] = _hall(name, measure, len(tried), alpha)
    ours, theirs = _hits(own.rows, alpha), _hits(other.rows, alpha)
    for name in ours.keys() & theirs.keys():
        a, b = (hits[name].astype(float).reindex(tried) for hits in (ours, theirs))
        found[f"{name}_difference"] = _paired(a, b, alpha)
    if own is other:  # a method is level with itself, whatever failed
        return {k: _Row(0, 0, 0, 0, *r[4:]) if r.used else r for k, r in found.items()}
    return found


def _hall(name: str, measure: Measure, tried: int, alpha: float) -> _Row:
    """Move the interval for the mean of the influence values onto the measure."""
    value, influence = measure
    low, high = value + np.array(hall_interval(influence, alpha)) - influence.mean()
    low, used = np.maximum(low, measures.LEAST.get(name, -np.inf)), len(influence)
    return _Row(value, measures.mcse(influence), low, high, used, tried - used)


def _exact(share: float, mcse: float, used: int, tried: int, alpha: float) -> _Row:
    """Count the failures as misses for the lower limit, and as hits for the upper."""
    hits, failed = round(share * used) if used else 0, tried - used
    low, _ = clopper_pearson(hits, tried, alpha)
    _, high = clopper_pearson(hits + failed, tried, alpha)
    return _Row(share, mcse, float(low), float(high), used, failed)


def _paired(a: Column, b: Column, alpha: float) -> _Row:
    """Count the failures against `a` for the lower limit, and for it for the upper."""
    n, gaps = len(a), (a - b).dropna()
    worst, best = a.fillna(0) - b.fillna(1), a.fillna(1) - b.fillna(0)
    low, _ = tango_interval((worst > 0).sum(), (worst < 0).sum(), n, alpha)
    _, high = tango_interval((best > 0).sum(), (best < 0).sum(), n, alpha)
    return _Row(gaps.mean(), measures.mcse(gaps), low, high, len(gaps), n - len(gaps))


def _tested(rows: pd.DataFrame) -> float:
    """Give the null that the intervals were tested against, if there is just one."""
    nulls = rows["null"].unique()
    return nulls[0] if len(nulls) == 1 and "p" not in rows else np.nan


def _scenario_columns(
    table: pd.DataFrame,
    by: str | Sequence[str] | None,
    factors: list[str],
    method: str | None,
) -> list[str]:
    if by is None:
        by = [name for name in factors if table[name].nunique(dropna=False) > 1]
    by = [name for name in ([by] if isinstance(by, str) else by) if name != method]
    for name in by:
        _columns.column(table, "by", name)
        if name in COLUMNS:
            raise ValueError(f"Rename the factor {name!r}: a summary has that column.")
    return by


def _test_column(
    results: pd.DataFrame, p: str | EllipsisType | None, reject: str | None
) -> dict[str, str]:
    if reject is not None and isinstance(p, str):
        raise ValueError(f"Give p or reject, not both; got {p!r} and {reject!r}.")
    if p is ...:
        p = "p" if "p" in results and reject is None else None
    return {"reject": reject} if reject else {"p": p} if p else {}


def _name_failure(rows: pd.DataFrame, where: dict[str, Hashable]) -> None:
    errors = rows.filter(["error"]).dropna().mode()
    cause = "its rows or values are missing" if errors.empty else str(errors.iloc[0, 0])
    place = ", ".join(f"{name} = {value}" for name, value in where.items())
    log.warning(f"No fit worked for {place}, so it has no measures: {cause}")
