"""Time mcdoc beside NumPy, R and Numba, and write its results.

Run `make benchmark` on an idle Linux machine with R. It needs the extra `benchmark`,
and takes about 12 minutes.
"""

import json
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from scripts.benchmark import asian_call, rare_events
from scripts.benchmark.contenders import IN_R
from scripts.freshness import ROOT

RESULTS = ROOT / "scripts" / "benchmark" / "results.json"
LIBRARIES = ("NumPy", "SciPy", "Numba", "Dask", "QMCPy", "OpenTURNS")
DRAWS, REPEATS = 10**8, 3
TWO_LINE_REPEATS = 9  # its gigabytes of fresh memory make its time vary most
DISTRIBUTIONS = [
    ("uniform",),
    ("triang", 0.3),
    ("gamma", 2),
    ("skewnorm", 3),
    ("poisson", 4),
]


def measure(command: list[str]) -> dict[str, float]:
    """Run a command that prints times. Give the least, and its peak memory."""
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, text=True
    ) as child:
        assert child.stdout
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"This failed: {command}")
    # A virtual machine can take seconds to hand over fresh memory. A median would count
    # that against the contenders that keep all their draws.
    seconds = min(map(float, printed.split()))
    print(f"{seconds:7.2f} s  {command[-2:]}", flush=True)
    megabytes = usage.ru_maxrss * 1024 / 1e6  # Linux counts in KiB
    return {"seconds": round(seconds, 4), "megabytes": round(megabytes)}


def python(*call: str | float, repeats: int = REPEATS) -> dict[str, float]:
    """Time a function of `contenders` in a process of its own."""
    module = [sys.executable, "-m", "scripts.benchmark.contenders"]
    return measure([*module, json.dumps(call), str(repeats)])


def r(code: str) -> dict[str, float]:
    """Time R code in the same way."""
    timing = f"system.time(local({{ {code} }}))[['elapsed']]"
    return measure(
        ["Rscript", "-e", f"m <- {DRAWS}; cat(replicate({REPEATS}, {timing}))"]
    )


def side_by_side(problem: str) -> dict[str, dict[str, float]]:
    """Time every contender on one problem."""
    return {
        "Two-line NumPy": python("two_lines", DRAWS, problem, repeats=TWO_LINE_REPEATS),
        "Two-line R": r(IN_R[problem]),
        "Numba loop by hand": python("numba_loop", DRAWS, problem),
        "mcdoc, 1 worker": python("arrays", DRAWS, problem, 1),
        "mcdoc, 2 workers": python("arrays", DRAWS, problem, 2),
        "mcdoc jit, 1 worker": python("loop", DRAWS, problem, 1, True),
        "mcdoc jit, 2 workers": python("loop", DRAWS, problem, 2, True),
    }


def design_cost(draws: int, *dist: str | float) -> float:
    """Give the time of the slower design, over that of plain draws."""
    plain, *designs = (
        python("under_design", draws, design, *dist, repeats=7)["seconds"]
        for design in ("independent", "antithetic", "sobol")
    )
    return round(max(designs) / plain, 2)


def machine() -> str:
    """Describe the hardware and the versions."""
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    r_version = subprocess.check_output(
        ["Rscript", "-e", "cat(format(getRversion()))"], text=True
    )
    libraries = [f"{x} {version(x)}" for x in LIBRARIES]
    return (
        f"{os.cpu_count()} cores of {processor} and {memory:.0f} GiB, under "
        f"{platform.system()}, with Python {platform.python_version()}, "
        f"{', '.join(libraries)} and R {r_version}"
    )


def main() -> None:
    """Take every measurement in one run."""
    first, large = "root_normal", 10 * DRAWS
    results = {
        "machine": machine(),
        "draws": DRAWS,
        "repeats": REPEATS,
        "problems": {problem: side_by_side(problem) for problem in IN_R},
        "short": [
            {"draws": m, "calls": calls}
            | {name: python(name, m, calls) for name in ("plain_scipy", "short_runs")}
            for m, calls in [(1000, 1000), (10**5, 200)]
        ],
        "large_jit": python("loop", large, first, 2, True),
        # One straight after the other, since a machine's speed drifts.
        "dask": [python(name, large, first, 2) for name in ("arrays", "on_dask")],
        "dask_keeping": python("on_dask", large, first, 2, True),
        "python_loop": [python("loop", DRAWS // 20, first, n, False) for n in (1, 2)],
        "study": [python("stored_study", n) for n in (10**4, 10**5)],
        "described": [
            {"draws": m} | {x: python(x, m) for x in ("described_by_hand", "described")}
            for m in (10**6, 9 * 10**6)
        ],
        "jobs": {
            job: [python(name, m)["seconds"] for name in (f"{job}_by_hand", job)]
            for job, m in [("register", 10**5), ("drivers", 10**5), ("fan", 10**4)]
        },
        "designs": {
            str(m): [design_cost(m, *dist) for dist in DISTRIBUTIONS]
            for m in (10**5, 10**7)
        },
        "asian": asian_call.measure(),
        "rare": rare_events.measure(),
    }
    RESULTS.write_text(json.dumps(results, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
