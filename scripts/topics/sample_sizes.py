"""The search for a sample size, from the measurements that `make coverage` recorded."""

import json

from scripts.benchmark.sample_size import RESULTS
from scripts.outputs import Outputs
from scripts.typeset import describe

READINGS = {
    "error": "Search",
    "joined": "Grid",
    "fivefold": "Grid, 20,000",
    "fitted": "Grid, probit fit",
}


def make(out: Outputs) -> None:
    results = json.loads(RESULTS.read_text("utf-8"))
    runs = results["runs"]
    rows = [
        {
            "Case": case["case"],
            "True n": case["n"],
            "Error": case["error"],
            "Coverage": case["covered"],
            "Unbounded": case["open"],
        }
        for case in results["smooth"]
    ]
    out.table("smooth", rows, ["", ",", ".1f", ".1%", ".0%"])
    gist = {"smooth": describe({x["Case"]: (x["Coverage"], runs) for x in rows})}
    rows = [
        {
            "Rates": case["case"],
            "True n": case["trend"]["n"],
            "Error": case["trend"]["error"],
        }
        | {"Coverage": case["trend"]["covered"]}
        | {
            name.title(): f"{case[name]['n']} ({case[name]['covered']:.0%})"
            for name in ("first", "last")
        }
        for case in results["exact"]
    ]
    out.table("exact", rows, ["", ",", ".1f", ".1%", "", ""])
    gist["exact"] = describe({x["Rates"]: (x["Coverage"], runs) for x in rows})

    with_grid = [case for case in results["smooth"] if "joined" in case]
    rows = [
        {"Case": case["case"]}
        | {title: case[key] / case["n"] for key, title in READINGS.items()}
        for case in with_grid
    ]
    out.table("grid", rows, ["", *[".1%"] * 4])
    out.values(
        gist=gist,
        runs=runs,
        lowest=min(case["lowest"] for case in results["exact"]),
        **{
            key: min((case[key] / case["error"]) ** 2 for case in with_grid)
            for key in ("joined", "fitted")
        },
    )
