"""Read the columns of a tidy table of simulation results, from any program."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mcdoc import _checks


def as_table(table: Any) -> pd.DataFrame:
    """Check for a DataFrame, and number its rows from 0."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"table must be a pandas DataFrame, got {_checks.show(table)}. Read a file "
            "with pandas.read_csv or pandas.read_stata."
        )
    if (twice := table.columns[table.columns.duplicated()]).size:
        raise ValueError(f"The table has two columns named {twice[0]!r}.")
    if table.empty:
        raise ValueError("The table has no rows.")
    # Stata saves missing text as "".
    table = table.reset_index(drop=True)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].mask(table[name].isin([""]))
    return table


def spread_failures(table: pd.DataFrame, by: list[str], estimate: str) -> pd.DataFrame:
    """Copy a replicate that raised into each group that its outputs would have joined.

    Otherwise grouping by an output, such as the name of a parameter, would put the
    failures in a group of their own, where they count against nobody.
    """
    if "error" not in table or estimate not in table:
        return table
    raised = table["error"].notna() & table[estimate].isna()
    failed, worked = table[raised], table[~raised]
    outputs = [c for c in by if failed[c].isna().all() and worked[c].notna().all()]
    if failed.empty or not outputs:
        return table
    failed, groups = failed.drop(columns=outputs), worked[by].drop_duplicates()
    copies = failed.merge(groups, how="cross" if outputs == by else "left")
    spread = pd.concat([worked, copies], ignore_index=True)
    spread.attrs = table.attrs
    return spread


def column(table: pd.DataFrame, role: str, name: str) -> "pd.Series[Any]":
    """Fetch the column that an argument names."""
    _checks.choice(role, name, list(table.columns), "the table's columns ")
    return table[name]


def optional(table: pd.DataFrame, role: str, name: str | None) -> str | None:
    """Let a column be absent under its default name, unless it is nearly there."""
    spellings = {"se", "stderr", "stderror"} if role == "se" else {role}
    nearly = spellings & {re.sub(r"[\W_]", "", str(c).lower()) for c in table}
    return None if name == role and not nearly else name


def estimates(
    table: pd.DataFrame,
    truth: float | str,
    estimate: str,
    se: str | None,
    low: str | None,
    high: str | None,
) -> pd.DataFrame:
    """Gather whichever of these there are as floats, under their default names."""
    if (low is None) != (high is None):
        raise ValueError(f"Give both low and high, got low={low!r} and high={high!r}.")
    roles = {"estimate": estimate, "se": optional(table, "se", se)}
    roles |= {"low": low, "high": high}
    if isinstance(truth, str):
        roles["truth"] = truth
    if estimate not in table and "error" in table and table["error"].notna().all():
        # No replicate returned anything, so the table never got its outputs.
        table = table.assign(**{n: np.nan for n in (*roles.values(), se) if n})
        roles["se"] = se
    found = pd.DataFrame(
        {role: _numeric(table, role, n) for role, n in roles.items() if n is not None}
    )
    if "truth" not in found:
        found["truth"] = _checks.number("truth", truth)
    fitted = np.isfinite(found["estimate"])
    _refuse(fitted & ~np.isfinite(found["truth"]), f"{truth!r} has no finite value")
    if "se" in found:
        _refuse(found["se"] < 0, f"the standard error {se!r} is negative")
    if "low" in found:
        _refuse(found["low"] > found["high"], f"{low!r} is above {high!r}")
    return found


def usable(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows whose fit gave everything. A limit may be infinite."""
    finite = np.isfinite(rows.filter(["estimate", "se"])).all(axis=1)
    return rows[finite & rows.filter(["low", "high"]).notna().all(axis=1)]


def refuse_repeats(table: pd.DataFrame, keys: Sequence[str], remedy: str) -> None:
    """Stop scenarios or methods from being pooled because nothing tells them apart."""
    if (repeated := table.duplicated(keys, keep=False)).any():
        groups = table[repeated].groupby(list(keys), dropna=False, observed=True)
        _, twins = next(iter(groups))
        differ = [name for name in twins if twins[name].nunique() > 1]
        raise ValueError(
            f"{len(twins)} rows share {twins[list(keys)].to_dict('records')[0]}. "
            + (f"They differ in {differ}. {remedy}" if differ else "Drop the copies.")
        )


def refuse_factors(table: pd.DataFrame, keys: list[str]) -> None:
    """With no replicate column, know a forgotten factor by its even split of rows."""
    groups = len(table[keys].drop_duplicates()) if keys else 1
    for name in table.columns.difference(keys):
        sizes = table.groupby([*keys, name], observed=True).size()
        if len(sizes) > groups and sizes.min() == sizes.max() >= 10:
            raise ValueError(
                f"The column {name!r} splits the rows evenly, like a scenario or a "
                "method. Name it in by= or method=, or pool them with replicate=None."
            )


def refuse_misspellings(labels: "pd.Series[Any]") -> None:
    """Catch one label typed two ways. Two real labels would have equally many rows."""
    seen: dict[str, tuple[Any, int]] = {}
    for label, rows in labels.astype(object).value_counts().items():
        key = unicodedata.normalize("NFKC", str(label)).casefold().strip(" .\t")
        twin, twin_rows = seen.setdefault(key, (label, rows))
        if rows != twin_rows:
            raise ValueError(
                f"The column {labels.name!r} has both {twin!r} and {label!r}. Spell "
                "them alike if they are one, or more differently if not."
            )


def span(replicates: "pd.Series[Any]") -> int:
    """Count the data sets. In a study's own table, a gap is a failure filtered out."""
    if "failed" in replicates.attrs and replicates.dtype.kind == "i":
        return int(replicates.max() - replicates.min()) + 1
    return replicates.nunique()


def _numeric(table: pd.DataFrame, role: str, name: str) -> "pd.Series[float]":
    given = column(table, role, name)
    if given.dtype.kind not in "biuf":
        given = given.astype(object)
    values = pd.to_numeric(given, errors="coerce").astype(float)
    if (text := given[values.isna() & given.notna()]).size:
        raise TypeError(
            f"The column {name!r} must be numeric, got {text.iloc[0]!r} in row "
            f"{text.index[0]}. If it came from a file, see na_values= and decimal= in "
            "pandas.read_csv."
        )
    return values


def _refuse(wrong: Any, problem: str) -> None:
    if wrong.any():
        raise ValueError(f"In row {wrong.idxmax()} of the table, {problem}.")
