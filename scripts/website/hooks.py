"""The MkDocs hooks. They only connect the other modules in this folder."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from pathlib import Path

import nbformat
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from scripts import runtimes
from scripts.freshness import BUILD, fingerprint
from scripts.website import (
    examples,
    fields,
    figures,
    maths,
    notebooks,
    r_examples,
    revise,
    turns,
)


@event_priority(100)  # before mkdocs-jupyter looks for notebooks
def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Simulate, fill each page's fields, run its code, and add the downloads."""
    pages = {file.src_uri: file.content_string for file in files.documentation_pages()}
    topics = fields.generate(list(pages.values()))
    names = {topic: fields.load(topic) for topic in topics}

    def filled(uri: str, **more: object) -> str:
        root = get_relative_url(".", files.src_uris[uri].url)
        return fields.fill(pages[uri], uri, root=root.rstrip("/"), **names, **more)

    order = re.findall(r"notes/[\w-]+\.md", str(config.nav))
    texts = {uri: filled(uri) for uri in order}
    notes = [revise.Note.of(uri, text) for uri, text in texts.items()]
    texts |= {uri: filled(uri, notes=notes) for uri in pages if uri not in texts}

    sources = [
        file for file in files if re.fullmatch(r"notebooks/.*\.py", file.src_uri)
    ]
    turns.check_names(texts)
    r_code = _code(texts, "r") if runtimes.fetched() else {}
    cache = _run_code(texts, r_code, [Path(x.abs_src_path or "") for x in sources])
    for uri, text in texts.items():
        shown = examples.with_outputs(text, cache)
        files.src_uris[uri].content_string = turns.expand(shown, uri)

    contents = {"revise/recall-cards.txt": revise.anki(notes)}
    for file in sources:
        source = Path(file.abs_src_path or "")
        contents[f"notebooks/{source.stem}.ipynb"] = nbformat.writes(
            notebooks.read(source)
        )
        file.abs_src_path = str(_executed(source))
    for uri, content in contents.items():
        files.append(File.generated(config, uri, content=content))
    copies = runtimes.site_files()
    for topic in topics:
        copies |= fields.downloads(topic)
    for code in r_code:
        copies |= r_examples.plots(code, cache)
    for uri, path in copies.items():
        files.append(File.generated(config, uri, abs_src_path=str(path)))
    config.extra["runtimes"] = runtimes.fetched()
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Let long outputs wrap, and swap a notebook's styles for a link to download it."""
    markdown = examples.wrap_prose(markdown)
    if not page.file.src_uri.endswith(".py"):
        return markdown
    button = f"[Download this notebook]({page.file.name}.ipynb){{.md-button download}}"
    markdown = re.sub(r"(?s)<style.*?</style>", "", unescape(markdown))
    return re.sub(
        r"^# .*", rf"\g<0>\n\n{button}", markdown, count=1, flags=re.MULTILINE
    )


@event_priority(-50)
def on_page_content(html: str, page: Page, **_: object) -> str:
    """Typeset the maths, inline the figures, and let keyboards reach what scrolls."""
    html = figures.inline(maths.typeset(html, page.file.src_uri))
    html = re.sub(
        r"<table[^>]*>", '<div class="scroll" tabindex="0"><table class="data">', html
    )
    html = html.replace("</table>", "</table></div>")
    # A search excerpt must not give a hint or a solution away.
    html = html.replace(
        '<details class="solution"', '<details class="solution" data-search-exclude'
    )
    # An excerpt is made of sentences, so code is left out of the search index.
    return re.sub(
        r"<pre>(.*?)<code>", r'<pre data-search-exclude>\1<code tabindex="0">', html
    )


@event_priority(-100)
def on_post_page(output: str, **_: object) -> str:
    """Remove what only search needs, and mkdocs-jupyter's fetching of MathJax."""
    output = maths.without_search_text(output)
    return re.sub(r"(?s)<script data-mkdocs-jupyter-mathjax.*?</script>", "", output)


def _code(texts: dict[str, str], language: str) -> dict[str, str]:
    """Find the examples in a language, each with its page."""
    return {
        c: uri for uri, text in texts.items() for c in examples.blocks(text, language)
    }


def _run_code(
    texts: dict[str, str], r_code: dict[str, str], sources: list[Path]
) -> Path:
    """Run the notebooks and examples side by side, and say where the outputs are."""
    cache = BUILD / "executed" / fingerprint()
    if not cache.exists():
        shutil.rmtree(cache.parent, ignore_errors=True)
        cache.mkdir(parents=True)
    code = _code(texts, "python")
    if any("\n::: mcdoc" in text for text in texts.values()):
        code[examples.DOCSTRINGS] = "the docstrings"
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(notebooks.execute, x, _executed(x), cache) for x in sources]
        jobs.append(pool.submit(r_examples.run, r_code, cache))
        jobs += [pool.submit(examples.run, c, uri, cache) for c, uri in code.items()]
    for job in jobs:
        job.result()
    return cache


def _executed(source: Path) -> Path:
    return BUILD / "notebooks" / f"{source.stem}.ipynb"
