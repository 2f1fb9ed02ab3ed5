"""Fetch Python and NumPy for the browser, once, so that the site can serve them."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.freshness import BUILD

PYODIDE = "314.0.7"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"  # what that Pyodide is
NUMPY = "2.6.0"  # the first with a wheel for that platform
FOLDER = BUILD / f"pyodide-{PYODIDE}-numpy-{NUMPY}"
RUNTIME = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


def site_files() -> dict[str, Path]:
    """List what was fetched, by its place in the site."""
    return {f"assets/pyodide/{path.name}": path for path in sorted(FOLDER.glob("*"))}


def main() -> None:
    """Fetch with npm and pip, unless that has been done."""
    if FOLDER.exists():
        return
    if not (npm := shutil.which("npm")):
        print("npm was not found, so the site is built without its Run buttons.")
        return
    BUILD.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=BUILD) as temporary:
        work = Path(temporary)
        pack = [npm, "pack", "--loglevel=error", f"pyodide@{PYODIDE}"]
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps"]
        wheel = ["--platform", PLATFORM, "--python-version", PYTHON, f"numpy=={NUMPY}"]
        subprocess.run(pack, cwd=work, check=True)
        subprocess.run([*pip, *wheel], cwd=work, check=True)
        shutil.unpack_archive(next(work.glob("*.tgz")), work, filter="data")
        (ready := work / "ready").mkdir()
        for name in RUNTIME:
            (work / "package" / name).rename(ready / name)
        next(work.glob("*.whl")).rename(ready / "numpy.zip")
        ready.rename(FOLDER)  # whole or not at all


if __name__ == "__main__":
    main()
