"""The guides to starting, stopping, speed and existing results.

Each test makes a change that a guide suggests, with code that is taken from the page.
"""

import ast
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc
from tests.site.guides import page, program, run, snippet

Z = stats.norm()


def call(guide, anchor, name, *changes, without=""):
    """Write a program's first call of `mcdoc.name`, with some arguments changed.

    A positional argument replaces the first one.
    """
    nodes = ast.walk(ast.parse(program(guide, anchor)))
    calls = [x for x in nodes if isinstance(x, ast.Call)]
    named = (x for x in calls if ast.unparse(x.func) == f"mcdoc.{name}")
    old = min(named, key=lambda node: node.lineno)
    new = ast.parse(f"f({', '.join(changes)})", mode="eval").body
    keywords = {x.arg: x for x in old.keywords + new.keywords if x.arg != without}
    old.args[: len(new.args)], old.keywords = new.args, list(keywords.values())
    return ast.unparse(old)


def vary(guide, anchor, name, *changes, without=""):
    """Run a program, and give the result of its call with some arguments changed."""
    changed = call(guide, anchor, name, *changes, without=without)
    return run(guide, anchor, then=f"varied = {changed}")[0]["varied"]


def ask(guide, words, names):
    """Evaluate a piece of the page's inline code, among a program's variables."""
    return eval(snippet(guide, words), names)


def with_import(code, module, alias=""):
    """Let one line of code use a module that the page's program does not import."""
    return code.replace(f"{alias or module}.", f"__import__({module!r}).")


def is_near(result, exact):
    low, high = result.interval()
    return abs(result.estimate - exact) < high - low < np.inf  # about 4 SE


def half_width(result):
    low, high = result.interval()
    return (high - low) / 2


def test_start_names_every_call_that_runs_a_model_or_states_an_input():
    table = page("start").split("## Find the right call")[1].split("\n## ")[0]
    calls = """simulate probability expectation probability_within expectation_within
        rare_probability sample_size study sampler pert from_quantiles risk Correlated
        Sample.drivers plot.drivers Sample.summary plot.fan within simulate(until=)
        shortest_interval"""
    assert set(calls.split()) <= set(re.findall("`(.+?)`", table))


@pytest.mark.parametrize(
    ("words", "exact"),
    [
        ("stats.norm()", 0),
        ("stats.Normal()", 0),
        ("pert(10", (10 + 4 * 12 + 20) / 6),
        ("risk(0.1", 4),
        ("empirical(", 3),
    ],
)
def test_each_kind_of_input_reaches_the_function_as_one_array(words, exact):
    inputs = ask("start", words, vars(mcdoc) | {"stats": stats, "column": [1, 2, 6]})
    assert is_near(mcdoc.expectation(lambda x: x, inputs, draws=10**4, rng=1), exact)


def test_the_first_probability_answers_more_questions():
    example = "start", "estimate-a-probability"
    names, _ = run(*example)
    result, load = names["result"], names["inputs"]["load"]

    several = vary(*example, "probability", snippet("start", '"overload"'))
    assert several["fails"].hits == result.hits
    assert is_near(several["overload"], load.sf(8))

    exact = load.expect(lambda x: Z.cdf(x - 10), lb=6, conditional=True)
    assert is_near(vary(*example, "probability", snippet("start", "given=")), exact)
    unchecked = vary(*example, "probability", snippet("start", "check="))
    assert unchecked.hits == result.hits

    low, high = ask("start", "alternative=", names)
    assert low == 0 and result.estimate < high < result.interval().high
    draws = ask("start", "result.draws_needed", names)
    assert vary(*example, "probability", f"draws={draws}").within(rel_error=0.01)
    assert ask("start", "{result:", names).startswith(f"{result.estimate:.2%} (95% ")


def test_a_mean_takes_the_design_that_start_suggests():
    example = "start", "estimate-a-probability"
    names, _ = run(*example)
    changed = call(*example, "probability", snippet("start", "design="), "draws=2**16")
    mean = eval(changed.replace("probability", "expectation"), names)
    assert is_near(mean, names["inputs"]["load"].expect(lambda x: Z.cdf(x - 10)))


def test_a_stopped_probability_takes_another_level_or_several_events():
    example = "stopping", "a-rule-that-holds", "probability_within"
    surer = vary(*example, snippet("stopping", "level="))
    assert surer.level == 0.99 and surer.reached and is_near(surer, Z.cdf(1.6))

    events = vary(*example, snippet("stopping", '"low"'))
    assert is_near(events["low"], Z.cdf(-1)) and is_near(events["high"], Z.sf(2))
    assert all(x.reached and half_width(x) <= 0.01 for x in events.values())


def test_max_draws_counts_the_draws_that_fail_a_condition():
    example = "stopping", "when-the-draws-run-out", "probability_within"
    result = vary(*example, snippet("stopping", "given="))
    assert not result.reached and result.made == 10**6 > 100 * result.draws
    assert is_near(result, Z.sf(4) / Z.sf(3))


def test_one_mean_reaches_its_target_and_the_heavy_tailed_one_does_not():
    names, _ = run("stopping", "stop-a-mean")
    price, claim = names["price"], names["claim"]
    assert price.reached and is_near(price, Z.pdf(2.75) - 2.75 * Z.sf(2.75))
    assert not claim.reached and claim.interval().high == np.inf
    assert claim.draws == 10**6 and names["claims"].mean() == pytest.approx(6)


def test_each_output_of_a_stopped_mean_has_its_own_tolerance():
    outputs = "lambda x: {'price': 10 + x, 'delta': 0.5 + x / 5}"
    example = "stopping", "stop-a-mean", "expectation_within", outputs
    found = vary(*example, snippet("stopping", '"delta"'), without="rel_error")
    assert found["price"].within(0.01) and is_near(found["price"], 10)
    assert found["delta"].within(0.001) and is_near(found["delta"], 0.5)


def test_sobol_points_stop_a_mean_sooner():
    example = "stopping", "stop-a-mean"
    sobol = vary(*example, "expectation_within", snippet("stopping", "design="))
    assert sobol.reached and is_near(sobol, Z.pdf(2.75) - 2.75 * Z.sf(2.75))
    assert sobol.draws < run(*example)[0]["price"].draws / 2


@pytest.mark.parametrize("first", [10, 30])
def test_a_slow_simulator_runs_only_as_often_as_the_guide_says(first):
    options = snippet("stopping", "check=False"), snippet("stopping", f"draws={first}")
    changed = call("stopping", "stop-a-mean", "expectation_within", *options)
    sizes = []

    def payoff(x):
        sizes.append(len(x))
        return 100 + x

    result = eval(changed, {"mcdoc": mcdoc, "stats": stats, "payoff": payoff})
    assert result.reached and sum(sizes) == result.draws == first


def test_a_run_stops_on_a_clear_winner_but_not_with_sobol_points():
    model = "lambda x: {'lower': x, 'higher': 21 - x}"  # their means are 10 and 11
    until = snippet("stopping", "s.best")
    names, _ = run("stopping", "any-figure")
    changed = "stopping", "any-figure", "simulate", model, until
    sample = eval(call(*changed), names)
    assert sample.reached and sample.best(anytime=True) == ["higher"]
    with pytest.raises(ValueError, match="Sobol"):
        eval(call(*changed, "design='sobol'"), names)


def test_the_anytime_loop_stops_early_on_the_better_model():
    names, _ = run("stopping", "anytime")
    assert names["cases"] < 5000 and 0 < names["low"] < 0.06 < names["high"]
    interval = eval(f"lead.{snippet('stopping', 'interval(any')}", names)
    assert tuple(interval) == (names["low"], names["high"])


def test_workers_keep_the_random_numbers_and_a_chunk_changes_them():
    names, printed = run("speed", "use-every-core")
    (hits,) = set(map(int, printed.split()))
    example = "speed", "use-every-core", "probability"
    assert eval(call(*example, snippet("speed", "workers=")), names).hits == hits
    chunked = eval(call(*example, snippet("speed", "chunk=")), names)
    assert chunked.hits != hits and is_near(chunked, Z.sf(1))


def ruin_in_python(*changes):
    """Run the gambler's program with fewer draws, on two processes."""
    example = "speed", "write-one-draw-as-a-loop"
    fewer = call(*example, "probability", "draws=4000", "workers=2")
    return run(*example, *changes, f"ruin = {fewer}")[0]["ruin"]


def test_a_loop_runs_without_compiling():
    ruin = ruin_in_python(snippet("speed", "sampler(final_purse)"))
    assert is_near(ruin, mcdoc.problems.gamblers_ruin(10, 20, 0.49).exact)


def test_a_bound_setting_reaches_the_worker_processes():
    game = ast.parse(program("speed", "write-one-draw-as-a-loop")).body[1]
    game = ast.unparse(game).replace("purse = 10", "purse = start")
    game = game.replace("final_purse(rng)", snippet("speed", "(rng, start)"))
    ruin = ruin_in_python(game, with_import(snippet("speed", "start=5"), "functools"))
    assert is_near(ruin, mcdoc.problems.gamblers_ruin(5, 20, 0.49).exact)


@pytest.mark.slow
def test_the_methods_that_are_said_to_compile_do():
    pytest.importorskip("numba")
    methods = re.findall(r"`(\w+)`", re.search(r"\| Yes \|.*", page("speed"))[0])
    arguments = dict.fromkeys(["binomial", "negative_binomial"], "5, 0.5")
    arguments |= dict.fromkeys(["shuffle", "permutation"], "np.arange(3)")
    arguments |= dict.fromkeys(["uniform", "integers", "beta"], "1, 5")
    arguments |= {"random": "", "geometric": "0.5"}
    calls = ", ".join(f"rng.{x}({arguments.get(x, 2)})" for x in methods)
    draw = eval(f"lambda rng: ({calls})[0]", {"np": np})
    assert mcdoc.sampler(draw, jit=True)(np.random.default_rng(1), 3).shape == (3,)


def test_the_replacement_for_choice_compiles():
    pytest.importorskip("numba")
    names = {"items": np.array([1.0, 2.0, 6.0])}
    pick = eval(f"lambda rng: {snippet('speed', 'items[')}", names)
    picks = mcdoc.sampler(pick, jit=True)
    assert is_near(mcdoc.expectation(lambda x: x, picks, draws=10**4, rng=1), 3)


@pytest.mark.slow
def test_a_cluster_that_is_reached_by_its_address_counts_the_same_hits():
    distributed = pytest.importorskip("dask.distributed")
    code = program("speed", "use-many-machines")
    code = re.sub(r"Client\(.*?\)", snippet("speed", "Client("), code)
    local = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    with (
        pytest.importorskip("dask").config.set(),
        distributed.LocalCluster(n_workers=2, protocol="tcp", **local) as cluster,
    ):
        names = {"__name__": "__main__", "address": cluster.scheduler_address}
        exec(code, names)
    assert names["result"].hits == run("speed", "use-every-core")[0]["result"].hits


@pytest.fixture(scope="module")
def results():
    """The variables of the first program for existing results."""
    return run("own-results", "one-column")[0]


def test_a_table_from_a_file_gives_the_same_figures(results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(results["runs"]).to_csv("runs.csv", index=False)
    table = with_import(snippet("own-results", "read_csv"), "pandas", "pd")
    names, _ = run("own-results", "one-column", f"runs = {table}")
    assert str(names["sample"]) == str(results["sample"])


WAIT = stats.gamma(2, scale=3)


@pytest.mark.parametrize(
    ("words", "exact"),
    [
        ("wait.mean", WAIT.mean()),
        ("summarise", WAIT.mean()),
        ("wait.sd", WAIT.std()),
        ("wait.quantile", WAIT.ppf(0.8)),
        ("wait.probability", WAIT.sf(15)),
        ("wait.shortfall", WAIT.expect(lb=WAIT.ppf(0.95), conditional=True)),
    ],
)
def test_each_figure_of_a_column_is_near_its_exact_value(results, words, exact):
    assert is_near(ask("own-results", words, results), exact)


def test_a_column_gives_a_table_a_plot_and_a_best_guess_at_a_plan(results):
    table = ask("own-results", "wait.summary", results)
    assert table["estimate"][0] == results["wait"].mean().estimate
    assert ask("own-results", "exceedance", results).lines
    plan = f"figure.draws_needed(rel_error=0.05, {snippet('own-results', 'assurance')})"
    assert eval(plan, results) < results["needed"]


def test_each_way_to_relate_rows_allows_for_the_queues_dependence():
    example = "own-results", "a-chain-or-a-time-series"
    names, _ = run(*example)
    unrelated = call(*example, "Sample", without="chain")
    with pytest.raises(ValueError, match="independent"):
        eval(unrelated, names)

    def mean(words, without="chain"):
        how = snippet("own-results", words)
        return eval(call(*example, "Sample", how, without=without), names).mean()

    assert is_near(mean("chain=", ""), 3.2)  # the mean wait is 0.8² / (1 - 0.8)
    assert is_near(mean("cluster="), 3.2)
    names["waits"] = names["waits"][:, 0]
    assert is_near(mean("correlated=True"), 3.2)
    names["waits"] = np.sort(np.random.default_rng(1).exponential(3.2, 1000))
    assert is_near(mean("correlated=False"), 3.2)


def test_columns_are_compared_in_pairs_or_as_separate_sets():
    rng = np.random.default_rng(1)
    a, b = rng.normal(0, 3, 500) + rng.normal([[12], [10]], 1, (2, 500))
    sample = mcdoc.Sample({"a": a, "b": b})
    names = {"mcdoc": mcdoc, "sample": sample, "a": a, "b": b}
    paired = ask("own-results", "sample.difference", names)
    assert is_near(paired, 2) and is_near(ask("own-results", "ratio", names), 1.2)
    assert ask("own-results", "sample.best", names) == ["a"]
    names["b"] = rng.normal(10, 10**0.5, 300)
    separate = ask("own-results", "paired=False", names)
    assert is_near(separate, 2) and half_width(separate) > 2 * half_width(paired)
