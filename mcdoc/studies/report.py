"""Format a study's summary as a table for a paper."""

import math
from typing import Any

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc.studies import _columns
from mcdoc.studies.measures import TITLES

UNBOUNDED_MARK = "†"
# A standard error below this fraction of the values is only floating-point rounding.
ROUNDING = 1e-12
# Outside these powers of ten for the last digit, a number would have a long string of
# zeros, so it is written in scientific notation.
MIN_PLAIN_PLACE, MAX_PLAIN_PLACE = -8, 4


def report(summary: pd.DataFrame, across: str | None = None) -> pd.DataFrame:
    """Format a study's performance measures as a table for a paper.

    Each cell reads "value (MCSE)", where MCSE is the Monte Carlo standard error. The
    MCSE is rounded to two significant digits, and the value to the same decimal place.
    A dagger (†) marks a measure whose confidence interval has an unbounded (infinite)
    limit. The MCSE of such a measure may be far too small.

    To export the table, call its ``to_latex(index=False, escape=True)``, which needs
    the package Jinja2, or ``to_markdown(index=False)``, which needs tabulate.

    Parameters
    ----------
    summary : pandas.DataFrame
        The table that `mcdoc.performance` returned, or a selection of its rows.
    across : str, optional
        By default, each measure has a column. Pass ``"method"`` to give each method a
        column instead, or a factor's name to give each of its values a column. The
        methods or values keep their order from the study's table. The rows are then
        grouped by measure, and each group is rounded to suit its smallest MCSE.

    Returns
    -------
    pandas.DataFrame
        By default, a row for each scenario and method. The columns are the factors,
        ``method``, and a column of text for each measure. With ``across="method"``, the
        columns are ``Measure``, the factors, and a column of text for each method. If
        `across` names a factor, they are ``Measure``, the other factors, ``method``,
        and a column of text for each value of that factor. A table with no methods has
        no ``method`` column in that last layout.

        If any fit failed, a ``Failed`` column gives the number of failed fits for each
        scenario and method. If that number differs between measures, the largest is
        shown. With `across`, ``Failed`` is a group of rows instead.

    Examples
    --------
    >>> import mcdoc
    >>> import pandas as pd
    >>> fits = pd.DataFrame({"estimate": [0.5, 1, 1.5, 2]})
    >>> summary = mcdoc.performance(fits, truth=1)
    >>> chosen = summary[summary["measure"].isin(["bias", "mse"])]
    >>> print(mcdoc.report(chosen).to_string(index=False))
    method        Bias         MSE
       all 0.25 (0.32) 0.38 (0.22)
    >>> both = pd.concat([fits.assign(method="raw"), (fits / 10).assign(method="cut")])
    >>> summary = mcdoc.performance(both)
    >>> print(mcdoc.report(summary, across="method").to_string(index=False))
    Measure           raw           cut
       Mean 1.250 (0.323) 0.125 (0.032)
    """
    keys = [*_columns.factors_of(summary), "method"]
    _columns.refuse_repeats(
        summary,
        [*keys, "measure"],
        "Move the columns that tell these rows apart to the left of 'method'.",
    )
    if across is None:
        return _by_row(summary, keys)
    # Accept the name that the method's column had before it was summarised.
    if across == summary.attrs.get("read", {}).get("method"):
        across = "method"
    _checks.choice("across", across, keys)
    return _in_blocks(summary, [key for key in keys if key != across], across)


def _by_row(summary: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Give each measure a column, and each scenario and method a row."""
    names = summary["measure"].unique()
    rows = []
    for values, group in summary.groupby(keys, dropna=False, observed=True, sort=False):
        cells = {x.measure: _cell(x, _last_place([x])) for x in group.itertuples()}
        failed = f"{group['failed'].max():,}"
        labels = map(_label, values)
        rows.append([*labels, *(cells.get(name, "") for name in names), failed])
    titles = [TITLES.get(name, name) for name in names]
    table = pd.DataFrame(rows, columns=[*keys, *titles, "Failed"])
    return table if summary["failed"].any() else table.iloc[:, :-1]


def _in_blocks(summary: pd.DataFrame, keys: list[str], across: str) -> pd.DataFrame:
    """Give each value of `across` a column, and each measure a block of rows.

    The table has a single row of headings, because Markdown cannot show two.
    """
    order = summary.attrs.get("order", {}).get(across, [])
    summary = summary.reset_index(drop=True)
    column, values = pd.factorize(summary[across], use_na_sentinel=False)
    line = _columns.numbered([summary[key] for key in keys]) if keys else 0
    placed = summary.assign(_line=line, _column=column)

    blocks = {}
    for name, block in placed.groupby("measure", observed=True, sort=False):
        last = _last_place(measures := list(block.itertuples()))
        cells = [_cell(x, last) for x in measures]
        blocks[TITLES.get(str(name), str(name))] = block.assign(_cell=cells)
    if summary["failed"].any():
        most_failed = placed.sort_values("failed").drop_duplicates(
            ["_line", "_column"], keep="last"
        )
        blocks["Failed"] = most_failed.assign(
            _cell=[f"{x:,}" for x in most_failed["failed"]]
        )

    texts = [_columns.text(x) for x in values]
    columns = list(range(len(values)))
    # If the user has renamed the values, they stay in the order of the summary.
    if {*texts} <= {*order}:
        columns.sort(key=lambda i: order.index(texts[i]))
    rows = []
    for title, block in blocks.items():
        for _, own in block.groupby("_line"):
            found = dict(zip(own["_column"], own["_cell"], strict=True))
            labels = [_label(own[key].iloc[0]) for key in keys]
            rows.append([title, *labels, *(found.get(i, "") for i in columns)])
    headings = [_heading(across, values[i]) for i in columns]
    table = pd.DataFrame(rows, columns=["Measure", *keys, *headings])
    is_unnamed = "method" in keys and (summary["method"] == "all").all()
    return table.drop(columns="method") if is_unnamed else table


def _heading(name: str, value: object) -> str:
    """Write a column's heading: text as it is, and a number as in "n = 50"."""
    text = _columns.text(value) or "None"
    return text if name == "method" or isinstance(value, str) else f"{name} = {text}"


def _label(value: object) -> object:
    """Convert a float to text, so that `to_latex` prints 0.8 and not 0.800000."""
    return _columns.text(value) if isinstance(value, float | np.floating) else value


def _last_place(rows: list[Any]) -> int | None:
    """Return the power of ten to round to, such as -2 for hundredths.

    It is the place of the second significant digit of the smallest MCSE.
    """
    sizes = [abs(x.value) for x in rows if math.isfinite(x.value)]
    negligible = ROUNDING * max(sizes, default=0)
    errors = [x.mcse for x in rows if negligible < x.mcse < math.inf]
    # A proportion of 0 or 1 has an MCSE of 0. Use a quarter of its interval's length
    # instead, since a 95% interval is about four standard errors long.
    widths = [(x.high - x.low) / 4 for x in rows if x.mcse == 0]
    scales = errors or [x for x in widths if negligible < x < math.inf]
    return int(f"{min(scales):.1e}".partition("e")[2]) - 1 if scales else None


def _cell(row: Any, last: int | None) -> str:
    if math.isnan(row.value):
        return ""
    text = _number(row.value, last)
    if last is not None and math.isfinite(row.mcse):
        text += f" ({_number(row.mcse, last)})"
    return (
        text + UNBOUNDED_MARK if math.isinf(row.low) or math.isinf(row.high) else text
    )


def _number(x: float, last: int | None) -> str:
    if last is None or math.isinf(x):
        return f"{x:zg}"
    if not MIN_PLAIN_PLACE <= last <= MAX_PLAIN_PLACE:
        return f"{x / 10 ** (last + 1):z.1f}e{last + 1}"
    return f"{round(x, -last):z.{max(-last, 0)}f}"
