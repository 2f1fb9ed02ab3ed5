"""Keep a run's chunks as they come, so that a `Sample` can be made at any time."""

import copy
from typing import Any

import numpy as np

from mcdoc._engine.model import Function
from mcdoc._engine.run import Run
from mcdoc._summaries import Kept
from mcdoc.estimators._designs import Design, draw, unit_labels
from mcdoc.inputs import declared
from mcdoc.inputs.samplers import Inputs, is_sampler, labels_of, names_of
from mcdoc.results.structures import DesignUnits, Structure
from mcdoc.sample._draws import Arguments, Columns, Draws

MOST_VALUES = 10**8


class Keeper:
    """The inputs, outputs and units of a run's draws, with `room` for them all."""

    def __init__(
        self, function: Function, inputs: Inputs, design: Design, room: int
    ) -> None:
        self.function, self.inputs, self.design = function, inputs, design
        self.drawn, self.outputs, self.units = Kept(room), Kept(room), Kept(room)
        self.rare = declared.rare_inputs(function, inputs)

    @property
    def rows(self) -> int:
        """The number of draws so far."""
        return self.outputs.rows

    def add(self, run: Run, draws: int, stage: int = 0) -> None:
        """Make and keep up to `draws` more draws."""
        held, pairs_before = (0, 0), self.rows // 2 * self.design.is_mirrored
        if self.design.scrambles and self.rows:  # the same scrambles grow longer
            number = int(self.units["unit"][: self.rows].max()) + 1
            stage, held = 0, (number, self.rows // number)
        for chunk in draw(run, self.design, lambda chunk: chunk, draws, stage, held):
            width = sum(x[0].size for x in chunk.inputs) + len(chunk.outputs)
            check_size(self.outputs.room, width)
            self.drawn.add(dict(enumerate(chunk.inputs)))
            self.outputs.add(chunk.outputs)
            if (labels := unit_labels(self.design, chunk)) is not None:
                self.units.add({"unit": labels + pairs_before})

    def draws(self, run: Run, **more: Any) -> Draws:
        """Give the draws so far. `more` sets any other fields of `Draws`."""
        order: Any = slice(self.rows)
        structure, units = Structure(), None
        if self.units:
            units, design = self.units["unit"][order], self.design
            if design.scrambles and (np.diff(units) < 0).any():  # put them end to end
                order = units.argsort(kind="stable")
                units = units[order]
            structure = DesignUnits(units, design.unit, design.max_units)
        outputs = {name: x[order] for name, x in self.outputs.items()}
        arrays = tuple(x[order] for x in self.drawn.values())
        names = labels_of(self.function, self.inputs, len(arrays))
        # A sampler declares nothing, and keeping it could stop the sample's pickling.
        is_bare = is_sampler(self.inputs) and not names_of(self.inputs)
        stated = None if is_bare else copy.copy(self.inputs)
        columns, heavy = self._columns(dict(zip(names, arrays, strict=True)), outputs)
        return Draws(
            outputs,
            structure,
            units,
            inputs=columns,
            arguments=Arguments(names, arrays, stated, run.sizes.largest),
            seed=run.seed,
            rare=self.rare,
            heavy=heavy,
            correlated=declared.are_correlated(self.inputs),
            **more,
        )

    def _columns(
        self, arrays: Columns, outputs: Columns
    ) -> tuple[Columns, tuple[str, ...]]:
        """Give each variable of the inputs a column. Name any with no fourth moment."""
        columns, heavy = {}, []
        flags = declared.have_no_fourth_moment(self.inputs, (*arrays.values(),))
        for (name, x), is_heavy in zip(arrays.items(), flags, strict=True):
            for place in np.ndindex(x.shape[1:]):
                label = f"{name}{list(place)}" if place else name
                label = f"{label} (input)" if label in outputs else label
                columns[label] = x[:, *place]
                heavy += [label] if is_heavy[place] else []
        return columns, tuple(heavy)


def check_size(draws: int, width: int) -> None:
    """Refuse a run that would not fit in memory. A draw has `width` values."""
    if draws * width > MOST_VALUES:
        raise ValueError(
            f"simulate keeps at most {MOST_VALUES:,} values, and {draws:,} draws of "
            f"{width:,} or more inputs and outputs exceed that. Make fewer draws, or "
            "use mcdoc.expectation or mcdoc.probability, which keep no values."
        )
