"""A correlation is met or refused. Statistical tolerances are 4 SE."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import mcdoc
from mcdoc.inputs.copula import TOLERANCE

Z, EVENT = stats.norm(), stats.bernoulli(0.1)


class Risk(stats.rv_continuous):
    """It is 0 with a chance of 0.7, and otherwise exponential."""

    def _cdf(self, x):
        return 1 - 0.3 * np.exp(-x)

    def _ppf(self, q):
        return np.log(0.3 / (1 - q)).clip(0)


def normals_of(inputs):
    """Give the correlation matrix of the underlying normals."""
    rows = inputs.joint.copula.correlate(np.eye(len(inputs.joint.copula.maps)))
    root = np.array(list(rows.values()))
    return root @ root.T


def pair(a, b, r, kind="rank"):
    return mcdoc.Correlated({"a": a, "b": b}, {("a", "b"): r}, kind=kind)


def correlation_of_events(p, q, rho):
    """Work it out exactly, by Owen's formula for two normals below h and k."""
    h, k = special.ndtri([p, q])
    s = np.sqrt(max(1 - rho**2, 1e-20))
    both = (p + q - (h * k < 0)) / 2
    both -= special.owens_t(h, (k / h - rho) / s) + special.owens_t(
        k, (h / k - rho) / s
    )
    return (both - p * q) / np.sqrt(p * (1 - p) * q * (1 - q))


@pytest.mark.parametrize("design", ["independent", "antithetic", "sobol"])
def test_two_events_both_happen_as_often_as_their_correlation_says(design):
    run = {"draws": 10**5, "design": design, "rng": 1}
    both = mcdoc.expectation(lambda a, b: a * b, pair(EVENT, EVENT, 0.6), **run)
    assert abs(both.estimate - 0.064) < 4 * np.sqrt(0.064 / 10**5)


@pytest.mark.parametrize(
    ("p", "q"), [(0.1, 0.1), (0.1, 0.105), (0.02, 0.54), (0.3, 0.7), (1e-6, 1e-6)]
)
def test_events_meet_any_correlation_in_their_range(p, q):
    least, most = (correlation_of_events(p, q, rho) for rho in (-1, 1))
    for r in np.interp([0, 0.02, 0.3, 0.7, 0.95, 0.985, 1], [0, 1], [least, most]):
        inputs = pair(stats.bernoulli(p), stats.bernoulli(q), np.clip(r, -1, 1))
        met = correlation_of_events(p, q, normals_of(inputs)[0, 1])
        assert met == pytest.approx(r, abs=0.0025 if p > 0.01 else 0.007)


@pytest.mark.parametrize(
    ("a", "b", "r", "limit"),
    [
        (EVENT, EVENT, -0.6, "smallest possible is -0.111"),
        (stats.bernoulli(0.02), stats.bernoulli(0.54), 0.6, "largest is 0.132"),
        (EVENT, Z, 0.6, "largest is 0.519"),  # sqrt(3 p (1 - p)) = 0.5196
    ],
)
def test_a_correlation_out_of_range_is_refused_and_both_cures_work(a, b, r, limit):
    with pytest.raises(ValueError, match=f'{limit}.*kind="copula"'):
        pair(a, b, r)
    assert pair(a, b, float(limit.split()[-1]))
    assert normals_of(pair(a, b, r, "copula"))[0, 1] == pytest.approx(r)


@pytest.mark.parametrize("kind", ["rank", "pearson"])
def test_inputs_with_any_ties_meet_all_their_correlations(kind):
    laws = {
        "count": stats.poisson(0.7),
        "column": mcdoc.empirical([0, 0, 0, 1, 1, 5.5]),
        "flag": mcdoc.empirical([True, False, False]),
        "risk": Risk(a=0)(scale=100),
        "listed": stats.rv_discrete(values=([-1.5, 0, 9], [0.2, 0.7, 0.1])),
        "cost": mcdoc.pert(1, 2, 9),
        "size": stats.lognorm(0.5),
    }
    wanted = dict.fromkeys(combinations(laws, 2), 0.4) | {("count", "flag"): 0}
    inputs, rng = mcdoc.Correlated(laws, wanted, kind=kind), np.random.default_rng(1)
    scores = stats.rankdata if kind == "rank" else np.asarray
    runs = [np.corrcoef([scores(x) for x in inputs(rng, 5000)]) for _ in range(40)]
    found = np.array(runs)[:, *np.triu_indices(len(laws), 1)]
    assert (abs(found.mean(axis=0) - [*wanted.values()]) < 4 * stats.sem(found)).all()


def test_inputs_with_no_ties_keep_the_exact_formula_beside_one_with_ties():
    laws = {"a": stats.cauchy(), "b": stats.beta(0.5, 0.5), "c": EVENT}
    inputs = mcdoc.Correlated(laws, {("a", "b"): 0.6, ("b", "c"): 0.2})
    assert normals_of(inputs)[0, 1:] == pytest.approx(
        [2 * np.sin(np.pi / 10), 0], abs=1e-14
    )


@pytest.mark.parametrize(("s", "r"), [(0.5, -0.7), (1, 0.5), (2, 0.9)])
def test_pearsons_correlation_of_lognormals_has_its_closed_form(s, r):
    rho = normals_of(pair(stats.lognorm(s), stats.lognorm(s), r, "pearson"))[0, 1]
    assert np.expm1(rho * s**2) / np.expm1(s**2) == pytest.approx(r, abs=1e-4)


def test_pearsons_correlation_of_normals_is_precise_near_1():
    rho = normals_of(pair(stats.norm(1e6, 1e-3), Z, 0.99999, "pearson"))[0, 1]
    assert 1 - rho == pytest.approx(1e-5, abs=1e-7)


@pytest.mark.parametrize(
    "law", [stats.t(2), stats.cauchy(), stats.pareto(1.9), stats.pareto(0.01)]
)
def test_pearsons_correlation_needs_a_finite_variance(law):
    with pytest.raises(ValueError, match=r"variance of 'b'.*kind=\"rank\""):
        pair(stats.t(3), law, 0.1, "pearson")
    assert pair(stats.t(3), law, 0.1)


def test_the_guide_to_uncertainty_in_measurement_example_h2():
    """JCGM 100, H.2: its five readings give u(R) = 0.071 ohm."""
    readings = pd.DataFrame(
        {
            "V": [5.007, 4.994, 5.005, 4.990, 4.999],
            "A": np.array([19.663, 19.639, 19.640, 19.685, 19.678]) / 1000,
            "phi": [1.0456, 1.0438, 1.0468, 1.0428, 1.0433],
        }
    )
    laws = {name: stats.norm(x.mean(), x.sem()) for name, x in readings.items()}
    inputs = mcdoc.Correlated(laws, readings.corr(), kind="pearson")
    volts, amps, phi = inputs(np.random.default_rng(1), 200_000)
    se = 0.071 / np.sqrt(2 * 200_000)
    assert abs(np.std(volts / amps * np.cos(phi)) - 0.07107) < 4 * se


@pytest.mark.parametrize("kind", ["pearson", "copula"])
def test_a_singular_matrix_is_met_though_rounded_to_two_decimals(kind):
    angles, names = np.arange(6) / 2, list("abcdef")  # six mixtures of two normals
    rounded = pd.DataFrame(np.cos(angles[:, None] - angles), names, names).round(2)
    assert np.linalg.eigvalsh(rounded)[0] < -1e-3
    inputs = mcdoc.Correlated(dict.fromkeys(names, Z), rounded, kind=kind)
    assert normals_of(inputs) == pytest.approx(rounded.to_numpy(), abs=TOLERANCE)


def test_ranks_are_not_weakened_by_more_than_the_tolerance():
    # Three normals cannot have rank correlations below -0.4826.
    laws, pairs = dict.fromkeys("abc", Z), list(combinations("abc", 2))
    rho = normals_of(mcdoc.Correlated(laws, dict.fromkeys(pairs, -0.485)))[0, 1]
    assert 6 / np.pi * np.arcsin(rho / 2) == pytest.approx(-0.485, abs=TOLERANCE)
    with pytest.raises(ValueError, match=r"every correlation by 0\.96 "):
        mcdoc.Correlated(laws, dict.fromkeys(pairs, -0.5))


@pytest.mark.parametrize(("law", "r"), [(Z, 0.9), (EVENT, 0.6)])
def test_a_clash_is_named_without_bystanders_and_its_cures_work(law, r):
    laws = dict.fromkeys("uvabcw", law)
    pairs = {("a", "b"): r, ("b", "c"): r, ("u", "a"): 0.1, ("v", "w"): 0.5}
    with pytest.raises(ValueError, match=r"among \['a', 'b', 'c'\]") as refusal:
        mcdoc.Correlated(laws, pairs)
    cures = r"by (\S+) or less.*\('a', 'c'\) a correlation from (\S+) to (\S+)\. .*left"
    factor, *limits = map(float, re.search(cures, str(refusal.value)).groups())
    assert mcdoc.Correlated(laws, {pair: factor * r for pair, r in pairs.items()})
    for limit in limits:
        assert mcdoc.Correlated(laws, pairs | {("a", "c"): limit})


def test_no_single_pair_is_offered_as_the_cure_of_two_clashes():
    pairs = dict.fromkeys([("a", "b"), ("b", "c"), ("x", "y"), ("y", "z")], 0.9)
    with pytest.raises(ValueError, match=r"or less\.$"):
        mcdoc.Correlated(dict.fromkeys("abcxyz", Z), pairs)
