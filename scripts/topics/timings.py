"""The benchmark page, from the measurements that `make benchmark` recorded."""

import json
from typing import Any

import pandas as pd
from scipy.stats import gmean

from mcdoc.estimators import _spikes
from scripts.benchmark import learnt_design
from scripts.benchmark.mean_problems import ROUGH, TUNED, UNSEEN
from scripts.benchmark.run import RESULTS
from scripts.outputs import Outputs
from scripts.typeset import two_digits

NAMES = {
    "root_normal": "One normal",
    "two_normals": "Two normals",
    "two_poissons": "Two Poissons",
}


def make(out: Outputs) -> None:
    results = json.loads(RESULTS.read_text("utf-8"))
    out.values(machine=results["machine"], repeats=results["repeats"])
    _draws_a_second(out, results)
    _asian_call(out, results["asian"])
    _rare_events(out, results["rare"])

    learnt = json.loads(learnt_design.RESULTS.read_text("utf-8"))
    tables = {who: pd.DataFrame(rows).T for who, rows in learnt.items()}
    out.values(runs={who: int(x["runs"].min()) for who, x in tables.items()})
    _equal_evaluations(out, tables["auto"], tables["sobol"], tables["net"])
    out.values(search=_spikes.MOST_PAIRS * (_spikes.BISECTIONS + 2))
    _to_a_tolerance(out, "default", tables["within"], tables["qmcpy"])
    _to_a_tolerance(out, "reliable", tables["within"], tables["reliable"])
    _qmcpy_at_its_limit(out, tables["reliable"])


def _label(problem: str) -> str:
    """Mark a problem that was held out of the tuning, or that is rough."""
    return problem + "*" * (problem in UNSEEN) + "†" * (problem in ROUGH)


def _equal_evaluations(out: Outputs, auto: Any, sobol: Any, net: Any) -> None:
    """Compare the designs' errors and intervals, at one number of evaluations."""
    rows = [
        {
            "Problem": _label(name),
            "Inputs": problem.dimension,
            "auto": two_digits(auto.gain[name]),
            "Apparent": two_digits(auto.shown[name]),
            "sobol": two_digits(sobol.gain[name]),
            "One scramble": two_digits(net.gain[name]),
            "Coverage": auto.covered[name] / auto.runs[name],
            "Width ratio": auto.spread[name],
        }
        for name, problem in (TUNED | UNSEEN).items()
    ]
    out.table("gains", rows, ["", "d", *[",.10g"] * 4, ".0%", ".1f"])
    sets = {"auto": list(TUNED), "rough": ROUGH, "unseen": list(UNSEEN)}
    for key, names in sets.items():
        a, s = auto.loc[names], sobol.loc[names]
        summary = {
            "problems": len(names),
            "draws": learnt_design.DRAWS,
            "gain": two_digits(gmean(a.gain)),
            "shown": two_digits(gmean(a.shown)),
            "most_spread": a.spread.max(),
            "most_over_plain": a.over_plain.max(),
            "over_net": gmean(a.gain / net.gain[names]),
            "over_sobol": gmean(a.gain / s.gain),
            "least_over_sobol": min(a.gain / s.gain),
            "covers": a.covered.sum() / a.runs.sum(),
            "width": gmean(a.width),
            "sobol_covers": s.covered.sum() / s.runs.sum(),
            "sobol_width": gmean(s.width),
        }
        out.values(**{key: summary})


def _to_a_tolerance(out: Outputs, key: str, ours: Any, theirs: Any) -> None:
    """Compare the cost of reaching a tolerance with QMCPy's."""
    columns = {"evaluations": ",.0f", "seconds": ".3f", "within": ".0f"}
    rows = [
        {"Problem": _label(name)}
        | {
            column.title(): " / ".join(
                f"{x[column][name]:{spec}}" for x in (ours, theirs)
            )
            for column, spec in columns.items()
        }
        for name in ours.index
    ]
    out.table(f"{key}_each", rows, ["", "s", "s", "s"])

    rows = []
    sets = {"Tuning set": list(TUNED), "Rough†": ROUGH, "Held out*": list(UNSEEN)}
    for label, names in sets.items():
        a, b = ours.loc[names], theirs.loc[names]
        within = (f"{x.within.sum() / x.runs.sum():.1%}" for x in (a, b))
        rows.append(
            {
                "Problems": label,
                "Evaluations": gmean(a.evaluations / b.evaluations),
                "Without checks": gmean((a.evaluations - a.checks) / b.evaluations),
                "Seconds": gmean(a.seconds / b.seconds),
                "Within": " / ".join(within),
            }
        )
    out.table(key, rows, ["", ".2f", ".2f", ".2f", "s"])


def _qmcpy_at_its_limit(out: Outputs, theirs: Any) -> None:
    """List the problems on which QMCPy ran out of points before it was reliable."""
    failed = theirs.runs - theirs.within > learnt_design.MOST_MISSES
    out.values(still_unreliable=list(theirs.index[failed]))


def _draws_a_second(out: Outputs, results: dict[str, Any]) -> None:
    problems = results["problems"]
    for unit, spec in [("seconds", ".2f"), ("megabytes", ",")]:
        rows = [
            {"Code": contender}
            | {NAMES[p]: problems[p][contender][unit] for p in NAMES}
            for contender in problems["root_normal"]
        ]
        out.table(f"small_{unit}", rows, ["", spec, spec, spec])

    first = {name: run["seconds"] for name, run in problems["root_normal"].items()}
    threads, dask = results["dask"]
    out.values(
        arrays=first["Two-line NumPy"] / first["mcdoc, 2 workers"],
        jit=first["Two-line NumPy"] / first["mcdoc jit, 2 workers"],
        short=[
            {
                "ms": 1000 * run["short_runs"]["seconds"] / run["calls"],
                "ratio": run["short_runs"]["seconds"] / run["plain_scipy"]["seconds"],
            }
            for run in results["short"]
        ],
        described=[
            run["described"]
            | {
                "ratio": run["described"]["seconds"]
                / run["described_by_hand"]["seconds"]
            }
            for run in results["described"]
        ],
        jobs={
            job: {"seconds": ours, "ratio": ours / by_hand}
            for job, (by_hand, ours) in results["jobs"].items()
        },
        designs=list(results["designs"].values()),
        large=threads,
        large_jit=results["large_jit"],
        dask=dask["seconds"],
        dask_keeping=results["dask_keeping"]["seconds"],
        python_loop=[run["seconds"] for run in results["python_loop"]],
        study=[run["seconds"] for run in results["study"]],
    )


def _asian_call(out: Outputs, groups: dict[str, list[dict[str, Any]]]) -> None:
    for name, runs in groups.items():
        rows = [
            {
                "Code": run["name"],
                "Seconds": run["seconds"],
                "Paths": run["paths"],
                "Within 0.002": f"{run['within']} of {run['runs']}",
            }
            for run in runs
        ]
        out.table(name, rows, ["", ".3f", ",", ""])
        ours, theirs = (
            min(run["seconds"] for run in runs if run["name"].startswith(who))
            for who in ("mcdoc", "QMCPy")
        )
        out.values(**{f"{name}_ratio": ours / theirs})
    seconds = {run["name"]: run["seconds"] for run in groups["monthly"]}
    gain = seconds["Plain NumPy"] / seconds["mcdoc, Sobol and control"]
    out.values(over_numpy=two_digits(gain))


def _rare_events(out: Outputs, results: dict[str, Any]) -> None:
    problems = results["problems"]
    rows = [
        {
            "Problem": name,
            "Code": who,
            "Error": runs[who]["error"],
            "Coverage": runs[who]["coverage"],
            "Seconds": runs[who]["seconds"],
        }
        for name, runs in problems.items()
        for who in ("mcdoc", "OpenTURNS")
    ]
    out.table("rare", rows, ["", "", ".1%", ".0%", ".2f"])
    ratios = [x["OpenTURNS"]["error"] / x["mcdoc"]["error"] for x in problems.values()]
    out.values(rare_ratios=[min(ratios), max(ratios)], rare_seeds=results["seeds"])
