"""Lay a study's summary out as the table that a paper prints."""

import math
from typing import Any

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc.studies import _columns
from mcdoc.studies.measures import TITLES

UNBOUNDED_MARK = "†"
ROUNDING = 1e-12  # an error below this share of the values is only rounding


def report(summary: pd.DataFrame, across: str | None = None) -> pd.DataFrame:
    """Write each measure as "value (MCSE)", in a row for each scenario and method.

    The Monte Carlo standard error gets two digits, and the value stops at the same
    place. A dagger (†) marks a measure whose interval is open, so that its MCSE may
    be far too small. Print the table with ``to_latex(index=False, escape=True)``,
    which needs Jinja2, or ``to_markdown(index=False)``, which needs tabulate.

    Parameters
    ----------
    summary : pandas.DataFrame
        What `performance` returned, or the rows of it that you want.
    across : str, optional
        ``"method"`` or a factor, whose values go across the top, in the order of the
        table that was summarised. Each measure then has a block of rows, with the
        decimals that its smallest MCSE needs.

    Returns
    -------
    pandas.DataFrame
        The scenario's columns, ``method``, and a column of text for each measure.
        If any fit failed, ``Failed`` has the most that a measure in its row left out.
        With `across`: ``Measure``, the other labels, and a column for each value.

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
        summary, [*keys, "measure"], "Put what tells them apart before 'method'."
    )
    if across is None:
        return _by_row(summary, keys)
    if across == summary.attrs.get("read", {}).get("method"):  # its name in the table
        across = "method"
    _checks.choice("across", across, keys)
    return _in_blocks(summary, [key for key in keys if key != across], across)


def _by_row(summary: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Put the measures across the top."""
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
    """Put a column's values across the top, over a block of rows for each measure.

    One row of headings prints well everywhere; Markdown has no way to write two.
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
    if {*texts} <= {*order}:  # else they were renamed, and keep the summary's order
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
    """Let a name stand alone, and say what a number is of."""
    text = _columns.text(value) or "None"
    return text if name == "method" or isinstance(value, str) else f"{name} = {text}"


def _label(value: object) -> object:
    """Write a factor of 0.8 as text, or `to_latex` would print 0.800000."""
    return _columns.text(value) if isinstance(value, float | np.floating) else value


def _last_place(rows: list[Any]) -> int | None:
    """Give the place of the smallest error's second digit: -2 for hundredths."""
    sizes = [abs(x.value) for x in rows if math.isfinite(x.value)]
    negligible = ROUNDING * max(sizes, default=0)
    errors = [x.mcse for x in rows if negligible < x.mcse < math.inf]
    # A share of 0 or 1 has an error of 0, but its interval shows what is known.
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
    if not -8 <= last <= 4:  # spare the reader a string of zeros
        return f"{x / 10 ** (last + 1):z.1f}e{last + 1}"
    return f"{round(x, -last):z.{max(-last, 0)}f}"
