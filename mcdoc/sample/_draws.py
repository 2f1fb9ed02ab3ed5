"""What a `Sample` holds, and how that is read from a column or a table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._engine.model import Values
from mcdoc.inputs.declared import Rare, why_too_short
from mcdoc.results.structures import (
    UNIT_NAMES,
    Clusters,
    DesignUnits,
    Structure,
    structure_of,
)
from mcdoc.sample._series import UNNAMED

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[Any, NDArray[Any]]

# A column needs this many rows before it is taken for row numbers. Random whole numbers
# then look like row numbers less than once in 10,000 columns.
FEWEST_IN_ORDER, FEWEST_SHUFFLED = 8, 35
# An output is taken to be light-tailed if it grows more slowly than this power of a
# heavy-tailed input. Tuned so that the log of a Pareto variable counts as light, and
# sums and positive parts of t(3) count as heavy.
LEAST_POWER = 0.7
# This many equal extremes show that an output is capped. An antithetic pair can tie
# two.
TIES = 3


class Arguments(NamedTuple):
    """What a simulated model was called with, so that it can be called again."""

    names: list[str]
    arrays: Values
    stated: Any  # the `inputs` of the call, unless they were only a sampler
    chunk: int  # the most draws in one call


@dataclass(frozen=True)
class Draws:
    """Checked columns with a row for each draw, and how the rows are related."""

    outputs: Columns
    structure: Structure
    labels: Any = None  # each row's cluster, chain or unit, as the table shows it
    # The rest is known only to `simulate`.
    inputs: Columns = field(default_factory=dict)
    arguments: Arguments | None = None
    seed: int | None = None
    reached: bool | None = None
    rare: tuple[Rare, ...] = ()  # the inputs that a short run may miss an outcome of
    spikes: dict[Any, str] = field(default_factory=dict)  # any unseen spike, by output
    heavy: tuple[str, ...] = ()  # the inputs that have no fourth moment
    correlated: bool | None = (
        None  # whether the inputs are correlated, if that is known
    )
    mistake: str = ""  # a mistake in the function that was found only after the run
    # Each output's values in order, kept from its first quantile for the next ones.
    ordered: Columns = field(default_factory=dict)

    def structure_for(self, names: Sequence[Any]) -> Structure:
        """Give the structure for a statistic of these outputs, with any `doubt`."""
        rows, is_plain = len(next(iter(self.outputs.values()))), self.labels is None
        doubt = why_too_short(self.rare, rows, names, is_plain)
        spike = next((self.spikes[x] for x in names if x in self.spikes), "")
        return self.structure.doubted(doubt or spike)

    def why_heavy(self, output: Floats) -> str:
        """Name any input whose heavy tail leaves an output's variance with no error."""
        for name in self.heavy:
            if _follows_the_tail(output, self.inputs[name]):
                return (
                    f"the input {name!r} has no fourth moment, so the error of a "
                    "variance cannot be estimated, however many draws you make. "
                    "Describe the spread by quantiles."
                )
        return ""


def _follows_the_tail(output: Floats, x: NDArray[Any]) -> bool:
    """Say whether an output's extremes are an input's, and grow about as they do.

    They are not if the model caps the input, takes its log, or does not use it.
    """
    far, input_far = abs(output - np.median(output)), abs(x - np.median(x))
    count = math.isqrt(len(x))
    extremes = np.argpartition(input_far, -count)[-count:]
    if (top := far.argmax()) not in extremes or np.sum(far == far[top]) >= TIES:
        return False
    growth = (input_far[top] / np.median(input_far[extremes])) ** LEAST_POWER
    return bool(far[top] >= growth * np.median(far[extremes]))


def as_table(draws: Draws) -> "pd.DataFrame":
    """Lay the draws out as a table, whose `attrs` say which column has any labels."""
    import pandas as pd  # slow to load

    table, kind = pd.DataFrame(draws.inputs | draws.outputs), draws.structure.kind
    if draws.labels is not None:
        name = f"{kind} (label)" if kind in table else kind
        table.insert(0, name, draws.labels, allow_duplicates=True)
        table.attrs["labels"] = {"kind": kind, "column": name}
    return table


def read(values: Any, cluster: Any, chain: Any, correlated: bool | None) -> Draws:
    """Check the arguments of `Sample`."""
    is_table = isinstance(values, Mapping) or hasattr(values, "columns")
    index: Any = getattr(values, "index", None)  # a pivot moves labels into it
    levels = [x for x in getattr(index, "names", ()) if x is not None]
    attrs = getattr(values, "attrs", {}) if is_table else {}
    if not is_table:
        name = getattr(values, "name", None)
        values = {UNNAMED if name is None else name: values}
    if len(given := dict(values.items())) < len(list(values)):
        raise ValueError("Two columns have the same name. Rename or drop one.")
    labels = {"cluster": cluster, "chain": chain}
    for role, label in labels.items():
        if isinstance(label, str):
            _checks.choice(role, label, [*given, *levels], "the columns ")
            if label in given:
                labels[role] = given.pop(label)
            else:
                labels[role] = index.get_level_values(label)
        elif is_table and hasattr(label, "equals"):  # such as table["question"]
            given = {k: x for k, x in given.items() if not label.equals(x)}
    kind = ""
    recorded = attrs.get("labels")  # if the table came from another sample
    if recorded and recorded["column"] in given:
        column = given.pop(recorded["column"])
        if cluster is None and chain is None and correlated is None:
            kind = recorded["kind"]
            labels["chain" if kind == "chain" else "cluster"] = column
    if "factors" in attrs:
        given = _outputs_of_a_study(given, attrs["factors"])
    _checks.aligned(**labels | {repr(name): x for name, x in given.items()})
    for name, column in given.items() if is_table else ():
        _refuse_unless_an_output(name, np.asarray(column), len(given) > 1)
    columns = {repr(k): _checks.sample(repr(k), x, least=2) for k, x in given.items()}
    if len(lengths := {len(x) for x in columns.values()}) != 1:
        raise ValueError(
            "values must hold at least one column, and all of one length; got "
            f"lengths {sorted(lengths)}."
        )
    structure = structure_of(columns, labels["cluster"], labels["chain"], correlated)
    outputs = {
        name: x.astype(bool if np.asarray(given[name]).dtype == bool else float)
        for name, x in zip(given, columns.values(), strict=True)
    }
    if isinstance(structure, Clusters) and kind in UNIT_NAMES:
        sizes = np.bincount(structure.labels)
        # If rows were dropped, the units are unequal, and are treated as clusters.
        if sizes.min() == sizes.max():
            max_units = len(sizes) if kind == "scramble" else math.inf
            structure = DesignUnits(structure.labels, kind, max_units)
    kept = next((list(x) for x in labels.values() if x is not None), None)
    return Draws(outputs, structure, kept)


def _outputs_of_a_study(columns: dict[Any, Any], factors: list[str]) -> dict[Any, Any]:
    """Leave out the columns that label a study's rows, if they are of one scenario."""
    labels = [name for name in (*factors, "method") if name in columns]
    for name in labels:
        if columns[name].nunique(dropna=False) > 1:
            raise ValueError(
                f"The study's rows differ in {name!r}, so they are not draws of one "
                "thing. Take the rows for one value of it, or give each its own column "
                f'by table.pivot(index="replicate", columns={name!r}, values=...). To '
                "summarise every scenario, use mcdoc.performance."
            )
    others = {*labels, "replicate", "error"}
    return {name: x for name, x in columns.items() if name not in others}


def _refuse_unless_an_output(name: Any, x: NDArray[Any], has_others: bool) -> None:
    """Name a table's column that cannot be an output, and say what to do with it."""
    drop = f"table.drop(columns={name!r})"
    if x.dtype.kind in "OU" and (text := [y for y in x.flat if isinstance(y, str)]):
        raise TypeError(
            f"The column {name!r} holds text, such as {_checks.show(text[0])}, and "
            "outputs must be numbers or booleans. If it says which model or plan a "
            "row is for, give each a column of its own, by table.pivot_table("
            f"values=..., index=..., columns={name!r}). If it marks rows that "
            f"belong together, name it in cluster=. Otherwise convert or drop it."
        )
    if not has_others or x.dtype.kind not in "iuf" or x.ndim != 1 or len(x) < 2:
        return
    if np.isnan(x).all():
        raise ValueError(f"The column {name!r} is empty. Use {drop}.")
    if _numbers_the_rows(x):
        raise ValueError(
            f"The column {name!r} looks like the rows' numbers, and not an output: its "
            f"whole numbers from {x.min():.0f} to {x.max():.0f} never repeat. Use "
            f"{drop}. If it is an output, give it to Sample alone."
        )


def _numbers_the_rows(x: NDArray[Any]) -> bool:
    """Say whether whole numbers fill half of their range or more, and never repeat."""
    is_in_order = (x[1:] > x[:-1]).all()
    if len(x) < (FEWEST_IN_ORDER if is_in_order else FEWEST_SHUFFLED):
        return False
    is_dense = float(x.max()) - float(x.min()) < 2 * len(x) and not (x % 1).any()
    return is_dense and len(np.unique(x)) == len(x)
