"""Inputs by name, and with correlations. Tolerances are 4 SE."""

import pickle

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


def test_a_search_keeps_it():
    run = mcdoc.rare_probability(lambda a, b: 8 - a - b, PAIR, draws=20_000, rng=1)
    assert abs(run.estimate - Z.sf(8 / np.sqrt(2 + 2 * RHO))) < 4 * run.se


@pytest.mark.parametrize("r", [0, 0.3])
def test_importance_weighs_by_the_copula(r):
    target = mcdoc.Correlated({"a": stats.lognorm(1), "b": Z}, {("a", "b"): 0.6})
    shifted = {"b": stats.Normal(mu=4), "a": stats.lognorm(1, scale=np.exp(4))}
    proposal = mcdoc.Correlated(shifted, {("b", "a"): r})
    run = mcdoc.importance(
        lambda a, b: np.log(a) + b > 8, target, proposal, draws=20_000, rng=1
    )
    assert abs(run.estimate - Z.sf(8 / np.sqrt(2 + 2 * RHO))) < 4 * run.se
    assert run.relative_se < 0.03


def test_the_density_is_scipys_for_normals_and_nil_outside_the_support():
    x = np.array([[0.3, -9, 12], [1, -8, 7]])
    exact = stats.multivariate_normal(cov=[[1, RHO], [RHO, 1]]).logpdf(x.T)
    assert mcdoc.Mixture([PAIR]).log_density(tuple(x)) == pytest.approx(exact)
    bounded = mcdoc.Correlated({"a": stats.uniform(), "b": Z}, {("a", "b"): 0.6})
    assert list(np.isneginf(bounded.joint.log_density(tuple(x)))) == [0, 1, 1]


@pytest.mark.parametrize(
    ("law", "r", "reason"),
    [
        (stats.poisson(3), 0.5, "'a' is correlated, and has ties"),
        (Z, 1, "is determined by the others"),
    ],
)
def test_a_copula_with_no_density_is_not_weighed(law, r, reason):
    inputs = mcdoc.Correlated({"a": law, "b": Z}, {("a", "b"): r})
    with pytest.raises(ValueError, match=reason):
        mcdoc.importance(lambda a, b: a > b, inputs, inputs, draws=99)


def test_inputs_with_no_correlation_may_be_of_any_kind():
    others = {"shares": stats.dirichlet([1, 2]), "k": 3}
    inputs = mcdoc.Correlated(others | PAIR, {("a", "b"): 1, ("a", "k"): 0})
    shares, k, a, b = inputs(np.random.default_rng(1), 9)
    assert shares.shape == (9, 2)
    assert (k == 3).all()
    assert a == pytest.approx(b, abs=1e-6)


@pytest.mark.parametrize(
    "law", [3, stats.norm(3, 0), mcdoc.pert(3, 3, 3), mcdoc.empirical([3, 3])]
)
def test_a_constant_has_no_correlation(law):
    with pytest.raises(ValueError, match="'k' is a constant"):
        mcdoc.Correlated({"a": Z, "k": law}, {("a", "k"): 0.5})


def test_it_cannot_be_changed_and_is_the_same_after_use_or_pickling():
    laws, pairs = {"a": stats.gamma(2), "b": mcdoc.pert(1, 2, 5)}, {("a", "b"): 0.6}
    inputs = mcdoc.Correlated(laws, pairs)
    before, drawn = pickle.dumps(inputs), inputs(np.random.default_rng(1), 600)
    laws["a"], pairs["a", "b"] = Z, 0
    with pytest.raises(TypeError):
        inputs["a"] = Z
    assert not hasattr(inputs, "update")
    assert len(pickle.dumps(inputs)) == len(before)
    for same in inputs, pickle.loads(before), mcdoc.Correlated(inputs, {}):
        np.testing.assert_array_equal(same(np.random.default_rng(1), 600), drawn)


@pytest.mark.parametrize(
    ("correlations", "message"),
    [
        (np.eye(4), "pd.DataFrame"),
        ({("a", "b"): 0.9, ("b", "c"): 0.9}, r"among \['a', 'b', 'c'\]\."),
        ({("a", "b"): 60}, "from -1 to 1"),
        ({("a", "b"): 0.5, ("b", "a"): 0.6}, "one correlation"),
        ({("a", "x"): 0.5}, "must be a pair of the names"),
        ({("a", "a"): 0.5}, "must be a pair of the names"),
    ],
)
def test_impossible_correlations_are_refused(correlations, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mcdoc.Correlated(dict.fromkeys("abcd", Z), correlations)


def draws_of(inputs):
    return inputs(np.random.default_rng(1), 50)


@pytest.mark.parametrize(
    "copy", [lambda x: {**x, "b": Z}, dict, lambda x: {}.update(x), lambda x: x.keys()]
)
def test_a_copy_that_would_lose_the_correlations_is_refused(copy):
    with pytest.raises(TypeError, match=r"inputs \| \{.*list\(inputs\)"):
        copy(PAIR)


def test_it_is_read_as_a_dict_is():
    assert (PAIR["a"], list(PAIR), len(PAIR)) == (Z, ["a", "b"], 2)
    assert ("a" in PAIR, "c" in PAIR, PAIR.get("c")) == (True, False, None)
    assert list(PAIR.items()) == [("a", Z), ("b", Z)]


@pytest.mark.parametrize("kind", ["rank", "pearson", "copula"])
def test_a_union_keeps_the_correlations_and_their_kind(kind):
    def joined(pairs=(("a", "b"),), **laws):
        return mcdoc.Correlated(laws, dict.fromkeys(pairs, 0.6), kind=kind)

    inputs, event = joined(a=Z, b=Z), stats.bernoulli(0.3)
    for made, expected in [
        (inputs | {"b": event, "k": 2}, joined(a=Z, b=event, k=2)),
        ({"k": 2, "b": event} | inputs, joined(k=2, b=Z, a=Z)),
        (inputs | {"b": 2}, joined([], a=Z, b=2)),
        (
            inputs | joined([("c", "b")], b=Z, c=Z),
            joined([("a", "b"), ("b", "c")], a=Z, b=Z, c=Z),
        ),
        (pickle.loads(pickle.dumps(inputs)), inputs),
    ]:
        assert list(made) == list(expected)
        np.testing.assert_array_equal(draws_of(made), draws_of(expected))


def test_a_later_correlation_replaces_an_earlier_one_in_either_order():
    weaker = mcdoc.Correlated({"a": Z, "b": Z}, {("b", "a"): 0.2})
    for made in PAIR | weaker, mcdoc.Correlated(PAIR, {("b", "a"): 0.2}):
        np.testing.assert_array_equal(draws_of(made), draws_of(weaker))


def test_two_kinds_of_correlation_are_not_mixed():
    other = mcdoc.Correlated({"c": Z, "d": Z}, {("c", "d"): 0.5}, kind="pearson")
    for mix in lambda: PAIR | other, lambda: mcdoc.Correlated(other, {}):
        with pytest.raises(ValueError, match="cannot be mixed"):
            mix()
    with pytest.raises(ValueError, match="kind must be one of 'rank'"):
        mcdoc.Correlated({"a": Z}, {}, kind="spearman")


def test_with_ties_it_is_not_taken_for_the_model_of_an_earlier_store():
    tied = mcdoc.Correlated({"a": Z, "b": stats.bernoulli(0.3)}, {("a", "b"): 0.6})
    assert tied.__reduce__()[1][2:] == ("rank",)


def test_the_default_kind_pickles_as_two_arguments_as_stores_expect():
    assert PAIR.__reduce__() == (
        mcdoc.Correlated,
        ({"a": Z, "b": Z}, {("a", "b"): 0.6}),
    )
