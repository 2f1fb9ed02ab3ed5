"""Summarise a simulation study by scenario and method, counting what failed."""

import logging
from collections.abc import Hashable, Sequence
from itertools import takewhile
from types import EllipsisType

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc.studies import _attempts, _columns
from mcdoc.studies._summary import Figures, summarise
from mcdoc.studies.measures import TITLES

log = logging.getLogger("mcdoc")

COLUMNS = ["method", "measure", *Figures._fields, "used", "failed", "null"]


def performance(
    table: pd.DataFrame,
    *,
    truth: float | str | None = None,
    estimate: str | EllipsisType = ...,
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
        The true value, or the column that holds it. Without it, the measures are the
        ``mean`` of the column `estimate`, and the power of any test.
    estimate : str
        The column of estimates, or of any outcome to average. By default it is
        ``estimate``, which is left unread if there is a test and no `truth`.
    se : str
        The column of standard errors. With none, the measures that need them are left
        out.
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
        they may be absent. To compare the levels of a factor, name it as `method`.
    by : str or sequence of str, optional
        The columns that define a scenario. By default, the factors that vary in a
        table from `study`, less any that `method` fixes. A file does not record those,
        so name them for its table.
    reference : optional
        The method that the others are compared with, on the same data sets. It adds
        ``relative_precision``, and the differences in mean, MSE, coverage and power.
    level : float
        The level for z, for tests, and for the Monte Carlo intervals.

    Returns
    -------
    pandas.DataFrame
        The `by` columns, then ``method``, ``measure``, ``value``, ``mcse``, ``low``,
        ``high``, ``used``, ``failed`` and ``null``, which is blank if a column
        decides. For coverage, power, a mean of True and False, and their differences,
        ``low`` and ``high`` count the failures in the worst way and in the best. For
        the other measures they allow for skewness, and are open where the replicates
        cannot set them.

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
    named = "estimate" if estimate is ... else estimate
    not_results = list({*by, *known} - {truth, null, named, se})
    test = _test_column(table.drop(columns=not_results), p, reject)
    names = {"estimate": named, "se": se, "low": low, "high": high} | test
    if truth is None:
        names |= dict.fromkeys(["se", "low", "high"])
        if estimate is ... and test:
            names["estimate"] = None
        elif estimate is ... and named not in table:
            raise TypeError(
                "Name the column to average in estimate=, with truth= if it has one. "
                "Or, for size and power alone, name a column of p-values in p=, or of "
                "True and False in reject=."
            )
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
        if method is None and reference != "all":
            raise ValueError(
                f"Name the column that holds reference={reference!r} in method=."
            )
        _checks.choice("reference", reference, _attempts.methods(fits), "the methods ")

    summary = _summary(table, fits, by, reference, alpha)
    # The rows are sorted, so `report` is told the order that the table had.
    labels = {name: table[name] for name in by} | {"method": fits["method"]}
    summary.attrs["order"] = {k: _columns.levels(x) for k, x in labels.items()}
    summary.attrs["method"] = method
    return summary


def _summary(
    table: pd.DataFrame,
    fits: pd.DataFrame,
    by: list[str],
    reference: Hashable,
    alpha: float,
) -> pd.DataFrame:
    """Put the methods' measures in order, under the values of their scenarios."""
    methods = _attempts.by_method(fits)
    _, firsts = np.unique(fits["scenario"], return_index=True)
    scenarios = _labels(table[by].iloc[firsts])
    parts = []
    for i, (name, own) in enumerate(methods.items()):
        parts.append(summarise(own, methods.get(reference), alpha).assign(method=i))
        for s in np.setdiff1d(scenarios.index, own.scenario[own.worked]):
            where = {c: scenarios[c][s] for c in by} | {"method": name}
            _name_failure(table[fits["scenario"] == s], where)
    rows = pd.concat(parts)
    rows["title"] = pd.Categorical(rows["measure"], list(TITLES))
    rows = rows.sort_values(["scenario", "method", "title"], ignore_index=True)
    rows["method"] = pd.Series(list(methods)).take(rows["method"].to_numpy()).array
    labels = scenarios.take(rows["scenario"].to_numpy()).reset_index(drop=True)
    return pd.concat([labels, rows[COLUMNS]], axis=1)


def _labels(scenarios: pd.DataFrame) -> pd.DataFrame:
    """Give factors plain types, whichever program saved them."""
    plain = scenarios.astype(object).where(scenarios.notna(), np.nan)
    return plain.infer_objects().reset_index(drop=True)


def _scenario_columns(
    table: pd.DataFrame,
    by: str | Sequence[str] | None,
    factors: list[str],
    method: str | None,
) -> list[str]:
    if by is None:
        # A plan's own settings vary only between plans, which must stay together.
        plan = [method] if method in factors else []
        levels = len(table[plan].drop_duplicates()) if plan else 1
        others = [name for name in factors if name not in plan]
        by = [c for c in others if len(table[[*plan, c]].drop_duplicates()) > levels]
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
