"""Work out, from the rows alone, which data sets each method was tried on."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from mcdoc.studies import _columns
from mcdoc.studies._columns import Column, numbered
from mcdoc.studies.measures import Values

MIN_ROWS_PER_LEVEL = (
    5  # with fewer rows to each value, a column is a result or an index
)
NAME_THEM = "List the scenario's columns in by=, and name the method's in method=."


class Attempts(NamedTuple):
    """One method, with an entry in each array for every data set of every scenario."""

    scenario: Values
    tried: Values
    worked: Values  # a data set that was tried and has no usable fit has failed
    fits: dict[str, Values]  # the columns that it reports, with NaN unless it worked

    def take(self, rows: Values) -> dict[str, Values]:
        """Pick some data sets from each column."""
        return {k: x[rows] for k, x in (self.fits | {"worked": self.worked}).items()}


def spread_failures(
    table: pd.DataFrame, by: list[str], factors: list[str], outcome: str
) -> pd.DataFrame:
    """Copy a replicate that raised into each group that its outputs would have joined.

    Otherwise grouping by an output, such as the name of a parameter, would put the
    failures in a group of their own, where they count against nobody.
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
    """Add each row's scenario, method, data set and group (a method in a scenario).

    Its ``turn`` is its replicate's number, which is NaN unless gaps can be failures.
    """
    worked = fits[_columns.outcome(fits)].notna()
    method, replicate = labels.get("method"), labels.get("replicate")
    for role, name in labels.items():
        if (gap := _columns.column(table, role, name).isna() & worked).any():
            raise ValueError(
                f"Row {gap.idxmax()} has a result but no {name!r}. Fill it in. If "
                "read_csv took a name such as 'None' for a gap, see keep_default_na=."
            )
    fits = fits.assign(method=table[method] if method else "all")
    scenario = [_columns.sortable(table[name]) for name in by]
    fits["scenario"] = numbered(scenario, sort=True) if by else 0
    fits["group"] = numbered([fits["scenario"], fits["method"]])
    if replicate is None:  # each method's first row is then the first data set
        position = fits.groupby("group").cumcount()
        dataset = [fits["scenario"], fits["method"].isna(), position]
        return fits.assign(dataset=numbered(dataset), turn=np.nan)
    keys = list(labels.values())
    _columns.refuse_repeats(table, [*by, *keys], NAME_THEM)
    # A column that no row needs to be unique only sorts the results, as an output does.
    for name in reversed(by):
        others = [other for other in by if other != name]
        if not table[worked].duplicated([*others, *keys]).any():
            by = others
    fits["dataset"] = numbered([table[name] for name in [*by, replicate]])
    # A study has a row for every run of a factor's level, even if the run failed.
    turn = pd.to_numeric(table[replicate].astype(object), errors="coerce")
    return fits.assign(turn=np.nan if method in factors else turn.astype(float))


def refuse_pooling(columns: pd.DataFrame, group: Column) -> None:
    """Ask about a possible factor that has several levels within a group of rows."""
    for name, values in columns.items():
        levels = numbered([group, values]).nunique()
        if group.nunique() < levels <= len(values) / MIN_ROWS_PER_LEVEL:
            raise ValueError(
                f"The rows differ in {name!r}, which may be a factor. {NAME_THEM} To "
                "pool the rows, drop that column or pass replicate=None."
            )


def by_method(fits: pd.DataFrame) -> dict[Hashable, Attempts]:
    """Line the methods up by data set, and find which each was tried on."""
    scenario, dataset = fits["scenario"].to_numpy(), fits["dataset"].to_numpy()
    place = numbered([fits["scenario"], fits["dataset"]], sort=True).to_numpy()
    counts = np.bincount(place)
    scenarios = np.empty_like(counts)
    scenarios[place] = scenario

    def in_scenario_of(rows: Values) -> Values:
        return np.isin(scenario, scenario[rows])

    labels = ["scenario", "method", "group", "dataset", "turn"]
    numbers = fits.drop(columns=labels).set_axis(place)
    unnamed = fits["method"].isna().to_numpy()  # a failure of every method
    shared, all_unnamed = in_scenario_of(counts[place] > 1), ~in_scenario_of(~unnamed)
    found = {}
    for name in methods(fits):
        own = fits["method"].isin([name]).to_numpy()
        # Where methods share data sets, a gap in a method's rows is a failed fit. The
        # replicates after its last row were never run.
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
    """List the methods in order."""
    names = _columns.sortable(fits["method"].dropna().drop_duplicates())
    return names.sort_values().tolist() or ["all"]


def _reported(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop the columns that a method never fills in, which is not a failure."""
    filled = rows.dropna(axis=1, how="all")
    if "low" not in filled or "high" not in filled:
        filled = filled.drop(columns=["low", "high"], errors="ignore")
    return filled if "estimate" in filled or "p" in filled else rows
