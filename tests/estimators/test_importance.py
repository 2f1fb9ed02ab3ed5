import mpmath as mp
import numpy as np
import pytest
from scipy import stats

import mcdoc

NORMAL = stats.norm()
RUN = {"draws": 10**5, "rng": 1}


def test_a_billionth_to_one_percent():
    edge = NORMAL.isf(1e-9)
    result = mcdoc.importance(lambda x: x > edge, NORMAL, stats.norm(edge), **RUN)
    assert result.relative_se < 0.01
    assert abs(result.estimate - 1e-9) < 4 * result.se
    true_se = np.sqrt((np.exp(edge**2) * NORMAL.sf(2 * edge) - 1e-18) / 10**5)
    assert result.se == pytest.approx(true_se, rel=0.05, abs=0)


@pytest.mark.parametrize("edge", [30, 50])
def test_far_tails_keep_their_error(edge):
    result = mcdoc.importance(lambda x: x > edge, NORMAL, stats.norm(edge), **RUN)
    assert 0.01 < result.relative_se < 0.05
    assert abs(result.log_estimate - mp.log(mp.ncdf(-edge))) < 4 * result.relative_se
    assert f"e{int(mp.floor(mp.log10(mp.ncdf(-edge))))} " in str(result)
    assert result.interval().high > 0


@pytest.mark.parametrize(
    ("event", "target", "proposal", "exact"),
    [
        (
            lambda x: x >= 20,
            stats.poisson(2),
            stats.poisson(20),
            stats.poisson.sf(19, 2),
        ),
        (lambda x: x == 30, stats.Binomial(n=30, p=0.5), stats.binom(30, 0.97), 2**-30),
        (
            lambda x, y: x + y > 8,
            [NORMAL] * 2,
            [stats.Normal(mu=4)] * 2,
            NORMAL.sf(32**0.5),
        ),
        (lambda x: x > 0.9, stats.uniform(), NORMAL, 0.1),
        (
            lambda x: x[:, 0] > 0.99,
            stats.dirichlet([1, 1, 1]),
            stats.dirichlet([150, 1, 1]),
            1e-4,
        ),
        (
            lambda x: abs(x) > 5,
            NORMAL,
            stats.Mixture([stats.Normal(mu=-5), stats.Normal(mu=5)]),
            2 * NORMAL.sf(5),
        ),
        (
            lambda x: abs(x) > 5,
            NORMAL,
            mcdoc.Mixture([stats.norm(-5), stats.norm(5), NORMAL], [0.2, 0.8, 0]),
            2 * NORMAL.sf(5),
        ),
    ],
)
def test_kinds_of_target_and_proposal(event, target, proposal, exact):
    result = mcdoc.importance(event, target, proposal, **RUN)
    assert abs(result.estimate - exact) < 4 * result.se < 0.1 * exact
    assert mcdoc.importance(event, target, proposal, **RUN, workers=2) == result


def test_one_region_looks_healthy_and_the_mixture_mends_it():
    fit = mcdoc.problems.shaft_fit()
    step = fit.inputs.cov @ [1, -1] / ([1, -1] @ fit.inputs.cov @ [1, -1])
    sides = [
        stats.multivariate_normal(fit.inputs.mean + d * step, fit.inputs.cov)
        for d in (-0.03, 0.03)
    ]
    half = mcdoc.importance(fit.event, fit.inputs, sides[0], **RUN)
    assert half.effective_hits > 10_000
    assert abs(half.estimate - fit.exact / 2) < 4 * half.se
    whole = mcdoc.importance(fit.event, fit.inputs, mcdoc.Mixture(sides), **RUN)
    assert abs(whole.estimate - fit.exact) < 4 * whole.se


def test_no_hits_teach_nothing_and_few_are_flagged():
    none = mcdoc.importance(lambda x: x > 9, NORMAL, NORMAL, **RUN)
    assert none.interval() == (0, 1)
    assert np.isnan(none.se) and "learnt nothing" in str(none)
    assert "too few" in str(
        mcdoc.importance(lambda x: x > 4.5, NORMAL, stats.norm(1), **RUN)
    )


@pytest.mark.parametrize(
    ("proposal", "message"),
    [
        ([stats.norm(-5), stats.norm(5)], "mcdoc.Mixture"),
        (stats.poisson(5), "discrete"),
        (stats.multivariate_normal([5, 5]), r"shape \(2,\)"),
        (lambda rng, size: rng.normal(5, size=size), "proposal must be a SciPy"),
    ],
)
def test_a_proposal_must_match_its_target(proposal, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mcdoc.importance(lambda x: x > 5, NORMAL, proposal, **RUN)


def test_mixture_weights_must_add_to_one():
    with pytest.raises(ValueError, match="add to 1"):
        mcdoc.Mixture([NORMAL, NORMAL], [0.5, 0.6])
