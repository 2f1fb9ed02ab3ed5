"""Share a budget among the stages of `rare_probability`."""

import math

import numpy as np
import scipy

from mcdoc._checks import Floats
from mcdoc._engine.seeds import stream
from mcdoc._engine.sizes import MOST_NUMBERS, largest_for
from mcdoc._summaries import LogWeights
from mcdoc.estimators._rare.proposal import Normal, Proposal, refitted, squared_norms
from mcdoc.estimators._rare.regions import Cover, Region, regions_of
from mcdoc.estimators._rare.search import Margin, Search, descend
from mcdoc.methods.subset import STEPS
from mcdoc.results.proportion import Proportion
from mcdoc.results.weighted import Weighted

# Proportions of the budget, tuned on the benchmark. The rest goes to the final sample.
FOR_SEARCH, FOR_WIDE_DRAWS, FOR_PATIENCE, FOR_A_ROUND = 0.2, 0.08, 0.05, 0.04
FEWEST_CHAINS, MOST_WIDE_DRAWS, MOST_ROUNDS = 20, 6000, 6
HEAVY = 0.1  # a point is uncovered if a hit there would be this much of the estimate
# A proposal is of no use if it leaves this proportion of the search's failures
# uncovered, or promises fewer effective hits than this. Tuned on thin shells and dot
# products.
MOST_UNCOVERED, FEWEST_EFFECTIVE = 0.1, 50

Findings = tuple[Search, Weighted | Proportion | None, tuple[Region, ...], bool]


def run(margin: Margin, seed: int) -> Findings:
    """Give the search, the sample, the regions, and whether a failure is uncovered."""
    rng, size = stream(seed, 0), margin.space.dimension
    # 1. Run a small search, to learn among how many levels the budget must be shared.
    pilot, failures = descend(margin, FEWEST_CHAINS, margin.left / 5, rng)
    # The points of steps 2 to 4 are held in memory, so their budget is capped.
    budget = min(margin.left, 10**6, 100 * MOST_NUMBERS // size)
    patience = max(FOR_PATIENCE * budget, 8 * size)
    if pilot.levels[0][0] == 0 and margin.least < margin.greatest:  # it is not rare
        with margin.allowance(budget / 10):
            designs = Cover(margin, failures, pilot.estimate, patience).designs
        found = regions_of(margin, designs or [failures[0]], failures)
        counted = _sample(margin, Proposal([Normal.spherical(np.zeros(size))]), seed)
        return pilot, Proportion(counted.hits, counted.draws, seed), found, False

    # 2. Search in full. Then look far out, along each axis and all around, but not
    # where a region would add under 1e-4 of the estimate: the model may break there.
    chains = max(int(FOR_SEARCH * budget / max(pilot.depth, 3) / STEPS), FEWEST_CHAINS)
    search, failures = descend(margin, chains, 0.6 * budget, rng)
    if margin.least == margin.greatest:
        raise ValueError(
            f"margin was {margin.least:g} at every point tried, so it cannot lead a "
            "search. It must fall as a failure gets nearer, as `strength - load` does: "
            "do not clip it, round it or take its sign."
        )
    reach = -scipy.special.ndtri(1e-4 * (search.estimate or 1e-9))
    sds = rng.uniform(0.25, 0.55, min(int(FOR_WIDE_DRAWS * budget), MOST_WIDE_DRAWS))
    margin(reach * rng.normal(0, sds[:, None], (len(sds), size)).clip(-1, 1))
    axes = np.kron(np.eye(min(size, len(sds) // 4), size), [[reach], [-reach]])
    axes = axes[margin(axes) < 0]

    # 3. Cover every failure so far.
    with margin.allowance(0.6 * min(margin.left, budget)):
        cover = Cover(margin, failures, search.estimate, patience)
        cover.include(axes, rng)
    if not len(cover.centres):
        return search, None, (), bool(margin.least < 0)

    # 4. Refit the proposal to its own hits.
    each = min(max(int(FOR_A_ROUND * budget), 300), margin.left // (MOST_ROUNDS + 4))
    proposal, hits, weights, trial = _adapt(margin, cover, each, rng)
    seen = np.vstack(margin.failures)
    designs = cover.designs or [min(seen, key=squared_norms)]

    # 5. Spend the rest on the proposal or, if no normals fit, on more searches.
    heavy = math.log(HEAVY * margin.left * max(search.estimate, trial.estimate, 1e-300))
    poor = sum(proposal.log_weights(failures) > heavy) > MOST_UNCOVERED * len(failures)
    few = trial.effective_hits * margin.left / each < FEWEST_EFFECTIVE
    if poor or not len(hits) or (few and not cover.surprises):
        found = regions_of(margin, designs, failures if len(failures) else seen)
        while search.estimate and margin.left > 1.2 * STEPS * chains * search.depth:
            margin.failures.clear()
            if (more := descend(margin, chains, np.inf, rng)[0]).estimate:
                search = search._replace(batches=search.batches + more.batches)
        return search, None, found, bool(cover.surprises) or not search.estimate
    found = regions_of(margin, designs, hits, weights)
    sample = _sample(margin, proposal, seed)

    # 6. A proposal's own hits cannot show what it misses, but the earlier failures can.
    # Failures beside a design point came from the optimiser, so they are left out.
    seen = seen[scipy.cluster.vq.vq(seen, np.array(designs))[1] > 1]
    heavy = sample.log_estimate + math.log(HEAVY * sample.draws)
    uncovered = bool(np.any(proposal.log_weights(seen) > heavy))
    return search, sample if sample.hits else None, found, uncovered


def _adapt(
    margin: Margin, cover: Cover, size: int, rng: np.random.Generator
) -> tuple[Proposal, Floats, Floats, Weighted]:
    """Run the cross-entropy method. Give its proposal, hits, weights and last round."""
    # Square roots give a small region more draws than its probability alone would.
    around = Proposal([*map(Normal.spherical, cover.centres)], np.sqrt(cover.masses))
    first = Proposal.blend((1, around), (1, Proposal(cover.broad or around.normals)))
    proposal, z, logs, weights = first, cover.centres[:0], np.zeros(0), np.zeros(0)
    for done in range(MOST_ROUNDS):
        drawn = proposal.draw(rng, size)
        new = _weigh(margin, proposal, drawn)
        trial, hits = Weighted(LogWeights.of(new), 0), new > -np.inf
        z, logs = np.vstack([z, drawn[hits]]), np.append(logs, new[hits])
        if len(z):
            weights = np.exp((logs - logs.max()).clip(min=-100))
            # Truncated weights keep any one hit from dominating the fit.
            weights = weights.clip(max=weights.mean() * math.sqrt(len(z)))
            # The first proposal keeps some draws, so that no region is ever lost.
            fit = refitted(z, weights, cover.centres)
            proposal = Proposal.blend((0.85, fit), (0.15, first))
        if done and trial.effective_hits > size / 6:
            break
    return proposal, z, weights, trial


def _sample(margin: Margin, proposal: Proposal, seed: int) -> Weighted:
    """Spend the rest. Earlier draws shaped the proposal, so only these are used."""
    rng, total = stream(seed, 1), None
    largest = largest_for(margin.space.dimension + len(proposal.normals))
    while total is None or margin.left > 1:
        z = proposal.draw(rng, min(margin.left, largest))
        weights = LogWeights.of(_weigh(margin, proposal, z))
        total = total + weights if total else weights
        margin.failures.clear()  # these are counted, and could fill the memory
    return Weighted(total, seed)


def _weigh(margin: Margin, proposal: Proposal, z: Floats) -> Floats:
    fails, logs = margin(z) < 0, np.full(len(z), -np.inf)
    logs[fails] = proposal.log_weights(z[fails])
    return logs
