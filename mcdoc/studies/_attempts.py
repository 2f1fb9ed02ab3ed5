"""Work out from a table's rows which data sets each method was run on."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from mcdoc.studies import _columns
from mcdoc.studies._columns import Column, numbered
from mcdoc.studies.measures import Values

# A column with fewer rows than this for each of its values is taken for a result or an
# index, and not for a factor.
MIN_ROWS_PER_LEVEL = 5
NAME_THEM = (
    "List the columns that define a scenario in by=, and name the column of methods in "
    "method=."
)


class Attempts(NamedTuple):
    """One method's fits. Each array has an entry for each data set of each scenario."""

    scenario: Values
    tried: Values
    worked: Values  # A fit has failed where `tried` is True and `worked` is False.
    fits: dict[str, Values]  # The method's columns, with NaN where it did not work.

    def take(self, rows: Values) -> dict[str, Values]:
        """Select some data sets from each column, and from `worked`."""
        return {k: x[rows] for k, x in (self.fits | {"worked": self.worked}).items()}


def spread_failures(
    table: pd.DataFrame, by: list[str], factors: list[str], outcome: str
) -> pd.DataFrame:
    """Copy the row of a replicate that raised into every group that it belongs to.

    The user may group by an output, such as the name of a parameter. A replicate that
    raised has no outputs, so without these copies it would form a group of its own, and
    would not count as a failure of any method.
    """
    if "error" not in table or outcome not in [*table]:
        return table
    raised = table["error"].notna() & table[outcome].isna()
    failed, worked = table[raised], table[~raised]
    outputs = [c for c in by if c not in factors and failed[c].isna().all()]
    if failed.empty or worked.empty or not outputs:
        return table
    failed, groups = failed.drop(columns=outputs), worked[by].drop_duplicates()
    copies = failed.merge(groups, how="cross" if outputs == by else "left")
    return pd.concat([worked, copies], ignore_index=True)


def labelled(
    fits: pd.DataFrame,
    table: pd.DataFrame,
    by: list[str],
    factors: list[str],
    labels: dict[str, str],
) -> pd.DataFrame:
    """Add columns that identify each row's scenario, method, data set and group.

    A group is one method in one scenario. A further column, ``turn``, holds the
    replicate's number, from which `by_method` finds missing rows. It is NaN where a
    missing row cannot mean a failed fit.
    """
    worked = fits[_columns.outcome(fits)].notna()
    method, replicate = labels.get("method"), labels.get("replicate")
    for role, name in labels.items():
        if (gap := _columns.column(table, role, name).isna() & worked).any():
            raise ValueError(
                f"Row {gap.idxmax()} has a result, but no value in the column "
                f"{name!r}. Fill it in. If pandas.read_csv took a name such as 'None' "
                "for a missing value, see its argument keep_default_na."
            )
    fits = fits.assign(method=table[method] if method else "all")
    scenario = [_columns.sortable(table[name]) for name in by]
    fits["scenario"] = numbered(scenario, sort=True) if by else 0
    fits["group"] = numbered([fits["scenario"], fits["method"]])
    # With no replicate numbers, match the methods' rows by position.
    if replicate is None:
        position = fits.groupby("group").cumcount()
        dataset = [fits["scenario"], fits["method"].isna(), position]
        return fits.assign(dataset=numbered(dataset), turn=np.nan)
    keys = list(labels.values())
    _columns.refuse_repeats(table, [*by, *keys], NAME_THEM)
    # If the rows are unique without one of the `by` columns, that column only
    # classifies the results, as an output does. It does not identify a data set.
    for name in reversed(by):
        others = [other for other in by if other != name]
        if not table[worked].duplicated([*others, *keys]).any():
            by = others
    fits["dataset"] = numbered([table[name] for name in [*by, replicate]])
    # If the method is one of a study's factors, even a failed run has its row. A
    # missing row then does not mean a failure.
    turn = pd.to_numeric(table[replicate].astype(object), errors="coerce")
    return fits.assign(turn=np.nan if method in factors else turn.astype(float))


def refuse_pooling(columns: pd.DataFrame, group: Column) -> None:
    """Raise an error if a column that may be a factor varies within a group of rows."""
    for name, values in columns.items():
        levels = numbered([group, values]).nunique()
        if group.nunique() < levels <= len(values) / MIN_ROWS_PER_LEVEL:
            raise ValueError(
                f"The rows differ in {name!r}, which may be a factor. {NAME_THEM} To "
                "pool the rows, drop that column or pass replicate=None."
            )


def by_method(fits: pd.DataFrame) -> dict[Hashable, Attempts]:
    """Align the methods by data set, and find the data sets that each was run on."""
    scenario, dataset = fits["scenario"].to_numpy(), fits["dataset"].to_numpy()
    place = numbered([fits["scenario"], fits["dataset"]], sort=True).to_numpy()
    counts = np.bincount(place)
    scenarios = np.empty_like(counts)
    scenarios[place] = scenario

    def in_scenario_of(rows: Values) -> Values:
        return np.isin(scenario, scenario[rows])

    labels = ["scenario", "method", "group", "dataset", "turn"]
    numbers = fits.drop(columns=labels).set_axis(place)
    # A row with no method is a failure of every method.
    unnamed = fits["method"].isna().to_numpy()
    shared, all_unnamed = in_scenario_of(counts[place] > 1), ~in_scenario_of(~unnamed)
    found = {}
    for name in methods(fits):
        own = fits["method"].isin([name]).to_numpy()
        # Where methods share data sets, a replicate that is missing from a method's
        # rows is a failed fit. Replicates after the method's last row were never run.
        last = fits["turn"].where(own).groupby(scenario).transform("max")
        passed = (fits["turn"] < last).to_numpy()
        lost = shared & passed & ~np.isin(dataset, dataset[own])
        due = (own | unnamed | lost) & (in_scenario_of(own) | all_unnamed)
        rows = _columns.usable(_reported(numbers[own]))
        every = np.arange(len(counts))
        tried, worked = np.isin(every, place[due]), np.isin(every, rows.index)
        columns = {str(k): x.to_numpy() for k, x in rows.reindex(every).items()}
        found[name] = Attempts(scenarios, tried, worked, columns)
    return found


def methods(fits: pd.DataFrame) -> list[Hashable]:
    """List the methods' names in sorted order."""
    names = _columns.sortable(fits["method"].dropna().drop_duplicates())
    return names.sort_values().tolist() or ["all"]


def _reported(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop the columns that a method never fills in, since they are not failures."""
    filled = rows.dropna(axis=1, how="all")
    if "low" not in filled or "high" not in filled:
        filled = filled.drop(columns=["low", "high"], errors="ignore")
    return filled if "estimate" in filled or "p" in filled else rows
