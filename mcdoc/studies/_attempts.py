"""Work out, from the rows alone, which data sets each method was tried on."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mcdoc import _checks
from mcdoc.studies import _columns
from mcdoc.studies.measures import Column


class Attempts(NamedTuple):
    """One method in one scenario. A data set with no usable fit has failed."""

    rows: pd.DataFrame  # the usable fits, indexed by data set
    tried: "pd.Index[int]"


def spread_failures(
    table: pd.DataFrame,
    by: list[str],
    outcome: str | None,
    method: str | None,
    replicate: str | None,
) -> pd.DataFrame:
    """Copy a replicate that raised into each group that its outputs would have joined.

    Otherwise grouping by an output, such as the name of a parameter, would put the
    failures in a group of their own, where they count against nobody.
    """
    if "error" not in table or outcome not in table:
        return table
    raised = table["error"].notna() & table[outcome].isna()
    failed, worked = table[raised], table[~raised]
    outputs = [c for c in by if failed[c].isna().all() and worked[c].notna().all()]
    if failed.empty or not outputs:
        return table
    failed, groups = failed.drop(columns=outputs), worked[by].drop_duplicates()
    copies = failed.merge(groups, how="cross" if outputs == by else "left")
    spread = pd.concat([worked, copies], ignore_index=True)
    # A factor looks like an output if every replicate raised where it is None. It
    # gives itself away, since the copies then land on replicates that worked.
    keys = [name for name in (*by, method, replicate) if name in table]
    return table if replicate in table and spread.duplicated(keys).any() else spread


def labelled(
    fits: pd.DataFrame,
    table: pd.DataFrame,
    by: list[str],
    method: str | None,
    replicate: str | None,
    reference: Hashable,
) -> pd.DataFrame:
    """Add each row's method and data set, and check that they tell the rows apart."""
    worked = fits[_columns.outcome(fits)].notna()
    if not worked.any() and method not in table:  # failures leave no names either
        method = None
    method = _columns.optional(table, "method", method)
    named = _columns.optional(table, "replicate", replicate)
    if named is None and reference is not None:
        raise ValueError(
            "reference needs the replicate column, to pair the methods. Name the "
            "column that numbers the data sets in replicate=."
        )
    for role, name in [("method", method), ("replicate", named)]:
        if name is not None:
            blank = _columns.column(table, role, name).isna() & worked
            if blank.any():
                raise ValueError(
                    f"Row {blank.idxmax()} has a result but no {name!r}. Fill it in. "
                    "If pandas.read_csv took a name such as 'None' for a gap, see its "
                    "keep_default_na=."
                )

    own = [] if method is None else [method]
    for key in [*by, *own]:
        _columns.refuse_misspellings(table[key])
    fits = fits.assign(method="all" if method is None else table[method])
    if reference is not None and worked.any():
        _checks.choice("reference", reference, _methods(fits), "the methods ")
    if named is None:
        if replicate is not None:
            _columns.refuse_factors(table, [*by, *own])
        return fits.assign(dataset=_by_position(fits, [table[name] for name in by]))
    remedy = "List the scenario's columns in by=, and name the method's in method=."
    _columns.refuse_repeats(table, [*by, *own, named], remedy)
    keys = [*_design(table[worked], by, [*own, named]), named]
    return fits.assign(dataset=_numbered([table[name] for name in keys]))


def by_scenario(
    fits: pd.DataFrame, factors: list[Column]
) -> Iterator[
    tuple[tuple[Hashable, ...], "pd.Index[int]", dict[Hashable, Attempts | None]]
]:
    """Yield each scenario's values, its rows, and each method's attempts, if any."""
    whole = {name: fits[fits["method"] == name] for name in _methods(fits)}
    unreported = {name: _unreported(rows) for name, rows in whole.items()}
    has_row = {
        name: np.bincount(rows["dataset"], minlength=fits["dataset"].max() + 1) > 0
        for name, rows in whole.items()
    }
    keys = [_columns.sortable(factor) for factor in factors]
    groups = fits.groupby(keys, dropna=False, observed=True) if keys else [((), fits)]
    for values, scenario in groups:
        method, dataset = scenario["method"], scenario["dataset"]
        found: dict[Hashable, Attempts | None] = dict.fromkeys(whole)
        for name in _methods(scenario) if method.notna().any() else whole:
            own = method == name
            # Where methods share data sets, one with no row for a method has failed.
            lost = ~has_row[name][dataset] & dataset.duplicated().any()
            rows = scenario[own].drop(columns=unreported[name]).set_index("dataset")
            tried = dataset[own | method.isna() | lost].unique()
            found[name] = Attempts(_columns.usable(rows), pd.Index(tried))
        yield values, scenario.index, found


def _methods(fits: pd.DataFrame) -> list[Hashable]:
    names = _columns.sortable(fits["method"].dropna().drop_duplicates())
    return names.sort_values().tolist() or ["all"]


def _design(table: pd.DataFrame, by: list[str], keys: list[str]) -> list[str]:
    """Keep the columns that tell data sets apart. The rest only sort their results."""
    for name in reversed(by):
        others = [other for other in by if other != name]
        if not table.duplicated([*others, *keys]).any():
            by = others
    return by


def _by_position(fits: pd.DataFrame, factors: list[Column]) -> "pd.Series[int]":
    """With no replicate column, each method's first row is the first data set."""
    groups = fits.groupby(
        [*factors, fits["method"]], dropna=False, observed=True, sort=False
    )
    return _numbered([*factors, fits["method"].isna(), groups.cumcount()])


def _numbered(keys: list[Column]) -> "pd.Series[int]":
    return keys[0].groupby(keys, dropna=False, observed=True, sort=False).ngroup()


def _unreported(rows: pd.DataFrame) -> list[str]:
    """List the columns that a method never fills in, which is not a failure."""
    reported = rows.filter(["estimate", "se", "low", "high", "p"]).notna().any()
    never = [str(name) for name, filled in reported.items() if not filled]
    if "low" in never or "high" in never:
        never += ["low", "high"]
    return never if reported.filter(["estimate", "p"]).any() else []
