"""The guide to a model evaluation, on files such as a reader would bring."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc
from scripts.topics import decisions
from tests.site.guides import is_near, program, run, snippet

code = partial(snippet, "evaluation")
[READ] = re.findall(r"answers = pd.read_csv\(.*\)", program("evaluation"))


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    """Run the program on a file, to whose table the line `added` is applied first."""
    monkeypatch.chdir(tmp_path)

    def from_file(answers, *changes, added=""):
        exec(added, names := {"answers": answers.copy()})
        names["answers"].to_csv("answers.csv", index=False)
        names, printed = run("evaluation", "", READ, *changes)
        return names | {"printed": printed}

    return from_file


def graded(rng, chances, samples):
    """Give a row for each answer, from each model's chance on each question."""
    rows = [
        (model, f"q{q:04}", q // 10, rng.random() < p)
        for model, ps in chances.items()
        for q, p in enumerate(ps)
        for _ in range(samples(p))
    ]
    return pd.DataFrame(rows, columns=["model", "question", "passage", "score"])


def test_an_evaluation_that_sampled_hard_questions_more(evaluate):
    rng = np.random.default_rng(1)
    u = rng.random(900)  # the mean of u ** k is 1 / (k + 1)
    chances = {"old": u, "new": u**0.5, "z": u**2}
    names = evaluate(graded(rng, chances, lambda p: 8 if p < 0.4 else 2))

    assert is_near(names["lead"], 2 / 3 - 1 / 2)
    for model, exact in {"old": 1 / 2, "new": 2 / 3, "z": 1 / 3}.items():
        assert is_near(names["scores"][model].mean(), exact)
    assert "May be the best: ['new']" in names["printed"]


@pytest.mark.parametrize("kind", [bool, float])
@pytest.mark.parametrize("samples", [1, 4])
def test_a_blank_counts_as_wrong_and_is_reported(evaluate, samples, kind):
    rng = np.random.default_rng(5)
    answers = graded(
        rng, dict.fromkeys(["old", "new"], rng.random(300)), lambda _: samples
    )
    answers["score"] = answers["score"].astype(kind)
    timed_out = answers.query("model == 'new' and score == 0").index[::2]
    blank = answers.assign(score=answers["score"].astype(object).drop(timed_out))

    names, whole = evaluate(blank), evaluate(answers)
    assert names["lead"].interval() == whole["lead"].interval()
    assert re.search(
        f"new: .*; {len(timed_out)} blank\nold: .*; 0 blank", names["printed"]
    )


def test_blanks_that_are_skipped_and_questions_that_are_left_out(evaluate):
    rng = np.random.default_rng(6)
    u = rng.random(600)
    answers = graded(rng, {"old": u, "new": u**0.5}, lambda _: 2)
    answers["score"] = answers["score"].astype(float).mask(rng.random(2400) < 0.3)

    with pytest.raises(ValueError, match="missing"):
        evaluate(answers, code("BLANK = np"))
    names = evaluate(answers, code("BLANK = np"), code("dropna"))
    assert is_near(names["scores"]["new"].mean(), 2 / 3)
    assert is_near(names["lead"], 2 / 3 - 1 / 2)


def test_a_question_that_a_model_was_never_asked_is_not_scored(evaluate):
    rng = np.random.default_rng(7)
    answers = graded(rng, {"old": rng.random(200), "new": rng.random(190)}, lambda _: 2)
    with pytest.raises(ValueError, match="missing"):
        evaluate(answers)
    assert evaluate(answers, code("dropna"))["scores"].draws == 190


def test_questions_needed_follow_the_formula_on_the_page(evaluate):
    rng, n, between, within = np.random.default_rng(2), 1500, 0.08, 0.72
    rows = pd.MultiIndex.from_product(
        [["old", "new"], range(n), range(8)], names=["model", "question", "sample"]
    )
    score = (
        rng.normal(0, 1, (n, 1))
        + rng.normal(0, (between / 2) ** 0.5, (2, n, 1))
        + rng.normal(0, (within / 2) ** 0.5, (2, n, 8))
    )
    answers = rows.to_frame(index=False).assign(score=score.ravel())

    for k, added in {8: "", 2: code(".head(")}.items():
        needed = eval(code("lead.draws_needed"), evaluate(answers, added=added))
        assert needed == decisions.questions_needed(answers, "new", "old", k)
        exact = (between + within / k) * (stats.norm.isf(0.025) / 0.02) ** 2
        # A plan adds about two standard errors of the pilot's variance.
        assert abs(needed / exact - 1 - 2 * (2 / n) ** 0.5) < 4 * (2 / n) ** 0.5


def test_questions_that_share_a_passage(evaluate):
    rng = np.random.default_rng(3)
    chances = {model: rng.random(80).repeat(10) for model in ("old", "new")}
    answers = graded(rng, chances, lambda _: 2)
    lead = evaluate(answers, code('["passage"'), code('cluster="passage"'))["lead"]

    passages = answers.pivot_table("score", "passage", "model")
    assert lead.se == pytest.approx(stats.sem(passages["new"] - passages["old"]))
    assert is_near(lead, 0)


def test_questions_that_are_sorted_by_difficulty(evaluate):
    rng = np.random.default_rng(8)
    u = np.sort(rng.random(500))
    answers = graded(rng, {"old": u, "new": u**0.5}, lambda _: 4)
    with pytest.raises(ValueError, match="correlated=False"):
        evaluate(answers)
    names = evaluate(answers, code("correlated=False"))
    table = names["table"]
    assert names["lead"].se == pytest.approx(stats.sem(table["new"] - table["old"]))


@pytest.mark.parametrize("samples", [1, 8])
@pytest.mark.parametrize("seed", range(3))
def test_a_benchmark_that_is_nearly_solved(evaluate, seed, samples):
    rng = np.random.default_rng(seed)

    def benchmark(n):  # the models score 98% and 99%
        chances = {"old": rng.beta(0.49, 0.01, n), "new": rng.beta(0.495, 0.005, n)}
        return graded(rng, chances, lambda _: samples)

    def as_advised(answers):
        changes = code('["question", "sample"]'), code('cluster="question"')
        return evaluate(answers, *changes, added=code("cumcount"))

    answers = benchmark(200)
    assert ("inf" in evaluate(answers)["printed"]) == (samples > 1)
    names = as_advised(answers)
    lead = names["lead"]
    low, high = lead.interval(0.999)
    assert "inf" not in names["printed"] and -0.2 < low < 0.01 < high < 0.2
    assert lead.draws_needed(abs_error=0.1) < lead.draws

    questions = eval(code("lead.draws_needed"), names) // samples
    planned = as_advised(benchmark(questions))["lead"]
    assert planned.within(0.02) and not planned.within(0.005)


def test_the_leaderboard_drops_the_clear_losers_and_keeps_the_best():
    names, _ = run("evaluation", "stop-early")
    assert max(names["SKILLS"], key=names["SKILLS"].get) in names["models"]
    assert sum("tiny" in row for row in names["rows"]) <= 400


def test_the_leaderboard_stops_when_one_model_is_left():
    names, _ = run("evaluation", "stop-early", "SKILLS = dict(a=0, b=2, c=0.5)")
    assert names["models"] == ["b"] and len(names["rows"]) < 1000


@pytest.mark.slow
def test_the_leaderboard_seldom_drops_a_model_that_is_tied_for_best():
    skills = "SKILLS = dict(a=1, b=1, c=1, d=0.8, e=0.5, f=0, g=-1)"
    seeds = (f"rng = np.random.default_rng({seed})" for seed in range(100))
    kept = [run("evaluation", "stop-early", skills, x)[0]["models"] for x in seeds]
    assert sum("a" not in models for models in kept) <= 5


def test_peeking_at_an_a_b_test_seldom_finds_a_false_winner():
    compare, interval = code("paired=False"), code("lead.interval")
    rng, false_winners = np.random.default_rng(9), 0
    for users in rng.random((40, 2, 2000)) < 0.3:
        looks = []
        for n in range(200, 2001, 200):
            names = {"mcdoc": mcdoc, "treated": users[0, :n], "control": users[1, :n]}
            exec(compare, names)
            looks.append(eval(interval, names))
        false_winners += any(not low <= 0 <= high for low, high in looks)
        assert looks[-1].high - looks[-1].low < 4 * 1.96 * (2 * 0.21 / 2000) ** 0.5
    assert false_winners <= 2
