"""The promises page, from the trials that `make coverage` recorded."""

import json

import mcdoc
from mcdoc.studies.measures import TITLES
from scripts.benchmark import plans
from scripts.benchmark.coverage import RESULTS
from scripts.outputs import Outputs


def make(out: Outputs) -> None:
    out.values(se=mcdoc.standard_error(0.95, 1000))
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
    out.values(pilots=plans.PILOTS)
