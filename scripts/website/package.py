"""Hooks that put the package on the site: its wheel, its archive and its source."""

import ast
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from mcdoc import __version__
from scripts.freshness import BUILD, ROOT

WHEEL = f"mcdoc-{__version__}-py3-none-any.whl"
ARCHIVE = f"mcdoc-{__version__}.tar.gz"
INSTALL_PAGE = "guides/start.md"
SOURCE_PAGE = """---
hide: [toc]
---

# mcdoc/{path}

One of the package's [source files](/reference/api/source.md).

`````python
{code}`````
"""


@dataclass(frozen=True)
class Module:
    """A source file, by its path within the package."""

    path: str
    code: str

    @property
    def name(self) -> str:
        """The name by which it is imported."""
        dotted = self.path.removesuffix(".py").replace("/", ".")
        return f"mcdoc.{dotted}".removesuffix(".__init__")

    @property
    def page(self) -> str:
        """The page that shows it."""
        return f"reference/source/{self.name}.md"

    @property
    def private(self) -> bool:
        """Whether it is plumbing, which users have no need of."""
        return "._" in self.name

    @property
    def summary(self) -> str:
        """The first line of its docstring."""
        return (ast.get_docstring(ast.parse(self.code)) or "").partition("\n")[0]


def modules() -> list[Module]:
    """Read the package's files, but for those that only mark a folder."""
    folder = ROOT / "mcdoc"
    return [
        Module(path.relative_to(folder).as_posix(), path.read_text("utf-8"))
        for path in sorted(folder.rglob("*.py"))
        if path.name != "__init__.py"
    ]


def wheel_address() -> str:
    """Give the wheel's public address, or "" if the build was not told the site's."""
    site = os.environ.get("SITE_URL")
    return f"{site.rstrip('/')}/downloads/{WHEEL}" if site else ""


def command(pip: str, extras: str = "") -> str:
    """Write the command that installs the wheel, from its address or a saved copy.

    In a browser, address.js rewrites it for wherever the site turns out to be.
    """
    if address := wheel_address():
        return f'{pip} install "mcdoc{extras} @ {address}"'
    return f'{pip} install "./{WHEEL}{extras}"'


def install(pip: str, extras: str = "") -> str:
    """Write the command for a notebook, with a comment if it needs a saved wheel."""
    advice = '# First save the wheel in this folder. "Start with mcdoc" links to it.\n'
    return ("" if wheel_address() else advice) + command(pip, extras)


def build(folder: Path) -> None:
    """Build the wheel and the source archive, with no network."""
    # Without this variable, Hatchling gives every file one fixed date.
    variables = {k: v for k, v in os.environ.items() if k != "SOURCE_DATE_EPOCH"}
    hatch = [sys.executable, "-m", "hatchling", "build", "--directory", str(folder)]
    done = subprocess.run(
        hatch, cwd=ROOT, env=variables, capture_output=True, text=True
    )
    if done.returncode:
        raise PluginError(f"The package did not build:\n{done.stderr}")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the downloads, and a page for each file, to a site that offers them."""
    if INSTALL_PAGE not in files.src_uris:
        return files
    build(folder := BUILD / "downloads")
    for name in (WHEEL, ARCHIVE):
        path = str(folder / name)
        files.append(File.generated(config, f"downloads/{name}", abs_src_path=path))
    for module in modules():
        text = SOURCE_PAGE.format(path=module.path, code=module.code)
        unlisted = InclusionLevel.NOT_IN_NAV
        files.append(
            File.generated(config, module.page, content=text, inclusion=unlisted)
        )
    return files


def on_page_content(html: str, page: Page, **_: object) -> str:
    """Load address.js where there is a command for it to complete."""
    if WHEEL not in html:
        return html
    script = get_relative_url("assets/js/address.js", page.url)
    return f'{html}\n<script type="module" src="{script}"></script>'
