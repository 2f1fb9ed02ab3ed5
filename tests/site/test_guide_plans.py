"""The guide to choosing between plans, with each variation that its text describes."""

import heapq
import random
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import mcdoc
from scripts.freshness import ROOT
from scripts.topics import decisions
from tests.site.guides import is_near, program, run, snippet, statement, with_arguments

code = partial(snippet, "plans")
STUDY = statement("plans", "table")
STORED = with_arguments(STUDY, code("store="))
NEWSVENDOR = """
PLANS = {"few": 20, "some": 55, "more": 110, "many": 250, "most": 400}
BASELINE, BUDGET = "few", 203

def one_run(rng, plan):
    with open("calls", "a") as calls:
        calls.write(".")
    over = PLANS[plan] - rng.exponential(100, 200)
    return {"minutes": np.mean(np.maximum(over, -2 * over))}
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def calls():
    return len(Path("calls").read_text()) if Path("calls").exists() else 0


def cost(stock):
    return stock - 100 + 300 * np.exp(-stock / 100)


def test_plans_of_another_model_keep_to_the_budget():
    names, printed = run("plans", "", NEWSVENDOR)
    assert calls() == 200
    assert "May be the best: ['more']" in printed
    assert eval(code("runs.best()"), names) == ["most"]
    for row in names["summary"].query("method != 'few'").itertuples():
        exact = cost(names["PLANS"][row.method]) - (row.measure != "mean") * cost(20)
        assert abs(row.value - exact) < 4 * row.mcse


def test_the_checks_add_runs_and_change_no_result():
    _, plain = run("plans", "", NEWSVENDOR)
    _, checked = run("plans", "", NEWSVENDOR, with_arguments(STUDY, code("check=True")))
    assert checked == plain and calls() > 400


def test_the_queue_with_other_numbers_agrees_with_queueing_theory():
    plans = 'PLANS = {"today": (1, 1.0), "two": (2, 1.0), "fast": (1, 2.0)}'
    names, _ = run("plans", "", plans, "CUSTOMERS, WARM_UP, SERVICE = 1200, 200, 0.6")

    # M/M/1 stays s / (1 - s), and M/M/2 stays s / (1 - (s / 2) ** 2).
    exact = {"today": 0.6 / 0.4, "two": 0.6 / 0.91, "fast": 0.3 / 0.7}
    for plan, (desks, speed) in names["PLANS"].items():
        assert is_near(names["runs"][plan].mean(), exact[plan])
        assert decisions.long_run_stay(desks, 0.6 / speed) == pytest.approx(exact[plan])
    assert names["runs"].best(lowest=True) == ["fast"]


def test_the_differences_and_the_replications_that_they_need():
    names, _ = run("plans", then=code("gap = "))
    stay = {
        plan: decisions.long_run_stay(desks, names["SERVICE"] / speed)
        for plan, (desks, speed) in names["PLANS"].items()
    }
    gap, saving = names["gap"], eval(code("difference(BASELINE"), names)
    assert is_near(gap, stay["training"] - stay["two machines"])
    assert is_near(saving, stay["today"] - stay["two machines"])
    # The page quotes figures for the two leading plans, so its calls must name them.
    assert [*names["runs"].table.mean().nsmallest(2).index] == [*gap.names[::-1]]

    needed, guess = (eval(code(x), names) for x in ("=0.02)", "assurance="))
    assert needed == gap.draws_needed(decisions.MINUTES_MARGIN) > guess
    assert guess == pytest.approx(gap.draws * (1.96 * gap.se / 0.02) ** 2, rel=0.2)
    low, high = eval(code("gap.interval"), names)
    assert low < gap.interval().low < gap.interval().high < high


def test_an_event_loop_with_two_generators_meets_the_same_customers():
    def one_run(rng, desks):
        exec(code("rng.spawn"), names := {"rng": rng})
        now, free, stays, work = 0, [0.0] * desks, [], 0
        for _ in range(1200):
            now += names["arrivals"].exponential(1)
            work += (service := names["services"].exponential(2.4))
            heapq.heapreplace(free, leaves := max(now, free[0]) + service)
            stays.append(leaves - now)
        return {"minutes": np.mean(stays[200:]), "day": now, "work": work}

    table = mcdoc.study(one_run, {"desks": [3, 4]}, repeats=30, common="desks", rng=1)
    days = table.groupby("replicate")[["day", "work"]].nunique()
    assert (days == 1).all(axis=None) and table["day"].nunique() == 30
    for desks, minutes in table.groupby("desks")["minutes"]:
        assert is_near(mcdoc.summarise(minutes), decisions.long_run_stay(desks, 2.4))


def test_a_model_with_its_own_generator_is_paired_by_its_seed():
    seed = code("rng.integers")

    def one_run(rng, plan):
        return {"x": random.Random(eval(seed, {"rng": rng})).random()}

    table = mcdoc.study(one_run, {"plan": [1, 2]}, repeats=100, common="plan", rng=1)
    first, second = table.pivot(index="replicate", columns="plan")["x"].to_numpy().T
    assert (first == second).all() and stats.kstest(first, "uniform").pvalue > 0.001


def test_a_store_pays_only_for_new_runs_and_refuses_an_edit():
    run("plans", "", NEWSVENDOR, STORED)
    larger = NEWSVENDOR.replace("400}", '400, "twin": 110}').replace("203", "300")
    names, _ = run("plans", "", larger, STORED)
    assert calls() == 300
    assert names["runs"].table["twin"].equals(names["runs"].table["more"])
    with pytest.raises(mcdoc.ModelError, match="changed"):
        run("plans", "", larger.replace("-2 *", "-3 *"), STORED)


def test_a_run_that_raises_is_recorded_and_not_dropped():
    failing = NEWSVENDOR.replace("    return", "    assert over[0] > -400\n    return")
    with pytest.raises(ValueError, match="missing"):
        run("plans", "", failing, STORED)
    errors = eval(code('["error"]'), {"table": mcdoc.read_study("plans.sqlite")})
    assert calls() == 200 and errors.str.startswith("AssertionError").any()


def test_the_clear_losers_are_dropped_and_no_run_is_repeated():
    one_run = statement("plans", "one_run", "drop-losers")
    counted = "with open('calls', 'a') as calls: calls.write('.')\n    return"
    names, _ = run("plans", "drop-losers", one_run.replace("return", counted))

    table = mcdoc.read_study("stock.sqlite")
    counts = table["plan"].value_counts()
    assert names["plans"][0] == min(counts.index, key=cost)
    assert max(counts[20], counts[250]) <= 20
    assert calls() == len(table) < len(counts) * counts.max() / 2


@pytest.mark.slow
def test_the_rounds_seldom_drop_a_plan_that_is_tied_for_best(monkeypatch):
    dropped = 0
    for seed in range(60):
        Path(f"{seed}").mkdir()
        with monkeypatch.context() as patch:
            patch.chdir(f"{seed}")
            one_run = f"""def one_run(rng, plan):
                noise = rng.normal(size=(60, 6))[{seed}, plan]
                return {{"cost": max(plan - 2, 0) ** 2 / 4 + noise}}"""
            names, _ = run("plans", "drop-losers", one_run, "plans = [*range(6)]")
        dropped += 0 not in names["plans"]
    assert dropped <= 4


# This black box counts its calls in a file. While the file "hang" exists, it never
# returns from call number 71, so the test knows where the program was killed.
BLACK_BOX = """
import os, time
model = one_run

def one_run(rng, plan):
    with open("calls", "a") as calls:
        calls.write(".")
    while os.path.getsize("calls") > 70 and os.path.exists("hang"):
        time.sleep(0.1)
    return model(rng, plan)

"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("anchor", "before", "store"),
    [("", "table = ", "plans.sqlite"), ("drop-losers", "plans = [", "stock.sqlite")],
)
def test_a_killed_program_resumes_with_the_same_answer(
    monkeypatch, anchor, before, store
):
    text = program("plans", anchor).replace(before, BLACK_BOX + before, 1)
    if not anchor:
        text = text.replace("rng=1,", f"rng=1, {code('store=')},")
    Path("program.py").write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("MPLBACKEND", "agg")
    command = [sys.executable, "program.py"]

    Path("hang").touch()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 120
            while calls() <= 70 or len(mcdoc.read_study(store)) < 70:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
        finally:
            process.kill()
    Path("hang").unlink()
    resumed = subprocess.run(command, capture_output=True, text=True, check=True)

    # Only the run that was cut short is made twice.
    assert calls() == len(mcdoc.read_study(store)) + 1
    Path(store).unlink()
    assert resumed.stdout == run("plans", anchor)[1]


def test_the_output_and_the_report_wrap_on_a_phone(visit):
    page = visit("guides/plans/", viewport={"width": 390, "height": 800})
    overflows = page.locator("article :is(.output code, blockquote)").evaluate_all(
        "boxes => boxes.map(box => box.scrollWidth - box.clientWidth)"
    )
    assert overflows == [0, 0, 0]
