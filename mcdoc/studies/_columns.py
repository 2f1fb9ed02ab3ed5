"""Read the columns of a table of simulation results, whichever program made it.

A *role* is an argument of `performance` that names a column, such as ``se``. Only that
argument decides how a column is read. If a column's values suggest another role, the
checks here raise an error that asks the user, and never guess.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import permutations
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from mcdoc import _checks
from mcdoc.methods.proportions import z_value

Column: TypeAlias = "pd.Series[Any]"

# Two columns look like confidence limits if they enclose more than this proportion of
# the estimates. It is below 1 because a bootstrap interval can miss its own estimate.
MIN_PROPORTION_INSIDE = 0.9
# Limits also rise with the estimate, so the two columns' rank correlations with it must
# add up to more than this. Skewed data can make one correlation negative, so the sum
# may be well below 2.
MIN_CORRELATION_SUM = 0.5
# A column looks like a test's results if its correlation with the intervals' distance
# from the null value exceeds this many standard errors. An unrelated column does so in
# about 1 table in 700.
CRITICAL_Z = 3
# A short table cannot show that correlation, so these names also suggest a test.
TEST_NAME = re.compile("(?i)^p.?val|^reject(s|ed)?$")


def as_table(table: pd.DataFrame) -> pd.DataFrame:
    """Check a DataFrame, turn its named index into columns, and number rows from 0."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"table must be a pandas DataFrame, got {_checks.show(table)}. Read a file "
            "with pandas.read_csv or pandas.read_stata."
        )
    if (twice := table.columns[table.columns.duplicated()]).size:
        raise ValueError(f"The table has two columns named {twice[0]!r}. Drop one.")
    if table.empty:
        raise ValueError("The table has no rows.")
    if table.shape[1] == 1 and {";", "\t"} & {*str(table.columns[0])}:
        raise ValueError(
            f"The table has only one column, {[*table]}. If it came from "
            "pandas.read_csv, give the file's separator in sep=."
        )
    levels = [x for x in table.index.names if x is not None and x not in table]
    table = table.reset_index(levels).reset_index(drop=True)
    # Stata saves missing text as "".
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].mask(table[name].isin([""]))
    return table


def column(table: pd.DataFrame, role: str, name: str) -> Column:
    """Return the column that an argument names, or raise an error if there is none."""
    _checks.choice(role, name, list(table.columns), "the table's columns ")
    return table[name]


def joined(table: pd.DataFrame, parts: list[str], name: str) -> pd.DataFrame:
    """Replace the columns that together name a method with one column of tuples."""
    values = pd.DataFrame({x: column(table, "method", x) for x in parts}).astype(object)
    rows = values.where(values.notna(), None).itertuples(index=False, name=None)
    labels = pd.Series([row if len(row) > 1 else row[0] for row in rows])
    return table.drop(columns=parts).assign(**{name: labels})


def present(columns: Collection[str], **names: str | None) -> dict[str, str]:
    """Map each role to its column, skipping a default name that the table lacks."""
    absent = [role for role, x in names.items() if x == role and x not in columns]
    return {role: x for role, x in names.items() if x and role not in absent}


def fits(table: pd.DataFrame, read: Mapping[str, str], **values: Any) -> pd.DataFrame:
    """Build a checked, numeric table with a column for each role.

    `read` maps roles to column names. Each of `values`, such as ``truth``, is a number
    or a column name. The column ``d`` holds the errors, estimate - truth.
    """
    if ("low" in read) != ("high" in read):
        raise ValueError(
            "Only one limit of the interval was found. Name the columns for both low "
            "and high, or pass low=None and high=None to use no limits."
        )
    found = pd.DataFrame({role: _numeric(table, role, x) for role, x in read.items()})
    if "reject" in found:
        if not _checks.is_binary(found["reject"].dropna().to_numpy()):
            name = read["reject"]
            raise ValueError(
                f"The values in {name!r} are not True or False, so they cannot be read "
                f"as reject=. If they are p-values, use p={name!r}."
            )
        # Treat True as a p-value of 0, which always rejects, and False as 1.
        found["p"] = 1 - found.pop("reject")
    for role, x in values.items():
        if isinstance(x, str):
            found[role] = _numeric(table, role, x)
            unknown = np.isfinite(found[outcome(found)]) & ~np.isfinite(found[role])
            _refuse(unknown, f"{x!r} has no finite value")
        elif x is not None:
            found[role] = _checks.number(role, x)
    if "estimate" in found and "truth" in found:
        found["d"] = found["estimate"] - found["truth"]

    if "se" in read:
        _refuse(found["se"] < 0, f"the standard error {read['se']!r} is negative")
    if "low" in read:
        wrong = found["low"] > found["high"]
        _refuse(wrong, f"{read['low']!r} is above {read['high']!r}")
    if "p" in read:
        wrong = (found["p"] < 0) | (found["p"] > 1)
        _refuse(wrong, f"the p-value {read['p']!r} is not from 0 to 1")
    return found


def numbers(table: pd.DataFrame, without: list[Any]) -> pd.DataFrame:
    """Return the numeric and boolean columns as floats, except those in `without`."""
    kinds = ("floating", "integer", "boolean")
    names = [x for x in table.columns if infer_dtype(table[x]) in kinds]
    found = {x: _numeric(table, "", x) for x in names if x not in without}
    return pd.DataFrame(found, table.index)


@np.errstate(invalid="ignore", divide="ignore")  # A constant has no correlation.
def check_limits(unread: pd.DataFrame, fits: pd.DataFrame) -> None:
    """Raise an error if the wrong columns seem to have been read as the limits.

    Columns named "low" and "high" may really be factors. If the table has no such
    columns, two unread columns may be the limits under other names.
    """
    if "low" in fits:
        return refuse_constant(fits, ["low", "high"])
    correlation = unread.rank().corrwith(fits["estimate"].rank())
    for low, high in permutations(unread.columns, 2):
        inside = fits["estimate"].between(unread[low], unread[high]).sum()
        encloses = inside > MIN_PROPORTION_INSIDE * len(unread[[low, high]].dropna())
        if encloses and correlation.filter([low, high]).sum() > MIN_CORRELATION_SUM:
            raise ValueError(
                f"The columns {low!r} and {high!r} enclose the estimates, so they may "
                f"be confidence limits. Pass low={low!r} and high={high!r} if they "
                "are, or low=None if they are not."
            )


@np.errstate(invalid="ignore", divide="ignore")
def check_test(unread: pd.DataFrame, fits: pd.DataFrame, alpha: float) -> None:
    """Raise an error if an unread column seems to hold the results of a test.

    This is called before power is computed from the intervals. A test tends to reject
    where the interval is far from the null value. A column that always agrees with the
    intervals is ignored, because it would give the same power.
    """
    low, high = limits(fits, alpha)
    distance = np.maximum(low - fits["null"], fits["null"] - high).dropna()
    rank = distance.groupby(fits["group"]).rank(pct=True)
    for name, values in unread.items():
        x = values[distance.index].dropna()
        role = "reject" if _checks.is_binary(x.to_numpy()) else "p"
        rejects = x == 1 if role == "reject" else x <= alpha
        if not x.between(0, 1).all() or rejects.equals(distance[x.index] > 0):
            continue
        follows = len(x) > 1 and rank.corr(rejects) * np.sqrt(len(x)) > CRITICAL_Z
        if follows or TEST_NAME.search(str(name)):
            raise ValueError(
                f"The column {name!r} was not read, and may hold a test's results. If "
                f"it does, pass {role}={name!r}. To compute the power from the "
                "confidence intervals instead, pass p=None."
            )


def refuse_constant(fits: pd.DataFrame, roles: list[str]) -> None:
    """Raise an error if columns read as results are constant, as factors would be."""
    rows = fits.filter([*roles, "group"]).dropna()
    if len(rows) > rows["group"].nunique() == len(rows.drop_duplicates()):
        raise ValueError(
            f"The values of {' and '.join(roles)} never vary within a scenario, so "
            "they look like factors and not results. If they are factors, pass "
            f"{roles[0]}=None. If they are results, rename their columns and pass the "
            "new names."
        )


def refuse_flags(fits: pd.DataFrame, name: str) -> None:
    """Raise an error if the p-values are all 0 or 1, and so look like rejections.

    Read as a p-value, True (1) would mean that the test did not reject.
    """
    seen = fits["p"].dropna().groupby(numbered([fits["method"]])).unique()
    binary = [p for p in seen if _checks.is_binary(p)]
    # One method's p-values may all have rounded to 0. Allow that if another method has
    # ordinary p-values.
    if any(len(p) == 2 or len(binary) == len(seen) for p in binary):
        raise ValueError(
            f"The column {name!r} holds True and False, or 1 and 0, not p-values. "
            f"If it says whether a test rejects, pass reject={name!r}."
        )


def outcome(rows: pd.DataFrame) -> str:
    """Name the main column: the estimate if there is one, or else the p-value."""
    return "estimate" if "estimate" in rows else "p"


def usable(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows that have every result. Only a limit may be infinite."""
    finite = np.isfinite(rows.filter(["estimate", "se", "p"])).all(axis=1)
    return rows[finite & rows.filter(["low", "high"]).notna().all(axis=1)]


def limits(rows: pd.DataFrame | Mapping[str, Any], alpha: float) -> tuple[Any, Any]:
    """Return the table's confidence limits, or else estimate ± z × se."""
    if "low" in rows:
        return rows["low"], rows["high"]
    half = z_value(alpha) * rows["se"]
    return rows["estimate"] - half, rows["estimate"] + half


def sortable(labels: Column) -> Column:
    """Make a column sortable even if it mixes types, such as 10, "auto" and (5, 20)."""
    if labels.dtype != object:
        return labels
    levels = sorted(labels.dropna().unique(), key=_rank)
    categories = pd.Index(levels, dtype=object, tupleize_cols=False)
    return labels.astype(pd.CategoricalDtype(categories))


def levels(labels: Column) -> list[str]:
    """List a column's values as text, by first appearance or by ordered category."""
    found = labels.drop_duplicates()
    if isinstance(found.dtype, pd.CategoricalDtype) and found.dtype.ordered:
        found = found.sort_values()
    return [text(x) for x in found]


def text(label: Any) -> str:
    """Write a label as it was typed, so that 0.8 is "0.8" even as a 32-bit float."""
    if pd.isna(label):
        return ""
    return f"{label:z.7g}" if isinstance(label, float | np.floating) else str(label)


def factors_of(summary: pd.DataFrame) -> list[str]:
    """Check that this is a summary, and list the columns that define its scenarios."""
    if not (isinstance(summary, pd.DataFrame) and {"method", "measure"} <= {*summary}):
        raise TypeError(
            "The first argument, summary, must be the table that mcdoc.performance "
            f"returns; got {_checks.show(summary)}."
        )
    before = summary.columns[: list(summary).index("method")]
    # pandas.read_csv gives a saved index a name such as "Unnamed: 0".
    return [c for c in before if not str(c).startswith("Unnamed:")]


def refuse_repeats(table: pd.DataFrame, keys: Sequence[str], remedy: str) -> None:
    """Raise an error if rows have the same `keys`, since they would be pooled."""
    if (repeated := table.duplicated(keys, keep=False)).any():
        place = numbered([table[key] for key in keys])
        duplicates = table[place == place[repeated].iloc[0]]
        differ = [name for name in duplicates if duplicates[name].nunique() > 1]
        key = duplicates[list(keys)].to_dict("records")[0]
        raise ValueError(
            f"{len(duplicates)} rows share {key}. "
            + (f"They differ in {differ}. {remedy}" if differ else "Drop the copies.")
        )


def numbered(keys: list[Column], sort: bool = False) -> "pd.Series[int]":
    """Number the distinct combinations of some columns, counting NaN as a value."""
    return keys[0].groupby(keys, dropna=False, observed=True, sort=sort).ngroup()


def _rank(label: object) -> tuple[int, object]:
    """Return a sort key that puts numbers first, then text, then tuples, then None."""
    if isinstance(label, tuple):
        return 2, [_rank(item) for item in label]
    return 3 if label is None else isinstance(label, str), label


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


def _refuse(wrong: "pd.Series[bool]", problem: str) -> None:
    if wrong.any():
        raise ValueError(f"In row {wrong.idxmax()} of the table, {problem}.")
