"""Run a script in a process of its own, without loading the large libraries each time.

Loading them takes longer than most examples do. So one server loads them, and each
script gets a fork of it. `mcdoc` is left out, so that a script sees it as it is now.
"""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path

from scripts.freshness import environment

LIBRARIES = ["scipy.stats", "pandas", "matplotlib.pyplot", "mkdocs.__main__"]
MOST_SECONDS = 300


def run(script: Path, output: Path) -> bool:
    """Run a script in its folder, save all that it prints, and say if it succeeded."""
    os.environ.update(environment())
    server = multiprocessing.get_context("forkserver")
    server.set_forkserver_preload([*LIBRARIES, __name__])
    process = server.Process(target=_run_here, args=(script, output))
    process.start()
    process.join(MOST_SECONDS)
    process.kill()
    return process.exitcode == 0


def _run_here(script: Path, output: Path) -> None:
    os.chdir(script.parent)
    sys.stdout = sys.stderr = output.open("a", buffering=1, encoding="utf-8")
    for stream in (1, 2):
        os.dup2(sys.stdout.fileno(), stream)
    runpy.run_path(str(script), run_name="__main__")
