"""Each of the planner's answers is the package's, and its form is honest."""

import contextlib
import io
import itertools
import math
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import signal, stats

import mcdoc
from scripts.freshness import BUILD

ASK = """async (states) => {
    const form = document.forms.planner, answers = [];
    const text = (x) => form.querySelector(x).textContent;
    // Browsers limit how often the address may change.
    history.replaceState = () => {};
    for (const { pilot, ...state } of states) {
        const before = form.querySelector("textarea").value;
        form.reset();
        form.querySelector("textarea").value = pilot ?? before;
        for (const name in state) form.elements[name].value = state[name];
        form.dispatchEvent(new Event("input"));
        await new Promise((done) => scheduler.postTask(done));
        const parts = ["problem", "readout", "call", "numbers", "methods", "summary"];
        answers.push(Object.fromEntries(parts.map((x) => [x, text(`.${x}`)])));
        if (/NaN|Infinity|undefined|null/.test(form.innerHTML)) {
            throw new Error(JSON.stringify(state) + form.innerText);
        }
    }
    return answers;
}"""
CAUSES = (
    "start again|not independent|extreme|equal|tied|no hits|from 0|too few of|over 1"
)


def grid(ask, **choices):
    return [
        {"ask": ask} | dict(zip(choices, row, strict=True))
        for row in itertools.product(*choices.values())
    ]


def run(code, **names):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    return printed.getvalue().split()


def check(answer, expected=None):
    """Hold N to its call and its sentence, and the formula to its own numbers."""
    assert not answer["problem"]
    sign, shown = re.match(r"N ([=≈]) ([\d,]+)", answer["readout"]).groups()
    n, called = int(shown.replace(",", "")), int(run(answer["call"])[0])
    assert n == (called if sign == "=" else pytest.approx(called, rel=1e-5)), answer
    assert expected in (None, called), answer
    assert f" {shown} " in answer["methods"]
    working, value = answer["numbers"].replace(",", "").strip("= ").split(" ≈\xa0")
    working = re.sub(r"√([\d.]+)", r"√(\1)", working)
    python = working.translate({0xD7: "*", 0xB2: "**2", 0x2212: "-", 0x221A: "sqrt"})
    if "(1 - 2 * 0.5)" not in python:
        found = eval(python, {"sqrt": math.sqrt, "ln": math.log})
        assert found == pytest.approx(float(value), rel=0.01), answer
    return called


@pytest.fixture(scope="module")
def answers_to(browser, address):
    """Fill in the form with each state in turn, all in one page."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.goto(f"{address}planner/")

    def ask(states):
        answers = page.evaluate(ASK, states)
        assert not faults
        return zip(states, answers, strict=True)

    return ask


def test_a_probability(answers_to):
    states = grid(
        "probability", p=["", 0, 0.05, 1], error=[0.03, 1e-3], level=[0.5, 0.99]
    )
    states += grid("probability", p=[1e-6, 0.3], error=[0.1], kind=["rel"])
    states += grid("probability", p=[0.5], error=[1e-5])
    for _, answer in answers_to(states):
        check(answer)


def test_a_mean(answers_to):
    states = grid(
        "mean",
        sd=[0.2, 8.5, 3e4],
        mean_error=[0.005, 0.01, 0.2],
        mean_kind=["abs", "rel", "se"],
        mean=[-7],
        level=[0.8, 0.999],
    )
    for state, answer in answers_to(states):
        name = {"abs": "abs_error", "rel": "rel_error", "se": "se"}[state["mean_kind"]]
        given = {"sd": state["sd"], name: state["mean_error"], "level": state["level"]}
        check(answer, mcdoc.draws_needed(mean=-7, **given))
        assert "≈" not in answer["readout"] or name != "se"


@pytest.mark.parametrize(
    ("ask", "known", "true"),
    [("nominal", "nominal", "actual"), ("pvalue", "threshold", "pvalue")],
)
def test_a_rate_against_a_known_value(answers_to, ask, known, true):
    rates = {known: [0.95, 0.05, 1e-4], true: [0, 0.04, 0.051, 0.93, 1]}
    states = grid(ask, **rates, power=[0.9], level=[0.95])
    states += grid(
        ask, **{known: [0.05], true: [0.07]}, power=[0.5], level=[0.5, 0.999]
    )
    for state, answer in answers_to(states):
        _, a, b, power, level = state.values()
        check(answer, mcdoc.draws_to_detect(a, b, power=power, level=level))


def test_two_rates(answers_to):
    rest = {"power": [0.5, 0.8], "level": [0.9, 0.99]}
    states = grid("comparison", a=[0, 0.71], b=[1e-4, 0.73, 1], **rest)
    states += grid(
        "comparison", a=[0.71], b=[0.73], paired=["yes"], disagree=[0.02, 0.56], **rest
    )
    for state, answer in answers_to(states):
        given = {x: state.get(x) for x in ("a", "b", "disagree", "power", "level")}
        check(answer, mcdoc.draws_to_compare(**given))


def test_two_means_get_the_power_that_was_asked_for(answers_to):
    states = grid(
        "comparison", by=["means"], paired=["no", "yes"], gap=[0.05, 1e-3], sd_b=[1, 4]
    )
    for state, answer in answers_to(states):
        n = check(answer)
        sd = 0.5 if state["paired"] == "yes" else math.hypot(1, state["sd_b"])
        critical, shift = stats.t.isf(0.025, n - 1), state["gap"] * n**0.5 / sd
        assert stats.nct.sf(critical, n - 1, shift) == pytest.approx(0.9, abs=0.002)


def test_clean_runs_are_the_fewest_that_bound_the_rate(answers_to):
    states = grid("clean", limit=[0.3, 0.01, 3e-4, 1e-9], level=[0.6, 0.95, 0.9999])
    for state, answer in answers_to(states):
        n = check(answer)
        bounds = mcdoc.interval(
            0, [n, max(n - 1, 1)], level=state["level"], alternative="less"
        ).high
        assert bounds[0] <= state["limit"] < bounds[1]
        assert float(run(answer["call"])[1]) == bounds[0]


def pilots():
    rng = np.random.default_rng(1)
    chain = signal.lfilter([1], [1, -0.95], rng.normal(size=5000))
    yield from [rng.normal(3, 1, n) for n in (300, 12, 2)]
    yield from [rng.exponential(size=2000), -rng.lognormal(0, 1, 999)]
    yield from [rng.standard_cauchy(500), rng.poisson(2, 400), rng.normal(size=200)]
    yield from [1e-9 * rng.gamma(2, size=100), np.full(50, 2.5), np.zeros(40)]
    yield from [rng.random(700) < 0.1, np.sort(rng.random(100)), chain + 9, chain > 2]
    # Either side of what the test of dependence can see.
    for memory in (0.2, 0.25, 0.3, 0.35):
        yield signal.lfilter([1], [1, -memory], rng.normal(5, 1, 1000))
    yield rng.normal(size=4000) + np.linspace(5, 5.8, 4000)
    yield np.tile(rng.normal(5, 1, 100), 3)


def from_mcdoc(values, state):
    correlated = {"check": None, "independent": False, "chain": True}[state["order"]]
    draws = {"above": values > state["mark"], "below": values < state["mark"]}
    result = mcdoc.summarise(draws.get(state["target"], values), correlated=correlated)
    return (
        mcdoc.Quantile(0.9, sorted(values)) if state["target"] == "quantile" else result
    )


@pytest.mark.parametrize("step", [4, pytest.param(1, marks=pytest.mark.slow)])
def test_a_pilot_is_estimated_planned_and_refused_as_in_mcdoc(answers_to, step):
    outcomes = set()
    for values in (x.astype(float) for x in [*pilots()][1 % step :: step]):
        states = [
            {"ask": "pilot", "target": target, "order": order, "pilot_kind": kind}
            | {"mark": float(values[0]), "quantile": 0.9, "level": 0.9}
            | {
                "pilot_error": 0.05
                if kind == "rel"
                else 1e-3 * min(values.std() or 1, 1)
            }
            for target, order, kind in [
                ("mean", "check", "rel"),
                ("mean", "independent", "abs"),
                ("mean", "chain", "abs"),
                ("quantile", "check", "rel"),
                ("quantile", "independent", "abs"),
                ("above", "check", "rel"),
                ("below", "chain", "rel"),
            ]
        ]
        states[0]["pilot"] = "\n".join(map(str, values))
        for state, answer in answers_to(states):
            target = {f"{state['pilot_kind']}_error": state["pilot_error"]}
            try:
                result = from_mcdoc(values, state)
                expected = result.draws_needed(**target, level=0.9)
            except ValueError as error:
                cause = re.search(CAUSES, str(error))[0]
                assert cause in answer["problem"], (state, error)
                outcomes.add(cause)
                continue
            n = check(answer)
            assert n == pytest.approx(expected, rel=1e-9 if n > 1e8 else 0)
            comment = re.search(r"# (mcdoc\..*)", answer["call"])[1]
            assert eval(comment, {"mcdoc": mcdoc, "values": values}) == expected
            shown = re.search(
                r"is (\S+) \(90% interval (\S+) to (\S+)\)", answer["summary"]
            )
            low, high = result.interval(0.9)
            assert [float(x.replace(",", "")) for x in shown.groups()] == pytest.approx(
                [result.estimate, low, high], abs=(high - low) / 30
            )
            outcomes.add("planned")
    assert len(outcomes) >= (7 if step == 1 else 4)


def test_a_pilot_that_is_enough_is_reported_at_its_own_size(answers_to):
    values = np.random.default_rng(1).normal(100, 1, 50)
    state = {"ask": "pilot", "pilot": " ".join(map(str, values)), "seconds": 1}
    ((_, answer),) = answers_to([state])
    n = check(answer, mcdoc.summarise(values).draws_needed(rel_error=0.01))
    assert f"We used 50 simulations, more than the {n} needed" in answer["methods"]
    assert "will take" not in answer["readout"]


@pytest.mark.parametrize(
    ("saved", "call"),
    [
        ("p=1E-5&error=.1&kind=rel&level=0.95&seconds=2", (1e-5, None, 0.1)),
        ("p=1e-6&error=10%25&kind=abs&level=95%25&seconds=", (1e-6, 0.1, None)),
        ("p=&error=0.7+%25&kind=nonsense", (None, 0.007, None)),
    ],
)
def test_an_address_saved_from_note_6_gives_its_answer(visit, saved, call):
    page = visit(f"notes/how-many/?{saved}#work-out-your-own")
    n = mcdoc.draws_needed(call[0], abs_error=call[1], rel_error=call[2])
    expect(page.locator("#planner .readout strong")).to_have_text(f"N = {n:,}")
    expect(page.locator("#planner .readout")).to_be_visible()


def test_it_asks_before_it_takes_a_huge_error_as_absolute(visit):
    page = visit("planner/")
    form, answer = page.locator("#planner"), page.locator(".readout strong")
    chart = form.locator(".results .chart")
    size = chart.bounding_box()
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
    assert chart.bounding_box()["height"] == size["height"]
    expect(chart).to_have_attribute("viewBox", re.compile(f" {round(size['width'])} "))


def test_a_charts_labels_are_distinct_and_keep_clear_of_each_other(visit):
    page = visit("planner/?ask=pilot", viewport={"width": 360, "height": 800})
    page.locator("textarea").fill("2500000.1 2500000.7 2500000.2 2500000.4")
    chart = page.locator(".summary .chart")
    title = chart.get_by_text("Estimate").bounding_box()
    ticks = chart.locator(".end").all()
    assert len({tick.text_content() for tick in ticks}) == len(ticks) > 1
    assert min(x.bounding_box()["x"] for x in ticks) > title["x"] + title["width"]


def test_each_fault_is_named(answers_to):
    faults = [
        ({"p": "5"}, "add the % sign"),
        ({"p": "0,05"}, "point for decimals"),
        ({"p": "<b>x</b>"}, "“<b>x</b>” cannot be read"),
        ({"p": "-0.1"}, "from 0 to 1"),
        ({"error": "100%"}, r"below 1, which is 100%\.$"),
        ({"error": ""}, "missing"),
        ({"error": "1e-12"}, "over 10¹⁵"),
        ({"level": "100%"}, r"below 100%.*write 95%\.$"),
        ({"level": "1"}, r"write 95%\.$"),
        ({"level": "99"}, "If you mean 99%"),
        ({"seconds": "0"}, "above 0"),
        ({"ask": "mean", "sd": "1/0"}, "its size"),
        ({"ask": "mean", "mean_error": "10%"}, "Did you mean a relative"),
        ({"ask": "mean", "sd": "1e-6"}, "Did you mean a relative"),
        ({"ask": "mean", "mean_kind": "rel", "mean": "0"}, "For a bias"),
        ({"ask": "nominal", "actual": "95%"}, "from itself"),
        ({"ask": "nominal", "actual": "0.9500000001"}, "over 10¹⁵"),
        ({"ask": "nominal", "power": "80"}, "If you mean 80%"),
        ({"ask": "comparison", "a": "0.73"}, "must differ"),
        ({"ask": "comparison", "paired": "yes", "disagree": "1%"}, "0.02 to 0.56"),
        ({"ask": "clean", "level": "50%"}, "one-sided"),
        ({"ask": "clean", "limit": "1e-20"}, "over 10¹⁵"),
        (
            {"ask": "pilot", "pilot": "3 1 2", "target": "quantile", "order": "chain"},
            "needs independent",
        ),
    ]
    found = answers_to([state for state, _ in faults])
    for (_, answer), (_, message) in zip(found, faults, strict=True):
        assert re.search(message, answer["problem"]), message


def test_every_question_reads_numbers_alike_and_counts_its_time(answers_to):
    (_, clean), (_, pair), (_, mean) = answers_to(
        [
            {"ask": "clean", "limit": "1/1,000,000", "seconds": "10³"},
            {"ask": "comparison", "a": "71%", "power": "80%", "seconds": "1"},
            {"ask": "mean", "sd": "10³", "mean_error": "±10", "seconds": "1/10"},
        ],
    )
    assert "2,995,731" in clean["readout"] and "95 years" in clean["readout"]
    assert "7,911" in pair["readout"] and "4.4 hours" in pair["readout"]  # both methods
    assert "38,415" in mean["readout"] and "64 minutes" in mean["readout"]


def test_back_and_reload_keep_the_question_and_its_answer(visit, leave_and_return):
    page = visit("planner/")
    page.get_by_label("Which is better?").check()
    page.get_by_label("Compare their").select_option("means")
    page.get_by_label("Difference to catch").fill("0.2")
    for leave in (leave_and_return, type(page).reload):
        leave(page)
        expect(page.get_by_label("Difference to catch")).to_have_value("0.2")
        expect(page.locator(".readout strong")).to_have_text("N = 526")

    page.get_by_label("My own pilot").check()
    page.locator("textarea").fill("98765\n98001\n97003")
    expect(page.locator(".receipt")).to_contain_text("Read 3 values")
    assert "987" not in page.url.partition("?")[2]
    leave_and_return(page)
    expect(page.locator("textarea")).to_have_value("98765\n98001\n97003")
    expect(page.locator(".summary")).to_contain_text("the mean is 97,9")


def test_a_pilot_is_asked_about_and_stays_text(visit):
    page = visit(
        "planner/?ask=pilot", permissions=["clipboard-read", "clipboard-write"]
    )
    expect(page.locator(".results")).to_be_hidden()
    page.locator("textarea").fill("<img src=x>\tb\n1,234\t5\nNA\t6\n2,345\t9\n3,100\t7")
    for answer in ["<img src=x>", "A thousands separator", "Leave out 1 missing"]:
        expect(page.locator(".results")).to_be_hidden()
        page.get_by_role("button", name=answer).click()
    expect(page.locator(".receipt")).to_contain_text("1,234; 2,345; 3,100")
    expect(page.locator(".receipt")).to_contain_text("Took “<img src=x>”")
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    (n,) = run(page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator(".readout strong")).to_have_text(f"N = {int(n):,}")
    page.get_by_role("button", name="Ask me again").click()
    expect(page.locator(".problem")).to_contain_text("Which column")


@pytest.mark.parametrize("size", [30_000, pytest.param(10**6, marks=pytest.mark.slow)])
def test_a_long_pilot_comes_from_a_file_or_a_paste(visit, tmp_path, size):
    values = np.random.default_rng(1).exponential(size=size).round(6)
    text, path = "\r\n".join(["wait", *map(str, values)]), tmp_path / "pilot.txt"
    page = visit(
        "planner/?ask=pilot", permissions=["clipboard-read", "clipboard-write"]
    )
    path.write_text(text, "utf-16")
    page.locator("[type=file]").set_input_files(path)
    n = mcdoc.summarise(values).draws_needed(rel_error=0.01)
    expect(page.locator(".readout strong")).to_have_text(f"N = {n:,}")

    page.evaluate("(text) => navigator.clipboard.writeText(text)", f"{text}\n7")
    page.locator("textarea").press("Control+V")
    expect(page.locator(".receipt")).to_contain_text(f"Read {size + 1:,} values")
    expect(page.locator("textarea")).to_be_empty()

    with path.open("wb") as file:
        file.truncate(50_000_001)
    page.locator("[type=file]").set_input_files(path)
    expect(page.locator(".problem")).to_contain_text("over 50 MB")
    expect(page.locator(".summary")).to_be_hidden()


@pytest.mark.parametrize(
    ("theme", "width"),
    [pytest.param("light", 1280, marks=pytest.mark.slow), ("dark", 360)],
)
def test_a_pilot_and_its_question_are_accessible(visit, program, theme, width):
    program("npm")
    state = urlencode({"ask": "pilot", "pilot_kind": "abs"})
    screen = {"width": width, "height": 800}
    page = visit(
        f"planner/?{state}",
        color_scheme=theme,
        viewport=screen,
        reduced_motion="reduce",
    )
    page.add_script_tag(path=BUILD / "node_modules/axe-core/axe.min.js")
    for button in ["Try an example", "No, absolute"]:
        page.get_by_role("button", name=button).click()
        findings = page.evaluate("axe.run('#planner')")["violations"]
        assert [x["id"] for x in findings] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_without_javascript_it_is_a_table_of_formulas(visit):
    page = visit("planner/", java_script_enabled=False)
    expect(page.locator("#planner")).to_be_hidden()
    expect(page.locator("article tbody tr:has(math)")).to_have_count(7)
