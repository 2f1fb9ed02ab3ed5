"""Execute the notebooks, whose sources are jupytext scripts, for mkdocs-jupyter."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import nbformat
from mkdocs.exceptions import PluginError
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from scripts.freshness import digest, environment
from scripts.website import package
from scripts.website.figures import link

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SVG_FIGURES = [
    "--InlineBackend.figure_formats=svg",
    "--InlineBackend.print_figure_kwargs={'metadata': {'Date': None}}",
]
# Not a code cell, so that "Run all" installs nothing behind the reader's back.
INSTALL = """\
This notebook needs `mcdoc`, on Python 3.11 or later. To install it, run this once in a
cell of its own:

```text
{command}
```"""


def read(source: Path) -> NotebookNode:
    """Read a script as the notebook that a reader downloads."""
    notebook = jupytext.read(source, fmt="py:percent")
    install = INSTALL.format(command=package.install("%pip"))
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(install))
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", {}  # the default ids are random
    return notebook


def execute(source: Path, target: Path, cache: Path) -> None:
    """Write the notebook with its outputs, which are kept until its code changes."""
    notebook = read(source)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    kept = cache / f"{digest(*(cell.source for cell in cells))}.ipynb"
    if not kept.exists():
        nbformat.write(_run(nbformat.v4.new_notebook(cells=cells), source), kept)
    for cell, done in zip(cells, nbformat.read(kept, 4).cells, strict=True):
        cell.outputs = [_for_page(x, cache) for x in done.outputs if not _is_blank(x)]
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, target)


def _run(notebook: NotebookNode, source: Path) -> NotebookNode:
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=300,
        extra_arguments=SVG_FIGURES,
        coalesce_streams=True,
    )
    inline = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    with TemporaryDirectory() as folder:
        try:
            return client.execute(
                cwd=folder, env=environment() | inline, transport_encryption="auto"
            )
        except CellExecutionError as error:
            raise PluginError(f"A cell of {source.name} failed:\n{error}") from None


def _is_blank(output: NotebookNode) -> bool:
    """A progress bar leaves only white space behind."""
    return "text" in output and not output.text.strip()


def _for_page(output: NotebookNode, cache: Path) -> NotebookNode:
    """Wipe a progress bar, and give a figure the same path as the site's others."""
    if "text" in output:
        output.text = re.sub(r"[^\n]*\r", "", output.text)
    if svg := output.get("data", {}).get("image/svg+xml"):
        (path := cache / f"{digest(svg)}.svg").write_text(svg, "utf-8")
        image = f"![The figure that this cell draws]({link(path)})"
        output.data = {"text/markdown": image}
    return output
