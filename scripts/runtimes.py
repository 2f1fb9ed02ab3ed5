"""Fetch Python and R for the browser, once, so that the site can serve them."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.freshness import BUILD

PYODIDE = "314.0.7"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"  # what that Pyodide is
NUMPY = "2.6.0"  # the first with a wheel for that platform
WEBR = "0.6.1"
WS = "8.23.4"  # which webR imports when the build runs it under Node

PYTHON_FOLDER = BUILD / f"pyodide-{PYODIDE}-numpy-{NUMPY}"
R_FOLDER = BUILD / f"webr-{WEBR}"
PYTHON_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
R_FILES = (
    "webr.js",
    "webr-worker.js",
    "R.js",
    "R.wasm",
    "libRblas.so",
    "libRlapack.so",
    "vfs",
)
R_NOTICE = f"""\
The files in this folder are webR {WEBR}, unchanged, under version 3 of the GNU GPL.
Their source, with the scripts that build them, is at https://github.com/r-wasm/webr
and R's own is at https://www.r-project.org. webR's licence follows.

"""


def fetched() -> bool:
    """Say whether the site can have its Run buttons."""
    return PYTHON_FOLDER.exists() and R_FOLDER.exists()


def site_files() -> dict[str, Path]:
    """List what was fetched, by its place in the site."""
    files = {f"assets/pyodide/{path.name}": path for path in PYTHON_FOLDER.glob("*")}
    for path in R_FOLDER.rglob("*"):
        place = path.relative_to(R_FOLDER)
        if path.is_file() and place.parts[0] in (*R_FILES, "LICENSE.txt"):
            files[f"assets/webr/{place.as_posix()}"] = path
    return dict(sorted(files.items()))


def unpack(npm: str, package: str, work: Path) -> Path:
    """Fetch one npm package, without its dependencies, and say where it is."""
    pack = [npm, "pack", "--loglevel=error", package]
    archive = subprocess.check_output(pack, cwd=work, text=True).strip()
    shutil.unpack_archive(work / archive, work / package, filter="data")
    return work / package / "package"


def fetch_python(npm: str, work: Path, ready: Path) -> None:
    """Gather Pyodide and NumPy."""
    package = unpack(npm, f"pyodide@{PYODIDE}", work)
    for name in PYTHON_FILES:
        (package / name).rename(ready / name)
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps"]
    wheel = ["--platform", PLATFORM, "--python-version", PYTHON, f"numpy=={NUMPY}"]
    subprocess.run([*pip, *wheel], cwd=work, check=True)
    next(work.glob("*.whl")).rename(ready / "numpy.zip")


def fetch_r(npm: str, work: Path, ready: Path) -> None:
    """Gather webR, its licence, and what it needs to run under Node."""
    package = unpack(npm, f"webr@{WEBR}", work)
    for name in (*R_FILES, "webr.mjs"):
        (package / "dist" / name).rename(ready / name)
    licence = (package / "LICENSE.md").read_text("utf-8")
    (ready / "LICENSE.txt").write_text(R_NOTICE + licence, "utf-8")
    (ready / "node_modules").mkdir()
    unpack(npm, f"ws@{WS}", work).rename(ready / "node_modules" / "ws")


def main() -> None:
    """Fetch with npm and pip, unless that has been done."""
    for folder, fetch in [(PYTHON_FOLDER, fetch_python), (R_FOLDER, fetch_r)]:
        if folder.exists():
            continue
        if not (npm := shutil.which("npm")):
            print("npm was not found, so the site has no Run buttons and no R output.")
            return
        BUILD.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=BUILD) as work:
            (ready := Path(work, "ready")).mkdir()
            fetch(npm, Path(work), ready)
            ready.rename(folder)  # whole or not at all


if __name__ == "__main__":
    main()
