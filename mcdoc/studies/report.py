"""Lay a study's summary out as the table that a paper prints."""

import math
from typing import Any

import numpy as np
import pandas as pd

from mcdoc.studies import _columns
from mcdoc.studies.measures import TITLES


def report(summary: pd.DataFrame) -> pd.DataFrame:
    """Write each measure as "value (MCSE)", in a row for each scenario and method.

    The Monte Carlo standard error gets two digits, and the value stops at the same
    place. Print it with ``to_latex(index=False, escape=True)``, which needs Jinja2,
    or ``to_markdown(index=False)``, which needs tabulate.

    Parameters
    ----------
    summary : pandas.DataFrame
        What `performance` returned, or the rows of it that you want.

    Returns
    -------
    pandas.DataFrame
        The scenario's columns, ``method``, and a column of text for each measure.
        If any fit failed, ``Failed`` has the most that a measure in its row left out.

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
    """
    keys = [*_columns.factors_of(summary), "method"]
    _columns.refuse_repeats(
        summary, [*keys, "measure"], "Put what tells them apart before 'method'."
    )
    names = summary["measure"].unique()
    rows = []
    for values, group in summary.groupby(keys, dropna=False, observed=True, sort=False):
        cells = {row.measure: _cell(row) for row in group.itertuples()}
        failed = f"{group['failed'].max():,}"
        labels = map(_label, values)
        rows.append([*labels, *(cells.get(name, "") for name in names), failed])
    titles = [TITLES.get(name, name) for name in names]
    table = pd.DataFrame(rows, columns=[*keys, *titles, "Failed"])
    return table if summary["failed"].any() else table.iloc[:, :-1]


def _label(value: object) -> object:
    """Write a factor of 0.8 as text, or `to_latex` would print 0.800000."""
    if not isinstance(value, float | np.floating):
        return value
    return "" if math.isnan(value) else f"{value:z.7g}"


def _cell(row: Any) -> str:
    if math.isnan(row.value):
        return ""
    # A share of 0 or 1 has an error of 0, but its interval shows what is known.
    scale = row.mcse or (row.high - row.low) / 4
    if not 0 < scale < math.inf:
        return f"{row.value:zg}"
    # The place of the error's second digit, once rounded: -2 for hundredths.
    last = int(f"{scale:.1e}".partition("e")[2]) - 1
    if not -8 <= last <= 4:  # spare the reader a string of zeros
        power = last + 1
        return (
            f"{row.value / 10**power:z.1f}e{power} ({row.mcse / 10**power:.1f}e{power})"
        )
    value, mcse = (
        f"{round(x, -last):z.{max(-last, 0)}f}" for x in (row.value, row.mcse)
    )
    return f"{value} ({mcse})"
