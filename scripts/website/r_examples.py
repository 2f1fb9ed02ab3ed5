"""Run the R examples in the R that the page has, so that the build needs no other."""

import json
import subprocess
from pathlib import Path
from tempfile import mkdtemp

from mkdocs.exceptions import PluginError

from scripts import runtimes
from scripts.freshness import ROOT, digest

DRIVER = Path(__file__).with_name("run_r.mjs")
RUNNER = ROOT / "docs" / "assets" / "js" / "runner"


def kept(code: str, cache: Path) -> Path:
    """Say where an example's output and plots are, once it has been run."""
    shared = [DRIVER, RUNNER / "r.mjs", RUNNER / "run.R"]
    return cache / digest(code, *(path.read_text("utf-8") for path in shared))


def run(pages: dict[str, str], cache: Path) -> None:
    """Run all the code whose output is not kept, in one R, since R is slow to start."""
    todo = [code for code in pages if not kept(code, cache).exists()]
    if not todo:
        return
    done = subprocess.run(
        ["node", DRIVER, runtimes.R_FOLDER],
        input=json.dumps(todo),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    if done.returncode:
        raise PluginError(f"webR failed:\n{done.stderr[-2000:]}")
    for code, made in zip(todo, json.loads(done.stdout), strict=True):
        if "error" in made:
            raise PluginError(
                f"An example in {pages[code]} failed:\n\n{code}\n{made['error']}"
            )
        folder = Path(mkdtemp(dir=cache))
        (folder / "output.txt").write_text(made["text"], "utf-8")
        for count, svg in enumerate(made["plots"]):
            (folder / f"{count:02}.svg").write_text(svg, "utf-8")
        folder.rename(kept(code, cache))


def plots(code: str, cache: Path) -> dict[str, Path]:
    """List an example's plots, by their place in the site."""
    paths = sorted(kept(code, cache).glob("*.svg"))
    return {f"assets/plots/{digest(code)}-{path.name}": path for path in paths}
