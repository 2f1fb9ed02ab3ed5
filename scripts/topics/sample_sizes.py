"""The search for a sample size, from the trials that `make coverage` recorded."""

import json

from scripts.benchmark.sample_size import RESULTS
from scripts.outputs import Outputs
from scripts.typeset import describe

READINGS = {
    "error": "Search",
    "joined": "Grid",
    "fivefold": "Grid, 20,000",
    "fitted": "Grid, fitted",
}


def make(out: Outputs) -> None:
    results = json.loads(RESULTS.read_text("utf-8"))
    rows = [
        {
            "Case": case["case"],
            "n": case["n"],
            "Error": case["error"],
            "Covers": case["covered"],
            "Open": case["open"],
        }
        for case in results["smooth"]
    ]
    out.table("smooth", rows, ["", ",", ".1f", ".1%", ".0%"])
    gist = {"smooth": describe({row["Case"]: row["Covers"] for row in rows})}
    rows = [
        {
            "Rates": case["case"],
            "n": case["trend"]["n"],
            "Error": case["trend"]["error"],
        }
        | {"Covers": case["trend"]["covered"]}
        | {
            name.title(): f"{case[name]['n']} ({case[name]['covered']:.0%})"
            for name in ("first", "last")
        }
        for case in results["exact"]
    ]
    out.table("exact", rows, ["", ",", ".1f", ".1%", "", ""])
    gist["exact"] = describe({row["Rates"]: row["Covers"] for row in rows})

    raced = [case for case in results["smooth"] if "joined" in case]
    rows = [
        {"Case": case["case"]}
        | {title: case[key] / case["n"] for key, title in READINGS.items()}
        for case in raced
    ]
    out.table("grid", rows, ["", *[".1%"] * 4])
    out.values(
        gist=gist,
        runs=results["runs"],
        lowest=min(case["lowest"] for case in results["exact"]),
        **{
            key: min((case[key] / case["error"]) ** 2 for case in raced)
            for key in ("joined", "fitted")
        },
    )
