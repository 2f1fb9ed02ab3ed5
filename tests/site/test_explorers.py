import itertools
import json
import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

import mcdoc
from scripts.freshness import ROOT


def numbers(locator):
    return [
        float(x.replace(",", ""))
        for x in re.findall(r"\d[\d,]*(?:\.\d+)?", locator.inner_text())
    ]


@pytest.mark.parametrize("length", [0.5, 1, 2])
def test_needles_find_the_exact_chance_and_repeat_from_their_seed(visit, length):
    page = visit("notes/estimating/", has_touch=True, reduced_motion="reduce")
    page.locator("[name=needle]").fill(str(length))
    page.locator("[name=seed]").fill("1")
    readout = page.locator("#buffon .readout")
    page.get_by_role("button", name="Drop 10,000").tap()
    first = hits, drops, _, exact, pi, _ = numbers(readout)
    truth = mcdoc.problems.buffon(length).exact
    se = mcdoc.standard_error(truth, drops)
    assert exact == round(truth, 4) and abs(hits / drops - truth) < 4 * se
    assert abs(pi / math.pi - 1) < 4 * se / (truth if length <= 1 else 1 - truth)

    for name in ["Start again", "Drop 10,000"]:
        page.get_by_role("button", name=name).press("Enter")
    assert numbers(readout) == first
    page.locator("[name=seed]").fill("x")
    expect(page.locator("#buffon .problem")).to_contain_text("whole number")


def test_each_visit_has_its_own_needles(visit):
    page, seeds = visit("notes/estimating/"), set()
    for _ in range(3):
        seeds.add(int(page.locator("[name=seed]").input_value()))
        page.reload()
    assert len(seeds) > 1


def test_the_home_page_first_shows_the_runs_that_its_code_makes(visit):
    page = visit("")
    expect(page.locator("#runs .thin, #runs .thick")).to_have_count(100)
    *_, printed, _ = numbers(page.locator(".output code"))
    assert numbers(page.locator("#runs .readout")) == [printed, 100]
    assert page.locator("#runs .thick").count() == printed
    expect(visit("", java_script_enabled=False).locator("#runs .plot")).to_be_visible()


def test_about_one_interval_in_twenty_misses_as_a_visitor_draws_again(visit):
    page = visit("")
    page.evaluate(
        """async () => {
            const { generator } = await import("./assets/js/random.js");
            Math.random = generator(1);
        }"""
    )
    for _ in range(29):
        page.get_by_role("button", name="Draw again").click()
    latest, _, misses, runs, percent = numbers(page.locator("#runs .readout"))
    assert latest == page.locator("#runs .thick").count()
    assert runs == 3000 and percent == round(misses / 30, 1)
    hits = np.arange(1001)
    covers = stats.binom.cdf(hits, 1000, 1 / 6) >= 0.025
    covers &= stats.binom.sf(hits - 1, 1000, 1 / 6) >= 0.025
    chance = stats.binom.pmf(hits[~covers], 1000, 1 / 6).sum()
    assert abs(misses / runs - chance) < 4 * mcdoc.standard_error(chance, runs)


def test_rare_runs_often_see_no_hit(visit):
    page = visit("notes/why-it-converges/")
    page.select_option("[name=p]", "0.001")
    expect(page.locator("#running .faint")).to_have_count(40)
    *_, empty, expected = numbers(page.locator("#running .readout"))
    assert expected == round(40 * 0.999**1000, 1)
    assert abs(empty - expected) < 4 * 40 * mcdoc.standard_error(0.999**1000, 40)


@pytest.mark.slow
def test_the_plan_for_a_probability_agrees_with_mcdoc_on_a_grid(visit, address):
    grid = [
        (p, error * (p if relative else 1), level)
        for p, error, relative, level in itertools.product(
            [0, 1e-9, 1e-5, 0.001, 0.05, 0.3, 0.5, 0.95, 0.9999, 1],
            [0.3, 0.05, 0.01, 0.001],
            [False, True],
            [0.5, 0.9, 0.95, 0.999],
        )
        if (p or not relative) and (p, error, relative) != (1e-9, 0.001, True)
    ]
    grid += [(0.5, 1e-5, 0.95), (0.5, 2e-5, 0.95), (0.999, 1e-6, 0.9)]
    rng = np.random.default_rng(1)
    for p in 10 ** rng.uniform(-7, 0, 100):
        grid.append((p, p * 10 ** rng.uniform(-3.5, 0), 0.95))
    found = visit("").evaluate(
        """async ([url, grid]) => {
            const { drawsNeeded, isClearCut } = await import(url);
            return grid.map((row) => {
                const n = drawsNeeded(...row);
                return [n, isClearCut(n, ...row)];
            });
        }""",
        [f"{address}assets/js/binomial.js", grid],
    )
    for (p, error, level), (n, is_exact) in zip(grid, found, strict=True):
        expected = mcdoc.draws_needed(p, abs_error=error, level=level)
        assert n == (expected if is_exact else pytest.approx(expected, rel=1e-7))
        assert is_exact or n > 1e7


def test_numbers_are_read_as_people_write_them(visit, address):
    readings = {
        1000: ["10³", "10^3", "10**3", "1,000", "1 000", "1e3", "\uff11\uff10^3"],
        1e-6: ["1/1,000,000", "1 in 1,000,000", "10⁻⁶", "10^(-6)", "1/10^6", "1e−6"],
        2.5e-5: ["2.5 × 10⁻⁵", "2.5x10^-5", "2.5*10**-5", "0.0025 %"],
        0.5: ["½", "1 / 2", "±.5", "+/- 50%"],
        None: ["0,05", "0,050", "1,00", "1½", "10₃", "2³", "1/2/3", "0/0", "1 2", "%"],
    }
    found = visit("").evaluate(
        """async ([url, texts]) => {
            const { parse } = await import(url);
            return JSON.stringify(texts.map((row) => row.map((x) => parse(x).value)));
        }""",
        [f"{address}assets/js/numbers.js", list(readings.values())],
    )
    assert json.loads(found) == [[x] * len(texts) for x, texts in readings.items()]


def test_the_coverage_explorer_shows_what_mcdoc_computes(visit):
    page = visit("notes/intervals/")
    page.get_by_label("clopper-pearson", exact=True).press("Space")
    readout = page.locator("#coverage .readout")
    expect(readout).to_contain_text("smallest 95.08%")
    expect(readout).to_contain_text("wald: average 90.06%")  # 0.900587, by mpmath
    expect(page.locator("#coverage .thin")).to_have_count(3)

    page.get_by_label("wilson", exact=True).check()
    page.select_option("[name=n]", "100")
    for method, least in [("wilson", "83.79%"), ("wald", "0.00%")]:
        line = page.locator("#coverage .key", has_text=f"{method}:")
        expect(line).to_contain_text(f"smallest {least}")
        row = page.locator("tr", has=page.get_by_role("cell", name=method, exact=True))
        expect(row.first).to_contain_text(least)


@pytest.mark.parametrize("n", [10, 50])
def test_the_least_and_average_coverage_are_those_of_a_very_fine_grid(n):
    curves = json.loads((ROOT / f"site/data/edges/coverage-{n}.data.json").read_bytes())
    k, p = np.arange(n + 1)[:, None], np.arange(0.5, 40_000) / 40_000
    chances = stats.binom.pmf(k, n, p)
    for method, curve in curves.items():
        low, high = mcdoc.interval(k, n, method=method)
        coverage = (chances * ((low <= p) & (p <= high))).sum(axis=0)
        assert curve["average"] == pytest.approx(coverage.mean(), abs=2e-5)
        # The slope is at most n, and the grid comes within a step of each dip.
        assert -1e-8 <= coverage.min() - curve["least"] <= n / 40_000


@pytest.mark.parametrize(
    ("path", "field", "value"),
    [
        ("notes/estimating/", "needle", "0.5"),
        ("notes/why-it-converges/", "p", "0.01"),
        ("planner/", "error", "0.02"),
        ("notes/intervals/", "n", "10"),
        ("revise/cards/", "note", "2. Why it converges"),
    ],
)
@pytest.mark.slow
def test_after_back_the_results_are_those_of_the_inputs(
    visit, leave_and_return, path, field, value
):
    page = visit(path)
    control = page.locator(f".explorer [name={field}]")
    status = page.locator(".explorer [role=status]")
    expect(status).not_to_be_empty()
    default = status.text_content()
    if control.evaluate("(x) => x.matches('select')"):
        control.select_option(value)
    else:
        control.fill(value)
    expect(status).not_to_have_text(default)
    changed = status.text_content()
    leave_and_return(page)
    expect(control).to_have_value(value)
    expect(status).to_have_text(changed)
