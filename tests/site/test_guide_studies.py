"""The guide to a simulation study, with each variation that its text describes."""

import os
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mcdoc
from scripts.topics import decisions
from scripts.website.examples import blocks
from tests.site.guides import page, run, snippet, statement, with_arguments

code = partial(snippet, "studies")
STUDY = statement("studies", "table")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def first():
    return run("studies")[0]


def example(words):
    """Give the one program on the page that contains these words."""
    [found] = (x for x in blocks(page("studies"), "python") if words in x)
    return found


def variables(text, **names):
    exec(text, names)
    return names


def are_near(rows, exact):
    return len(rows) > 0 and (abs(rows["value"] - exact) < 4 * rows["mcse"]).all()


def test_the_first_study_agrees_with_students_distribution(first):
    summary = first["summary"]
    assert are_near(summary.query("measure == 'bias'"), 0)
    normal = summary.query("measure == 'coverage' and not skewed")
    assert are_near(normal, 1 - 2 * stats.t.sf(1.96, normal["n"] - 1))


def test_a_table_for_a_paper(first):
    call = code("mcdoc.report(")
    wide = eval(call, first)
    assert list(wide) == ["Measure", "skewed", "n = 10", "n = 100"]
    latex = eval(call + code(".to_latex"), first)
    assert all(cell in latex for cell in wide["n = 10"]) and "tabular" in latex
    by_method = eval("mcdoc.report(chosen, " + code('across="method"') + ")", first)
    assert list(by_method) == ["Measure", "n", "skewed", "all"]


@pytest.mark.slow
def test_a_dask_executor_gives_the_same_table(first):
    distributed = pytest.importorskip("dask.distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    with distributed.Client(protocol="tcp", set_as_default=False, **local) as client:
        call = with_arguments(STUDY, "workers=client.get_executor()")
        assert variables(call, **first, client=client)["table"].equals(first["table"])


@pytest.mark.slow
def test_with_workers_a_fit_that_crashes_python_is_a_failure(first):
    def replicate(rng, n, skewed):
        if n == 10 and skewed and rng.bit_generator.seed_seq.spawn_key[1] == 17:
            os._exit(1)
        return {"estimate": rng.normal()}

    call = with_arguments(STUDY, "workers=2")
    table = variables(call, **first | {"replicate": replicate})["table"]
    assert table["error"].count() == 1 and len(table) == len(first["table"])


@pytest.mark.slow
def test_every_core_gives_the_same_table(first):
    names, _ = run("studies", "", with_arguments(STUDY, code("workers=")))
    assert names["table"].equals(first["table"])


def study_of(value, *arguments):
    """Run the first program's study on a function that returns one more output."""
    replicate = f"""def replicate(rng, n, skewed):
        import time
        from scipy import stats
        treated, control = rng.normal(size=(2, n))
        return {{"estimate": treated.mean(), "seconds": {value}}}"""
    call = with_arguments(STUDY, "repeats=5", *arguments)
    return variables(
        f"{replicate}\n{call}", mcdoc=mcdoc, scenarios={"n": [9], "skewed": [0]}
    )["table"]


def test_a_library_call_must_be_given_the_generator():
    call = code("dunnett") + ".pvalue[0]"
    assert study_of(call)["seconds"].between(0, 1).all()
    unseeded = "stats.norm.rvs()"
    with pytest.raises(mcdoc.ModelError):
        study_of(unseeded)
    assert study_of(unseeded, code("check="))["seconds"].nunique() == 5


def test_a_running_time_is_not_compared():
    with pytest.raises(mcdoc.ModelError):
        study_of("time.perf_counter_ns() % 10**9")
    assert len(study_of("time.perf_counter_ns() % 10**9", code("timings="))) == 5


def test_the_replicates_that_detect_a_poor_coverage(first):
    n = eval(code("draws_to_detect"), first)
    assert n == decisions.studies(first)["needed"]
    rejects_below = stats.binom.ppf(0.025, n, 0.95)
    assert 0.9 <= stats.binom.cdf(rejects_below - 1, n, 0.93) < 0.93


def test_a_store_is_extended_read_and_kept_after_a_harmless_edit(capsys):
    text = example("means.sqlite")
    names = variables(text)
    assert "400 rows; the first 100 unchanged: True" in capsys.readouterr().out
    assert eval(code("read_study"), names).equals(names["more"])

    edited = text.replace("    return", "    print(end='')\n    return")
    with pytest.raises(mcdoc.ModelError, match="same_model"):
        variables(edited)
    accepted = edited.replace("store=store", f"store=store, {code('same_model')}")
    assert variables(accepted)["more"].equals(names["more"])


def test_a_method_that_is_added_later_sees_the_same_data():
    def study(*methods):
        def replicate(rng, n):
            x = rng.normal(size=n)
            return [{"method": f.__name__, "estimate": f(x)} for f in methods]

        store = f"{len(methods)}{methods[0].__name__}.sqlite"
        return mcdoc.study(replicate, {"n": [5, 9]}, repeats=50, rng=1, store=store)

    names = {"pd": pd, "table": study(np.mean), "extra": study(np.median)}
    summarise = partial(mcdoc.performance, truth=0, reference="mean")
    joined = summarise(eval(code("pd.concat"), names))
    assert joined.equals(summarise(study(np.mean, np.median)))


def test_failed_fits_flatter_the_value_but_not_the_limits():
    names = variables(example("did not converge"))
    coverage, table = names["coverage"], names["table"]
    assert abs(coverage["value"] - 0.92 / 0.97) < 4 * coverage["mcse"]
    assert coverage["low"] < 0.92 < 0.95 < coverage["high"]

    index = table.dropna(subset="error")["replicate"].iloc[0]
    with pytest.raises(RuntimeError, match="did not converge"):
        eval(code("mcdoc.replay"), names | {"scenario": {}, "index": index})


def test_which_missing_rows_are_failures():
    table = variables(example('"Student"').replace("2000", "20"))["table"]
    student, index = table["method"] == "Student", table["replicate"]

    def failures(rows):
        summary = mcdoc.performance(rows, truth=0).query("measure == 'bias'")
        return summary.set_index("method")["failed"].to_dict()

    blank = table.assign(estimate=table["estimate"].mask(student & (index == 3)))
    assert failures(blank) == {"normal": 0, "Student": 1}
    assert failures(table[~student | (index != 3)]) == {"normal": 0, "Student": 1}
    assert failures(table[~student | (index < 10)]) == {"normal": 0, "Student": 0}


def test_each_way_to_give_a_test_has_its_exact_power():
    names = variables(example('{"p": '))

    def power(table, *arguments):
        call = f"mcdoc.performance(table, {', '.join(arguments)})"
        return eval(call, {"mcdoc": mcdoc, "table": table}).query("measure == 'power'")

    def t_test(alpha):
        shifts = 5 * np.array([1e-9, 1, 4])
        return stats.ncf.sf(stats.f.isf(alpha, 1, 4), 1, 4, shifts)

    table = names["table"]
    assert are_near(names["summary"], t_test(0.05))
    assert are_near(power(table, code("level=")), t_test(0.01))
    flags = table.assign(rejects=table["p"] <= 0.05).drop(columns="p")
    assert are_near(power(flags, code("reject=")), t_test(0.05))

    z = np.random.default_rng(1).normal(size=2000)
    ratios = pd.DataFrame({"estimate": 1 + z / 10, "se": 0.1})
    assert are_near(power(ratios, "truth=1", code("null=")), 0.05)
    ratios["pvalue"] = stats.norm.sf(z)
    with pytest.raises(ValueError, match="pvalue"):
        power(ratios, "truth=1", code("null="))
    assert are_near(power(ratios, "truth=1", code("null="), code("p=None")), 0.05)


def test_the_coverages_overlap_but_their_difference_is_clear():
    chosen = variables(example('"Student"'))["chosen"].set_index(["measure", "method"])
    normal, student = (chosen.loc["coverage", x] for x in ("normal", "Student"))
    gap = chosen.loc["coverage_difference", "Student"]
    assert student["low"] < normal["high"] and gap["low"] > 0
    assert abs(gap["value"] - (2 * stats.t.sf(1.96, 29) - 0.05)) < 4 * gap["mcse"]


def test_a_plan_of_several_factors():
    text = f"""
def one_run(rng, desks, speed):
    return {{"estimate": rng.normal() + 1 / (desks * speed)}}

grid = {{"desks": [3, 4], "speed": [1.0, 2.0]}}
table = mcdoc.study(one_run, grid, repeats=20, rng=1, {code('common=["')})
summary = mcdoc.performance(table, {code('method=["')})"""
    gaps = variables(text, mcdoc=mcdoc)["summary"].query("measure == 'mean_difference'")
    exact = [1 / (desks * speed) - 1 / 3 for desks, speed in gaps["method"]]
    assert len(gaps) == 4 and gaps["value"].tolist() == pytest.approx(exact)


def test_the_means_error_in_many_scenarios():
    text = example("outliers").replace("plt.show()", "plt.close()")
    rows = variables(text)["summary"].query("measure == 'mse' and method == 'mean'")
    p, size = rows["outliers"], rows["size"]
    exact = (1 + size**2 * p * (1 - p)) / rows["n"] + (size * p) ** 2
    # Of 27 intervals at 95%, over four miss in only one study in a hundred.
    assert len(rows) == 27 and (~exact.between(rows["low"], rows["high"])).sum() <= 4


def test_a_table_from_a_file_gives_the_same_summary(first):
    renamed = first["table"].rename(columns={"estimate": "b", "se": "stderr"})
    renamed.assign(note="pilot").to_csv("study.csv", index=False)
    summary = eval(
        code('"stderr"'), {"mcdoc": mcdoc, "table": pd.read_csv("study.csv")}
    )
    pd.testing.assert_frame_equal(summary, first["summary"])
    assert eval(code('["read"]'), {"summary": summary})["se"] == "stderr"
    assert eval(code('["unread"]'), {"summary": summary}) == ["note"]
