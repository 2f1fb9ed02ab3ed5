"""Inputs by name, and with rank correlations. Tolerances are 4 SE."""

import numpy as np
import pytest
from scipy import stats

import mcdoc

Z = stats.norm()
PAIR = mcdoc.Correlated({"a": Z, "b": Z}, {("a", "b"): 0.6})
RHO = 2 * np.sin(np.pi / 10)


def test_a_dict_passes_its_inputs_by_name_to_every_function():
    named = mcdoc.probability(
        lambda b, a: a > b,
        {"a": Z, "b": stats.expon()},
        given=lambda b, a: a > 0,
        draws=999,
        rng=1,
    )
    assert named == mcdoc.probability(
        np.greater, [Z, stats.expon()], given=lambda a, b: a > 0, draws=999, rng=1
    )


def test_the_draws_have_their_laws_and_scipys_rank_correlations():
    laws = {"a": stats.expon(), "b": stats.lognorm(1), "c": stats.uniform()}
    inputs = mcdoc.Correlated(laws, {("b", "a"): 0.6, ("a", "c"): -0.3})
    x = inputs(np.random.default_rng(1), 40_000)
    found = stats.spearmanr(x, axis=1).statistic[np.triu_indices(3, 1)]
    assert found == pytest.approx([0.6, -0.3, 0], abs=4 / 200)
    for column, law in zip(x, laws.values(), strict=True):
        assert stats.kstest(column, law.cdf).pvalue > 0.001


@pytest.mark.parametrize("design", ["independent", "antithetic", "sobol"])
def test_a_design_keeps_the_correlation(design):
    run = mcdoc.expectation(
        lambda a, b: a * b, PAIR, draws=20_000, design=design, rng=1, workers=2
    )
    assert abs(run.estimate - RHO) < 4 * run.se < 0.05


def test_a_search_keeps_it_and_importance_does_not_drop_it():
    run = mcdoc.rare_probability(lambda a, b: 8 - a - b, PAIR, draws=20_000, rng=1)
    assert abs(run.estimate - Z.sf(8 / np.sqrt(2 + 2 * RHO))) < 4 * run.se
    with pytest.raises(TypeError, match="target must be a SciPy distribution"):
        mcdoc.importance(lambda a, b: a > b, PAIR, PAIR, draws=99)


@pytest.mark.parametrize(
    ("correlations", "message"),
    [
        ({("a", "b"): 0.9, ("b", "c"): 0.9}, r"among \['a', 'b', 'c'\]\."),
        ({("a", "b"): 60}, "from -1 to 1"),
        ({("a", "b"): 0.5, ("b", "a"): 0.6}, "one correlation"),
        ({("a", "x"): 0.5}, "must be a pair of the names"),
        ({("a", "a"): 0.5}, "must be a pair of the names"),
    ],
)
def test_impossible_correlations_are_refused(correlations, message):
    with pytest.raises(ValueError, match=message):
        mcdoc.Correlated(dict.fromkeys("abcd", Z), correlations)
