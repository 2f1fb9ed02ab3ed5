"""Hooks that write the search index for docs/assets/js/search-worker.js."""

import json
import re
from dataclasses import asdict, dataclass, field
from importlib.resources import files as package_files
from pathlib import Path

import yaml
from bs4 import BeautifulSoup, Tag
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

TERMS = Path(__file__).with_name("search-terms.yml")
LUNR = package_files("mkdocs") / "contrib/search/templates/search/lunr.js"
# What teaches a topic comes before what practises it, or only lists it.
WEIGHTS = {
    r"^guides/": 0.8,
    r"^(revise|notebooks)/": 0.5,
    r"^(reference/|#)": 0.25,  # the second is a section of the home page
    r"^reference/(api/methods|contributing)/#": 0.06,  # headed by the notes' own terms
    r"#(recall|common-mistakes|your-turn)$": 0.4,
}
NOT_PROSE = re.compile(r"(?s)<(math|noscript|pre|script|svg)\b.*?</\1>")
FURNITURE = ".admonition-title, .download, .headerlink, [data-search-exclude]"
BLOCKS = "h1, h2, h3, p, li, summary, .formula, td:not([style*=right])"


@dataclass
class Section:
    """What search can find, under the names that the worker reads."""

    location: str
    title: str
    text: str = ""
    bold: list[str] = field(default_factory=list)
    boost: float = 1
    listed: list[str] = field(default_factory=list)


_index: list[Section] = []


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Start afresh, and serve the search library that comes with MkDocs."""
    _index.clear()
    files.append(File.generated(config, "assets/js/lunr.js", abs_src_path=str(LUNR)))
    return files


@event_priority(-60)  # once each formula has its plain form
def on_page_content(html: str, page: Page, **_: object) -> str:
    """Index a page. One that only repeats others is found by its opening alone."""
    if page.file.inclusion.is_in_nav():
        found = _sections(html, page.url, str(page.title))
        repeats = page.meta.get("search", {}).get("exclude")
        _index.extend(found[:1] if repeats else found)
    return html


def on_post_page(output: str, **_: object) -> str:
    """Swap the theme's worker, which neither stems a query nor matches a phrase."""
    theirs = r"assets/javascripts/workers/search\.\w+\.min\.js"
    return re.sub(theirs, "assets/js/search-worker.js", output)


@event_priority(-100)  # to replace the index that the theme has written
def on_post_build(config: MkDocsConfig) -> None:
    """Give each section its weight and its listed terms, and write the index."""
    terms = listed_terms()
    for section in _index:
        place = section.location
        weights = [weight for rule, weight in WEIGHTS.items() if re.search(rule, place)]
        section.boost, section.listed = min(weights, default=1), terms.get(place, [])
    index = {"synonyms": synonyms(), "docs": [asdict(section) for section in _index]}
    Path(config.site_dir, "search/search_index.json").write_text(
        json.dumps(index, ensure_ascii=False, separators=(",", ":")), "utf-8"
    )


def listed_terms() -> dict[str, list[str]]:
    """Read the terms that are listed for each place."""
    listed = yaml.safe_load(TERMS.read_text("utf-8"))
    del listed["synonyms"]
    return {place: terms.split(", ") for place, terms in listed.items()}


def synonyms() -> list[list[str]]:
    """Read the groups of words that search takes as one."""
    groups = yaml.safe_load(TERMS.read_text("utf-8"))["synonyms"]
    return [group.split(", ") for group in groups]


def _sections(html: str, url: str, title: str) -> list[Section]:
    """Cut a page at its headings, into plain text with a line for each paragraph."""
    soup = BeautifulSoup(NOT_PROSE.sub("", html), "html.parser")
    for tag in soup.select(FURNITURE):
        tag.extract()
    found = [Section(url, title)]
    for block in soup.select(BLOCKS):
        text = _text(block)
        if block.name in ("h2", "h3") and block.has_attr("id"):
            anchor = str(block["id"])
            is_api = "doc-heading" in block.get_attribute_list("class")
            found.append(Section(f"{url}#{anchor}", anchor if is_api else text))
        elif text and block.name != "h1" and not block.p:
            # A displayed formula, and what follows it, may be in mid-sentence.
            runs_on = block.name == "div" or (block.name == "p" and text[0].islower())
            found[-1].text += (" " if runs_on else "\n") + text
            if not block.find_parent(class_=["revision", "recall"]):
                # A page puts a term in bold where it defines it.
                found[-1].bold += [_text(term) for term in block.select("strong")]
    return found


def _text(tag: Tag) -> str:
    return " ".join(tag.get_text().split())
