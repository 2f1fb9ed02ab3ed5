"""If an input has a rare outcome, force that outcome and measure the outputs' change.

An input's distribution says how rare its outcome is. Only the model can say whether
that matters, and whether one variable of an array outweighs the others.
"""

import warnings
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from mcdoc._checks import Floats
from mcdoc._engine.model import Model, Values, rows
from mcdoc._engine.seeds import stream
from mcdoc.inputs.declared import ADVISED_EVENTS, RARE_KURTOSIS, Effect, Rare
from mcdoc.inputs.distributions import quantiles
from mcdoc.inputs.mixture import Mixture
from mcdoc.inputs.samplers import Inputs, as_source

# Each outcome is tried on up to this many ordinary draws, since it may matter in only
# some. With many variables it gets fewer, so that all the tries together cost about
# half a run.
MOST_ROWS = 64
VARIABLES_A_DRAW = 10  # with more, trying each once would cost far more than the run
VALUES_A_CALL = 2**20
SMALL = 3  # a change of fewer SDs than this is among the output's ordinary values
# If the outcomes together move an output this many times more than their separate
# effects add up to, they cannot be judged one at a time. A redundant system is such a
# case.
TOGETHER = 10


def with_effects(
    rare: tuple[Rare, ...], model: Model, inputs: Inputs, draws: int
) -> tuple[Rare, ...]:
    """Find the effects of any inputs whose rare outcome this many draws may miss."""
    tried = [
        x
        for x in rare
        if x.place is not None and (model.given or ADVISED_EVENTS * x.every > draws)
    ]
    variables = sum(np.count_nonzero(x.kurtosis > RARE_KURTOSIS) for x in tried)
    if isinstance(inputs, Mixture) or not 0 < variables <= VARIABLES_A_DRAW * draws:
        return rare
    # If the model fails at these points, the inputs are judged by their rarity alone.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        ordinary = as_source(inputs).sample(stream(0), min(MOST_ROWS, draws))
        each = int(np.clip(draws // (2 * variables), 1, MOST_ROWS))
        found = _effects(tried, model._replace(keeps_nan=True), ordinary, each)
        return tuple(x._replace(effects=found.get(x.place, {})) for x in rare)
    return rare


def _effects(
    tried: list[Rare], model: Model, ordinary: Values, each: int
) -> dict[Any, dict[Any, Effect]]:
    """Give each input's effect on each output.

    Variables whose outcomes have chances p, and change the output by d, add up to
    something with a kurtosis of about sum(p d⁴) / sum(p d²)². That is 1/p for one
    variable, and 1/(k p) for k equal variables.
    """
    # A trial is an input's place, one variable's index, and that variable's outcome.
    trials, chances, edges = list[tuple[Any, Any, Any]](), list[float](), [0]
    for x in tried:
        usual, outcome, chance = _outcomes(x)
        for index in map(tuple, np.argwhere(x.kurtosis > RARE_KURTOSIS)):
            ordinary[x.place][:, *index] = usual[index]
            trials.append((x.place, index, outcome[index]))
            chances.append(chance[index])
        edges.append(len(trials))

    before = _outputs(model, ordinary, [[]])
    first = rows(ordinary, slice(each))
    after = _outputs(model, first, [*([x] for x in trials), trials])
    p, found = np.array(chances), {x.place: dict[Any, Effect]() for x in tried}
    for name, (values,) in before.items():
        changes = after[name] - values[:each]
        squares, fourths = (np.nanmean(changes**k, axis=1) for k in (2, 4))
        apart, together = np.sqrt(squares[:-1]).sum(), np.sqrt(squares[-1])
        if not (np.isfinite(apart) and together <= TOGETHER * apart):
            continue
        variance = np.nanvar(values) + p @ squares[:-1]
        for x, (start, end) in zip(tried, pairwise(edges), strict=True):
            own = slice(start, end)
            second, fourth = p[own] @ squares[own], p[own] @ fourths[own]
            every = min(fourth / second**2, x.every) if second else 0.0
            is_small = np.nanmax(changes[own] ** 2) < SMALL**2 * variance
            found[x.place][name] = Effect(float(every), bool(is_small))
    return found


def _outcomes(rare: Rare) -> tuple[Any, Any, Floats]:
    """Give each variable's median, its rare outcome, and about that outcome's chance.

    The outcome is the quantile that adds most to the fourth moment.
    """
    kurtosis = np.fmax(rare.kurtosis, RARE_KURTOSIS)
    tails = np.divide.outer(0.5 ** np.arange(1, 11), kurtosis)
    usual = np.asarray(quantiles(rare.dist, 0.5))
    values = quantiles(rare.dist, np.concatenate([tails, 1 - tails]))
    tails = np.concatenate([tails, tails])
    best = (tails * np.subtract(values, usual, dtype=float) ** 4).argmax(axis=0)[None]
    outcome, tail = (np.take_along_axis(x, best, 0)[0] for x in (values, tails))
    return usual, outcome, 2 * tail


def _outputs(
    model: Model, draws: Values, settings: list[list[tuple[Any, Any, Any]]]
) -> dict[Any, Floats]:
    """Give each output on the same draws, with a row for each setting of trials.

    A draw that misses the model's condition gives NaN.
    """
    size, found = len(draws[0]), dict[Any, Floats]()
    at_once = max(VALUES_A_CALL // sum(x.size for x in draws), 1)
    for start in range(0, len(settings), at_once):
        some = settings[start : start + at_once]
        values = rows(draws, np.tile(np.arange(size), len(some)))
        for i, setting in enumerate(some):
            for place, index, outcome in setting:
                values[place][i * size : (i + 1) * size, *index] = outcome
        for name, x in model.evaluate_padded(values).items():
            if name not in found:
                found[name] = np.full((len(settings), size), np.nan)
            found[name][start : start + len(some)] = x.reshape(len(some), size)
    return found
