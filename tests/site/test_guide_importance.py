"""Run the programs of the guide to rare events, and check what it says of them."""

import concurrent.futures
import multiprocessing

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import stats

import mcdoc
from scripts.website.examples import blocks
from tests.site.guides import assert_near, edited, filled, page, run, snippet

CLEARANCE = stats.norm(0.05, np.sqrt(0.007**2 + 0.005**2 - 2 * 0.6 * 0.007 * 0.005))
TOO_TIGHT = CLEARANCE.cdf(0.02)  # and a loose fit is equally likely
Z = stats.norm()


def shaft(*changes):
    return run("importance", "a-shaft-in-a-bore", *changes)


def test_the_search_finds_both_regions_of_the_shaft():
    names, printed = shaft()
    assert_near(names["result"], 2 * TOO_TIGHT)
    regions = eval(snippet("importance", ".regions"), names)
    assert printed.splitlines()[-2:] == list(map(str, regions))
    clearances = sorted(-np.diff(np.ravel(x.inputs))[0] for x in regions)
    assert clearances == pytest.approx([0.02, 0.08], abs=1e-4)

    ax = eval(snippet("importance", "plot.levels"), names)
    plt.close(ax.figure)
    chances = np.transpose(names["result"].levels)[1]
    assert chances[1:-1] / chances[:-2] == pytest.approx(0.1, abs=0.02)


def test_failure_modes_may_have_different_scales():
    where = "importance", "a-shaft-in-a-bore", "margin"
    margin = edited(*where, "0.080 - clearance", "1000 * (0.080 - clearance)")
    assert_near(shaft(margin)[0]["result"], 2 * TOO_TIGHT)


def test_20_000_draws_reach_one_in_a_million_with_correlated_inputs():
    sd = np.sqrt(2 + 2 * 0.5)  # of the log of the product
    names, _ = shaft(
        "parts = mcdoc.Correlated(dict.fromkeys('ab', stats.lognorm(1)), "
        "{('a', 'b'): 0.5}, kind='copula')",
        f"def margin(a, b): return {sd * Z.isf(1e-6)} - np.log(a * b)",
        edited("importance", "a-shaft-in-a-bore", "result", "200_000", "20_000"),
    )
    assert_near(names["result"], 1e-6)


@pytest.mark.parametrize("value", ["x[:, 0] > 25.09", "np.ones(len(x))"])
def test_a_function_with_no_slope_is_refused(value):
    with pytest.raises((TypeError, ValueError), match="margin"):
        shaft(f"def margin(x): return {value}")


def test_no_failure_found_has_the_interval_0_to_1():
    names, printed = shaft("def margin(x): return 1 + (x[:, 0] - 25) ** 2")
    assert "no failure found" in printed and names["result"].interval() == (0, 1)


def test_an_event_that_is_not_rare_is_counted():
    names, printed = shaft("def margin(x): return x[:, 0] - x[:, 1] - 0.047")
    assert "counted" in printed
    assert_near(names["result"], CLEARANCE.cdf(0.047))


def plain_margin(x):
    return [min(bore - shaft - 0.02, 0.08 - bore + shaft) for bore, shaft in x]


@pytest.mark.slow
def test_a_function_in_plain_python_runs_in_processes():
    pool = eval(snippet("importance", "ProcessPool"), {"concurrent": concurrent})
    parts = shaft()[0]["parts"]
    with pool(2, multiprocessing.get_context("spawn")) as workers:
        result = mcdoc.rare_probability(
            plain_margin, parts, draws=50_000, rng=1, workers=workers
        )
    assert_near(result, 2 * TOO_TIGHT)


def test_both_tabs_give_the_normal_tail():
    section = page("importance").split("{#the-idea}")[1].split("\n## ")[0]
    plain, packaged = blocks(section, "python")
    exec(filled(plain, importance={"threshold": Z.isf(1e-9)}), names := {})
    assert abs(names["terms"].mean() - 1e-9) < 4 * stats.sem(names["terms"]) < 1e-10
    exec(packaged, names)
    assert_near(names["result"], 1e-9)


@pytest.fixture(scope="module")
def proposals():
    return run("importance", "a-proposal-for-each-region")


def test_one_proposal_gives_half_the_probability_and_looks_as_good(proposals):
    names, printed = proposals
    tight, both = (
        mcdoc.importance(names["fails"], names["parts"], names[x], draws=10**5, rng=1)
        for x in ("tight", "both")
    )
    assert printed == f"{tight}\n\n{both}\n\n" and "largest weight" in printed
    assert_near(tight, TOO_TIGHT)
    assert_near(both, 2 * TOO_TIGHT)
    assert tight.effective_hits == pytest.approx(both.effective_hits, rel=0.1)


def test_a_wide_component_finds_the_region_that_was_missed(proposals):
    names, _ = proposals
    wide = stats.multivariate_normal(names["mean"], 9 * names["cov"])
    proposal = mcdoc.Mixture([names["tight"], wide])
    found = mcdoc.importance(
        names["fails"], names["parts"], proposal, draws=200_000, rng=1
    )
    assert_near(found, 2 * TOO_TIGHT)


def test_shifted_normals_suit_a_gumbel_load_and_a_shifted_gumbel_does_not():
    names, printed = run("importance", "inputs-that-are-not-normal")
    strength, load = names["strength"], names["load"]
    exact = strength.expect(load.sf, lb=100, ub=600, epsabs=0)
    assert float(printed.split()[0]) == pytest.approx(exact, rel=0.03)  # 4 SE

    shifted = [stats.lognorm(0.1, scale=245), stats.gumbel_r(245, 12)]
    poor = mcdoc.importance(np.less, [strength, load], shifted, draws=10**5, rng=1)
    assert poor.interval().high == 1


def test_the_poor_proposals_that_are_detected():
    def tail(proposal, draws):
        return mcdoc.importance(lambda x: x > 3, Z, proposal, draws=draws, rng=1)

    with pytest.raises(ValueError, match="proposal"):
        tail(stats.uniform(3, 0.3), 10_000)
    few, light = tail(stats.norm(3), 200), tail(stats.norm(3, 0.1), 100_000)
    assert few.effective_hits < 100 and few.interval().high == 1
    assert eval(snippet("importance", "pareto_k"), {"result": light}) > 0.5
    assert light.interval().high == 1
