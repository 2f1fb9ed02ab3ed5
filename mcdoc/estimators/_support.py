"""A proposal's support must not end inside the event."""

import math
from itertools import product
from typing import Any

import numpy as np
import scipy

from mcdoc._checks import ModelError
from mcdoc._engine.model import Function, apply, rows
from mcdoc._engine.seeds import stream
from mcdoc.inputs import distributions
from mcdoc.inputs.mixture import Mixture
from mcdoc.inputs.normal_space import from_normals, is_univariate
from mcdoc.inputs.samplers import draw_independent

POINTS = 2048


def check(
    event: Function,
    name: Any,
    f: Mixture,
    g: Mixture,
    log_estimate: float,
    relative_se: float,
) -> None:
    """Refuse `g` if the part of the event beyond its reach is as large as the error.

    Each bounded variable in turn is swept over the target's range, with the others
    drawn from the proposal.
    """
    for targets, proposals in product(f.components, g.components):
        for i, (target, proposal) in enumerate(zip(targets, proposals, strict=True)):
            if not (is_univariate(target) and is_univariate(proposal)):
                continue
            # A table of masses can have gaps between its ends.
            (a, b), (c, d) = map(distributions.support, (target, proposal))
            if np.all((c <= a) & (b <= d)) and not distributions.is_discrete(proposal):
                continue
            if (
                _missed(event, name, targets, proposals, i, g, log_estimate)
                > relative_se / 2
            ):
                raise ModelError(
                    f"The proposal's support ends inside the event: its input {i + 1} "
                    f"draws only from {np.min(c):g} to {np.max(d):g}, and the event "
                    "also happens where it never draws. That part would be left out. "
                    "Use a proposal with tails at least as wide as the target's."
                )


def _missed(
    event: Function,
    name: Any,
    targets: tuple[Any, ...],
    proposals: tuple[Any, ...],
    i: int,
    g: Mixture,
    log_estimate: float,
) -> float:
    """Integrate along input `i` what `g` leaves out, as a share of the estimate."""
    rng = stream(0)
    values = list(draw_independent(proposals, rng, POINTS))
    reach = min(math.sqrt(-2 * log_estimate) + 4, 37)  # the rest is too light to matter
    sweep = np.linspace(-reach, reach, POINTS)
    logs = scipy.stats.norm.logpdf(sweep) + math.log(sweep[1] - sweep[0]) - log_estimate

    # With array parameters, each point moves one variable of the array.
    z = np.broadcast_to(sweep, values[i].shape[::-1]).T
    moved = rng.integers(values[i][0].size, size=POINTS)[:, None] == np.arange(
        z[0].size
    )
    moved = moved.reshape(z.shape)
    logs += math.log(z[0].size)
    with np.errstate(all="ignore"):
        swept = from_normals(targets[i], z)
        for j, x in enumerate(values):
            ratio = distributions.log_each(targets[j], x) - distributions.log_each(
                proposals[j], x
            )
            ratio = np.where(moved, 0, ratio) if j == i else ratio
            logs += ratio.reshape(POINTS, -1).sum(axis=1)
        known = np.isfinite(swept)
        values[i] = np.where(moved & known, swept, values[i]).astype(values[i].dtype)
        beyond = (g.log_density(tuple(values)) == -np.inf) & (logs > -20)
        hits: Any = apply(event, "event", rows(tuple(values), beyond)).get(name, [])
    return float(np.exp(logs[beyond][hits].clip(max=100)).sum())
