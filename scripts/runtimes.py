"""Fetch what package.json pins, once, and lay it out for the site to serve."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from scripts.freshness import BUILD, ROOT, digest

PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"  # what the pinned Pyodide is
NUMPY = "2.6.0"  # the first with a wheel for that platform

PINS = (ROOT / "package.json", ROOT / "package-lock.json")
SOURCES = ROOT / "scripts" / "browser"  # what to bundle, and licences that npm lacks
MODULES = BUILD / "node_modules"
R_FOLDER = MODULES / "webr" / "dist"
SERVED = BUILD / "browser"  # becomes part of the site's assets/
STAMP = BUILD / "browser.txt"

COPIED_IN = {"read-excel-file": ["saxen"]}  # code that the bundler cannot trace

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
)
PYTHON_NOTICE = """\
The files in this folder are {pyodide}, under version 2.0 of the Mozilla Public
License, with Python {python} and NumPy {numpy}, all unchanged. Pyodide's source is at
https://github.com/pyodide/pyodide. They were compiled with Emscripten, and include its
run-time code. The four licences follow.
"""
R_NOTICE = """\
The files in this folder are {webr}, unchanged, under version 3 of the GNU GPL.
Their source, with the scripts that build them, is at https://github.com/r-wasm/webr
and R's own is at https://www.r-project.org. They were compiled with Emscripten, and
include its run-time code and some Noto fonts. The three licences follow.
"""


def fetched() -> bool:
    """Say whether the site can have its Run buttons and its other libraries."""
    return STAMP.exists()


def site_files() -> dict[str, Path]:
    """List what was fetched, by its place in the site."""
    paths = sorted(path for path in SERVED.rglob("*") if path.is_file())
    return {f"assets/{path.relative_to(SERVED).as_posix()}": path for path in paths}


def release(package: str) -> str:
    """Name an installed package with its version."""
    about = json.loads((MODULES / package / "package.json").read_text("utf-8"))
    return f"{package} {about['version']}"


def licence(package: str) -> str:
    """Read an installed package's licence. One that has none stops the build."""
    [path] = (MODULES / package).glob("LICEN[CS]E*")
    return f"{release(package)}\n\n{path.read_text('utf-8')}"


def write_licences(path: Path, *texts: str) -> None:
    """Put several texts in one file, with a rule between them."""
    path.write_text(f"\n{'=' * 79}\n\n".join(texts), "utf-8")


def gather_python(folder: Path) -> None:
    """Gather Pyodide and NumPy."""
    for name in PYTHON_FILES:
        shutil.copy(MODULES / "pyodide" / name, folder)
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps"]
    wheel = ["--platform", PLATFORM, "--python-version", PYTHON, f"numpy=={NUMPY}"]
    subprocess.run([*pip, *wheel], cwd=folder, check=True)
    with ZipFile(next(folder.glob("*.whl")).rename(folder / "numpy.zip")) as numpy:
        names = [x for x in numpy.namelist() if re.search("/licenses/.*[^/]$", x)]
        numpy_licences = [f"{x}\n\n{numpy.read(x).decode()}" for x in sorted(names)]
    write_licences(
        folder / "LICENSE.txt",
        PYTHON_NOTICE.format(pyodide=release("pyodide"), python=PYTHON, numpy=NUMPY),
        (SOURCES / "MPL-2.0.txt").read_text("utf-8"),
        (SOURCES / "PYTHON-LICENSE.txt").read_text("utf-8"),
        *numpy_licences,
        (SOURCES / "EMSCRIPTEN-LICENSE.txt").read_text("utf-8"),
    )


def gather_r(folder: Path) -> None:
    """Gather webR."""
    for name in R_FILES:
        shutil.copy(R_FOLDER / name, folder)
    shutil.copytree(R_FOLDER / "vfs", folder / "vfs")
    write_licences(
        folder / "LICENSE.txt",
        R_NOTICE.format(webr=release("webr")),
        licence("webr"),
        (SOURCES / "EMSCRIPTEN-LICENSE.txt").read_text("utf-8"),
        (SOURCES / "NOTO-LICENSE.txt").read_text("utf-8"),
    )


def gather_libraries(folder: Path) -> None:
    """Bundle each module in SOURCES, beside the licences of all that went into it."""
    for source in sorted(SOURCES.glob("*.js")):
        notice, report = f"{source.stem}.LICENSE.txt", BUILD / "bundled.json"
        options = ["--bundle", "--minify", "--format=esm", "--log-level=error"]
        options += [f"--outfile={folder / source.name}", f"--metafile={report}"]
        options += [f"--banner:js=// Licences: {notice}"]
        # From standard input, so that imports are looked for in build/node_modules.
        subprocess.run(
            ["node", MODULES / "esbuild" / "bin" / "esbuild", *options],
            input=source.read_bytes(),
            cwd=BUILD,
            check=True,
        )
        inputs = "\n".join(json.loads(report.read_text("utf-8"))["inputs"])
        packages = re.findall(r"(?m)^node_modules/((?:@[^/]+/)?[^/]+)", inputs)
        packages += COPIED_IN.get(source.stem, [])
        write_licences(folder / notice, *map(licence, sorted(set(packages))))


def main() -> None:
    """Fetch with npm and pip, unless that has been done for these pins."""
    if not (npm := shutil.which("npm")):
        print("npm was not found, so the site cannot run code or read a pilot's table.")
        return
    sources = [*PINS, Path(__file__), *sorted(SOURCES.iterdir())]
    stamp = digest(*(path.read_text("utf-8") for path in sources))
    if fetched() and STAMP.read_text() == stamp:
        return
    STAMP.unlink(missing_ok=True)
    shutil.rmtree(SERVED, ignore_errors=True)
    BUILD.mkdir(exist_ok=True)
    for path in PINS:
        shutil.copy(path, BUILD)
    quietly = ["--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run([npm, "ci", "--ignore-scripts", *quietly], cwd=BUILD, check=True)
    with TemporaryDirectory(dir=BUILD) as work:
        parts = dict(pyodide=gather_python, webr=gather_r, libraries=gather_libraries)
        for name, gather in parts.items():
            (folder := Path(work, "ready", name)).mkdir(parents=True)
            gather(folder)
        Path(work, "ready").rename(SERVED)  # whole or not at all
    STAMP.write_text(stamp)


if __name__ == "__main__":
    main()
