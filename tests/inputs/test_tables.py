"""A table gives SciPy's own quantiles, and leaves few of them to SciPy."""

import numpy as np
import pytest
from scipy import special, stats

from mcdoc.inputs.quantiles import ROWS_FOR_A_TABLE, QuantileMap

Z = np.sort(np.random.default_rng(1).uniform(-5.5, 5.5, 3000))
TWO_PEAKS = stats.Mixture([stats.Normal(), stats.Normal(mu=9)])
UNIFORMS = stats.Uniform(a=0, b=1), stats.Uniform(a=0.5, b=3), stats.Uniform(a=4, b=5)


def mapped(law):
    """Map the normals, and give the chance that a draw is left to SciPy."""
    quantiles = QuantileMap(law)
    z = np.broadcast_to(Z, (*quantiles.shape[::-1], len(Z))).T
    x = quantiles(z)
    missed = np.isnan(quantiles.table(z.reshape(len(z), -1))).mean(axis=1)
    return z, x, np.average(missed, weights=stats.norm.pdf(Z))


@pytest.mark.parametrize(
    "law",
    [
        stats.beta(1.5, 4.5, 10, 8),
        stats.triang(0.3),  # a kink
        stats.gamma(0.05),  # a pole
        stats.gamma([0.01, 2]),  # one at which the values underflow
        stats.beta(0.1, 0.1),  # one at which the values round to 1
        stats.rv_histogram(([1, 0, 3], [0, 1, 2, 4]), density=False)(),  # a gap
        stats.cauchy(),
        stats.pareto(0.3),
        stats.lognorm(3, scale=1e-200),
        stats.uniform(1e9, 1),
        stats.gamma([[0.1, 2], [30, 1]], scale=[1, 5]),
        stats.triang([0.1, 0.5, 1]),
    ],
)
def test_a_continuous_draw_is_the_quantile_of_a_normal_next_to_its_own(law):
    z, x, missed = mapped(law)
    low, high = (
        np.where(y < 0, law.ppf(stats.norm.cdf(y)), law.isf(stats.norm.sf(y)))
        for y in (z - 2e-8, z + 2e-8)
    )
    rounding = 8 * np.spacing(abs(x))
    assert ((low - rounding <= x) & (x <= high + rounding)).all()
    assert ((law.support()[0] <= x) & (x <= law.support()[1])).all()
    assert missed < 0.02


@pytest.mark.parametrize(
    "law",
    [
        stats.poisson(3, loc=-2),
        stats.poisson(1e6),
        stats.bernoulli(1e-5),
        stats.binom([5, 1000], [1, 0.01]),
        stats.geom(1e-3),
        stats.randint(-3, 50_000),
        stats.rv_discrete(values=([-1.5, 0, 0.25, 1e6], [0.2, 0, 0.7, 0.1])),
        stats.rv_discrete(values=([1, 9], [0.2, 0.8]))(loc=3),
        stats.Binomial(n=30, p=0.2),
    ],
)
def test_a_discrete_draw_is_scipys(law):
    z, x, missed = mapped(law)
    exact = (law.ppf if hasattr(law, "ppf") else law.icdf)(stats.norm.cdf(z[::7]))
    np.testing.assert_array_equal(x[::7], exact)
    assert missed < 1e-5


@pytest.mark.parametrize(
    "law",
    [
        stats.geom(1e-9),
        stats.nbinom([0.3, 2], 1e-5),
        stats.binom(10**9, 0.5),
        stats.randint(0, 2**40),
        stats.randint(0, 2**63 - 1),
        stats.yulesimon(1),
    ],
)
def test_a_wide_discrete_law_keeps_its_probabilities_and_its_tails(law):
    z, x, missed = mapped(law)
    u, allowed = stats.norm.cdf(z), np.minimum(1e-3 * stats.norm.sf(abs(z)), 3e-8)
    assert ((law.cdf(x - 1) - allowed <= u) & (u <= law.cdf(x) + allowed)).all()
    assert missed < 1e-5


@pytest.mark.parametrize("a", [1.01, 1.2, 1.5, 3])
def test_zipfs_tail_is_hurwitzs_zeta_function(a):
    z, x, _ = mapped(stats.zipf(a))
    tail, held = stats.norm.sf(z), x < 2**62
    assert (special.zeta(a, x) / special.zeta(a) > tail - 3e-8).all()
    assert (special.zeta(a, x + 1) / special.zeta(a) < tail + 3e-8)[held].all()


def altered(base, times=1, spike=0, chance=0.0):
    """Multiply a discrete law's values, and give one value a further chance."""

    class Altered(stats.rv_discrete):
        def _pmf(self, k):
            masses = base.pmf(k // times) * (k % times == 0)
            return (1 - chance) * masses + chance * (k == spike)

        def _cdf(self, k):
            return (1 - chance) * base.cdf(k // times) + chance * (k >= spike)

        def _rvs(self, size, random_state):
            x = times * base.rvs(size, random_state)
            return np.where(random_state.random(size) < chance, spike, x)

    return Altered()()


@pytest.mark.parametrize(
    "law",
    [
        altered(stats.poisson(20), times=2),
        altered(stats.poisson(20), times=1000),
        altered(stats.geom(3e-3), times=2),
        altered(stats.poisson(1e4), chance=0.01),
        altered(stats.poisson(1e6), chance=0.7),
        altered(stats.poisson(3), spike=5000, chance=0.001),
        altered(stats.yulesimon(0.5), spike=50_001, chance=0.01),
    ],
)
def test_a_table_finds_spikes_and_keeps_out_of_holes(law):
    z, x, missed = mapped(law)
    u = stats.norm.cdf(z)
    assert ((law.cdf(x - 1) - 1e-7 <= u) & (u <= law.cdf(x) + 1e-7))[x < 2**62].all()
    assert (law.pmf(x) > 0).all()
    assert missed < 1e-5


@pytest.mark.parametrize("base", [stats.poisson(3), stats.yulesimon(0.5)])
def test_masses_that_a_table_misses_are_left_to_scipy(base):
    law = altered(base, spike=10**7 + 1, chance=0.001)
    z = stats.norm.ppf([law.cdf(10**7) + 0.0005])
    assert QuantileMap(law)(z).tolist() == [10**7 + 1]


class ZeroOrExponential(stats.rv_continuous):
    def _cdf(self, x):
        return 1 - 0.7 * np.exp(-x)


@pytest.mark.parametrize(
    "law",
    [ZeroOrExponential(a=0)([1.5, 4], 2), ZeroOrExponential(a=0)],
)
def test_with_no_usable_density_quantiles_are_searched_for_together(law, monkeypatch):
    quantiles, z = QuantileMap(law), np.linspace(-4, 4, 300)
    z = np.broadcast_to(z, (*quantiles.shape, len(z))).T
    exact = law.ppf(stats.norm.cdf(z[::30]))
    monkeypatch.delattr(stats.rv_continuous, "_ppf_to_solve")  # SciPy's own search
    monkeypatch.setattr("mcdoc.inputs.quantiles.SEARCHED_TOGETHER", 1)
    assert quantiles(z)[::30] == pytest.approx(exact, rel=1e-15, abs=1e-6)


@pytest.mark.parametrize(
    "law",
    [
        TWO_PEAKS,
        stats.Mixture(
            [stats.Normal(), stats.Normal(mu=5, sigma=1e-4)], weights=[0.99, 0.01]
        ),
        stats.Mixture(UNIFORMS),  # jumps, and a gap
        stats.Normal(mu=0.5) ** 2,  # a pole
        stats.exponnorm(1.5),
        stats.foldcauchy(4.7),
        stats.argus(1),
        stats.irwinhall(2),  # a kink
        stats.vonmises(4),
    ],
)
def test_a_law_with_no_formula_for_its_quantiles_is_mapped_by_its_density(law):
    quantiles = QuantileMap(law)
    x = quantiles(z := np.linspace(-4.5, 4.5, 60))
    assert quantiles.inverse
    assert law.cdf(x) == pytest.approx(stats.norm.cdf(z), abs=5e-9)


@pytest.mark.parametrize(
    "law",
    [
        stats.exponnorm(1.5, 1e9, 100),
        stats.exponnorm([[1.5], [4]], loc=[0, -3, 7], scale=[[2], [1e-3]]),
        stats.exponnorm(K=[4, 1.5, 4], scale=3),
        stats.geninvgauss([1, -2], 1.5),
        stats.norminvgauss(2, [0.5, -1], loc=[5, 0]),
        stats.vonmises([1, 40], scale=0.5),
        stats.irwinhall([1, 3, 30], scale=2),
        stats.Normal(mu=[0, 1], sigma=[[1], [3]]) ** 2,
        [1, -2] * abs(stats.Normal(mu=[0.5, 3])) + 1,
        stats.make_distribution(stats.exponnorm)(K=[1, 4]),
    ],
)
def test_each_variable_of_an_array_is_mapped_by_its_own_density(law):
    quantiles = QuantileMap(law)
    z = np.random.default_rng(2).uniform(-4.5, 4.5, (20, *quantiles.shape))
    assert quantiles.inverse
    assert law.cdf(quantiles(z)) == pytest.approx(stats.norm.cdf(z), abs=2e-8)


def test_a_density_that_hides_some_mass_from_the_grid_is_not_trusted():
    class Spiked(stats.rv_continuous):
        def _pdf(self, x):
            return 0.99 * stats.norm._pdf(x) + 1e5 * stats.norm._pdf(1e7 * (x - 1.1))

        def _rvs(self, size, random_state):
            return random_state.normal(size=size)

    assert QuantileMap(Spiked()()).inverse is None


def test_a_density_that_takes_no_arrays_is_left_to_scipy():
    class Ramp(stats.rv_continuous):
        def _pdf(self, x):
            return 2 * x if x > 0 else 0

    x = QuantileMap(Ramp(a=0, b=1)())(z := np.array([-1.0, 2]))
    assert x**2 == pytest.approx(stats.norm.cdf(z))


def test_few_rows_fit_no_table_and_do_not_use_one_that_is_there():
    quantiles, few = QuantileMap(stats.gamma(2)), Z[: ROWS_FOR_A_TABLE - 1]
    before = quantiles(few)
    assert quantiles.table is None
    quantiles(Z)
    np.testing.assert_array_equal(quantiles(few), before)
