"""Each of the planner's answers is the package's, and its form is honest."""

import contextlib
import io
import itertools
import math
import re
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pandas as pd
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
    const box = form.querySelector("textarea");
    for (const { pilot, click, ...state } of states) {
        const before = box.value;
        const buttons = [...form.querySelectorAll(".problem button")];
        if (click) buttons.find((x) => x.textContent.includes(click)).click();
        form.reset();
        box.value = pilot ?? before;
        if (pilot !== undefined) box.dispatchEvent(new Event("input"));
        for (const name in state) form.elements[name].value = state[name];
        form.dispatchEvent(new Event("input"));
        do await new Promise((done) => scheduler.postTask(done, { delay: 1 }));
        while (form.matches(".busy"));
        const parts = ["problem", "readout", "call", "numbers", "methods", "summary"];
        answers.push(Object.fromEntries(parts.map((x) => [x, text(`.${x}`)])));
        if (/NaN|Infinity|undefined|null/.test(form.innerHTML)) {
            throw new Error(JSON.stringify(state));
        }
    }
    return answers;
}"""
PILOTS = Path(__file__).parent / "pilots"
NOTE_6 = "notes/how-many/"
CAUSES = "repeat|not independent|extreme|equal|tied|no hits|from 0|too few|over 1"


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
def planner(browser, address):
    """One page for all the tests that need no fresh one, and its script errors."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 800}), []
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.on("pageerror", lambda error: faults.append(error.message))
    page.goto(f"{address}planner/")
    return page, faults


@pytest.fixture
def answers_to(planner):
    """Fill in the form with each state in turn."""
    page, faults = planner
    yield lambda states: zip(states, page.evaluate(ASK, states), strict=True)
    assert not faults


@pytest.fixture
def empty_pilot(planner, answers_to):
    """The shared page, waiting for a pilot."""
    answers_to([{"ask": "pilot", "pilot": ""}])
    return planner[0]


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


def test_two_means_take_the_fewest_draws_for_students_t(answers_to):
    means = {"by": ["means"], "paired": ["no", "yes"]}
    states = grid("comparison", **means, gap=[1, 0.5, 1e-3, 900], sd_b=[1, 4])
    states += grid("comparison", **means, gap=[0.3, 7], power=[0.5], level=[0.5, 0.999])
    sizes = []
    for state, answer in answers_to(states):
        n = check(answer)
        sds = np.array([0.5] if state["paired"] == "yes" else [1, state.get("sd_b", 1)])
        both = np.array([n - 1, n])
        degrees = (both - 1) * sum(sds**2) ** 2 / sum(sds**4)
        critical = stats.t.isf((1 - state.get("level", 0.95)) / 2, degrees)
        shift = state["gap"] * np.sqrt(both / sum(sds**2))
        short, enough = stats.nct.sf(critical, degrees, shift)
        assert enough >= state.get("power", 0.9) and not short >= state.get(
            "power", 0.9
        )
        sizes.append(n)
    assert (sizes[2], sizes[8]) == (86, 5)  # R's power.t.test gives 85.03 and 4.91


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


def from_mcdoc(values, state, **labels):
    correlated = {"check": None, "independent": False, "chain": True}[state["order"]]
    draws = {"above": values > state["mark"], "below": values < state["mark"]}
    if state["target"] in draws and (correlated or "chain" in labels):
        sample = mcdoc.Sample(values, correlated=correlated, **labels)
        return sample.probability(lambda _: draws[state["target"]])
    draws = draws.get(state["target"], values)
    sample = mcdoc.Sample(draws, correlated=correlated, **labels)
    return sample.quantile(0.9) if state["target"] == "quantile" else sample.mean()


def agree(answer, state, values, **labels):
    """Hold a pilot's answer to the package's, and give its outcome."""
    target = {f"{state['pilot_kind']}_error": state["pilot_error"], "level": 0.9}
    try:
        result = from_mcdoc(values, state, **labels)
        expected = result.draws_needed(**target)
    except ValueError as error:
        cause = re.search(CAUSES, str(error))[0]
        assert cause.replace("no hits", "never saw") in answer["problem"], (
            state,
            error,
        )
        return cause
    if not np.ptp(result.interval()):
        assert expected == len(values) and "No more draws" in answer["readout"]
        assert not answer["problem"]
        return "tied"
    n = check(answer)
    assert n == pytest.approx(expected, rel=1e-9 if n > 1e8 else 0), state
    best = re.search(r"Best guess: ([\d,]+)", answer["readout"])[1].replace(",", "")
    assert int(best) == pytest.approx(
        result.draws_needed(**target, assurance=0.5), 1e-9
    )
    comment = re.search(r"# (mcdoc\..*)", answer["call"])[1]
    names = {"mcdoc": mcdoc, "values": values, "labels": next(iter(labels.values()), 0)}
    assert eval(comment, names) == expected
    shown = re.search(
        r"is (\S+) \(90% confidence interval (\S+) to (\S+)\)", answer["summary"]
    )
    low, high = result.interval(0.9)
    assert [float(x.replace(",", "")) for x in shown.groups()] == pytest.approx(
        [result.estimate, low, high], abs=(high - low) / 30
    )
    return "planned"


def questions(values, *kinds):
    small = 1e-3 * min(values.std() or 1, 1)
    return [
        {"ask": "pilot", "target": target, "order": order, "pilot_kind": kind}
        | {"mark": float(values[0]), "quantile": 0.9, "level": 0.9}
        | {"pilot_error": 0.05 if kind == "rel" else small}
        for target, order, kind in kinds
    ]


@pytest.mark.parametrize("step", [4, pytest.param(1, marks=pytest.mark.slow)])
def test_a_pilot_is_estimated_planned_and_refused_as_in_mcdoc(answers_to, step):
    outcomes = set()
    for values in (x.astype(float) for x in [*pilots()][1 % step :: step]):
        states = questions(
            values,
            ("mean", "check", "rel"),
            ("mean", "independent", "abs"),
            ("mean", "chain", "abs"),
            ("quantile", "check", "rel"),
            ("quantile", "chain", "abs"),
            ("above", "check", "rel"),
            ("below", "chain", "rel"),
        )
        states[0]["pilot"] = "\n".join(map(str, values))
        outcomes |= {agree(found, x, values) for x, found in answers_to(states)}
    assert len(outcomes) >= (7 if step == 1 else 4)


def grouped_pilots():
    rng = np.random.default_rng(1)
    scores = rng.normal(5, 1, (60, 8)) + rng.normal(size=(60, 1))
    asked = np.indices(scores.shape)[0]
    yield "cluster", scores.T.ravel(), asked.T.ravel()
    walkers = signal.lfilter([1], [1, -0.9], rng.normal(size=(500, 8)), axis=0) + 9
    walker = np.indices(walkers.shape)[1].ravel()
    yield "chain", walkers.ravel(), walker
    unequal = np.sort(rng.geometric(0.05, 900))
    yield (
        "cluster",
        rng.exponential(size=900) + rng.gamma(2, size=999)[unequal],
        unequal,
    )
    yield "cluster", 1.0 * (scores.ravel() > 5), asked.ravel()
    yield "chain", (walkers + np.arange(8)).ravel(), walker  # they disagree
    yield "chain", np.repeat(walkers[:, 0], 8), walker  # they had one seed
    yield "chain", walkers.T.ravel()[:1700], np.arange(1700) // 500


@pytest.mark.parametrize("count", [2, pytest.param(None, marks=pytest.mark.slow)])
def test_clusters_and_chains_are_allowed_for_as_in_mcdoc(answers_to, count):
    for kind, values, labels in [*grouped_pilots()][:count]:
        states = questions(
            values,
            ("mean", "check", "rel"),
            ("quantile", "check", "abs"),
            ("below", "check", "rel"),
        )
        rows = [f"g{label},{x}" for label, x in zip(labels, values, strict=True)]
        start = {"ask": "pilot", "pilot": "\n".join(["group,x", *rows])}
        states[0]["click"] = kind.capitalize()
        asked, *found = answers_to([start, *states])
        assert "The rows fall into" in asked[1]["problem"]
        for state, answer in found:
            agree(answer, state, values, **{kind: labels})


def test_chains_in_columns_are_planned_in_steps_of_each_chain(answers_to):
    path = PILOTS / "chains-in-columns.csv"
    chains = pd.read_csv(path).to_numpy()
    start = {"ask": "pilot", "pilot": path.read_text()}
    _, (_, answer) = answers_to([start, {"ask": "pilot", "click": "is a chain"}])
    sample = mcdoc.Sample(chains.T.ravel(), chain=np.repeat(range(4), 500))
    steps = math.ceil(check(answer, sample.mean().draws_needed(rel_error=0.01)) / 4)
    assert f"4 chains for {steps - 500:,} more steps, to {steps:,}" in answer["readout"]


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("clusters-in-rows.csv", "916 more questions of 5 answers each"),
        ("clusters-long.csv", "916 more questions of 5 answers each"),
        ("clusters-array.txt", "916 more rows of 5 results each"),
    ],
)
def test_clusters_are_planned_in_whole_clusters(answers_to, name, more):
    goal = {"ask": "pilot", "pilot_error": 0.02, "pilot_kind": "abs"}
    start = goal | {"pilot": (PILOTS / name).read_text()}
    _, (_, answer) = answers_to([start, goal | {"click": "luster"}])
    check(answer, 4877)
    assert more in answer["readout"]


def test_a_bare_number_beside_percentages_is_asked_about(answers_to):
    shares = np.random.default_rng(1).normal(5, 1, 100).round(2)
    text = "\n".join(f"{share}%" for share in shares)
    above = {"ask": "pilot", "target": "above", "pilot": text}
    states = [above | {"mark": mark} for mark in ("5", "5%", "0.05")]
    states += [{"ask": "pilot", "pilot_kind": "abs", "pilot_error": "1"}]
    bare, signed, decimal, error = (answer for _, answer in answers_to(states))
    assert "5% or 500%?" in bare["problem"] and "1% or 100%?" in error["problem"]
    n = mcdoc.Sample(shares > 5).mean().draws_needed(rel_error=0.01)
    assert check(signed) == check(decimal) == n


def test_the_methods_sentence_names_its_test(answers_to):
    states = grid("comparison", paired=["no", "yes"], power=["80%"])
    (_, separate), (_, paired) = answers_to(states)
    assert "z test of two proportions" in separate["methods"]
    assert "McNemar test" in paired["methods"]
    for answer in (separate, paired):
        assert "without continuity correction" in answer["methods"]
        assert "an 80% chance" in answer["readout"] and "a 5%" in answer["readout"]


def test_a_coverage_is_a_probability_and_the_level_is_explained(planner, answers_to):
    page = planner[0]
    expect(page.locator("label:has([value=probability])")).to_contain_text("coverage")
    for ask in ["probability", "mean", "nominal", "comparison", "clean", "pvalue"]:
        answers_to([{"ask": ask}])
        assert page.inner_text(".help").count("The confidence level") == 1


def test_a_pilot_that_is_enough_is_reported_at_its_own_size(answers_to):
    values = np.random.default_rng(1).normal(100, 1, 50)
    state = {"ask": "pilot", "pilot": " ".join(map(str, values)), "seconds": 1}
    ((_, answer),) = answers_to([state])
    n = check(answer, mcdoc.summarise(values).draws_needed(rel_error=0.01))
    assert f"We used 50 simulations, more than the {n} needed" in answer["methods"]
    assert "will take" not in answer["readout"]


@pytest.mark.parametrize(
    ("path", "saved", "call"),
    [
        (NOTE_6, "p=1E-5&error=.1&kind=rel&level=0.95&seconds=2", (1e-5, None, 0.1)),
        # The note forwards any query as it is, so the rest need not load it.
        (
            "planner/",
            "p=1e-6&error=10%25&kind=abs&level=95%25&seconds=",
            (1e-6, 0.1, None),
        ),
        ("planner/", "p=&error=0.7+%25&kind=nonsense", (None, 0.007, None)),
    ],
)
def test_an_address_saved_from_note_6_gives_its_answer(visit, path, saved, call):
    page = visit(f"{path}?{saved}#work-out-your-own")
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


def test_a_charts_labels_are_distinct_and_keep_clear_of_each_other(empty_pilot):
    page = empty_pilot
    page.locator("textarea").fill("2500000.1 2500000.7 2500000.2 2500000.4")
    chart = page.locator(".summary .chart")
    expect(chart.get_by_text("Estimate")).to_be_visible()
    # All at once, since the chart is drawn again when its size settles.
    labels = chart.evaluate(
        """chart => [...chart.querySelectorAll("text")].map(x => [
            x.matches(".end"), x.textContent, x.getBoundingClientRect().toJSON()])"""
    )
    (title,) = (box for _, text, box in labels if text == "Estimate")
    ticks = [(text, box) for is_tick, text, box in labels if is_tick]
    assert len({text for text, _ in ticks}) == len(ticks) > 1
    assert min(box["left"] for _, box in ticks) > title["right"]


def test_each_fault_is_named(answers_to):
    faults = [
        ({"p": "5"}, "add the % sign"),
        ({"p": "5 kg"}, "cannot be read"),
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
        ({"ask": "nominal", "actual": "95%"}, "no difference to detect"),
        ({"ask": "nominal", "actual": "0.9500000001"}, "over 10¹⁵"),
        ({"ask": "nominal", "power": "80"}, "If you mean 80%"),
        ({"ask": "comparison", "a": "0.73"}, "must differ"),
        ({"ask": "comparison", "paired": "yes", "disagree": "1%"}, "0.02 to 0.56"),
        ({"ask": "mean", "sd": "2 s", "mean_error": "10 ms"}, "same unit"),
        ({"ask": "mean", "sd": "1.5M"}, "without “M”"),
        ({"seconds": "3 m"}, "such as 2.5 s"),
        ({"ask": "clean", "level": "50%"}, "one-sided"),
        ({"ask": "clean", "limit": "1e-20"}, "over 10¹⁵"),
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


def test_a_number_may_be_written_in_words_or_with_its_unit(answers_to):
    limits = ["1 per 10,000", "1 in 10k", "100 ppm", "0,01 %", "1 out of 10 thousand"]
    states = grid("clean", limit=limits, seconds=["30 s", "0.5 minutes", "30000ms"])
    for _, answer in answers_to(states):
        assert "29,956" in answer["readout"] and "10 days" in answer["readout"]
    for _, answer in answers_to(grid("clean", limit=["one in a million", "1 in 1M"])):
        assert "2,995,731" in answer["readout"]
    states = grid("mean", sd=["1000 s", "$1,000"], mean_error=["10 s", "10,0"])
    for _, answer in answers_to(states):
        assert "38,415" in answer["readout"]


@pytest.mark.slow
def test_a_doubtful_number_is_asked_about(visit):
    page = visit("planner/?ask=clean")
    for text, answer in [("1 in 10.000", "10000"), ("99.99%", "Yes, 0.01%")]:
        page.get_by_label("Limit on the failure rate").fill(text)
        expect(page.locator(".readout strong")).to_be_hidden()
        page.get_by_role("button", name=answer).click()
        expect(page.locator(".readout strong")).to_have_text("N = 29,956")

    page.get_by_label("My own pilot").check()
    page.locator("textarea").fill("Kosten\n701,5\n963,2\n1.890,0\n1.264,9")
    page.locator("[name=target]").select_option("above")
    page.locator("[name=mark]").fill("1.250")
    page.get_by_role("button", name="1250").click()
    expect(page.locator(".summary")).to_contain_text("proportion above 1,250 is 0.5")


@pytest.mark.slow
def test_each_pilot_is_asked_about_afresh(visit):
    rng = np.random.default_rng(1)
    chain = signal.lfilter([1], [1, -0.95], rng.normal(size=500)) + 100
    page = visit("planner/?ask=pilot")
    for values in (np.sort(rng.normal(100, 1, 500)), chain):
        page.locator("textarea").fill(" ".join(map(str, values)))
        expect(page.locator(".problem")).to_contain_text("not independent")
        expect(page.locator(".readout strong")).to_be_hidden()
        page.get_by_role("button", name="Independent, but sorted").click()
        expect(page.locator(".readout strong")).to_be_visible()


def test_the_controls_correct_what_was_read(empty_pilot):
    page = empty_pilot
    receipt, about_clusters = page.locator(".receipt"), page.locator(".about-structure")
    page.get_by_role("button", name="Try an example").click()
    expect(receipt).to_contain_text("300 values")
    expect(about_clusters).to_be_hidden()  # as is its control, with one column
    rows = ["0;9;a", "1.500;3;a", "1.250;1;b", "2.125;4;a", "1.750;1;c", "3.5;6;d"]
    page.locator("textarea").fill("\n".join(rows))
    page.get_by_label("Column of results").select_option("column 1")
    page.get_by_label("The table has a heading").check()
    expect(receipt).to_contain_text("5 values of “0”, from 1.25 to 3.5")
    expect(about_clusters).to_be_visible()
    page.get_by_label("Rows to use").fill("2-5")
    page.get_by_label("Decimal mark").select_option(label="comma: 0,5")
    expect(receipt).to_contain_text("4 values of “0”, from 1,250 to 2,125")
    page.get_by_label("Keep some rows").select_option("a")
    page.get_by_label("Rows whose “a” is").select_option("a")
    expect(receipt).to_contain_text("2 values of “0”, from 1,500 to 2,125")
    expect(page.locator(".pilot .lit del")).to_have_text(["1.250", "1.750", "3.5"])
    assert "1.500" not in page.url and "2-5" not in page.url


@pytest.mark.slow
def test_the_layout_and_its_columns_can_be_stated(visit):
    page = visit("planner/?ask=pilot", viewport={"width": 360, "height": 640})
    page.locator("[type=file]").set_input_files(PILOTS / "chains-in-columns.csv")
    likeliest = page.locator(".problem button").first
    expect(likeliest).to_have_text("Each column is a chain")
    expect(likeliest).to_be_in_viewport(ratio=1)
    layout = page.get_by_label("Layout")
    layout.select_option(label="Each column is a chain")
    page.get_by_role("checkbox", name="chain2").uncheck()
    expect(page.locator(".receipt")).to_contain_text("“chain1”, “chain3” and “chain4”")
    expect(page.locator(".readout")).to_contain_text("each of your 3 chains")
    layout.select_option(label="One column")
    page.get_by_label("Column of results").select_option("chain1")
    expect(page.locator(".receipt")).to_contain_text("500 values of “chain1”")
    expect(layout).not_to_contain_text("chain2")  # which could not be labels


@pytest.mark.slow
def test_without_its_libraries_it_says_what_it_lacks(browser, address, withheld):
    withheld.add("papaparse.js")
    page = browser.new_page()
    page.goto(f"{address}planner/?ask=pilot")
    page.locator("textarea").fill("a;b\nu;1.5\nv;2.5")
    expect(page.locator(".problem")).to_contain_text("built without npm")
    page.locator("textarea").fill("b\n1.5\n2.5")
    expect(page.locator(".receipt")).to_contain_text("Read 2 values")


def test_on_a_phone_the_choices_are_explained_and_the_answer_is_in_view(visit):
    page = visit("planner/", viewport={"width": 360, "height": 640})
    for example in page.locator(".questions small").all():
        expect(example).to_be_visible()
    headline, problem = page.locator(".headline"), page.locator(".problem")
    expect(headline).to_be_in_viewport(ratio=1)
    page.get_by_label("Error you can accept").first.fill("0.02")
    expect(headline).to_have_text("N = 2,449 simulations")
    expect(headline).to_be_in_viewport(ratio=1)
    page.get_by_label("Rough probability").fill("7")
    page.evaluate("scrollTo(0, 0)")
    expect(problem).to_contain_text("add the % sign")
    expect(problem).to_be_in_viewport(ratio=1)
    page.get_by_label("My own pilot").check()
    expect(page.locator(".invitation")).to_be_in_viewport()
    assert not [
        url for url in page.fetched if re.search("libraries/|pilot/worker", url)
    ]


@pytest.mark.slow
def test_back_and_reload_keep_the_question_and_its_answer(visit, leave_and_return):
    page = visit("planner/")
    page.get_by_label("Which is better?").check()
    page.get_by_label("Compare their").select_option("means")
    page.get_by_label("Difference to detect").fill("0.2")
    page.reload()
    expect(page.get_by_label("Difference to detect")).to_have_value("0.2")
    expect(page.locator(".readout strong")).to_have_text("N = 527")

    page.get_by_label("My own pilot").check()
    page.locator("textarea").fill("98765\n98001\n97003")
    expect(page.locator(".receipt")).to_contain_text("Read 3 values")
    assert "987" not in page.url.partition("?")[2]
    leave_and_return(page)
    expect(page.locator("textarea")).to_have_value("98765\n98001\n97003")
    expect(page.locator(".summary")).to_contain_text("the mean is 97,9")
    page.get_by_label("Which is better?").check()
    expect(page.locator(".readout strong")).to_have_text("N = 527")


def test_a_pilot_is_asked_about_and_stays_text(empty_pilot):
    page = empty_pilot
    expect(page.locator(".results")).to_be_hidden()
    page.locator("textarea").fill("<img src=x>\tb\n1,234\t5\nNA\t6\n2,345\t9\n3,100\t7")
    for answer in ["<img src=x>", "Thousands", "Leave out 1 failed run"]:
        expect(page.locator(".results")).to_be_hidden()
        page.get_by_role("button", name=answer).click()
    expect(page.locator(".receipt")).to_contain_text("3 values of “<img src=x>”")
    expect(page.locator(".pilot .lit")).to_have_text(
        ["<img src=x>", "1,234 → 1234", "NA", "2,345 → 2345", "3,100 → 3100"]
    )
    expect(page.locator(".pilot del")).to_have_text(["NA", "6"])
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    (n,) = run(page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator(".readout strong")).to_have_text(f"N = {int(n):,}")
    page.get_by_role("button", name="Undo my choices").click()
    expect(page.locator(".problem")).to_contain_text("Which column contains")


@pytest.mark.parametrize("size", [30_000, pytest.param(10**6, marks=pytest.mark.slow)])
def test_a_long_pilot_comes_from_a_file_or_a_paste(empty_pilot, tmp_path, size):
    values = np.random.default_rng(1).exponential(size=size).round(6)
    text, path = "\r\n".join(["wait", *map(str, values)]), tmp_path / "pilot.txt"
    page = empty_pilot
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


@pytest.mark.slow
@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 360)])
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
