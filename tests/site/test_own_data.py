"""Take an example from its page, change only the data, and check what it prints."""

import contextlib
import io
import re
import subprocess
import tracemalloc
import warnings
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy import signal, stats

import mcdoc
from scripts.freshness import ROOT


@cache
def example(note, section, tab):
    """Give the code of the first tab with this label, after a heading."""
    html = (ROOT / "site/notes" / note / "index.html").read_bytes()
    heading = BeautifulSoup(html, "html.parser").find(id=section)
    tabs = heading.find_next(class_="tabbed-set")
    labels = [label.text for label in tabs.select(".tabbed-labels label")]
    return tabs.select(".tabbed-block")[labels.index(tab)].code.text


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def is_r(tab):
    return tab.split()[0] == "R"


def typed(values, tab):
    """Write a list as a reader would, in the tab's language."""
    text = ", ".join(repr(value) for value in np.asarray(values).tolist())
    if is_r(tab):
        return f"c({text.replace('nan', 'NA').replace('inf', 'Inf')})"
    return f"[{text.replace('nan', 'np.nan').replace('inf', 'np.inf')}]"


def with_data(code, tab, **data):
    for name, values in data.items():
        text = values if isinstance(values, str) else typed(values, tab)
        code, count = re.subn(rf"(?m)^({name} (=|<-)) .*", rf"\1 {text}", code)
        assert count == 1
    return code


@pytest.fixture
def run(program):
    """Run a tab's code, and give the numbers that it printed. A refusal raises."""

    def numbers(code, tab):
        if is_r(tab):
            done = subprocess.run(
                [program("Rscript"), "-"], input=code, capture_output=True, text=True
            )
            if done.returncode:
                raise ValueError(done.stderr)
            printed = done.stdout
        else:
            with (
                contextlib.redirect_stdout(io.StringIO()) as output,
                warnings.catch_warnings(action="ignore"),  # they stop no reader's run
            ):
                exec(code, {})
            printed = output.getvalue()
        found = re.findall(r"-?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?%?|\bnan\b", printed)
        return [float(x.replace(",", "")) for x in found if not x.endswith("%")]

    return numbers


def decimals(values):
    return [Fraction(str(value)) for value in values]


def is_near(estimate, p, m=9999):
    return abs(estimate - p) <= 4 * np.sqrt(p * (1 - p) / m) + 1 / m


def exact_p_value(a, b):
    """Try every split, in exact arithmetic."""
    values = decimals([*a, *b])
    expected = sum(values) * len(a) / len(values)
    gaps = [abs(sum(group) - expected) for group in combinations(values, len(a))]
    return np.mean([gap >= gaps[0] for gap in gaps])


TWO_GROUPS = ["NumPy", "R", "SciPy and mcdoc"]
FIVE = [14.1, 15.2, 13.8, 14.9, 15.5]
ELEVEN = [9.1, 8.7, 9.9, 13.2, 12.9, 13.5, 12.4, 13.9, 12.7, 13.1, 12.2]
TIED = np.array([[4, 7, 9, 5, 8, 6, 7, 3], [3, 5, 6, 4, 2, 6, 5, 4]])
GROUPS = {  # the data, and the same data on a plain scale
    "few": (([2, 6, 1], [5, 0, 2]),) * 2,
    "unequal": ((FIVE, ELEVEN),) * 2,
    "tiny": (TIED * 1e-10, TIED),
    "thousandths above 25": ((25 + TIED / 1000).round(3), TIED),
}
MORE_GROUPS = {
    "all equal": (([0.1] * 3, [0.1] * 4),) * 2,
    "timestamps": ((1.7e9 + TIED / 1000).round(3), TIED),
    "after less before": ((70.1 + TIED / 10).round(1) - 70.1, TIED),
}


def two_groups(tab, a, b):
    code = example("permutation-tests", "shuffle-the-labels", tab)
    return with_data(code, tab, fed=a, not_fed=b)


@pytest.mark.parametrize("tab", TWO_GROUPS)
@pytest.mark.parametrize("case", [*GROUPS, *map(slow, MORE_GROUPS)])
def test_a_permutation_test_finds_the_exact_p_value(run, tab, case):
    data, plain = (GROUPS | MORE_GROUPS)[case]
    assert is_near(run(two_groups(tab, *data), tab)[0], exact_p_value(*plain))


@pytest.mark.parametrize("tab", TWO_GROUPS)
@pytest.mark.parametrize(
    "group", [[1, np.nan, 2], slow([1, np.inf]), slow([])], ids=str
)
def test_a_permutation_test_refuses_what_has_no_mean(run, tab, group):
    with pytest.raises(ValueError, match=r"NaN|finite|length|at least|two or more"):
        run(two_groups(tab, group, [5, 0, 2]), tab)


@pytest.mark.parametrize("tab", ["NumPy", "R"])
def test_a_correlation_test_keeps_its_ties_and_refuses_a_constant(run, tab):
    code = example("permutation-tests", "a-correlation", tab)
    x, y = np.array([[0, 0, 1, 1, 2, 2], [1, 2, 1, 3, 2, 3]])
    sums = np.array([abs((x - 1) @ shuffled) for shuffled in permutations(y)])
    changed = with_data(code, tab, sleep=x * 1e-10, score=(1.7e9 + y / 10).round(1))
    assert is_near(run(changed, tab)[0], np.mean(sums >= sums[0]))
    for bad in ([0.1] * 6, [1, 2, np.nan, 4, 5, 6]):
        with pytest.raises(ValueError, match=r"must vary|NaN|finite"):
            run(with_data(code, tab, sleep=x, score=bad), tab)


BOOTSTRAPS = {
    "NumPy": "by-hand",
    "R": "by-hand",
    "mcdoc": "by-hand",
    "SciPy": "with-scipy",
    "R with boot": "with-scipy",
}


def bootstrap(tab, data):
    return with_data(example("bootstrap", BOOTSTRAPS[tab], tab), tab, waits=data)


@pytest.mark.parametrize("tab", BOOTSTRAPS)
@pytest.mark.parametrize(("centre", "scale"), [slow(0, 1e-10), (-25, 1e-3)])
def test_a_bootstrap_of_normal_scores_gives_the_normal_interval(
    run, tab, centre, scale
):
    data = centre + scale * stats.norm.ppf((np.arange(40) + 0.5) / 40)
    printed = np.array(run(bootstrap(tab, data), tab))
    errors = (printed - centre) / (data.std() / np.sqrt(40))
    for end in (-1.96, 1.96):  # BCa's ends have a Monte Carlo error of 0.04
        assert abs(errors - end).min() < 4 * 0.04


def test_the_mcdoc_bootstrap_shows_monte_carlo_error_and_promises_no_coverage(capsys):
    """A printed quantile says "coverage guaranteed", which a bootstrap's is not."""
    names = {}
    exec(example("bootstrap", "by-hand", "mcdoc"), names)
    printed = capsys.readouterr().out
    assert not re.search("coverage|guarantee|confidence|95%", printed)
    interval, heading, *limits = printed.splitlines()
    assert interval.startswith("percentile interval") and "Monte Carlo error" in heading

    # Unlimited resamples would give the exact distribution of a resample's total.
    waits, chances = names["waits"], np.ones(1)
    for _ in waits:
        chances = np.convolve(chances, np.bincount(waits) / len(waits))
    exact = np.searchsorted(chances.cumsum(), [0.025, 0.975]) / len(waits)
    for line, limit in zip(limits, exact, strict=True):
        start, end = map(float, re.findall(r"[\d.]+", line))
        # A 95% interval may just miss, so allow its own length on each side.
        assert 0 < end - start < np.ptp(exact) / 20
        assert 2 * start - end <= limit <= 2 * end - start


@pytest.mark.parametrize("tab", BOOTSTRAPS)
@pytest.mark.parametrize(
    ("data", "why"), [([0.1] * 30, "does not vary"), ([1, np.nan, 3], "NaN|finite")]
)
def test_a_bootstrap_says_why_it_has_no_answer(run, tab, data, why):
    with pytest.raises(ValueError, match=why):
        run(bootstrap(tab, data), tab)


@pytest.mark.parametrize("tab", BOOTSTRAPS)
@pytest.mark.parametrize(
    ("size", "m", "megabytes"), [(10**4, 1000, 70), slow(10**6, 100, 200)]
)
def test_a_bootstrap_never_holds_all_its_resamples(run, tab, size, m, megabytes):
    code = bootstrap(
        tab, f"(1:{size}) / {size}" if is_r(tab) else f"np.linspace(0, 1, {size})"
    )
    # The resamples are cut to save time, but together they would still pass the limit.
    code = re.sub(r"\bm( ?= ?)10_?000", rf"m\g<1>{m}", code)
    if is_r(tab):
        # R collects its garbage when it meets this limit, and fails if that is no use.
        printed = run(f"invisible(mem.maxVSize({megabytes}))\n{code}", tab)
    else:
        tracemalloc.start()
        try:
            printed = run(code, tab)
            assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
        finally:
            tracemalloc.stop()
    errors = (np.array(printed) - 0.5) * np.sqrt(12 * size)
    assert abs(errors - 1.96).min() < 4 * 2.7 / np.sqrt(m)


@pytest.mark.parametrize("tab", ["NumPy", "R", slow("R with boot")])
def test_a_bootstrapped_slope_has_the_sandwich_standard_error(run, tab):
    code = example("bootstrap", "a-regression-slope", tab)
    x, noise = np.random.default_rng(1).standard_normal((2, 200))
    x, y = 2000 + x, 1e-6 * (x + noise * abs(x))
    line, centred = stats.linregress(x, y), x - x.mean()
    residuals = y - line.intercept - line.slope * x
    sandwich = np.linalg.norm(centred * residuals) / (centred @ centred)
    slope, se, low, high = run(with_data(code, tab, hours=x, marks=y), tab)
    assert slope == pytest.approx(line.slope, rel=1e-3) and low < slope < high
    assert se / sandwich == pytest.approx(1, abs=4 / np.sqrt(2 * 2000))
    with pytest.raises(ValueError, match="undefined"):
        run(with_data(code, tab, hours=[0.1, 0.1, 0.7], marks=[1, 2, 4]), tab)


@pytest.mark.parametrize("tab", ["NumPy", slow("R"), slow("R with boot")])
def test_a_slope_from_five_rows_leaves_out_the_resamples_that_have_none(run, tab):
    table = np.array([[1, 2, 3, 4, 5], [2, 4, 5, 4, 5]])
    x, y = table[:, list(product(range(5), repeat=5))]  # every resample
    x = x - x.mean(axis=1, keepdims=True)
    slopes = (x * y).sum(axis=1)[x.any(axis=1)] / (x**2).sum(axis=1)[x.any(axis=1)]
    code = example("bootstrap", "a-regression-slope", tab)
    steep = with_data(code, tab, hours=table[0], marks=table[1] + 10**4 * table[0])
    slope, se, *_ = run(steep, tab)
    noise = np.sqrt((stats.kurtosis(slopes) + 2) / (4 * 2000))
    assert slope == 10_000.6 and se == pytest.approx(slopes.std(), rel=4 * noise)


@pytest.mark.parametrize("tab", ["SciPy", slow("R with boot")])
def test_bca_refuses_a_median_whose_middle_values_are_equal(run, tab):
    with pytest.raises(ValueError, match="enough for BCa"):
        run(example("bootstrap", "with-scipy", tab).replace("mean", "median"), tab)
    untied = bootstrap(tab, [2, 3, 3, 4, 5, 6, 7, 8, 9, 12, 15, 31])
    *_, low, high = run(untied.replace("mean", "median"), tab)
    assert low < 6.5 < high


@pytest.mark.slow
def test_bca_in_r_takes_thousands_of_values_in_bounded_memory(run):
    code = bootstrap("R with boot", "(1:5000) / 5000")
    *_, high = run(f"invisible(mem.maxVSize(500))\n{code}", "R")
    assert (high - 0.5001) * np.sqrt(12 * 5000) == pytest.approx(1.96, abs=4 * 0.04)


def functions(note, section):
    """Run a NumPy tab, for the functions that it defines."""
    names = {}
    exec(example(note, section, "NumPy"), names)
    return names


@pytest.mark.parametrize("hits", [0, 1, 10**7])
def test_the_intervals_hold_at_the_edges(hits):
    found = functions("intervals", "the-repairs")["intervals"](hits, 10**7, 0.99)
    assert ("logit" in found) == (hits == 1)
    for name, ends in found.items():
        wanted = mcdoc.interval(hits, 10**7, level=0.99, method=name.lower())
        assert ends == pytest.approx([*wanted], rel=1e-6, abs=1e-15)


def test_a_discrete_draw_takes_any_weights_and_any_values():
    discrete = functions("random-variables", "a-discrete-distribution")["discrete"]
    x = discrete(list("abcd"), [0, 3, 1, 0], 9999, np.random.default_rng(1))
    assert set(x) == {"b", "c"} and is_near(np.mean(x == "b"), 0.75)


def test_weights_and_moments_may_come_from_pandas():
    rng, table = np.random.default_rng(1), pd.DataFrame([[1, 5], [1, 9], [4, 6]])
    discrete = functions("random-variables", "a-discrete-distribution")["discrete"]
    counts = table[0].value_counts()
    assert is_near(np.mean(discrete(counts.index, counts, 9999, rng) == 4), 1 / 3)
    normals = functions("random-variables", "correlated-normals")["correlated_normals"]
    x = normals(table.mean(), table.cov(), 9999, rng)
    assert (abs(x.mean(axis=0) - table.mean()) < 4 * stats.sem(x)).all()


def test_pairs_controls_and_differences_take_events():
    u = np.random.default_rng(1).random(9999)
    antithetic = functions("fewer-draws", "antithetic-pairs")["antithetic"]
    controlled = functions("fewer-draws", "control-variates")["controlled"]
    difference = functions("fewer-draws", "common-random-numbers")["difference"]
    for estimate, se in [
        antithetic(lambda u: u > 0.3, u),
        controlled(u > 0.3, u, 0.5),
        difference(u > 0.1, u > 0.8),
    ]:
        assert abs(estimate - 0.7) < 4 * se < 0.02
    with pytest.raises(ValueError, match="shape"):
        difference(u, u[:, None])


@pytest.mark.parametrize(
    ("tab", "call", "why"),
    [
        ("NumPy", "integrate(np.exp, -np.inf, 0, None)", "finite range"),
        slow("R", "mc_integrate(exp, -Inf, 0)", "finite range"),
        slow("R", "mc_integrate(function(x) max(x, 0), -1, 1)", "each point"),
    ],
)
def test_an_integral_says_why_it_has_no_answer(run, tab, call, why):
    code = example("integrals", "an-integral-is-an-expectation", tab)
    with pytest.raises(ValueError, match=why):
        run(f"{code}\n{call}", tab)


@pytest.mark.slow
def test_an_integrand_that_gives_one_value_for_all_draws_is_refused_in_r(run):
    code = example("integrals", "an-infinite-range", "R")
    with pytest.raises(ValueError, match="each x"):
        run(f"{code}\nmc_integrate(function(x) max(1 - x, 0), dexp, rexp(9))", "R")


@pytest.mark.parametrize("tab", ["NumPy", slow("R")])
def test_metropolis_samples_two_variables_at_once(run, tab):
    call = (
        "cat(cov(metropolis(function(x) -sum(x^2) / 2, c(0, 0), 2, 10000)))"
        if is_r(tab)
        else "print(*np.cov(metropolis(lambda x: -x @ x / 2, np.zeros(2), 2, 10_000,"
        " np.random.default_rng(1)).T).ravel())"
    )
    printed = run(f"{example('dependent-draws', 'metropolis', tab)}\n{call}", tab)
    # The chain is worth over 1,000 draws.
    assert printed[-4:] == pytest.approx([1, 0, 0, 1], abs=4 * np.sqrt(2 / 1000))


@pytest.mark.parametrize("tab", ["NumPy", slow("R")])
def test_metropolis_stays_put_where_the_density_is_undefined(run, tab):
    call = (
        "cat('', mean(metropolis(function(x) 2 * log(x) - x, 1, 4, 10000)))"
        if is_r(tab)
        else "print(metropolis(lambda x: 2 * np.log(x) - x, 1, 4, 10_000,"
        " np.random.default_rng(1)).mean())"
    )
    printed = run(f"{example('dependent-draws', 'metropolis', tab)}\n{call}", tab)
    # This gamma has mean 3 and variance 3, and the chain is worth over 1,000 draws.
    assert printed[-1] == pytest.approx(3, abs=4 * np.sqrt(3 / 1000))


def test_rejection_takes_any_envelope_that_is_high_enough():
    rejection = functions("random-variables", "rejection-sampling")["rejection"]
    rng, best = np.random.default_rng(1), np.sqrt(2 * np.pi / np.e)
    proposals, f, g = rng.standard_cauchy(9999), stats.norm.pdf, stats.cauchy.pdf
    x = rejection(f, lambda x: 1.001 * best * g(x), proposals, rng)
    assert is_near(len(x) / 9999, 1 / best) and stats.kstest(x, "norm").pvalue > 1e-4
    with pytest.raises(ValueError, match="Raise M"):
        rejection(f, lambda x: 0.99 * best * g(x), proposals, rng)


@pytest.mark.parametrize("tab", ["NumPy", "R"])
def test_the_sobol_points_put_one_in_every_box(run, tab):
    code = example("fewer-draws", "sobol-points", tab)
    code += (
        "\ncat(t(sobol(6)))"
        if is_r(tab)
        else "\nprint(*sobol(6, rng).ravel().tolist())"
    )
    points = np.reshape(run(code, tab)[-128:], (64, 2))
    for k in range(7):
        counts = np.histogram2d(*points.T, [2**k, 2 ** (6 - k)], [(0, 1), (0, 1)])[0]
        assert (counts == 1).all()


def test_batch_means_cover_a_chain_of_any_length_and_scale():
    batch_means = functions("dependent-draws", "batch-means")["batch_means"]
    steps = np.random.default_rng(1).normal(0, 1e-9, (400, 3001))
    means, errors, _ = np.transpose(
        [batch_means(chain) for chain in signal.lfilter([1], [1, -0.7], steps)]
    )
    assert is_near(np.mean(abs(means) <= stats.t.isf(0.025, 19) * errors), 0.95, 400)


@pytest.mark.parametrize("tab", ["NumPy", "R"])
def test_a_ratio_of_ones_own_columns(run, tab):
    a, b = [3, 0, 14, 5, 2], [1, 2, 7, 4, 1]
    code = with_data(
        example("beyond-probabilities", "ratios", tab), tab, claims=a, premiums=b
    )
    found = mcdoc.Sample({"a": a, "b": b}).ratio("a", "b")
    assert run(code, tab)[:2] == pytest.approx([1.6, found.se], abs=0.005)


@pytest.mark.parametrize("tab", ["NumPy", "R"])
def test_clusters_of_ones_own_with_text_labels(run, tab):
    scores = np.array([[1, 5, 9], [3, 6, 14], [2, 4, 10]])
    labels = list("abc") * 3
    code = example("dependent-draws", "clusters", tab)
    code = with_data(code, tab, question=labels, right=scores.ravel())
    expected = stats.sem(scores, axis=None), stats.sem(scores.mean(axis=0))
    assert run(code, tab) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("tab", ["NumPy", "R"])
def test_a_sample_size_is_found_for_another_trial_or_the_sizes_are_refused(run, tab):
    code = example("power", "a-design-with-no-formula", tab)

    def z_test(effect):
        own = (
            f"function(n) rnorm(1, {effect} * sqrt(n)) > 1.96"
            if is_r(tab)
            else f"lambda rng, n: rng.normal({effect} * n**0.5) > 1.96"
        )
        return run(re.sub(r"(?m)^(found .*?\()trial", rf"\1{own}", code), tab)

    n, low, high = z_test(0.22)  # by the formula it needs 163, with an SE of 3.4
    assert low < n < high < low + 20 and abs(n - 163) <= 4 * 3.4
    with pytest.raises(ValueError, match="both sides"):
        z_test(0.1)
