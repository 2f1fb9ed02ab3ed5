"""Read the columns of a tidy table of simulation results, from any program."""

import logging
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from mcdoc import _checks
from mcdoc.methods.proportions import z_value

Column: TypeAlias = "pd.Series[Any]"

# Even a poor standard error is within this factor of the spread of the estimates.
SE_FACTOR = 5
# Limits enclose at least this share of the estimates, and their two rank correlations
# with the estimates add up to at least this much.
LEAST_INSIDE, LEAST_CORRELATION = 0.9, 0.5

log = logging.getLogger("mcdoc")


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


def optional(table: pd.DataFrame, role: str, name: str | None) -> str | None:
    """Let a column be absent under its default name."""
    return None if name == role and name not in table else name


def fits(
    table: pd.DataFrame, names: Mapping[str, str | None], **values: float | str | None
) -> pd.DataFrame:
    """Gather the columns in `names` and the numbers or columns in `values`."""
    names = {**names, **{k: x for k, x in values.items() if isinstance(x, str)}}
    if (names["low"], names["high"]) in [(None, "high"), ("low", None)]:
        names["low"] = names["high"] = None  # None for either drops both
    for role in ("se", "low", "high"):
        names[role] = optional(table, role, names[role])
    named = {role: name for role, name in names.items() if name is not None}
    if ("low" in named) != ("high" in named):
        raise ValueError("Give both low and high. For no limits, pass low=None.")
    absent = not {named.get("estimate"), named.get("p"), named.get("reject")} & {*table}
    if absent and "error" in table and table["error"].notna().all():
        # No replicate returned anything, so the table never got its outputs.
        named.setdefault("se", "se")
        table = table.assign(**{n: np.nan for n in named.values() if n not in table})
    found = pd.DataFrame({role: _numeric(table, role, n) for role, n in named.items()})
    for role, value in values.items():
        if role not in found and value is not None:
            found[role] = _checks.number(role, value)
    if "reject" in found:
        flags = found.pop("reject")
        wrong = flags.notna() & ~flags.isin([0, 1])
        _refuse(wrong, f"{named['reject']!r} is not True or False: for p-values use p=")
        found["p"] = 1 - flags  # 0 rejects at any level, and 1 at none
    if "estimate" in found and "truth" in found:
        found["d"] = found["estimate"] - found["truth"]
    elif "estimate" in found and infer_dtype(table[named["estimate"]]) == "boolean":
        found["hit"] = found["estimate"]  # its mean is a share, with exact limits

    for role in values.keys() & named.keys():
        unknown = np.isfinite(found[outcome(found)]) & ~np.isfinite(found[role])
        _refuse(unknown, f"{named[role]!r} has no finite value")
    if "se" in found:
        _refuse(found["se"] < 0, f"the standard error {named['se']!r} is negative")
    if "low" in found:
        wrong = found["low"] > found["high"]
        _refuse(wrong, f"{named['low']!r} is above {named['high']!r}")
    if "p" in named:
        wrong = (found["p"] < 0) | (found["p"] > 1)
        _refuse(wrong, f"the p-value {named['p']!r} is not from 0 to 1")
    return found


@np.errstate(invalid="ignore", divide="ignore")  # a constant has no correlation
def check_defaults(
    unread: pd.DataFrame, fits: pd.DataFrame, names: Mapping[str, str | None]
) -> None:
    """Ask if a default name found a factor, or missed a column whose values fit it."""
    if "d" not in fits:
        return
    if names["low"] == "low":
        refuse_constant(fits, ["low", "high"])
    numbers = unread.select_dtypes("number").astype(float).dropna(axis=1, how="all")
    if numbers.empty:
        return
    estimate, errors = fits["estimate"], fits["d"]
    if names["low"] and names["high"] and "low" not in fits:
        ranks = numbers.rank().corrwith(estimate.rank())
        for low, high in permutations(numbers.columns, 2):
            inside = estimate.between(numbers[low], numbers[high]).sum()
            encloses = inside > LEAST_INSIDE * len(numbers[[low, high]].dropna())
            if encloses and ranks.filter([low, high]).sum() > LEAST_CORRELATION:
                raise ValueError(
                    f"{low!r} and {high!r} enclose the estimates. Pass low={low!r} and "
                    f"high={high!r}, or low=None if they are not the interval's limits."
                )
    if names["se"] and "se" not in fits:
        spread = errors.groupby(fits["group"]).transform("std")
        for name, x in numbers.items():
            if (x < 0).any() or not (x % 1).any():  # a count is no standard error
                continue
            cure = f"Pass se={name!r} if it is the standard error, or else se=None."
            if 1 / SE_FACTOR < (x / spread).median() < SE_FACTOR:
                raise ValueError(f"There is no column 'se', but {name!r} fits. {cure}")
            log.warning(f"There is no column 'se', and {name!r} was not read. {cure}")


def refuse_constant(fits: pd.DataFrame, roles: list[str]) -> None:
    """Results vary from one replicate to the next. A factor of that name does not."""
    rows = fits.filter([*roles, "group"]).dropna()
    groups = rows["group"].nunique()
    if roles[0] in rows and len(rows) > groups == len(rows.drop_duplicates()):
        raise ValueError(
            f"The values of {' and '.join(roles)} never vary within a scenario. For a "
            f"factor, pass {roles[0]}=None. For a result, give it another name."
        )


def refuse_flags(p: Column, method: Column) -> None:
    """Stop True and False from being read as p-values, which would reverse them."""
    p = p.dropna()
    seen = [{*own} for _, own in p.groupby(method, observed=True, sort=False)]
    if {0, 1} in seen or {*p} in ({0}, {1}, {0, 1}) or bool in map(type, p):
        raise ValueError(
            f"The column {p.name!r} holds True and False, or 1 and 0, not p-values. "
            f"If it says whether a test rejects, pass reject={p.name!r}."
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
        twins = table[place == place[repeated].iloc[0]]
        differ = [name for name in twins if twins[name].nunique() > 1]
        raise ValueError(
            f"{len(twins)} rows share {twins[list(keys)].to_dict('records')[0]}. "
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
