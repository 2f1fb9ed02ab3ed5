"""Draw in stages, and call the user's stopping rule after each stage."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._engine.run import Run
from mcdoc._guards.preflight import preflight
from mcdoc._summaries import Moments
from mcdoc.estimators import _spikes
from mcdoc.estimators._designs import next_stage
from mcdoc.estimators._rules import FIRST_LOOK
from mcdoc.inputs.samplers import as_source
from mcdoc.sample._keeping import Keeper
from mcdoc.sample.sample import HasNanError, Sample

Condition = Callable[[Sample], bool]

EXAMPLE = "lambda s: s.quantile(0.8).within(rel_error=0.01)"
# Each look has this many times the draws of the last. More looks would waste fewer
# draws, but give a run more chances to stop when its interval is narrow by luck.
GROWTH = 1.5
SCRAMBLE_GROWTH = 2  # a scramble is evenly spread only at a power of two


def draw_until(
    until: Condition, keeper: Keeper, run: Run, most: int, check: bool
) -> tuple[bool, dict[Any, str]]:
    """Say whether the condition came true by `most` draws, and describe any spikes."""
    size, checked = min(FIRST_LOOK, most), 0
    extremes: dict[Any, tuple[float, float]] | None = None
    growth = SCRAMBLE_GROWTH if keeper.design.scrambles else GROWTH

    def ask(spikes: dict[Any, str]) -> bool:
        return _ask(until, Sample(keeper.draws(run, spikes=spikes)))

    for stage in itertools.count():
        # A longer run needs more sensitive checks of the model.
        if check and keeper.rows + size > 4 * checked:
            preflight(run, checked := keeper.rows + size)
        keeper.add(run, size, stage)
        try:
            is_met = ask(spikes := _unseen_spikes(extremes or {}, keeper))
        except HasNanError:  # keep the draws, so that their NaN can be examined
            return False, {}
        if is_met and check and extremes is None:
            source = as_source(keeper.inputs)
            extremes = _spikes.extremes(run.model, source, run.seed, keeper.rows)
            spikes = _unseen_spikes(extremes, keeper)
            is_met = not spikes or ask(spikes)
        wanted, fewest = next_stage(keeper.design, keeper.rows, growth)
        if is_met or (size := min(wanted, most - keeper.rows)) < fewest:
            break
    return is_met, spikes


def _unseen_spikes(
    extremes: dict[Any, tuple[float, float]], keeper: Keeper
) -> dict[Any, str]:
    """Describe, by output, any extreme that is far beyond the draws so far."""
    unseen = {}
    for name, found in extremes.items():
        values = keeper.outputs[name][: keeper.rows]
        if np.isfinite(values).all() and (
            cause := _spikes.why_unseen(found, Moments.of(values))
        ):
            unseen[name] = f"in {name!r}, {cause}"
    return unseen


def _ask(until: Condition, sample: Sample) -> bool:
    if not isinstance(answer := until(sample), bool | np.bool_):
        raise TypeError(
            f"until must return True or False, as `{EXAMPLE}` does; got "
            f"{_checks.show(answer)}. Join several conditions with `and` or all()."
        )
    return bool(answer)
