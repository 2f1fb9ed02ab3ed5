import itertools
import json
import math
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

import mcdoc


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


def test_rare_runs_often_see_no_hit(visit):
    page = visit("notes/why-it-converges/")
    page.select_option("[name=p]", "0.001")
    expect(page.locator("#running .faint")).to_have_count(40)
    *_, empty, expected = numbers(page.locator("#running .readout"))
    assert expected == round(40 * 0.999**1000, 1)
    assert abs(empty - expected) < 4 * 40 * mcdoc.standard_error(0.999**1000, 40)


def test_the_calculator_agrees_with_mcdoc_on_a_grid(visit, address):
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


def test_the_calculator_asks_before_it_takes_a_huge_error_as_absolute(visit):
    page = visit("notes/how-many/")
    form, answer = page.locator("#calculator"), page.locator(".readout strong")
    size = form.locator(".chart").bounding_box()
    form.locator("[name=p]").clear()
    form.locator("[name=p]").press_sequentially("1e-6")
    form.locator("[name=error]").fill("10%")
    expect(form.locator(".problem")).to_contain_text("Did you mean a relative error")
    expect(answer).to_be_hidden()

    form.get_by_role("button", name="No, absolute").click()
    page.reload()
    expect(answer).to_have_text("N = 17")
    form.locator("[name=error]").fill("20%")
    form.get_by_role("button", name="Yes, relative").click()
    expect(answer).to_have_text(f"N = {mcdoc.draws_needed(1e-6, rel_error=0.2):,}")
    assert form.locator(".chart").bounding_box()["height"] == size["height"]
    expect(form.locator(".chart")).to_have_attribute(
        "viewBox", re.compile(f" {round(size['width'])} ")
    )


@pytest.mark.parametrize(
    ("state", "call"),
    [
        ({"p": "5%", "error": "0.7 %"}, "0.05, abs_error=0.007, level=0.95"),
        (
            {"p": "1E-5", "error": ".1", "kind": "rel"},
            "0.00001, rel_error=0.1, level=0.95",
        ),
        ({"p": " 0 ", "level": "0.99"}, "0, abs_error=0.01, level=0.99"),
        ({"p": "", "kind": "nonsense"}, "abs_error=0.01, level=0.95"),
    ],
)
def test_the_calculator_shows_a_call_that_gives_its_n(visit, state, call):
    page = visit(f"notes/how-many/?{urlencode(state)}")
    expect(page.locator(".call")).to_have_text(f"mcdoc.draws_needed({call})")
    n = eval(f"mcdoc.draws_needed({call})")
    expect(page.locator("#calculator .readout strong")).to_have_text(f"N = {n:,}")


def test_the_calculator_keeps_its_state_and_names_each_fault(visit):
    page = visit("")
    page.get_by_role("link", name="How many do I need?").click()
    page.get_by_label("Seconds per run").fill("2")
    page.reload()
    expect(page.locator("#calculator .readout")).to_contain_text("5.4 hours")
    for name, text, message in [
        ("p", "5", "add the % sign"),
        ("p", "0,05", "point for decimals"),
        ("p", "<b>x</b>", "“<b>x</b>” cannot be read"),
        ("error", "100%", re.compile(r"below 1, which is 100%\.$")),
        ("level", "100%", re.compile(r"below 100%.*write 95%\.$")),
        ("level", "1", re.compile(r"write 95%\.$")),
        ("level", "99", "If you mean 99%"),
        ("p", "-0.1", "from 0 to 1"),
        ("error", "", "missing"),
        ("error", "0", "above 0"),
        ("error", "1e-12", "over 10¹⁵"),
        ("level", "0.05", "write 95%"),
        ("seconds", "0", "above 0"),
    ]:
        field = page.locator(f"#calculator [name={name}]")
        before = field.input_value()
        field.fill(text)
        expect(page.locator("#calculator .problem")).to_contain_text(message)
        expect(page.locator("#calculator .readout")).to_be_hidden()
        field.fill(before)


def test_the_coverage_explorer_shows_what_mcdoc_computes(visit):
    page = visit("notes/intervals/")
    page.get_by_label("blaker").press("Space")
    page.select_option("[name=n]", "20")
    curve = mcdoc.coverage([i / 500 for i in range(1, 251)], 20, method="blaker")
    expect(page.locator("#coverage .readout")).to_contain_text(
        f"blaker: average {curve.mean():.1%}"
    )
    expect(page.locator("#coverage .thin")).to_have_count(3)

    page.get_by_label("wilson", exact=True).check()
    page.select_option("[name=n]", "100")
    for method, least in [("wilson", "83.9%"), ("wald", "0.1%")]:
        line = page.locator("#coverage .key", has_text=f"{method}:")
        expect(line).to_contain_text(f"least {least}")
        row = page.locator("tr", has=page.get_by_role("cell", name=method, exact=True))
        expect(row.first).to_contain_text(least)


@pytest.mark.parametrize(
    ("path", "field", "value"),
    [
        ("notes/estimating/", "needle", "0.5"),
        ("notes/why-it-converges/", "p", "0.01"),
        ("notes/how-many/", "error", "0.02"),
        ("notes/intervals/", "n", "10"),
        ("revise/cards/", "note", "2. Why it converges"),
    ],
)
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
