"""Turn a study's records into a table, with a row for each replicate and method."""

import os
from collections.abc import Collection
from typing import Any

import pandas as pd

from mcdoc.studies._records import Output, Records, Rows
from mcdoc.studies._store import open_store


def read_study(store: str | os.PathLike[str]) -> pd.DataFrame:
    """Read the results that a study has saved in its store.

    You do not need the study's function, and you can read a store while the study is
    still running. The file is not changed, so it may be read-only.

    Parameters
    ----------
    store : path
        The file that you gave to `mcdoc.study` as `store`.

    Returns
    -------
    pandas.DataFrame
        A table like the one that `mcdoc.study` returns, with a row for each saved
        replicate and method. If the study is unfinished, some replicates may be
        missing, and the slowest fits are the most likely to be among them.

    Examples
    --------
    >>> import tempfile
    >>> import mcdoc
    >>> def mean(rng, n):
    ...     return {"estimate": rng.normal(size=n).mean()}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     store = f"{folder}/means.sqlite"
    ...     table = mcdoc.study(mean, {"n": [5]}, repeats=100, rng=1, store=store)
    ...     print(mcdoc.read_study(store).equals(table))
    True
    """
    with open_store(store) as file:
        return tidy(file.read()[0], file.seed, file.common)


def tidy(records: Records, seed: int, common: Collection[str] = ()) -> pd.DataFrame:
    """Build the table. A replicate that raised gets a row for each method."""
    worked = [[r.rows for r in done.values() if r.rows] for done in records.values()]
    everywhere = [rows for some in worked for rows in some]
    rows, failed = [], 0
    for (scenario, done), own in zip(records.items(), worked, strict=True):
        failed += len(done) - len(own)
        blanks = _labels(own or everywhere) if len(own) < len(done) else []
        rows += [
            {**scenario.values, "replicate": i, **row, "error": record.error}
            for i, record in done.items()
            for row in record.rows or blanks
        ]
    factors = list(dict.fromkeys(name for s in records for name in s.values))
    outputs = (name for some in everywhere for row in some for name in row)
    names = dict.fromkeys([*factors, "replicate", *outputs, "error"])
    columns = {name: _column([row.get(name) for row in rows]) for name in names}
    table = pd.DataFrame(columns).astype({"error": "string"})
    table.attrs.update(seed=seed, failed=failed, factors=factors)
    if common:
        table.attrs["common"] = [name for name in factors if name in common]
    return table


def _labels(worked: list[Rows]) -> Rows:
    """Return the rows to use for a failed replicate, which hold only their labels.

    The labels are copied from a replicate that worked. An output is a label if it is
    named ``method``, or if it differs between a replicate's rows but takes the same
    values in every replicate. A numeric output is a label only if the text labels do
    not tell the rows apart.
    """
    first: Rows = max(worked, key=len, default=[{}])
    full = [rows for rows in worked if len(rows) == len(first)]

    def values(name: str, rows: Rows) -> set[Output]:
        return {row.get(name) for row in rows}

    fixed = [
        name
        for name in first[0]
        if name == "method" or len(values(name, first)) > 1
        if all(values(name, rows) == values(name, first) for rows in full)
    ]
    names = [n for n in fixed if n == "method" or isinstance(first[0][n], str)]
    if len(_distinct(first, names)) < len(first) and len(full) > 1:
        names = fixed
    return _distinct(first, names)


def _distinct(rows: Rows, names: list[str]) -> Rows:
    found = dict.fromkeys(tuple(row.get(name) for name in names) for row in rows)
    return [dict(zip(names, values, strict=True)) for values in found]


def _column(values: list[Any]) -> "pd.Series[Any]":
    """Build a column, with a dtype that keeps its values exact if some are missing."""
    kind = pd.api.types.infer_dtype(values)
    if kind == "empty":
        return pd.Series(values, dtype=float)
    gaps = None in values
    if gaps and kind == "boolean":  # With the object dtype, ~True would be -2.
        return pd.Series(values, dtype="boolean")
    if gaps and kind == "integer" and max(abs(x or 0) for x in values) > 2**53:
        # Floats would round integers this large.
        return pd.Series(values, dtype=object)
    return pd.Series(values)
