"""Read the columns of a tidy table of simulation results, from any program.

A *role* is an argument of `performance`, such as ``se``, that names a column. Only that
argument gives a column its role. A column's values may raise a question, but they never
decide how the column is read.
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

# A bootstrap interval may leave out its own estimate, but in few of the replicates.
MIN_PROPORTION_INSIDE = 0.9
# For the sum of two limits' rank correlations with the estimates. Skewed data can make
# one of the two negative, so the sum may be well under 2.
MIN_CORRELATION_SUM = 0.5
# An unrelated column has a correlation of this many standard errors in 1 table of 700.
CRITICAL_Z = 3
# A short table cannot show a correlation, so these names also raise the question.
TEST_NAME = re.compile("(?i)^p.?val|^reject(s|ed)?$")


def as_table(table: pd.DataFrame) -> pd.DataFrame:
    """Check for a DataFrame, take a named index as columns, and number rows from 0."""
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
        raise ValueError(f"The table has one column, {[*table]}. See read_csv's sep=.")
    levels = [x for x in table.index.names if x is not None and x not in table]
    table = table.reset_index(levels).reset_index(drop=True)
    # Stata saves missing text as "".
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].mask(table[name].isin([""]))
    return table


def column(table: pd.DataFrame, role: str, name: str) -> Column:
    """Fetch the column that an argument names."""
    _checks.choice(role, name, list(table.columns), "the table's columns ")
    return table[name]


def joined(table: pd.DataFrame, parts: list[str], name: str) -> pd.DataFrame:
    """Replace the columns that together name a method by one column of tuples."""
    values = pd.DataFrame({x: column(table, "method", x) for x in parts}).astype(object)
    rows = values.where(values.notna(), None).itertuples(index=False, name=None)
    labels = pd.Series([row if len(row) > 1 else row[0] for row in rows])
    return table.drop(columns=parts).assign(**{name: labels})


def present(columns: Collection[str], **names: str | None) -> dict[str, str]:
    """Give the column of each role that has one. A default name may be absent."""
    absent = [role for role, x in names.items() if x == role and x not in columns]
    return {role: x for role, x in names.items() if x and role not in absent}


def fits(table: pd.DataFrame, read: Mapping[str, str], **values: Any) -> pd.DataFrame:
    """Gather the columns in `read`, and the numbers or columns in `values`."""
    if ("low" in read) != ("high" in read):
        raise ValueError("Give both low and high. For no limits, pass low=None.")
    found = pd.DataFrame({role: _numeric(table, role, x) for role, x in read.items()})
    if "reject" in found:
        if not _checks.is_binary(found["reject"].dropna().to_numpy()):
            name = read["reject"]
            raise ValueError(f"{name!r} is not True or False: for p-values use p=.")
        found["p"] = 1 - found.pop("reject")  # 0 rejects at any level, and 1 at none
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
    """Give the columns of numbers or flags as floats, leaving some out."""
    kinds = ("floating", "integer", "boolean")
    names = [x for x in table.columns if infer_dtype(table[x]) in kinds]
    found = {x: _numeric(table, "", x) for x in names if x not in without}
    return pd.DataFrame(found, table.index)


@np.errstate(invalid="ignore", divide="ignore")  # a constant has no correlation
def check_limits(unread: pd.DataFrame, fits: pd.DataFrame) -> None:
    """Ask if the limits' default names found two factors, or missed the limits."""
    if "low" in fits:
        return refuse_constant(fits, ["low", "high"])
    correlation = unread.rank().corrwith(fits["estimate"].rank())
    for low, high in permutations(unread.columns, 2):
        inside = fits["estimate"].between(unread[low], unread[high]).sum()
        encloses = inside > MIN_PROPORTION_INSIDE * len(unread[[low, high]].dropna())
        if encloses and correlation.filter([low, high]).sum() > MIN_CORRELATION_SUM:
            raise ValueError(
                f"{low!r} and {high!r} enclose the estimates. Pass low={low!r} and "
                f"high={high!r}, or low=None if they are not the interval's limits."
            )


@np.errstate(invalid="ignore", divide="ignore")
def check_test(unread: pd.DataFrame, fits: pd.DataFrame, alpha: float) -> None:
    """Before intervals stand in for a test, ask about an unread column that may be one.

    Such a column rejects where the interval is far from the null value. If it always
    agrees with the interval, the answer is the same either way.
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
                f"it does, pass {role}={name!r}. To test by the intervals, pass p=None."
            )


def refuse_constant(fits: pd.DataFrame, roles: list[str]) -> None:
    """Results vary from one replicate to the next. A factor of that name does not."""
    rows = fits.filter([*roles, "group"]).dropna()
    if len(rows) > rows["group"].nunique() == len(rows.drop_duplicates()):
        raise ValueError(
            f"The values of {' and '.join(roles)} never vary within a scenario. For a "
            f"factor, pass {roles[0]}=None. For a result, give it another name."
        )


def refuse_flags(fits: pd.DataFrame, name: str) -> None:
    """Stop True and False from being read as p-values, which would reverse them."""
    seen = fits["p"].dropna().groupby(numbered([fits["method"]])).unique()
    binary = [p for p in seen if _checks.is_binary(p)]
    # Beside another method's p-values, a method's own may all have rounded to 0.
    if any(len(p) == 2 or len(binary) == len(seen) for p in binary):
        raise ValueError(
            f"The column {name!r} holds True and False, or 1 and 0, not p-values. "
            f"If it says whether a test rejects, pass reject={name!r}."
        )


def outcome(rows: pd.DataFrame) -> str:
    """Name the column without which a fit gave nothing at all."""
    return "estimate" if "estimate" in rows else "p"


def usable(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows whose fit gave everything. A limit may be infinite."""
    finite = np.isfinite(rows.filter(["estimate", "se", "p"])).all(axis=1)
    return rows[finite & rows.filter(["low", "high"]).notna().all(axis=1)]


def limits(rows: pd.DataFrame | Mapping[str, Any], alpha: float) -> tuple[Any, Any]:
    """Take the limits that are given, or else the estimate give or take z errors."""
    if "low" in rows:
        return rows["low"], rows["high"]
    half = z_value(alpha) * rows["se"]
    return rows["estimate"] - half, rows["estimate"] + half


def sortable(labels: Column) -> Column:
    """Give an order to labels of mixed types, such as 10, "auto" and (5, 20)."""
    if labels.dtype != object:
        return labels
    levels = sorted(labels.dropna().unique(), key=_rank)
    categories = pd.Index(levels, dtype=object, tupleize_cols=False)
    return labels.astype(pd.CategoricalDtype(categories))


def levels(labels: Column) -> list[str]:
    """Write out a column's values as they first appear, or as its categories run."""
    found = labels.drop_duplicates()
    if isinstance(found.dtype, pd.CategoricalDtype) and found.dtype.ordered:
        found = found.sort_values()
    return [text(x) for x in found]


def text(label: Any) -> str:
    """Write a label as it was typed: 0.8, whether it is kept in 32 bits or in 64."""
    if pd.isna(label):
        return ""
    return f"{label:z.7g}" if isinstance(label, float | np.floating) else str(label)


def factors_of(summary: pd.DataFrame) -> list[str]:
    """Check for a summary, and name the columns that define its scenarios."""
    if not (isinstance(summary, pd.DataFrame) and {"method", "measure"} <= {*summary}):
        raise TypeError(
            "summary, which comes first, must be what mcdoc.performance returns; "
            f"got {_checks.show(summary)}."
        )
    before = summary.columns[: list(summary).index("method")]
    return [c for c in before if not str(c).startswith("Unnamed:")]  # a CSV's index


def refuse_repeats(table: pd.DataFrame, keys: Sequence[str], remedy: str) -> None:
    """Stop scenarios or methods from being pooled because nothing tells them apart."""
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
    """Number the combinations of some columns' values, of which a gap is one."""
    return keys[0].groupby(keys, dropna=False, observed=True, sort=sort).ngroup()


def _rank(label: object) -> tuple[int, object]:
    """Put numbers before text, text before tuples, and None last."""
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
