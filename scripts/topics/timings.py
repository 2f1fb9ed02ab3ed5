"""The benchmark page, from the measurements that `make benchmark` recorded."""

import json

from scripts.benchmark.run import RESULTS
from scripts.outputs import Outputs

NAMES = {
    "root_normal": "One normal",
    "two_normals": "Two normals",
    "two_poissons": "Two Poissons",
}


def make(out: Outputs) -> None:
    results = json.loads(RESULTS.read_text("utf-8"))
    for name, group in [("small", results["problems"]), ("large", results["large"])]:
        for unit, spec in [("seconds", ".2f"), ("megabytes", ",")]:
            rows = [
                {"Code": contender}
                | {NAMES[p]: group[p][contender][unit] for p in NAMES}
                for contender in group["root_normal"]
            ]
            out.table(f"{name}_{unit}", rows, ["", spec, spec, spec])

    first = {
        name: run["seconds"] for name, run in results["problems"]["root_normal"].items()
    }
    threads, dask = (run["seconds"] for run in results["dask"])
    out.values(
        machine=results["machine"],
        draws=results["draws"],
        repeats=results["repeats"],
        arrays=first["Two-line NumPy"] / first["mcdoc, 2 workers"],
        jit=first["Two-line NumPy"] / first["mcdoc jit, 2 workers"],
        dask=dask,
        dask_extra=dask / threads - 1,
        python_loop=[run["seconds"] for run in results["python_loop"]],
        study=[run["seconds"] for run in results["study"]],
    )
