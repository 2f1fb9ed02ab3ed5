import mpmath as mp
import numpy as np
import pytest
from scipy import stats
from scipy.special import log_ndtr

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
    assert np.isnan(none.se) and "no estimate" in str(none)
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


@pytest.mark.parametrize(
    ("event", "target", "proposal"),
    [
        (lambda x: x > 3, NORMAL, stats.uniform(3, 0.3)),
        (lambda x: x > 6, NORMAL, stats.expon(6.1)),
        (lambda x: x > 3, stats.Normal(), stats.truncate(stats.Normal(mu=3), 2, 3.5)),
        (lambda x: abs(x) > 3, NORMAL, stats.expon(3)),
        (lambda x: x >= 9, stats.poisson(2), stats.randint(9, 11)),
        (lambda x, y: x + y > 6, [NORMAL] * 2, [stats.norm(3), stats.uniform(2, 2)]),
        (lambda x: x.sum(axis=1) > 6, stats.norm([0, 0]), stats.uniform([2, 2], 2)),
        (
            lambda x: x > 3,
            NORMAL,
            mcdoc.Mixture([stats.uniform(3, 0.2), stats.uniform(3.4, 9)]),
        ),
    ],
)
def test_a_support_that_ends_inside_the_event_is_refused(event, target, proposal):
    with pytest.raises(ValueError, match="support ends inside the event"):
        mcdoc.importance(event, target, proposal, **RUN)


SKEWED = np.outer([1e3, 1e-3], [1e3, 1e-3]) * [[1, 0.5], [0.5, 1]]


@pytest.mark.parametrize(
    ("event", "target", "proposal", "exact"),
    [
        (lambda x: x > 3, NORMAL, stats.expon(3), NORMAL.sf(3)),
        (lambda x: x > 3, NORMAL, stats.uniform(3, 3), NORMAL.sf(3)),
        (lambda x: (x > 3) & (x < 3.3), NORMAL, stats.uniform(3, 0.3), 8.66474e-4),
        (lambda x: x > 2, stats.vonmises(4), stats.norm(3, 2), stats.vonmises.sf(2, 4)),
        (
            lambda x: x[:, 1] > 4e-3,
            stats.multivariate_normal([0, 0], SKEWED, allow_singular=True),
            stats.multivariate_normal([2e3, 4e-3], SKEWED, allow_singular=True),
            NORMAL.sf(4),
        ),
        (
            lambda x: x[:, 0, 0] > 15,
            stats.wishart(4, np.eye(2)),
            stats.wishart(4, np.diag([4, 1])),
            stats.chi2.sf(15, 4),
        ),
    ],
)
def test_awkward_but_honest_laws(event, target, proposal, exact):
    result = mcdoc.importance(event, target, proposal, draws=20_000, rng=1)
    assert abs(result.estimate - exact) < 4 * result.se < 0.2 * exact
    assert result.interval().high < 1.2 * exact


def test_a_certain_event_is_at_most_certain():
    for seed in range(5):
        run = mcdoc.importance(
            np.isfinite, NORMAL, stats.norm(1, 2), draws=999, rng=seed
        )
        assert 0.8 < run.interval().low <= run.estimate <= run.interval().high <= 1


def test_densities_that_cannot_be_weighed_are_explained():
    spike = stats.beta(2, 0.1)
    with pytest.raises(
        ValueError, match="round to a point where a density is infinite"
    ):
        mcdoc.importance(lambda x: x > 0.999, spike, stats.beta(2, 0.05), **RUN)
    flat = stats.multivariate_normal([0, 0], np.ones((2, 2)), allow_singular=True)
    with pytest.raises(ValueError, match="singular"):
        mcdoc.importance(lambda x: x[:, 0] > 1, flat, flat, **RUN)


def test_a_narrow_proposal_is_seldom_both_wrong_and_finite():
    runs = [
        mcdoc.importance(
            lambda x: x > 3, NORMAL, stats.norm(3, 0.2), draws=1e4, rng=seed
        )
        for seed in range(100)
    ]
    low, high = np.array([run.interval() for run in runs]).T
    assert np.mean((low > NORMAL.sf(3)) | (high < NORMAL.sf(3))) < 0.1
    assert "No upper limit: the weights have a heavy tail" in str(runs[0])


STRENGTH, LOAD = stats.lognorm(0.1, scale=300), stats.gumbel_r(100, 12)
OVERLOADED = STRENGTH.expect(LOAD.sf, lb=100, ub=600, epsabs=0)


def limits_over_seeds(event, target, proposal):
    runs = [
        mcdoc.importance(event, target, proposal, draws=1e4, rng=seed)
        for seed in range(100)
    ]
    return np.transpose([run.interval() for run in runs])


def test_moving_in_normal_space_covers_a_gumbel_load():
    def fails(z):
        return 300 * np.exp(0.1 * z[:, 0]) < 100 - 12 * np.log(-log_ndtr(z[:, 1]))

    centre = [NORMAL.ppf(STRENGTH.cdf(243)), NORMAL.isf(LOAD.sf(243))]
    low, high = limits_over_seeds(fails, stats.norm([0, 0]), stats.norm(centre))
    assert pytest.approx(6.627e-7, rel=1e-4) == OVERLOADED
    assert np.mean((low < OVERLOADED) & (high > OVERLOADED)) >= 0.89  # 95% less 3 SE
    assert high.max() < 1.2 * OVERLOADED


@pytest.mark.parametrize(
    "strength", [stats.lognorm(0.1, scale=243), stats.lognorm(0.1, -57, 300)]
)
def test_moving_a_gumbel_itself_is_seldom_both_wrong_and_finite(strength):
    moved = [strength, stats.gumbel_r(243, 12)]
    low, high = limits_over_seeds(np.less, [STRENGTH, LOAD], moved)
    assert np.mean((low > OVERLOADED) | (high < OVERLOADED)) < 0.1


def test_a_one_sided_bound_spends_all_of_alpha_on_its_side():
    result = mcdoc.importance(lambda x: x > 5, NORMAL, stats.norm(5), **RUN)
    low, high = result.interval(0.9)
    assert result.interval(alternative="less") == pytest.approx((0, high), abs=0)
    assert result.interval(alternative="greater") == pytest.approx((low, 1), abs=0)
