"""The promises page, from the trials that `make coverage` recorded."""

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
                "Covers": case["covered"] / case["runs"],
                "Open": case["open"] / case["runs"],
                "Runs": case["runs"],
            }
            for case in cases
        ]
        out.table(group, rows, ["", ".1%", ".0%", ","])
        gist[group] = describe({row["Case"]: row["Covers"] for row in rows})
    for group, cases in json.loads(grid.RESULTS.read_text("utf-8")).items():
        rows = [
            {"Case": name} | {k: _cell(*counts) for k, counts in found.items()}
            for name, found in cases.items()
        ]
        out.table(f"grid_{group}", rows, [""] * len(rows[0]))
        gist[f"grid_{group}"] = describe(
            {
                f"{name}; {statistic}": covered / grid.RUNS
                for name, found in cases.items()
                for statistic, (covered, _) in found.items()
            }
        )
    rows = [
        {
            "Pilot": case["case"],
            "Short": case["short"] / case["plans"],
            "Refused": 1 - case["plans"] / case["pilots"],
            "Cost": case["cost"],
        }
        for case in json.loads(plans.RESULTS.read_text("utf-8"))
    ]
    out.table("plans", rows, ["", ".1%", ".0%", ".1f"])
    short = {row["Pilot"]: row["Short"] for row in rows}
    gist["plans"] = describe(short, "Short", worst=max)
    out.values(pilots=plans.PILOTS, grid_runs=grid.RUNS, gist=gist)


def _cell(covered: int, left_open: int) -> str:
    share = f"{left_open / grid.RUNS:.0%}"
    return f"{covered / grid.RUNS:.1%}" + ("" if share == "0%" else f" ({share})")
