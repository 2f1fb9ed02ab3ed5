"""Rules for when to stop drawing, and the loop that applies them.

A rule follows one output. It asks for a stage of fresh draws, is shown their tally, and
asks again until it has met its target. The site's guide to stopping has the proofs.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, Protocol

import numpy as np

from mcdoc._checks import Target, Targets
from mcdoc._engine.run import Run
from mcdoc._engine.seeds import stream
from mcdoc._guards.preflight import preflight
from mcdoc._summaries import Each, Moments
from mcdoc.estimators._averaging import (
    PILOT_STAGE,
    Averaging,
    Tally,
    returned,
)
from mcdoc.estimators._designs import next_stage
from mcdoc.estimators._learning import learning_size
from mcdoc.estimators._spikes import Search
from mcdoc.inputs.declared import ADVISED_EVENTS
from mcdoc.methods.means import has_stable_variance
from mcdoc.methods.proportions import clopper_pearson
from mcdoc.methods.stopping import gamma_bernoulli, hits_needed, two_stage_size
from mcdoc.results.estimate import Estimate
from mcdoc.results.proportion import Proportion, Stopped

# The proportion of alpha that a rule keeps back. It pays for a further stage, or for
# the interval that is given if the draws run out.
RESERVE = 0.05
# A stage aims at this proportion of the allowed error, so that it seldom falls short.
AIM = 0.995
# The draws before a run may first stop. With fewer, a value that comes once in a
# thousand draws would too often be missed. `expectation_within` has this default for
# `min_draws`.
FIRST_LOOK = 4096
# The smallest `min_draws`. Fewer values too often lie close together by chance.
EARLIEST_LOOK = 5
# Up to this many draws, the checks of the user's code are not repeated at a larger
# size.
SHORT_RUN = 256
# design="auto" runs its pilot if it is forecast to need this many times the draws so
# far.
LEARN_IF_GROWTH = 8
# Learning should cut that forecast. So the pilot is sized for a run of half the
# forecast, kept within these limits.
LEARN_FOR = 2**14, 2**16
SOBOL_COST = 1.3  # the draws that Sobol points need grow about as 1 / error**this

_limits, _stage_size = lru_cache(4096)(clopper_pearson), lru_cache(4096)(two_stage_size)


class Rule(Protocol):
    """What the driver asks of a rule."""

    wanted: int  # the draws for its next stage; 0 once it has met its target
    fewest: int = 1  # the smallest stage that would be of any use
    forecast: float = 0  # the draws that it may need in all

    def update(self, stage: Tally, total: Tally) -> None:
        """Take in the latest stage. The `total` has the earlier ones too."""

    def result(self, total: Tally, draws: int) -> Estimate:
        """Give the result. `draws` counts every stage and any pilot."""


def run_until(
    new_rule: Callable[..., Rule],
    targets: Targets,
    run: Run,
    averaging: Averaging,
    most: int,
    check: bool,
    search: Search | None = None,
) -> Any:
    """Draw in stages until each output's rule is met, or `most` draws are made.

    The first time that they are all met, any `search` looks for a hidden spike.
    """
    rules: dict[Any, Rule] = {}
    stages, total = itertools.count(PILOT_STAGE + 1), Each[Tally]()
    made = met = averaging.pilot
    neediest, checked, extremes = new_rule(targets.first), 0, None

    def update(stage: Each[Tally]) -> Rule:
        """Show each rule its output, and give the rule that wants the most draws."""
        outputs = averaging.outputs(total) if stage else {}
        if outputs and not rules:
            rules.update({k: new_rule(x) for k, x in targets.of(outputs).items()})
        for name, tally in outputs.items():
            total[name] = replace(tally, searched=(extremes or {}).get(name, ()))
            rules[name].update(stage[name], total[name])
        return max(rules.values(), key=lambda rule: rule.wanted, default=neediest)

    while neediest.wanted and most - made >= neediest.fewest:
        needed = min(neediest.forecast, most - made)
        budget = int(min(max(needed / 2, LEARN_FOR[0]), LEARN_FOR[1]))
        is_far = needed >= max(LEARN_IF_GROWTH * made, budget)
        if averaging.design.learns and is_far and learning_size(run, budget):
            averaging = replace(averaging, pilot=made).learnt(run, budget)
            new_rule = partial(new_rule, averaging=averaging)
            rules, neediest = {}, new_rule(targets.first)
            if averaging.design.axes is None:
                # The scrambles so far carry on. The design may want twice as many.
                neediest.wanted = max(neediest.wanted, made)
            else:  # scrambles along the old axes cannot be lengthened along the new
                total = Each()
            made = met = averaging.pilot
        stage, goal = Each[Tally](), met + neediest.wanted
        # Under a condition, it takes an unknown number of draws to fill a stage.
        while made < most and (not stage or (run.model.given and met < goal)):
            size = min(math.ceil((goal - met) * (made + 1) / (met + 1)), most - made)
            # A longer run needs more sensitive checks of the model.
            if check and made + size > 4 * checked:
                preflight(run, made + size)
                checked = max(made + size, SHORT_RUN // 4)
            tallies, size = averaging.tally(run, size, next(stages), total)
            stage, made = stage + tallies, made + size
            met += max((tally.plain.size for tally in tallies.values()), default=0)
        total = total + stage
        neediest = update(stage)
        if search and extremes is None and not neediest.wanted:
            extremes = search(made)
            neediest = update(stage)
    results = {name: rule.result(total[name], met) for name, rule in rules.items()}
    return returned(results, run, made)


class SizedStages(Rule):
    """For a probability's absolute error: size each fresh stage from the last.

    A stage's size is fixed before it starts, so its interval is valid, and the stages'
    alphas add up to no more than 1 - level.
    """

    def __init__(self, target: Target, most: int, seed: int) -> None:
        self.target, self.alpha = target, 1 - target.level
        self.stages: list[tuple[float, float, float]] = []
        # A larger pilot costs more draws, but lets the next stage be sized less
        # cautiously. This size about balances the two.
        worst = _stage_size(0, 0, AIM * target.error, self.alpha)
        self.wanted = min(math.ceil(1.2 * worst ** (2 / 3)), most // 10)
        self.is_pilot = self.wanted > 0
        self.wanted = self.wanted or most

    def update(self, stage: Tally, total: Tally) -> None:
        if not self.wanted:
            return
        hits, size, error = stage.plain.hits, stage.plain.size, self.target.error
        if not self.is_pilot:
            p, low, high = _counted(stage.plain, (1 - RESERVE) * self.alpha)
            self.stages.append((p, low, high))
            self.alpha *= RESERVE
            if max(p - low, high - p) <= error:
                self.stages, self.wanted = self.stages[-1:], 0
                return
        self.is_pilot = False
        self.wanted = _stage_size(hits, size, AIM * error, (1 - RESERVE) * self.alpha)

    def result(self, total: Tally, draws: int) -> Estimate:
        # A rare condition can use up all the draws on the pilot.
        stages = self.stages or [_counted(total.plain, self.alpha)]
        level = self.target.level
        narrowest = min(stages, key=lambda stage: stage[2] - stage[1])
        return Stopped(*narrowest, draws, reached=not self.wanted, level=level)


class CountedHits(Rule):
    """For a probability's relative error: stop at a fixed count of hits."""

    def __init__(self, target: Target, most: int, seed: int) -> None:
        self.target, self.alpha, self.rng = target, 1 - target.level, stream(seed)
        self.hits = self.wanted = hits_needed(target.error, (1 - RESERVE) * self.alpha)

    def update(self, stage: Tally, total: Tally) -> None:
        if not self.wanted:
            return
        hits, draws = int(total.plain.hits or 0), total.plain.size
        if hits < self.hits:
            self.found = _counted(total.plain, RESERVE * self.alpha)
            # The probability is very likely below this rate, so the next stage seldom
            # overshoots the count of hits.
            rate = min((math.sqrt(hits) + 2) ** 2 / draws, 1)
            self.wanted = math.ceil((self.hits - hits) / rate)
            return
        # A stage's hits and misses are equally likely to come in any order. So the
        # number of misses after the last hit that was needed is beta-binomial, and the
        # order need not be kept.
        in_stage, spare = int(stage.plain.hits or 0), hits - self.hits
        share_after = self.rng.beta(spare + 1, in_stage - spare)
        draws -= spare + self.rng.binomial(stage.plain.size - in_stage, share_after)
        self.found = gamma_bernoulli(self.hits, draws, self.target.error, self.rng)
        self.wanted = 0

    def result(self, total: Tally, draws: int) -> Estimate:
        level = self.target.level
        return Stopped(*self.found, draws, reached=not self.wanted, level=level)


def _counted(count: Moments, alpha: float) -> tuple[float, float, float]:
    return count.mean, *_limits(count.hits, count.size, alpha)


@dataclass
class NarrowInterval(Rule):
    """For a mean: stop once its interval is narrow enough, and its variance settled.

    After Chow and Robbins (1965), Annals of Mathematical Statistics 36, 457-462.
    """

    target: Target
    averaging: Averaging
    wanted: int

    def __post_init__(self) -> None:
        self.least = 0  # the draws before which the run may not stop
        if self.averaging.design.learns:
            # Take an early look, only to forecast whether a pilot would pay.
            self.least, self.wanted = self.wanted, max(self.wanted // 4, 2)

    def update(self, stage: Tally, total: Tally) -> None:
        result = self.averaging.result(total, total.plain.size)
        low, high = result.interval(self.target.level)
        allowed = self.target.allowed(result.estimate)
        margin, is_count = (high - low) / 2, isinstance(result, Proportion)
        # A mean must wait until any rare input has had time to occur. A binomial
        # interval is valid without that.
        seen = np.fmax(total.plain.size, total.exposures)
        rare, is_plain = self.averaging.rare, self.averaging.is_plain
        needed = [ADVISED_EVENTS * x.every_in([total.name], is_plain) for x in rare]
        is_short = np.any(seen < needed)
        is_early = total.plain.size < self.least or (bool(is_short) and not is_count)
        is_sound = not is_early and (is_count or _is_settled(total.adjusted))
        if margin <= allowed and is_sound:
            self.wanted = 0
            return
        factor = 1.25  # the growth while the draws needed cannot be forecast
        if allowed < margin < math.inf:
            # An early forecast is rough, so grow by a factor of about 4 at the most.
            factor = 4 if margin >= 2 * allowed else 1.05 * (margin / allowed) ** 2
        ratio = min(margin / allowed, 1e9) if allowed else math.inf  # cannot overflow
        self.forecast = total.plain.size * ratio**SOBOL_COST
        design, factor = self.averaging.design, 2 if is_early else factor
        self.wanted, self.fewest = next_stage(design, total.plain.size, factor)

    def result(self, total: Tally, draws: int) -> Estimate:
        result = self.averaging.result(total, draws)
        return replace(result, level=self.target.level, reached=not self.wanted)


def _is_settled(values: Moments) -> bool:
    """Say whether the variance rests on enough values for the run to stop.

    This is stricter than the check for a fixed run. If a run is checked many times, a
    heavy tail will eventually look light by chance. A payoff that is usually 0 is
    exempt if its nonzero values have a light tail, since its high kurtosis comes only
    from the zeros.
    """
    if has_stable_variance(values.size, values.kurtosis):
        return True
    end = values.least if values.skewness > 0 else values.greatest
    return values.kurtosis * ((values.mean - end) / values.sd) ** 2 <= 10
