"""The notes' text agrees with their tables and figures, and old links still land."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import mcdoc
from scripts.freshness import ROOT

SITE = ROOT / "site"
REWORDED = {
    "why-it-converges": "the-theorem how-far-off-is-it the-square-root-rate",
    "rare-events": "what-no-hits-tells-you",
    "beyond-probabilities": "how-good-are-they the-whole-density",
    "how-many": "work-out-your-own precision-against-cost from-a-target-to-n",
    "intervals": "the-repairs",
    "seeds": "what-a-generator-is many-workers",
    "bootstrap": "by-hand with-scipy two-kinds-of-error",
}


def note(name):
    html = (SITE / "notes" / name / "index.html").read_bytes()
    return BeautifulSoup(html, "html.parser").select_one("article.md-content__inner")


@pytest.mark.parametrize("name", REWORDED)
def test_a_reworded_heading_keeps_its_anchor(name):
    assert set(REWORDED[name].split()) <= {h["id"] for h in note(name).select("h2")}


def test_a_phone_shows_every_column_that_the_convergence_note_discusses(visit):
    page = visit("notes/convergence-table/", viewport={"width": 360, "height": 740})
    tables = page.locator("article > .scroll").all()
    assert [x.evaluate("x => x.scrollWidth - x.clientWidth") for x in tables] == [0, 0]
    heads = tables[1].locator("th").all_inner_texts()
    assert heads == ["m", "Error", "SE", "Error in SEs"]
    se = tables[1].locator("td:nth-child(3)").all_inner_texts()
    text = page.locator("article.md-content__inner").inner_text()
    assert f"The SE shrinks from {float(se[0]):.3f} to {se[-1]} " in text


def test_each_of_the_nine_curves_has_an_end_label_clear_of_the_others(visit):
    page = visit("notes/how-many/", viewport={"width": 360, "height": 740})
    figures = page.locator("article > figure .plot").all()
    assert len(figures) == 2
    for figure in figures:
        boxes = []
        for estimate in range(10, 51, 5):
            labels = figure.get_by_text(f"0.{estimate}", exact=True)
            assert labels.count() >= 2  # in the key, and then at the curve's end
            boxes.append(labels.last.bounding_box())
        for panel in (boxes[:5], boxes[5:]):
            for below, above in pairwise(panel):
                assert below["y"] - above["y"] > 0.75 * above["height"]


def test_every_axis_that_counts_draws_has_the_one_name():
    # Matplotlib's SVG has a group for each axis, whose last text is its label.
    labels = set()
    for path in (ROOT / "build/generated").glob("*/*.svg"):
        for group in ElementTree.parse(path).iterfind(".//{*}g[@id]"):
            if group.attrib["id"].startswith("matplotlib.axis"):
                labels |= {x.text or "" for x in group.findall(".//{*}text")[-1:]}
    for path in (ROOT / "docs/assets/js").rglob("*.js"):
        labels |= set(re.findall(r'label: "(.*?)"', path.read_text("utf-8")))
    counts = r"(?i)(number of )?(draws|drops|points|repetitions|runs|simulations)\b"
    assert {x for x in labels if re.match(counts, x)} == {"Number of draws"}


@pytest.mark.parametrize(("name", "size"), [("rare-events", "m"), ("how-many", "N")])
def test_a_solution_that_chooses_its_own_size_sets_it_once(name, size):
    codes = note(name).select(".turn .solution pre code")
    assert [len(re.findall(rf"(?m)^{size} (=|<-)", x.text)) for x in codes] == [1, 1]


def test_the_calculator_asks_for_as_much_more_as_the_note_says():
    text = note("how-many").text
    assert re.search(r"ask for 94 where the table has 73, or 29% more", text)
    for p in (0.5, 0.25, 0.1, 0.05):
        for margin in (0.05, 0.02, 0.01, 0.005, 0.001):
            wald = mcdoc.draws_needed(p, abs_error=margin, method="wald")
            assert mcdoc.draws_needed(p, abs_error=margin) > wald


def test_each_table_downloads_under_its_own_name_ready_for_a_spreadsheet():
    paths = list(SITE.glob("data/**/*.csv"))
    assert len({path.name for path in paths}) == len(paths) > 3
    for path in paths:
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        for cell in pd.read_csv(path, dtype=str, header=None).stack().dropna():
            # Neither a formula, nor a number that depends on the reader's locale.
            assert not re.match(r"[=@]|[+-]\D|[\d,]+,\d{3}$", cell), (path.name, cell)
