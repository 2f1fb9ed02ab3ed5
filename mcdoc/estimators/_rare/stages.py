"""Share a budget among the stages of `rare_probability`, each with its own stream."""

import math
from functools import partial

import numpy as np

from mcdoc._checks import Floats
from mcdoc._engine.seeds import stream
from mcdoc._engine.sizes import MOST_NUMBERS, largest_for
from mcdoc._summaries import LogWeights
from mcdoc.estimators._rare.margin import Margin
from mcdoc.estimators._rare.proposal import Normal, Proposal, fitted
from mcdoc.estimators._rare.regions import Region, find
from mcdoc.estimators._rare.search import (
    Failures,
    Search,
    descend,
    limits,
    scout,
)
from mcdoc.results.proportion import Proportion
from mcdoc.results.weighted import Weighted

PILOT, SEARCH, SCOUT, ADAPT, REGIONS, SAMPLE, REPEAT = range(7)

# Shares of the budget. What they leave goes to the sample that gives the estimate.
FOR_SEARCH, FOR_SCOUTS, FOR_A_ROUND, FOR_REGIONS = 0.2, 0.1, 0.04, 0.03
MOST_ROUNDS = 6
FEWEST_CHAINS, MOST_SCOUTS = 20, 200
FEWEST_TO_GO_ON = 100
STEP_WORTH = 0.1  # of an independent point: a chain's ten steps make about one
FEWEST_EFFECTIVE = 10  # hits in the last round, for the proposal to be worth using

Findings = tuple[Search, Weighted | Proportion | None, tuple[Region, ...]]


def run(margin: Margin, seed: int) -> Findings:
    """Search, fit a proposal to the failures, and sample from it if it is any good."""
    keyed, size = partial(stream, seed), margin.space.dimension
    # A small search first, to learn among how many levels the budget must be shared.
    pilot, failures = descend(margin, FEWEST_CHAINS, margin.left / 5, keyed(PILOT))
    # The points of these stages are held in memory, so past this they grow no more.
    budget = min(margin.left, 10**6, 100 * MOST_NUMBERS // size)
    regions = partial(find, margin, points=FOR_REGIONS * budget, rng=keyed(REGIONS))
    if pilot.levels[0][0] == 0 and margin.least < margin.greatest:  # a tenth fail
        found = regions(failures.z, np.ones(len(failures.z)))
        plain = Proposal([Normal.unit(np.zeros(size))], np.ones(1))
        counted = _sample(margin, plain, seed)
        return pilot, Proportion(counted.hits, counted.draws, seed), found

    chains = max(int(FOR_SEARCH * budget / max(pilot.depth, 3) / 10), FEWEST_CHAINS)
    before = margin.used
    search, failures = descend(margin, chains, 0.6 * budget, keyed(SEARCH))
    cost = margin.used - before
    if margin.least == margin.greatest:
        raise ValueError(
            f"margin was {margin.least:g} at all {margin.used:,} points tried, so it "
            "cannot lead a search. It must fall as a failure gets nearer, as "
            "`strength - load` does: do not clip it, round it or take its sign."
        )

    scouts = min(max(int(FOR_SCOUTS * budget / 50), FEWEST_CHAINS), MOST_SCOUTS)
    scouted = scout(margin, scouts, search.estimate or 1e-9, keyed(SCOUT))
    rng = keyed(ADAPT)
    starts = [
        (1.0, fitted(z, np.ones(len(z)), roots, STEP_WORTH, rng))
        for z, roots in (failures, scouted)
        if len(z)
    ]
    if not starts:
        return search, None, ()
    if margin.left < FEWEST_TO_GO_ON:
        z = np.vstack([failures.z, scouted.z])
        return search, None, regions(z, np.ones(len(z)))

    each = min(max(int(FOR_A_ROUND * budget), 300), margin.left // (MOST_ROUNDS + 1))
    proposal, z, weights, last = _adapt(margin, Proposal.blend(*starts), each, rng)
    if _search_is_better(search, failures, proposal, last, margin.left):
        # No few normals fit these failures, but a search needs no fit.
        found = regions(failures.z, np.ones(len(failures.z)))
        while margin.left > 1.2 * cost:
            rng = keyed(REPEAT, margin.used)
            more, _ = descend(margin, chains, np.inf, rng)
            if not more.estimate:
                break
            search += more
        return search, None, found
    if not len(z):
        z, weights = scouted.z, np.ones(len(scouted.z))
    found = regions(z, weights)
    sample = _sample(margin, proposal, seed)
    return search, sample if sample.hits else None, found


def _search_is_better(
    search: Search, failures: Failures, proposal: Proposal, trial: Weighted, draws: int
) -> bool:
    """Say whether so many `draws` from the proposal would miss much of the failure.

    Its own hits cannot show what it misses, but the search's failing points can.
    """
    at_least = max(trial.interval().low, trial.estimate / 5)
    if not search.estimate or at_least > limits(search.families, 0.05).high:
        return False  # the proposal reaches failures that the search did not
    # A hit at such a point would be a twentieth of the whole estimate.
    heavy = math.log(max(search.estimate, trial.estimate) * draws / 20)
    missed = np.mean(proposal.log_weights(failures.z) > heavy)
    return bool(missed > 0.1 or trial.effective_hits < FEWEST_EFFECTIVE)


def _adapt(
    margin: Margin, first: Proposal, size: int, rng: np.random.Generator
) -> tuple[Proposal, Floats, Floats, Weighted]:
    """Refit a proposal to its own hits. Give it, those, their weights, and a trial."""
    proposal = first
    used: list[tuple[float, Proposal]] = []
    z, weights = np.zeros((0, margin.space.dimension)), np.zeros(0)
    while len(used) < MOST_ROUNDS:
        drawn = proposal.draw(rng, size)
        logs = _weigh(margin, proposal, drawn)
        trial = Weighted(LogWeights.of(logs), 0)
        z = np.vstack([z, drawn[logs > -np.inf]])
        used.append((1.0, proposal))
        if len(z):
            # Weighed against all the rounds, an early fluke does not stay heavy.
            pooled = Proposal.blend(*used).log_weights(z)
            weights = np.exp((pooled - pooled.max()).clip(min=-100))
            weights = weights.clip(max=weights.mean() * math.sqrt(len(z)))
            # The first keeps a share, so that no region that was found is ever lost.
            fit = fitted(z, weights, np.arange(len(z)), 1, rng)
            proposal = Proposal.blend((0.9, fit), (0.1, first.loose_part()))
        if len(used) > 1 and trial.effective_hits > size / 6:
            break
    return proposal, z, weights, trial


def _sample(margin: Margin, proposal: Proposal, seed: int) -> Weighted:
    """Spend the rest. Earlier draws shaped the proposal, so only these are unbiased."""
    largest = largest_for(margin.space.dimension + len(proposal.normals))
    total = None
    while total is None or margin.left > max(margin.budget / 1000, 10):
        size = min(margin.left, largest)
        z = proposal.draw(stream(seed, SAMPLE, margin.used), size)
        weights = LogWeights.of(_weigh(margin, proposal, z))
        total = total + weights if total else weights
    return Weighted(total, seed)


def _weigh(margin: Margin, proposal: Proposal, z: Floats) -> Floats:
    fails, logs = margin(z) < 0, np.full(len(z), -np.inf)
    logs[fails] = proposal.log_weights(z[fails])
    return logs
