"""Compute a simulation study's performance measures, by scenario and method."""

import logging
from collections.abc import Collection, Hashable, Sequence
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
    method: str | Sequence[str] | None = "method",
    replicate: str | None = "replicate",
    by: str | Sequence[str] | None = None,
    reference: Hashable = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Summarise a simulation study: each method's bias, coverage, power and more.

    Pass the table of results and the true value, as in ``performance(table, truth=0)``.
    You get every measure that the table's columns allow, for each scenario and method.
    Each measure comes with its Monte Carlo standard error (MCSE) and a confidence
    interval. `mcdoc.report` formats the summary for a paper.

    Most of the other arguments name columns. You need them only if your columns are not
    called ``estimate``, ``se``, ``low``, ``high``, ``p``, ``method`` and ``replicate``.
    Most columns are optional: it is enough to have estimates, or p-values, or a
    `reject` column.

    Parameters
    ----------
    table : pandas.DataFrame
        One row for each *fit*: one method applied to one simulated data set. The table
        may come from `mcdoc.study`, or from another program, such as R or Stata.
    truth : float or str, optional
        The true value of the quantity being estimated, or the name of a column that
        holds it. Without `truth`, a table with a `p` or `reject` column gives only the
        power. Any other table gives only the mean of the estimates.
    estimate : str, optional
        The column of estimates, or of any other outcome that you want to average. The
        default is ``"estimate"``. To get the mean as well as the power when you have no
        `truth`, name the column explicitly, even if it is called ``"estimate"``.
    se : str or None
        The column of standard errors that the method reports. If there is no such
        column, the measures that need it are left out.
    low, high : str or None
        The columns that hold the limits of the method's confidence interval. If there
        are no such columns, or you pass None, the interval is estimate ± z × se, where
        z is the normal quantile for `level`.
    p : str or None, optional
        The column of p-values. A test rejects when its p-value is at most
        ``1 - level``. The default is ``"p"``, if the table has such a column and it is
        not a factor. Pass None if the table has no p-values.
    reject : str, optional
        A column that is True where the test rejects. Give it instead of `p`.
    null : float or str
        The value under the null hypothesis, or a column that holds it. It is used only
        if you give `truth` and there is no `p` or `reject` column. A test then rejects
        when the method's interval does not contain this value. For a ratio, pass 1.
    method : str or sequence of str
        The column that names the method. A table with no ``method`` column has one
        method, called ``"all"``. To treat each value of a factor as a method, name that
        factor here. If you name several columns, as in ``["degree", "penalty"]``, each
        method is a tuple of their values, such as ``(3, 1.0)``.
    replicate : str or None
        The column that numbers the simulated data sets. It is needed to pair the
        methods for `reference`, and to notice a missing row.
    by : str or sequence of str, optional
        The columns that define a scenario. List them if you read the table from a file,
        which does not record the factors. For a table from `mcdoc.study`, the default
        is every factor that varies. If `method` names a factor, the default is every
        factor that varies within a method. That leaves out, for example, a ``penalty``
        that is always 0 for one method and 1 for another.
    reference : optional
        The name of a method with which to compare the others, on the same data sets.
        This adds the paired comparisons that are listed in the notes below.
    level : float
        The confidence level. It applies to the intervals for the measures, to z, and to
        tests, whose significance level is ``1 - level``.

    Returns
    -------
    pandas.DataFrame
        One row for each scenario, method and measure. After the `by` columns come:

        - ``method`` and ``measure``: their names.
        - ``value`` and ``mcse``: the measure, and its Monte Carlo standard error.
        - ``low`` and ``high``: the confidence interval for the measure. A limit is
          unbounded (infinite) if there are too few replicates to set it.
        - ``used`` and ``failed``: the numbers of fits that worked and that failed.
        - ``null``: the null value, if the power was computed from the method's
          intervals. It is NaN otherwise, or if the null value varies in the scenario.

        To see how the table was read, look at the summary's ``attrs["read"]``, which
        maps each argument to its column, and ``attrs["unread"]``, which lists the
        columns that were not used.

    Notes
    -----
    **The measures** depend on what you supply:

    - Estimates and `truth` give ``bias``, ``relative_bias``, ``mse`` (mean squared
      error) and ``empirical_se`` (the standard deviation of estimate − truth).
    - With standard errors, you also get ``model_se`` (their root mean square) and
      ``relative_se_error`` (the percentage by which it exceeds ``empirical_se``).
    - With limits or standard errors, you also get ``coverage`` (the proportion of
      intervals that contain the true value) and ``bias_eliminated_coverage`` (the
      proportion that contain the true value plus the bias).
    - A test gives ``power``, the proportion of replicates that reject. The test comes
      from `p` or `reject`, or else from the intervals and `null`. Where the null
      hypothesis is true, ``power`` is the type I error rate.
    - Estimates without `truth` give ``mean``.
    - `reference` adds ``relative_precision`` (the percentage gain in 1 / variance),
      ``mean_difference``, ``mse_difference``, ``coverage_difference`` and
      ``power_difference``. Each difference is this method minus the reference.

    **A fit has failed** if it lacks an estimate, standard error, limit or p-value that
    the same method reports in other rows. A missing row can also be a failed fit. If a
    scenario has replicates 1 to 5, and one method has rows only for 1, 2 and 4, then
    its fit failed on replicate 3. Replicate 5 is not a failure, because it comes after
    the method's last row: the method may have been run on fewer replicates.

    Power counts a failed fit as not rejecting. The other measures use only the fits
    that worked. For coverage, and for the mean of an outcome that is 0 or 1, the
    confidence interval allows for the failed fits: its lower limit counts them as 0,
    and its upper limit counts them as 1. The intervals for other means, such as the
    bias, allow for skewness.

    References
    ----------
    Alessandro Gasparini, [Introduction to
    rsimsum](https://ellessenne.github.io/rsimsum/articles/A-introduction.html).

    Examples
    --------
    Here five fits estimate a true value of 1, and the last fit failed.

    >>> import mcdoc
    >>> import pandas as pd
    >>> fits = pd.DataFrame({"estimate": [0.5, 1, 1.5, 2, None]})
    >>> summary = mcdoc.performance(fits, truth=1)
    >>> print(summary.loc[0, ["measure", "value", "used", "failed"]].to_dict())
    {'measure': 'bias', 'value': 0.25, 'used': 4, 'failed': 1}
    """
    table = _columns.as_table(table)
    # Round alpha, because 1 - 0.9 is 0.0999... in floating point.
    alpha = float(f"{1 - _checks.proportion('level', level):.12g}")
    factors = [name for name in table.attrs.get("factors", ()) if name in table]
    if not isinstance(method, str | None):
        parts = np.ravel(method).tolist()
        method = ", ".join(map(str, parts))
        table = _columns.joined(table, parts, method)
        factors = [method if name in parts else name for name in factors]
    # A table read from a file does not record its factors, but they are usually the
    # columns to the left of the replicate's number.
    first = list(takewhile(lambda name: name != replicate, table.columns))
    by = _scenario_columns(table, by, factors, method)
    # A factor that happens to be named "low", "high" or "p" is not a result.
    columns = {*table} - ({*by, *factors} & {"low", "high", "p"})
    read = _main_columns(columns, truth, estimate, p, reject)
    outcome = next(iter(read.values()))
    if outcome not in [*table] and "error" in table and table["error"].notna().all():
        # Every replicate raised, so the table has no output columns. Add empty ones.
        blank = [x for x in [*read.values(), se, method] if x and x not in table]
        table, columns = table.assign(**dict.fromkeys(blank)), {*columns, *blank}
    if truth is None:
        se = None
    if truth is None or (low, high) in [(None, "high"), ("low", None)]:
        low = high = None  # Passing None for either limit drops both.
    read |= _columns.present(columns, se=se, low=low, high=high)

    table = _attempts.spread_failures(table, by, factors or first, outcome)
    labels = _columns.present(columns, method=method, replicate=replicate)
    # A failed fit would still have its labels, so a wholly empty row is only a blank
    # line from a spreadsheet.
    if by or labels:
        table = table.dropna(how="all")
    fits = _columns.fits(table, read, truth=truth, null=null)
    fits = _attempts.labelled(fits, table, by, factors, labels)
    values = {"truth": truth, "null": null}
    read |= labels | {role: x for role, x in values.items() if isinstance(x, str)}
    unread = [name for name in table if name not in [*by, *read.values(), "error"]]

    # If the table could be read in another way, ask the user instead of guessing.
    spare = _columns.numbers(table[unread], without=factors)
    if p is ... and "p" not in fits and ("se" in read or "low" in read):
        _columns.check_test(spare, fits, alpha)
    doubtful = ["p"] if read.get("p") == "p" and (p is ... or p in factors) else []
    if replicate is not None:
        suspects = [x for x in [*unread, *doubtful] if x in [*factors, *first]]
        _attempts.refuse_pooling(table[suspects], fits["group"])
    if "p" in read:
        _columns.refuse_flags(fits, read["p"])
    if doubtful:
        _columns.refuse_constant(fits, doubtful)
    if low == "low":
        _columns.check_limits(spare, fits)
    # A count, a flag or a column with negative values is not a standard error.
    positive = [name for name, x in spare.items() if x.min() >= 0 and (x % 1).any()]
    if se and "se" not in read and positive:
        log.warning(
            f"There is no column 'se', and the columns {positive} were not used. If "
            "one of them holds the standard errors, name it in se=. Otherwise pass "
            "se=None."
        )
    if reference is not None and table[outcome].notna().any():
        if missing := [role for role in ("method", "replicate") if role not in read]:
            raise ValueError(
                "reference compares methods on the same replicates, so the table needs "
                "a column of methods and a column of replicate numbers. Name the "
                f"{missing[0]}'s column in {missing[0]}=."
            )
        _checks.choice("reference", reference, _attempts.methods(fits), "the methods ")

    summary = _summary(table, fits, by, reference, alpha)
    # The summary's rows are sorted, so record the original order for `report`.
    keys = {name: table[name] for name in by} | {"method": fits["method"]}
    order = {name: _columns.levels(x) for name, x in keys.items()}
    summary.attrs.update(order=order, read=read, unread=unread)
    return summary


def _summary(
    table: pd.DataFrame,
    fits: pd.DataFrame,
    by: list[str],
    reference: Hashable,
    alpha: float,
) -> pd.DataFrame:
    """Compute every method's measures, and sort them by scenario and method."""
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
    """Convert the factors to plain dtypes, whichever program saved the table."""
    plain = scenarios.astype(object).where(scenarios.notna(), np.nan)
    return plain.infer_objects().reset_index(drop=True)


def _scenario_columns(
    table: pd.DataFrame,
    by: str | Sequence[str] | None,
    factors: list[str],
    method: str | None,
) -> list[str]:
    """Return the columns that define a scenario: `by`, or else the varying factors."""
    if by is None:
        # A factor whose value is fixed by the method is a setting of that method.
        # Grouping by it would put the methods in separate scenarios, where they could
        # not be compared.
        plan = [method] if method in factors else []
        levels = len(table[plan].drop_duplicates()) if plan else 1
        others = [name for name in factors if name not in plan]
        by = [c for c in others if len(table[[*plan, c]].drop_duplicates()) > levels]
    by = [name for name in ([by] if isinstance(by, str) else by) if name != method]
    for name in by:
        _columns.column(table, "by", name)
        if name in COLUMNS:
            raise ValueError(
                f"Rename the factor {name!r}, because the summary has a column of its "
                "own with that name."
            )
    return by


def _main_columns(
    columns: Collection[str],
    truth: float | str | None,
    estimate: str | EllipsisType,
    p: str | EllipsisType | None,
    reject: str | None,
) -> dict[str, str]:
    """Map the roles "estimate", "p" and "reject" to their columns, where they apply.

    The first entry is the main outcome: the estimate if it is read, or else the test.
    """
    if reject is not None and isinstance(p, str):
        raise ValueError(f"Give p or reject, not both; got {p!r} and {reject!r}.")
    if p is ...:
        p = "p" if "p" in columns else None
    test = {"reject": reject} if reject else {"p": p} if p else {}
    if estimate is ... and truth is None and test:
        return test
    if estimate is ... and truth is None and "estimate" not in columns:
        raise TypeError(
            "There is no 'estimate' column and no test to summarise. Name the column "
            "to average in estimate=, and pass truth= if you know the true value. For "
            "a test alone, name a column of p-values in p=, or a column of True and "
            "False in reject=."
        )
    return {"estimate": "estimate" if estimate is ... else estimate} | test


def _name_failure(rows: pd.DataFrame, where: dict[str, Hashable]) -> None:
    """Warn that a method failed on every replicate of a scenario, and say why."""
    errors = rows.filter(["error"]).dropna().mode()
    cause = "its rows or values are missing" if errors.empty else str(errors.iloc[0, 0])
    place = ", ".join(f"{name} = {value}" for name, value in where.items())
    log.warning(f"No fit worked for {place}, so it has no measures: {cause}")
