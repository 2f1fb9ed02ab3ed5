"""Check that a proposal's support does not leave out part of the event."""

import math
from itertools import product
from typing import Any

import numpy as np
import scipy

from mcdoc._checks import Floats, ModelError
from mcdoc._engine.model import Model, Values, rows
from mcdoc._engine.seeds import stream
from mcdoc.inputs.distributions import (
    LOG_SPIKE,
    has_ties,
    is_a,
    is_constant,
    is_univariate,
    log_each,
    support,
)
from mcdoc.inputs.joint import Joint
from mcdoc.inputs.mixture import Mixture
from mcdoc.inputs.quantiles import QuantileMap
from mcdoc.results.weighted import Weighted

POINTS = 2048


def check(model: Model, name: Any, f: Mixture, g: Mixture, run: Weighted) -> None:
    """Refuse the proposal `g` if it never draws a part of the event that matters.

    A part matters if its probability under the target `f` is over half the standard
    error. Each bounded variable in turn is swept over the target's range, with the
    others drawn from the proposal.
    """
    for targets, proposals in product(f.components, g.components):
        for i, (label, target) in enumerate(targets.items()):
            proposal = proposals.laws[i]
            if not (is_univariate(target) and is_univariate(proposal)):
                continue
            # A discrete distribution can have gaps between its ends.
            (a, b), (c, d) = support(target), support(proposal)
            if np.all((c <= a) & (b <= d)) and not has_ties(proposal):
                continue
            with np.errstate(all="ignore"):
                values, logs = _sweep(targets, proposals, i, run.log_estimate)
                # A constant, or a risk's 0, is a point mass. Only a proposal with the
                # same point mass can draw it.
                spike = (
                    f.log_density(values) - LOG_SPIKE / 2
                    if is_constant(target) or is_a(target, "Risk")
                    else -np.inf
                )
                beyond = (g.log_density(values) <= spike) & (logs > -20)
                hits: Any = model.evaluate(rows(values, beyond))[0].get(name, [])
                missed = np.exp(logs[beyond][hits]).sum()
            if missed > run.relative_se / 2:
                raise ModelError(
                    f"The proposal's support ends inside the event: its input "
                    f"{label!r} draws only from {np.min(c):g} to {np.max(d):g}, and "
                    "the event also happens where it never draws. That part would be "
                    "left out. Use a proposal with tails at least as wide as the "
                    "target's."
                )


def _sweep(
    targets: Joint, proposals: Joint, i: int, log_p: float
) -> tuple[Values, Floats]:
    """Give points along input `i`, with each one's log(probability / estimate)."""
    values = list(Joint(proposals.laws)(rng := stream(0), POINTS))
    reach = min(math.sqrt(-2 * log_p) + 4, 37)  # the tail beyond is negligible
    sweep, step = np.linspace(-reach, reach, POINTS, retstep=True)
    # With array parameters, each point moves one variable of the array.
    z, width = np.broadcast_to(sweep, values[i].shape[::-1]).T, values[i][0].size
    moved = (rng.integers(width, size=(POINTS, 1)) == np.arange(width)).reshape(z.shape)
    logs = scipy.stats.norm.logpdf(sweep) + math.log(step * width) - log_p
    for j, x in enumerate(values):
        ratio = log_each(targets.laws[j], x) - log_each(proposals.laws[j], x)
        ratio = np.where(moved, 0, ratio) if j == i else ratio
        logs += ratio.reshape(POINTS, -1).sum(axis=1)
    moved &= np.isfinite(swept := QuantileMap(targets.laws[i])(z))
    values[i] = np.where(moved, swept, values[i])
    return tuple(values), logs + targets.log_copula(tuple(values))
