"""A stable law keeps its place, its shape and its tails, however it is drawn."""

import numpy as np
import pytest
from scipy import special, stats

import mcdoc
from mcdoc.inputs import densities
from mcdoc.inputs.normal_space import NormalSpace
from mcdoc.inputs.quantiles import QuantileMap


def stable(*parameters, form="S1"):
    law = stats.levy_stable(*parameters)
    law.parameterization = form
    return law


@pytest.mark.parametrize("form", ["S0", "S1"])
@pytest.mark.parametrize("beta", [-1, 0, 0.6, 1])
@pytest.mark.parametrize("alpha", [0.2, 0.9, 1, 1.001, 1.7, 2, [[0.5], [1], [1.5]]])
def test_draws_are_scipys_from_the_same_angle_and_exponential(alpha, beta, form):
    law = stable(alpha, beta, -2, [5, 0.1], form=form)
    size = (200, *np.shape(law.support()[0]))
    rng = np.random.default_rng(1)
    u, exponential = rng.random(size), rng.standard_exponential(size)
    z = special.ndtri(np.stack([u, np.exp(-exponential)], axis=-1))
    (ours,) = NormalSpace(law, "")(z.reshape(len(z), -1))
    theirs = law.rvs(size, random_state=np.random.default_rng(1))
    assert ours == pytest.approx(theirs, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("design", ["antithetic", "sobol", "auto"])
def test_a_scale_shifts_a_skewed_law_whose_alpha_is_1(design):
    law = stable(1, 0.8, 0, 5)
    run = mcdoc.expectation(lambda x: x < 6, law, draws=2**15, design=design, rng=1)
    assert abs(run.estimate - law.cdf(6)) < 4 * run.se


@pytest.mark.parametrize("form", ["S0", "S1"])
@pytest.mark.parametrize("alpha", [1, 1.5])
def test_a_correlated_input_gets_its_true_quantiles(alpha, form, monkeypatch):
    monkeypatch.setattr(densities, "by_density", lambda law, shape: None)  # it is slow
    law = stable(alpha, 0.8, 1, 5, form=form)
    (x,) = QuantileMap(law)(np.array([0.5]))
    assert law.cdf(x) == pytest.approx(stats.norm.cdf(0.5))


@pytest.mark.parametrize("alpha", [0.5, 1, 1.5, 2])
def test_a_light_tail_stays_light_far_out(alpha):
    z = np.array([[8, 0], [12, 0], [40, 0]])
    (x,) = NormalSpace(stable(alpha, -1), "")(z)
    assert x == pytest.approx(x[0], abs=1e-12)


@pytest.mark.parametrize(
    ("law", "exact", "limit"),
    [(stable(0.5, 1), stats.levy, 1e20), (stable(2, 0), stats.norm(0, 2**0.5), 9)],
)
def test_a_rare_tail_is_that_of_the_law_in_closed_form(law, exact, limit):
    run = mcdoc.rare_probability(lambda x: 1 - x / limit, law, draws=10**5, rng=1)
    assert abs(run.estimate - exact.sf(limit)) < 4 * run.se < exact.sf(limit)
