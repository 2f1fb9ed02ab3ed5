"""Fill a page's ``<< topic.name >>`` fields from what the topics generated."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import jinja2
from mkdocs.exceptions import PluginError

from scripts import regenerate, typeset
from scripts.freshness import environment
from scripts.website import methods, package
from scripts.website.figures import link


def _printable(value: object) -> object:
    if isinstance(value, float):
        raise jinja2.TemplateError(f'{value} needs a format, such as | f(".3f")')
    return f"{value:,}" if isinstance(value, int) else value


class _Unknown(jinja2.StrictUndefined):
    def __format__(self, spec: str) -> str:
        return str(self)  # which raises, and names the field


# TeX is full of {{ and {#, so the usual delimiters will not do.
JINJA = jinja2.Environment(
    variable_start_string="<<",
    variable_end_string=">>",
    block_start_string="<%",
    block_end_string="%>",
    comment_start_string="<#",
    comment_end_string="#>",
    undefined=_Unknown,
    finalize=_printable,
    keep_trailing_newline=True,
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
)
JINJA.filters.update(f=typeset.show, tex=typeset.tex)
JINJA.globals.update(package=package, methods=methods.methods)


def generate(pages: list[str]) -> list[str]:
    """Bring up to date the topics that the pages mention, and list them."""
    text = "\n".join(pages)
    topics = [topic for topic in regenerate.all_topics() if f"{topic}." in text]
    if todo := regenerate.stale(topics):
        # A new process, since `mkdocs serve` would keep an old mcdoc in memory.
        command = [sys.executable, regenerate.__file__, *todo]
        if subprocess.run(command, env=environment()).returncode:
            raise PluginError("A topic failed; its traceback is above.")
    return topics


def load(topic: str) -> SimpleNamespace:
    """Gather a topic's values, its figures' addresses, and its tables as Markdown."""
    folder = regenerate.GENERATED / topic
    found = json.loads((folder / "values.json").read_text("utf-8"))
    found |= {path.stem: link(path) for path in folder.glob("*.svg")}
    for path in folder.glob("*.md"):
        download = f"[Download as CSV](/{_place(path.with_suffix('.csv'))})"
        found[path.stem] = f"{path.read_text('utf-8')}\n\n{download}\n{{.download}}"
    return SimpleNamespace(**found)


def downloads(topic: str) -> dict[str, Path]:
    """List a topic's CSV and data files, by their place in the site."""
    folder = regenerate.GENERATED / topic
    paths = [*folder.glob("*.csv"), *folder.glob("*.data.json")]
    return {_place(path): path for path in sorted(paths)}


def _place(path: Path) -> str:
    """A saved table leaves its folder behind, so its name has to say its topic."""
    topic = path.parent.name
    name = f"{topic}-{path.name}" if path.suffix == ".csv" else path.name
    return f"data/{topic}/{name}"


def fill(markdown: str, page: str, **names: object) -> str:
    """Fill the fields. One that is unknown stops the build."""
    if "<<" not in markdown and "<%" not in markdown:
        return markdown
    try:
        return JINJA.from_string(markdown).render(names)
    except (jinja2.TemplateError, TypeError, ValueError) as error:
        raise PluginError(f"Bad field in {page}: {error}") from None
