"""The evaluation and plans guides, with another model and other numbers put in."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from scripts.topics.decisions import long_run_stay, program, run

EVALUATION, PLANS = map(program, ["docs/guides/evaluation.md", "docs/guides/plans.md"])


def edited(code, *edits):
    """Replace each pattern, which must occur once."""
    for pattern, new in edits:
        code, count = re.subn(pattern, lambda _, new=new: new, code, flags=re.DOTALL)
        assert count == 1, pattern
    return code


def is_near(result, exact):
    return abs(result.estimate - exact) < 4 * result.se


@pytest.fixture
def evaluate(tmp_path):
    def from_file(answers, *edits):
        answers.to_csv(path := tmp_path / "answers.csv", index=False)
        reading = f"answers = pd.read_csv({str(path)!r})\nA, B, MARGIN = 'y', 'x', 0.01"
        return run(edited(EVALUATION, (r"rng = .*?MARGIN = [^\n]*", reading), *edits))

    return from_file


def graded(rng, chances, samples):
    """Give a row for each answer, from each model's chance on each question."""
    rows = [
        (model, f"q{q}", q // 10, i, int(rng.random() < p))
        for model, ps in chances.items()
        for q, p in enumerate(ps)
        for i in range(samples(p))
    ]
    columns = ["model", "question", "passage", "sample", "score"]
    return pd.DataFrame(rows, columns=columns)


def test_an_evaluation_that_sampled_hard_questions_more(evaluate):
    rng = np.random.default_rng(1)
    u = rng.random(900)  # the mean of u ** k is 1 / (k + 1)
    chances = {"x": u, "y": u**0.5, "z": u**2}
    names = evaluate(graded(rng, chances, lambda p: 8 if p < 0.4 else 2))

    assert is_near(names["lead"], 2 / 3 - 1 / 2)
    for model, exact in {"x": 1 / 2, "y": 2 / 3, "z": 1 / 3}.items():
        assert is_near(names["scores"][model].mean(), exact)
    assert "may be the best: ['y']" in names["printed"]


def test_questions_needed_follow_the_formula_on_the_page(evaluate):
    rng, n, between, within = np.random.default_rng(2), 1500, 0.02, 0.18
    rows = pd.MultiIndex.from_product(
        [["x", "y"], range(n), range(8)], names=["model", "question", "sample"]
    )
    score = (
        rng.normal(0, 1, (n, 1))
        + rng.normal(0, (between / 2) ** 0.5, (2, n, 1))
        + rng.normal(0, (within / 2) ** 0.5, (2, n, 8))
    )
    printed = evaluate(rows.to_frame().assign(score=score.ravel()))["printed"]

    plans = re.findall(r"([\d,]+) if sampled (\d)", printed)
    assert len(plans) == 4
    for needed, k in plans:
        exact = (between + within / int(k)) * (stats.norm.isf(0.025) / 0.01) ** 2
        # A plan adds about two standard errors of the pilot's variance.
        assert abs(int(needed.replace(",", "")) / exact - 1 - 2 * (2 / n) ** 0.5) < (
            4 * (2 / n) ** 0.5
        )


def pivoted(levels, cluster):
    return (
        r'"question", "model"\)\)',
        f"{levels!r}, 'model'), cluster={cluster!r})",
    )


def test_questions_that_share_a_passage(evaluate):
    rng = np.random.default_rng(3)
    chances = {model: rng.random(80).repeat(10) for model in "xy"}
    answers = graded(rng, chances, lambda _: 2)
    lead = evaluate(answers, pivoted(["passage", "question"], "passage"))["lead"]

    passages = answers.pivot_table("score", "passage", "model")
    assert lead.se == pytest.approx(stats.sem(passages["y"] - passages["x"]))
    assert is_near(lead, 0)


def test_a_benchmark_that_is_nearly_solved(evaluate):
    rng = np.random.default_rng(4)
    chances = {"x": rng.beta(0.97, 0.03, 150), "y": rng.beta(0.99, 0.01, 150)}
    answers = graded(rng, chances, lambda _: 8)
    names = evaluate(answers, pivoted(["question", "sample"], "question"))

    low, high = names["lead"].interval()
    assert -0.1 < low < 0.02 < high < 0.1


NEWSVENDOR = """
PLANS = {"few": 20, "some": 55, "more": 110, "many": 250, "most": 400}
BASELINE, BUDGET, MARGIN = "few", 203, 1
calls = []

def one_run(rng, plan):
    calls.append(plan)
    over = PLANS[plan] - rng.exponential(100, 200)
    return {"minutes": np.mean(np.maximum(over, -2 * over))}

table ="""


def test_plans_of_another_model_keep_to_the_budget():
    names = run(edited(PLANS, (r"PLANS = .*?table =", NEWSVENDOR)))

    def cost(plan):
        stock = names["PLANS"][plan]
        return stock - 100 + 300 * np.exp(-stock / 100)

    assert len(names["calls"]) == 200
    assert "may be the best: ['more']" in names["printed"]
    assert is_near(names["gap"], cost("some") - cost("more"))
    for row in names["summary"].query("method != 'few'").itertuples():
        exact = cost(row.method) - (row.measure != "mean") * cost("few")
        assert abs(row.value - exact) < 4 * row.mcse


def test_the_queue_with_other_numbers_agrees_with_queueing_theory():
    plans = 'PLANS = {"today": (1, 1.0), "two": (2, 1.0), "fast": (1, 2.0)}'
    names = run(edited(PLANS, (r"PLANS = \{.*?\}", plans), (r"200, 2\.4", "200, 0.6")))

    # M/M/1 stays s / (1 - s), and M/M/2 stays s / (1 - (s / 2) ** 2).
    exact = {"today": 0.6 / 0.4, "two": 0.6 / 0.91, "fast": 0.3 / 0.7}
    for plan, (desks, speed) in names["PLANS"].items():
        assert is_near(names["runs"][plan].mean(), exact[plan])
        assert long_run_stay(desks, 0.6 / speed) == pytest.approx(exact[plan])
    assert (names["first"], names["second"]) == ("fast", "two")
