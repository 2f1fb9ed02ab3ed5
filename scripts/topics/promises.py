"""The promises page, from the measurements that `make coverage` recorded."""

import json

import mcdoc
from mcdoc.studies.measures import TITLES
from scripts.benchmark import grid, plans
from scripts.benchmark.coverage import RESULTS
from scripts.outputs import Outputs
from scripts.typeset import describe


def make(out: Outputs) -> None:
    out.values(se=mcdoc.standard_error(0.95, 1000))
    gist = {}
    for group, cases in json.loads(RESULTS.read_text("utf-8")).items():
        rows = [
            {
                "Case": TITLES.get(case["case"], case["case"]),
                "Coverage": case["covered"] / case["runs"],
                "Unbounded": case["open"] / case["runs"],
                "Runs": case["runs"],
            }
            for case in cases
        ]
        out.table(group, rows, ["", ".1%", ".0%", ","])
        gist[group] = describe({x["Case"]: (x["Coverage"], x["Runs"]) for x in rows})
    for group, cases in json.loads(grid.RESULTS.read_text("utf-8")).items():
        rows = [
            {"Case": name} | {k: _cell(*counts) for k, counts in found.items()}
            for name, found in cases.items()
        ]
        out.table(f"grid_{group}", rows, [""] * len(rows[0]))
        gist[f"grid_{group}"] = describe(
            {
                f"{statistic}; {name}": (covered / grid.RUNS, grid.RUNS)
                for name, found in cases.items()
                for statistic, (covered, _) in found.items()
            }
        )
    pilots = json.loads(plans.RESULTS.read_text("utf-8"))
    rows = [
        {
            "Pilot": case["case"],
            "Enough": 1 - case["short"] / case["plans"],
            "Refused": 1 - case["plans"] / case["pilots"],
            "Cost": case["cost"],
        }
        for case in pilots
    ]
    out.table("plans", rows, ["", ".1%", ".0%", ".1f"])
    gist["plans"] = describe(
        {x["case"]: (1 - x["short"] / x["plans"], x["plans"]) for x in pilots}
    )
    out.values(pilots=plans.PILOTS, grid_runs=grid.RUNS, gist=gist)


def _cell(covered: int, unbounded: int) -> str:
    """Write a coverage, and in brackets any proportion of unbounded intervals."""
    bracket = f" ({unbounded / grid.RUNS:.0%})"
    return f"{covered / grid.RUNS:.1%}" + ("" if bracket == " (0%)" else bracket)
