"""Find how much a statistic changes when each input in turn is held fixed."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._engine.model import Function, Values, apply, copied, rows
from mcdoc._guards.mixing import ROUNDING
from mcdoc.estimators._arguments import model_of
from mcdoc.inputs.declared import base_values, why_too_short
from mcdoc.inputs.samplers import numbers_in
from mcdoc.results.estimate import Estimate
from mcdoc.results.structures import Structure
from mcdoc.sample._draws import Arguments, Columns, Draws
from mcdoc.sample._series import split_series
from mcdoc.sample.sample import Sample

EXAMPLE = 'lambda s: s["cost"].quantile(0.8)'
# With this many sections, a P80's intervals covered 93% to 97%, at 1,000 and 10,000
# draws.
SECTIONS = 10
FEWEST_DRAWS = 100


def drivers(
    sample: Sample,
    model: Function,
    statistic: Callable[[Sample], Any],
    base: Mapping[str, Any],
) -> pd.DataFrame:
    """Make the table. Its intervals are by sectioning:

        change ± t sqrt(sum((c - change)²) / (k (k - 1)))

    where c is the change within each of k independent sections of the draws. That needs
    no formula for the statistic's error.

    Asmussen and Glynn (2007), Stochastic Simulation: Algorithms and Analysis, Springer.
    """
    arguments = _checked(sample, model, statistic, base)
    order, sections = _sections(sample._draws)
    arrays = tuple(x[order] for x in arguments.arrays)
    rerun = _rerunner(sample, model, arguments, arrays, order)

    def figures(outputs: Columns, parts: list[slice]) -> NDArray[np.float64]:
        each = ({name: x[part] for name, x in outputs.items()} for part in parts)
        return np.array(
            [_number(statistic(Sample(Draws(x, Structure())))) for x in each]
        )

    outputs = {name: x[order] for name, x in sample._draws.outputs.items()}
    before = figures(outputs, [slice(None), *sections])
    numbers, declared = numbers_in(arguments.stated), base_values(arguments.stated)
    figure, changes, floors = statistic(sample), {}, []
    for place, (name, x) in enumerate(zip(arguments.names, arrays, strict=True)):
        if place in numbers:
            continue
        value = base.get(name, declared.get(place))
        held = _held(name, x, value)
        try:
            whole = in_parts = rerun(place, held)
            if value is None:
                # A median of the draws has an error too, so each section uses its own.
                each = [_held(name, x[part], None) for part in sections]
                in_parts = rerun(place, np.concatenate(each))
            held_figure = statistic(Sample(Draws(whole, Structure())))
            after = _number(held_figure), *figures(in_parts, sections)
        except Exception as error:
            error.add_note(
                f"drivers was holding {name!r} at {_checks.show(held[0])}. To hold it "
                "at another value, give that in base."
            )
            raise
        changes[place] = before - after
        # A statistic that moves in steps, such as a quantile of counts, can agree in
        # every section and still be uncertain. Its own half-width is then a floor.
        is_stepped = len(set(changes[place][1:])) <= len(sections) / 2
        has_effect = not all(np.array_equal(whole[k], outputs[k], True) for k in whole)
        is_unsure = is_stepped and has_effect
        floors.append(max(_margin(figure), _margin(held_figure)) if is_unsure else 0.0)

    found, k = np.reshape([*changes.values()], (-1, len(before))), len(sections)
    change = found[:, 0]
    se = np.sqrt(((found[:, 1:] - found[:, :1]) ** 2).sum(axis=1) / (k * (k - 1)))
    half = np.maximum(scipy.special.stdtrit(k - 1, 0.975) * se, floors)
    # If the figure's own interval is unbounded, so is any change.
    doubt = (
        figure._why_unbounded()
        if isinstance(figure, Estimate)
        else sample._structure.doubt
    )
    unseen = [
        x.place
        for x in sample._draws.rare
        if why_too_short((x,), sample.draws, list(sample))
    ]
    is_unseen = np.array([place in unseen for place in changes], bool)
    half = np.where(bool(doubt) | is_unseen | np.isnan(half), math.inf, half)
    table = pd.DataFrame(
        {"change": change, "low": change - half, "high": change + half},
        pd.Index([arguments.names[place] for place in changes], name="input"),
    )
    return table.sort_values("change", key=abs, ascending=False, kind="stable")


def _checked(sample: Sample, model: Any, statistic: Any, base: Any) -> Arguments:
    if not (arguments := sample._draws.arguments):
        raise ValueError(
            "drivers runs the model again on each draw's inputs, so the sample must "
            "come from mcdoc.simulate."
        )
    _checks.function("model", model, "lambda a, b: a + b")
    if not callable(statistic):
        raise TypeError(
            f"statistic must be a function of a sample, such as `{EXAMPLE}`; got "
            f"{_checks.show(statistic)}."
        )
    if sample.draws < FEWEST_DRAWS:
        raise ValueError(f"drivers needs {FEWEST_DRAWS} draws, got {sample.draws}.")
    numbers = numbers_in(arguments.stated)
    varied = [name for i, name in enumerate(arguments.names) if i not in numbers]
    for name in base:
        _checks.choice("A key of base", name, varied, "the inputs that vary, ")
    return arguments


def _sections(draws: Draws) -> tuple[Any, list[slice]]:
    """Give an order of the rows, and its sections. Each holds whole units."""
    size = len(next(iter(draws.outputs.values())))
    order, edges = slice(None), np.arange(SECTIONS + 1) * size // SECTIONS
    if draws.labels is not None:
        section = draws.labels % SECTIONS
        order, edges = (
            section.argsort(kind="stable"),
            np.cumsum([0, *np.bincount(section)]),
        )
    return order, [slice(start, end) for start, end in pairwise(edges)]


def _rerunner(
    sample: Sample, model: Function, arguments: Arguments, arrays: Values, order: Any
) -> Callable[[int, NDArray[Any]], Columns]:
    """Make a function that gives the sample's outputs, with one input replaced."""
    called = partial(
        split_series, model_of("function", model, arguments.stated).function
    )
    size = arguments.chunk
    parts = [slice(start, start + size) for start in range(0, sample.draws, size)]

    def outputs_of(chunks: Iterable[Values]) -> Columns:
        found = [apply(called, "function", x) for x in chunks]
        names = [name for name in sample if name in found[0]]
        return {name: np.concatenate([x[name] for x in found]) for name in names}

    # Copying every input for every run would take longer than most models do. So try
    # the model once on copies, and reuse the copies unless it overwrote them.
    originals = [rows(arrays, part) for part in parts]
    again = outputs_of(chunks := list(map(copied, originals)))
    writes = not all(map(np.array_equal, chain(*chunks), chain(*originals)))
    for name in sample:
        kept = sample._draws.outputs[name][order].astype(float)
        rounding = ROUNDING * np.abs(kept[np.isfinite(kept)]).max(initial=0)
        if name not in again or not np.allclose(again[name], kept, 0, rounding, True):
            raise ValueError(
                f"On the same draws, model does not give the sample's {name!r}. Pass "
                "the function that simulate ran. If you changed it, simulate again."
            )

    def rerun(place: int, held: NDArray[Any]) -> Columns:
        each = zip(map(copied, originals) if writes else chunks, parts, strict=True)
        return outputs_of((*x[:place], held[part], *x[place + 1 :]) for x, part in each)

    return rerun


def _held(name: str, x: NDArray[Any], value: Any) -> NDArray[Any]:
    """Give an input's array with one value in every row: by default, its median."""
    if value is None:
        value = np.sort(x, axis=0)[(len(x) - 1) // 2]
    elif x.dtype.kind in "biuf":
        value = _checks.sample(f"base[{name!r}]", np.ravel(value)).reshape(
            np.shape(value)
        )
        # An integer or a boolean keeps its type, since the model may use it as an
        # index.
        value = same if np.array_equal(same := value.astype(x.dtype), value) else value
    if np.shape(value) not in ((), x.shape[1:]):
        raise ValueError(
            f"base[{name!r}] must be one value, or of the input's shape {x.shape[1:]}; "
            f"got shape {np.shape(value)}."
        )
    return np.broadcast_to(value, x.shape).copy()


def _margin(figure: Any) -> float:
    """Give the distance from a result to its further limit, or 0 for a plain number."""
    if not isinstance(figure, Estimate):
        return 0.0
    return max(abs(limit - figure.estimate) for limit in figure.interval())


def _number(figure: Any) -> float:
    value = figure.estimate if isinstance(figure, Estimate) else figure
    if not isinstance(value, int | float | np.number):
        raise TypeError(
            f"statistic must return one result or number, as `{EXAMPLE}` does; got "
            f"{_checks.show(figure)}."
        )
    return float(value)
