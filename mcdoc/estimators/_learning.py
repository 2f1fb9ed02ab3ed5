"""Run the pilot in which ``design="auto"`` chooses a rotation for its Sobol points."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mcdoc._checks import Floats
from mcdoc._engine.model import Control, Outputs
from mcdoc._engine.run import Chunk, Run
from mcdoc._summaries import Each, Moments
from mcdoc.estimators._designs import (
    FEW_SCRAMBLES,
    LEAST_CHUNKS,
    MANY_SCRAMBLES,
    Design,
    power_of_two,
)
from mcdoc.methods.sobol import best_layout

# The pilot's size. These were tuned on `TUNED`, in scripts/benchmark/mean_problems.py.
USUAL_SHARE, LARGEST_SHARE = 1 / 8, 1 / 4  # of the draws
LEAST, MOST = 2**11, 2**16  # a smaller pilot too often picks a poor rotation
LEAST_FOR_EACH_INPUT = 8  # which pays for two gradients
MOST_NUMBERS = 2**24  # since a quarter of the pilot is held at a time
NOTES = {
    "inputs": " (along the inputs' own axes)",
    "gradients": " (rotated to the function's gradients)",
    "slope": " (rotated to the function's overall slope)",
    "bridge": " (rotated to a Brownian bridge)",
}


def learning_size(run: Run, draws: int) -> int:
    """Size the pilot for a run of this many draws, or give 0 for no pilot."""
    dimension = run.source.space.dimension
    least = max(LEAST, LEAST_FOR_EACH_INPUT * dimension)
    # A short run spends more than the usual proportion, since a pilot of twice the
    # smallest size learns much better.
    wanted = max(int(draws * USUAL_SHARE), 2 * least)
    most = min(int(draws * LARGEST_SHARE), MOST, MOST_NUMBERS // dimension)
    size = power_of_two(min(wanted, most))
    return size if size >= least else 0


def learn(
    run: Run,
    design: Design,
    size: int,
    adjust: Callable[[Outputs], Outputs],
    rng: np.random.Generator,
) -> tuple[Design, int]:
    """Fit a design to the adjusted outputs, from a pilot. Also give the draws used.

    The pilot's values stay out of the estimate. The design was chosen from them, so
    the best weight to give them would depend on their values, and would cause a bias.
    """
    space, used, names = run.source.space, 0, list[Any]()

    def listed(chunk: Chunk) -> Each[list[Floats]]:
        for values in chunk.outputs.values():
            Moments.of(values)  # this refuses infinite values
        adjusted = adjust(chunk.outputs).items()
        return Each({k: [x] for k, x in adjusted if not isinstance(k, Control)})

    def function(z: Floats) -> Floats:
        nonlocal used, names
        step = min(run.sizes.largest, math.ceil(len(z) / LEAST_CHUNKS))
        chunks = run.map_chosen(
            listed,
            lambda i: Chunk(space(z[i * step : (i + 1) * step])),
            math.ceil(len(z) / step),
        )
        found = sum(chunks, Each[list[Floats]]({name: [] for name in names}))
        used, names = used + len(z), list(found)
        return np.column_stack([np.concatenate(x) for x in found.values()])

    layout = best_layout(function, space.dimension, size, rng)
    learnt = Design(
        design.name,
        scrambles=FEW_SCRAMBLES if layout.is_smooth else MANY_SCRAMBLES,
        is_learnt=True,
        note=NOTES[layout.name],
    )
    if layout.scale == 1 and np.array_equal(layout.axes, np.eye(space.dimension)):
        return learnt, used  # plain Sobol points, which are quicker to make
    centres = dict(zip(names, layout.centre, strict=True))
    return replace(learnt, axes=layout.axes, scale=layout.scale, centres=centres), used
