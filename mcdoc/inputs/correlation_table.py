"""Read a table of correlations, in the layouts that spreadsheets and pandas produce."""

import math
from collections.abc import Iterable
from itertools import combinations
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

DECIMALS = 12  # Later digits of a computed correlation are only rounding error.
EXAMPLE = "pd.DataFrame(matrix, index=names, columns=names)"


def read_pairs(
    table: "pd.DataFrame", names: Iterable[str]
) -> dict[tuple[str, str], float]:
    """Give the correlation of each pair that has one, in the order of the `names`."""
    name_of = {name.strip(): name for name in names}
    table = _with_row_labels(table, name_of)
    cells: dict[frozenset[str], float] = {}
    for row, values in zip(table.index, table.to_numpy(object), strict=True):
        for column, value in zip(table.columns, values, strict=True):
            if _is_blank(value):
                continue
            a, b = _name(row, "row", name_of), _name(column, "column", name_of)
            r = _number(value, a, b)
            earlier = cells.setdefault(frozenset([a, b]), r)
            if not math.isclose(r, earlier, abs_tol=1e-6):  # float32 rounds that much
                raise ValueError(
                    f"The table gives {a!r} and {b!r} two correlations, {earlier:g} "
                    f"and {r:g}. Make them equal, or leave one of the cells empty."
                )
    pairs = combinations(name_of.values(), 2)
    return {pair: cells[frozenset(pair)] for pair in pairs if frozenset(pair) in cells}


def _with_row_labels(table: "pd.DataFrame", name_of: dict[str, str]) -> "pd.DataFrame":
    """Find the row labels of a table whose index is only the row numbers."""
    if table.empty or table.index.dtype.kind != "i":
        return table
    for i, heading in enumerate(table.columns):
        # The labels are often a column, which pandas may have named "Unnamed: 0".
        labels = table.iloc[:, i]
        is_input = str(heading).strip() in name_of
        if not is_input and any(str(label).strip() in name_of for label in labels):
            return table.iloc[:, i + 1 :].set_axis(labels)
    if list(table.index) == list(range(len(table.columns))):
        return table.set_axis(table.columns)  # it was saved without its index
    return table


def _is_blank(value: Any) -> bool:
    import pandas as pd  # slow to import

    return pd.isna(value) or str(value).strip().lower() in ("", "nan")


def _name(label: Any, axis: str, name_of: dict[str, str]) -> str:
    """Give the input that a row's or a column's label stands for."""
    if (text := str(label).strip()) not in name_of:
        raise ValueError(
            f"The table of correlations has a {axis} labelled {text!r}, which is not "
            f"among the inputs {list(name_of)}. Label each row and column with an "
            f"input's name, as in {EXAMPLE}, and drop any others."
        )
    return name_of[text]


def _number(value: Any, a: str, b: str) -> float:
    """Read the cell in row `a` and column `b`."""
    try:
        r = round(float(value), DECIMALS)
    except (TypeError, ValueError):
        r = math.nan
    if a == b and not math.isclose(r, 1, abs_tol=1e-6):
        raise ValueError(
            f"The table's diagonal holds {value!r} for {a!r}, but an input's "
            "correlation with itself is 1. Give correlations, not covariances or "
            "percentages, with 1 or nothing on the diagonal."
        )
    if not abs(r) <= 1:
        raise ValueError(
            f"The table holds {value!r} in row {a!r} and column {b!r}. Give a number "
            "from -1 to 1, such as 0.6, or leave the cell empty for no correlation."
        )
    return r
