"""The promises page quotes the reasons that results print, and sums up its tables."""

import re

import numpy as np
import pytest
from scipy import stats

import mcdoc
from scripts.freshness import ROOT
from scripts.typeset import describe

PAGE = (ROOT / "docs/reference/promises.md").read_text("utf-8")
Z = stats.norm()


def sample(inputs, draws, model=lambda x: x):
    return mcdoc.simulate(model, inputs, draws=draws, rng=1)


def step_slope(z):
    """The finite difference of a payoff that jumps from 0 to z, at z = 1."""
    return ((z + 1e-6) * (z + 1e-6 > 1) - z * (z > 1)) / 1e-6


def weighted(centre, sd, draws):
    proposal = stats.norm(centre, sd)
    return mcdoc.importance(lambda z: z > 3, Z, proposal, draws=draws, rng=1)


def search(low, high):
    def rejects(rng, n):  # its power passes 80% at n = 126
        return rng.normal(0.25 * n**0.5) > 1.96

    return mcdoc.sample_size(rejects, (low, high), repeats=400, rng=1)


# Each quotation in the page's table of reasons, and a result that should print it.
REASONS = {
    "a rare outcome": lambda: sample(mcdoc.risk(0.001, 1000), 1000).mean(),
    "a few extreme values": lambda: sample(stats.pareto(0.8), 1000).mean(),
    "no fourth moment": lambda: sample(stats.t(3), 10_000).sd(),
    "rarer values may exist": lambda: mcdoc.summarise(np.full(100, 2.5)),
    "beyond this quantile": lambda: sample(Z, 100).quantile(0.999),
    "spike": lambda: mcdoc.expectation_within(
        step_slope, Z, abs_error=0.1, max_draws=5000, rng=1
    ),
    "too few draws are independent": lambda: mcdoc.summarise(
        np.tile([1.0, 2.0, 6.0], 4), cluster=np.arange(12) // 3
    ),
    "cannot be told from 0": lambda: sample(
        [Z, Z], 100, lambda a, b: {"a": a + 5, "b": b}
    ).ratio("a", "b"),
    "effective hits": lambda: weighted(3, 1, 100),
    "weights": lambda: weighted(3, 0.2, 10_000),
    "Try draws=": lambda: mcdoc.rare_probability(
        lambda x: 120 - x.sum(axis=1), stats.norm(np.zeros(100)), draws=5000, rng=1
    ),
    "no size was shown to be enough": lambda: search(3, 130),
    "below the range": lambda: search(122, 2000),
}


def test_every_reason_in_the_table_is_tested():
    section = PAGE.split("{#unbounded}")[1].split("\n## ")[0]
    cells = re.findall(r'(?m)^\| (".*?") \|', section)
    assert re.findall('"(.*?)"', " ".join(cells)) == list(REASONS)


@pytest.mark.parametrize("words", REASONS)
def test_a_result_with_an_unbounded_limit_prints_the_quoted_reason(words):
    result = REASONS[words]()
    low, high = result.interval()
    assert words in str(result) and (high == np.inf or 1 in (low, high))


def test_a_case_is_poor_only_if_its_runs_are_enough_to_show_that():
    cases = {"few": (0.9, 50), "many": (0.9, 1000), "worst": (0.6, 50), "ok": (1, 50)}
    gist = describe(cases)
    assert gist["poor"] == [("worst", 0.6), ("many", 0.9)]
    assert (gist["median"], gist["lowest"]) == (0.9, 0.6)
