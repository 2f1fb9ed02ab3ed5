"""Find the inputs whose distributions have a rare outcome or a heavy tail.

A run can miss a rare outcome, or the far end of a heavy tail, and still look precise.
The distributions reveal that danger in advance. A user's own sampler function has no
distribution to inspect, so it declares nothing.
"""

import math
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mcdoc._engine.model import Values
from mcdoc.inputs import distributions
from mcdoc.inputs.joint import Joint, as_joint
from mcdoc.inputs.laws import Empirical
from mcdoc.inputs.mixture import Mixture
from mcdoc.inputs.risk import Risk
from mcdoc.inputs.samplers import OR_A_SAMPLER, Inputs, is_sampler, labels_of
from mcdoc.methods.means import VALUES_BEHIND_THE_VARIANCE

# An event with a small probability p has a kurtosis of about 1/p, so n draws contain
# about n / kurtosis such events. An input has a rare outcome if its kurtosis is above
# this threshold. Dice, and typical counts and geometric waiting times, are below it.
RARE_KURTOSIS = 10
# A run must expect to see a rare outcome at least FEWEST_EXPECTED times. With a rare
# and costly event, a mean's 95% confidence interval had a coverage of 62% when one
# event was expected, 92% with three, and 99% with five. Messages advise enough draws
# for ADVISED_EVENTS events, which is more because a design may use fewer draws than
# were asked for.
FEWEST_EXPECTED, ADVISED_EVENTS = 5, VALUES_BEHIND_THE_VARIANCE
# The slope of a density's tail is measured this far out, where even a wide lognormal
# falls faster than the power laws that count as heavy.
FAR_OUT = 1e30
FAR_OUT = 1e30


class Effect(NamedTuple):
    """What an input's rare outcome does to one output."""

    every: float  # The output is affected about once in this many draws; 0 means never.
    is_small: bool = False  # whether the effect is within the output's usual spread


class Rare(NamedTuple):
    """An input with a rare outcome, which comes about once in `every` draws."""

    name: str
    every: float
    place: Any = None  # its position among the inputs, if it has a quantile function
    dist: Any = None
    kurtosis: Any = 0.0  # of each of its variables
    effects: Mapping[Any, Effect] = {}  # for each output on which it was tested

    def every_in(self, outputs: Sequence[Any], is_plain: bool) -> float:
        """Give the number of draws per rare outcome that matters to these `outputs`.

        A small effect does not matter to one output from plain independent draws,
        because the ordinary Monte Carlo error is larger. It does matter with a design,
        a control variate or a difference of outputs, which can cancel that error.
        """
        effects = [self.effects.get(x, Effect(self.every)) for x in outputs]
        if is_plain and len(effects) == 1 and effects[0].is_small:
            return 0.0
        return max((x.every for x in effects), default=self.every)

    def exposure(self, values: Values) -> float:
        """Give the number of ordinary draws that these `values` are equivalent to.

        That is how many ordinary draws would contain as many values away from the
        input's median. It can be far more than the number of `values`, if they were
        selected by a condition on this input.
        """
        if self.place is None:
            return 0.0
        usual = np.asarray(distributions.quantiles(self.dist, 0.5), float)
        stays = self.dist.cdf(usual) - self.dist.cdf(np.nextafter(usual, -np.inf))
        is_rare = self.kurtosis > RARE_KURTOSIS
        count = np.count_nonzero((values[self.place] != usual) & is_rare)
        return float(count / np.sum(1 - stays, where=is_rare)) if count else 0.0


def rare_inputs(function: Any, inputs: Inputs) -> tuple[Rare, ...]:
    """Find the inputs with a rare outcome, and any rare component of a mixture."""
    found, joints = [], _joints(inputs)
    if isinstance(inputs, Mixture):
        found.append(Rare("the Mixture", float(_rarity(inputs))))
    for joint in joints:
        names = labels_of(function, inputs, len(joint.laws))
        for place, (name, dist) in enumerate(zip(names, joint.laws, strict=True)):
            kurtosis = np.nan_to_num(_rarity(dist), posinf=0)
            every = float(np.max(kurtosis, initial=0))
            where = place if distributions.is_univariate(dist) else None
            found.append(Rare(f"the input {name!r}", every, where, dist, kurtosis))
    return tuple(x for x in found if x.every > RARE_KURTOSIS)


def why_too_short(
    rare: tuple[Rare, ...],
    draws: ArrayLike,
    outputs: Sequence[Any] = (),
    is_plain: bool = False,
) -> str:
    """Say why a run is too short to set confidence limits, or give "" if it is not.

    `draws` is the number of draws, or else the `exposure` of each rare input.
    """
    short = [
        (every, x.name)
        for x, n in zip(rare, np.broadcast_to(draws, len(rare)), strict=True)
        if n < FEWEST_EXPECTED * (every := x.every_in(outputs, is_plain))
    ]
    if not short:
        return ""
    every, name = max(short)
    return (
        f"{name} has a rare outcome, which so few draws may well miss. It needs "
        f"{float(f'{ADVISED_EVENTS * every:.2g}'):,.0f} draws."
    )


def have_no_fourth_moment(inputs: Inputs, values: Values) -> list[Any]:
    """Say which variables of each input have tails too heavy for a fourth moment.

    Their densities fall no faster than 1/x⁵. SciPy's kurtosis is not used, because it
    can take minutes, and several families wrongly give a finite value.
    """
    heavy = [np.zeros(x.shape[1:], bool) for x in values]
    for joint in _joints(inputs):
        for found, dist in zip(heavy, joint.laws, strict=True):
            found |= _falls_slowly(dist, found.shape)
    return heavy


def _falls_slowly(dist: Any, shape: tuple[int, ...]) -> Any:
    """Say whether each variable's density falls as 1/x^k far out, with 1 < k <= 5."""
    if not distributions.is_univariate(dist):
        return distributions.is_a(dist, "multivariate_t_frozen") and dist.df <= 4
    x = np.multiply.outer(FAR_OUT * np.array([1, 10, -1, -10]), np.ones(shape))
    # A user-defined distribution may have no usable density so far out.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        logs = dist.logpmf(x) if distributions.is_discrete(dist) else dist.logpdf(x)
        powers = (logs[::2] - logs[1::2]) / math.log(10)
        return ((powers > 1) & (powers < 5 + 1e-6)).any(axis=0)
    return False


def are_correlated(inputs: Inputs) -> bool | None:
    """Say whether some inputs depend on each other, or None if that is not declared."""
    if len(joints := _joints(inputs)) != 1:
        return None
    others = [dist for dist in joints[0].laws if not distributions.is_univariate(dist)]
    normals = [x for x in others if distributions.is_a(x, "multivariate_normal_frozen")]
    if joints[0].copula or any(np.triu(dist.cov, 1).any() for dist in normals):
        return True
    return False if len(normals) == len(others) else None


def base_values(inputs: Inputs | None) -> dict[int, Any]:
    """Give each input's base value, by position: 0 for a risk, or else its centre."""
    joints, found = [] if inputs is None else _joints(inputs), dict[int, Any]()
    for place, dist in enumerate(joints[0].laws if len(joints) == 1 else ()):
        if isinstance(dist, Risk):
            found[place] = 0
        elif distributions.is_univariate(dist):
            found[place] = distributions.quantiles(dist, 0.5)
        elif distributions.is_a(dist, "multivariate_normal_frozen"):
            found[place] = dist.mean.squeeze()
        elif distributions.is_a(dist, "multinomial_frozen", "dirichlet_frozen"):
            found[place] = dist.mean()  # medians would not sum to the fixed total
    return found


def _joints(inputs: Inputs) -> list[Joint]:
    if isinstance(inputs, Mixture):
        return inputs.components
    return [] if is_sampler(inputs) else [as_joint("inputs", inputs, OR_A_SAMPLER)]


def _rarity(dist: Any) -> Any:
    """Give each variable's number of draws per rare outcome, or 0 if it has none."""
    if distributions.is_a(dist, "Mixture"):  # ours or SciPy's
        return 1 / dist.weights[dist.weights > 0].min()
    if distributions.is_a(dist, "multinomial_frozen"):
        means = dist.mean()  # SciPy leaves a rounding error in the last probability
        return 1 / np.min(means, where=means > 1e-14, initial=np.inf)
    if isinstance(dist, Risk):
        # Either the risk itself is rare, or its impact has a rare outcome. The kurtosis
        # of a Bernoulli variable is 1 / (p (1 - p)) - 3.
        p, within = dist.chance, _rarity(dist.impact)
        every = within / p if p and within > RARE_KURTOSIS else 0
        return max(1 / (p * (1 - p)) - 3 if 0 < p < 1 else 0, every)
    is_table = distributions.is_a(getattr(dist, "dist", dist), "rv_histogram")
    if is_table or (distributions.is_univariate(dist) and distributions.has_ties(dist)):
        return _kurtosis(dist)
    return 0


def _kurtosis(dist: Any) -> Any:
    with warnings.catch_warnings(action="ignore"):  # a constant has no kurtosis
        if isinstance(dist, Empirical):
            squares = (dist.values - dist.mean()) ** 2
            return np.mean((squares / squares.mean()) ** 2)
        return (
            dist.stats(moments="k") + 3 if hasattr(dist, "stats") else dist.kurtosis()
        )
