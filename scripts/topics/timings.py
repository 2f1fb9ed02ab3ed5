"""The benchmark page, from the measurements that `make benchmark` recorded."""

import json
from typing import Any

from scripts.benchmark.run import RESULTS
from scripts.outputs import Outputs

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
        out.values(**{f"{name}_ratio": ours / theirs, f"{name}_best": ours})
    out.values(plain_numpy=groups["monthly"][0]["seconds"])


def _rare_events(out: Outputs, results: dict[str, Any]) -> None:
    problems = results["problems"]
    rows = [
        {
            "Problem": name,
            "Code": who,
            "Error": runs[who]["error"],
            "Covers": runs[who]["coverage"],
            "Seconds": runs[who]["seconds"],
        }
        for name, runs in problems.items()
        for who in ("mcdoc", "OpenTURNS")
    ]
    out.table("rare", rows, ["", "", ".1%", ".0%", ".2f"])
    ratios = [x["OpenTURNS"]["error"] / x["mcdoc"]["error"] for x in problems.values()]
    out.values(rare_ratios=[min(ratios), max(ratios)], rare_seeds=results["seeds"])
