"""Summarise a simulation study by scenario and method, counting what failed."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc.binomial.formulas import z_value
from mcdoc.binomial.intervals import interval
from mcdoc.studies import _columns, measures

COLUMNS = ["method", "measure", "value", "mcse", "low", "high", "used", "failed"]

log = logging.getLogger("mcdoc")


def performance(
    table: pd.DataFrame,
    *,
    truth: float | str,
    estimate: str = "estimate",
    se: str | None = "se",
    low: str | None = None,
    high: str | None = None,
    method: str | None = "method",
    replicate: str | None = "replicate",
    by: str | Sequence[str] | None = (),
    reference: Any = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Measure how each method performed, with the Monte Carlo error of each measure.

    A fit has failed if its estimate, standard error or limits are missing, or if its
    replicate has no row for that method, as when the whole replicate raised.

    Parameters
    ----------
    table : pandas.DataFrame
        One row for each replicate and method: from `study`, R, Stata or anywhere.
    truth : float or str
        The true value, or the column that holds it.
    estimate, se : str
        The columns of estimates and their standard errors. With no standard errors,
        the measures that need them are left out.
    low, high : str, optional
        The columns of interval limits. Without them, an interval is the estimate give
        or take z standard errors.
    method, replicate : str
        The columns that name the method and the data set. Under their default names,
        they may be absent.
    by : str or sequence of str
        The columns that define a scenario.
    reference : optional
        The method against which ``relative_precision`` is measured.
    level : float
        The level for z, and for the Monte Carlo intervals.

    Returns
    -------
    pandas.DataFrame
        The `by` columns, then ``method``, ``measure``, ``value``, ``mcse``, ``low``,
        ``high``, ``used`` and ``failed``. For coverage and power, ``low`` and ``high``
        are Clopper-Pearson limits with the failures counted as misses and as hits.
        For the other measures they are the value give or take z times ``mcse``.

    Examples
    --------
    >>> import mcdoc
    >>> import pandas as pd
    >>> fits = pd.DataFrame({"estimate": [0.5, 1, 1.5, 2, None]})
    >>> summary = mcdoc.performance(fits, truth=1)
    >>> summary.loc[0, ["measure", "value", "used", "failed"]].to_dict()
    {'measure': 'bias', 'value': 0.25, 'used': 4, 'failed': 1}
    """
    table, level = _columns.as_table(table), _checks.proportion("level", level)
    listed = [by] if isinstance(by, str) else () if by is None else by
    by = [name for name in listed if name != method]
    for name in by:
        _columns.column(table, "by", name)
        if name in COLUMNS:
            raise ValueError(f"Rename {name!r} in by: the summary has such a column.")
    table = _columns.spread_failures(table, by, estimate)
    if {*table} - {estimate, se, low, high}:  # a failed fit would have kept its labels
        table = table.dropna(how="all")  # so these are a spreadsheet's empty lines
    fits = _columns.estimates(table, truth, estimate, se, low, high)
    fits = _labelled(fits, table, by, method, replicate, reference)

    unreported = {name: _unreported(fits, name) for name in _methods(fits)}
    rows = []
    factors = [table[name] for name in by]
    scenarios = (
        fits.groupby(factors, dropna=False, observed=True) if by else [((), fits)]
    )
    for values, scenario in scenarios:
        found = list(_scenario(scenario, unreported, reference, level))
        rows += [(*values, *row) for row in found]
        worked = {name for name, *_, used, _ in found if used}
        for name in unreported:
            if name not in worked:
                where = dict(zip(by, values, strict=True)) | {"method": name}
                _name_failure(table.loc[scenario.index], where)
    return pd.DataFrame(rows, columns=[*by, *COLUMNS])


def _labelled(
    fits: pd.DataFrame,
    table: pd.DataFrame,
    by: list[str],
    method: str | None,
    replicate: str | None,
    reference: Any,
) -> pd.DataFrame:
    """Add each row's method and replicate, and check that they tell the rows apart."""
    worked = fits["estimate"].notna()
    if not worked.any() and method not in table:  # failures leave no names either
        method = None
    method = _columns.optional(table, "method", method)
    keys = by if method is None else [*by, method]
    named = (
        replicate
        if reference is not None
        else _columns.optional(table, "replicate", replicate)
    )
    if named is None and reference is not None:
        raise ValueError("reference needs the replicate column, to pair the methods.")

    fits = fits.assign(method="all")
    for role, name in [("method", method), ("replicate", named)]:
        if name is not None:
            fits[role] = _columns.column(table, role, name)
            if (blank := fits[role].isna() & worked).any():
                raise ValueError(
                    f"Row {blank.idxmax()} has an estimate but no {name!r}."
                )
    for key in keys:
        _columns.refuse_misspellings(table[key])
    if named is not None:
        remedy = "List the scenario's columns in by=, and name the method's in method=."
        _columns.refuse_repeats(table, [*keys, named], remedy)
    elif replicate is not None:
        _columns.refuse_factors(table, keys)
    if reference is not None and worked.any():
        _checks.choice("reference", reference, _methods(fits), "the methods ")
    fits.attrs = table.attrs
    return fits


def _methods(fits: pd.DataFrame) -> list[Any]:
    return fits["method"].dropna().drop_duplicates().sort_values().tolist() or ["all"]


def _scenario(
    scenario: pd.DataFrame,
    unreported: dict[Any, list[str]],
    reference: Any,
    level: float,
) -> Iterator[tuple[Any, ...]]:
    """Yield one row of the summary for each method and measure."""
    method = scenario["method"]
    fits = {
        name: _columns.usable(scenario[method == name].drop(columns=unreported[name]))
        for name in (_methods(scenario) if method.notna().any() else unreported)
    }
    for name, rows in fits.items():
        tried = _tried(scenario, name)
        with np.errstate(divide="ignore", invalid="ignore"):  # too few rows give NaN
            found = _measures(rows, fits.get(reference), tried, level)
        for measure in sorted(found, key=measures.MEASURES.index):
            yield name, measure, *found[measure], tried - found[measure][-1]


def _tried(scenario: pd.DataFrame, name: Any) -> int:
    """Count the data sets that a method should have a row for."""
    nameless = scenario["method"].isna()
    if "replicate" not in scenario:  # as many as the fullest method has
        return int(nameless.sum() + max(scenario["method"].value_counts(), default=0))
    if not scenario["replicate"].duplicated().any():  # each has data sets of its own
        scenario = scenario[nameless | (scenario["method"] == name)]
    return _columns.span(scenario["replicate"])


def _unreported(fits: pd.DataFrame, name: Any) -> list[str]:
    """List the columns that a method never fills in, which is not a failure."""
    reported = fits[fits["method"] == name].notna().any()
    never = [c for c in ("se", "low", "high") if c in reported and not reported[c]]
    if "low" in never or "high" in never:
        never += ["low", "high"]
    return never if reported["estimate"] else []


def _measures(
    rows: pd.DataFrame, reference: pd.DataFrame | None, tried: int, level: float
) -> dict[str, tuple[float, float, float, float, int]]:
    """Give each measure's value, error, limits and number of rows used."""
    z, used = z_value(1 - level), len(rows)
    found = {name: (*pair, used) for name, pair in measures.averages(rows).items()}
    if reference is not None:
        pairs = rows.merge(reference, on="replicate")
        gain = measures.relative_precision(pairs["estimate_x"], pairs["estimate_y"])
        found["relative_precision"] = (*gain, len(pairs))
    full = {k: (x, e, x - z * e, x + z * e, n) for k, (x, e, n) in found.items()}
    for name, hits in measures.successes(rows, z).items():
        least = interval(hits.sum(), tried, level=level).low
        most = interval(hits.sum() + tried - used, tried, level=level).high
        full[name] = (*measures.share(hits), least, most, used)
    return full


def _name_failure(rows: pd.DataFrame, where: dict[str, Any]) -> None:
    errors = rows.filter(["error"]).dropna().mode()
    cause = "its rows or values are missing" if errors.empty else str(errors.iloc[0, 0])
    place = ", ".join(f"{name} = {value}" for name, value in where.items())
    log.warning(f"No fit worked for {place}, so it has no measures: {cause}")
