"""Run every Python example as a reader would, and put each output below its code."""

import ast
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.exceptions import PluginError

from scripts import runtimes
from scripts.freshness import digest
from scripts.website import fresh_process, r_examples
from scripts.website.figures import link

FENCE = re.compile(
    r"^(?P<indent> *)(?P<fence>`{3,}|~{3,}) *(?P<language>[^\n]*)\n"
    r"(?P<code>.*?)^(?P=indent)(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
# A closed list, so that no other spelling of "python" can slip through unexecuted.
LANGUAGES = (
    *("python", "r", "r desktop", "yaml turn"),
    *("bash", "markdown", "sql", "text", "yaml"),
)
ALT = "The figure that this code draws"
DESKTOP_ONLY = "This example needs an R package, so it has no Run button. Run it in R."

# The API pages show the docstrings' examples, so the build runs those too.
DOCSTRINGS = """
import doctest, importlib, pkgutil, sys
import mcdoc
names = [module.name for module in pkgutil.walk_packages(mcdoc.__path__, "mcdoc.")]
sys.exit(any(doctest.testmod(importlib.import_module(name)).failed for name in names))
"""


def blocks(markdown: str, language: str) -> Iterator[str]:
    """Yield the code of each example in a language."""
    for match in FENCE.finditer(markdown):
        if match["language"] not in LANGUAGES:
            raise PluginError(
                f"A code fence must name one of {LANGUAGES}, got {match['language']!r}."
            )
        if match["language"] == language:
            yield textwrap.dedent(match["code"])


def run(code: str, page: str, cache: Path) -> None:
    """Run an example as a script in an empty folder, unless its output is kept."""
    kept = cache / digest(code)
    if kept.exists():
        return
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, "example")
        folder.mkdir()
        (folder / "example.py").write_text(code, "utf-8")
        if not fresh_process.run(folder / "example.py", folder / "output.txt"):
            printed = (folder / "output.txt").read_text("utf-8")
            raise PluginError(f"An example in {page} failed:\n\n{code}\n{printed}")
        shutil.move(folder, kept)


def with_outputs(markdown: str, cache: Path) -> str:
    """Follow each example with what it printed and drew."""

    def expand(match: re.Match[str]) -> str:
        code = textwrap.dedent(match["code"])
        if match["language"] == "python":
            kept = cache / digest(code)
            runnable = " .runnable" if is_plain_numpy(code) else ""
            parts = [f"```{{.python{runnable}}}\n{code}```", *_printed(kept)]
            parts += [f"![{ALT}]({link(x)})" for x in sorted(kept.glob("shown-*.svg"))]
        elif match["language"] == "r" and runtimes.fetched():
            kept = r_examples.kept(code, cache)
            parts = [f"```{{.r .runnable}}\n{code}```", *_printed(kept)]
            # R draws each letter as a shape, so its plots load only when they are seen.
            images = [
                f"![{ALT}](/{uri}){{loading=lazy width=509 height=403}}"
                for uri in r_examples.plots(code, cache)
            ]
            parts += ["".join(images) + "\n{.drawn}"] if images else []
        elif match["language"] == "r desktop":
            parts = [f"```r\n{code}```", f"{DESKTOP_ONLY}\n{{.hint}}"]
        else:
            return match[0]
        return textwrap.indent("\n\n".join(parts), match["indent"])

    return FENCE.sub(expand, markdown)


def _printed(kept: Path) -> list[str]:
    printed = (kept / "output.txt").read_text("utf-8").rstrip()
    return [f"````{{.text .output .no-copy}}\n{printed}\n````"] if printed else []


def wrap_prose(markdown: str) -> str:
    """Mark the outputs that have no columns to keep in line, so that they wrap."""

    def mark(match: re.Match[str]) -> str:
        code = match["code"]
        is_prose = re.search(r"\S.{90}", code) or not re.search(r"\S  +\S", code)
        return match[0].replace(".output ", ".output .prose ") if is_prose else match[0]

    return FENCE.sub(mark, markdown)


def is_plain_numpy(code: str) -> bool:
    """Say whether an example needs only what the browser's Python has."""
    imported = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add((node.module or "").partition(".")[0])
    return imported - sys.stdlib_module_names <= {"numpy"}
