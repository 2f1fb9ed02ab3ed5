"""What must hold on every page."""

import gzip
import re
import warnings
from itertools import combinations

import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from mcdoc.plot.style import ordered
from scripts import subset_font
from scripts.freshness import BUILD, ROOT
from scripts.website import examples

DOCS, SITE = ROOT / "docs", ROOT / "site"
PAGES = sorted(
    f"{path.relative_to(DOCS).with_suffix('').as_posix()}/".removeprefix("index/")
    for path in [*DOCS.rglob("*.md"), *DOCS.glob("notebooks/*.py")]
)
NOTES = [path for path in PAGES if path.startswith("notes/")]
FULLEST = "notes/how-many/"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
SERIOUS_FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"] }))
    .violations.filter((rule) => ["serious", "critical"].includes(rule.impact))
    .map(({ id, nodes: [node] }) => `${id}: ${node.html} ${node.failureSummary}`)"""
INKS = """(all) => all.map((x) => getComputedStyle(x))
    .map((x) => [x.color, x.backgroundColor, x.fill, x.stroke].join())"""
PANELS = [
    code
    for path in sorted(DOCS.rglob("*.md"))
    for code in examples.blocks(path.read_text("utf-8"), "python")
    if re.search(r"subplots\(\d", code) and "<<" not in code
]


def slow_but_for(quick, cases):
    return [
        pytest.param(x, marks=[] if x == quick else pytest.mark.slow) for x in cases
    ]


@pytest.mark.parametrize("path", slow_but_for(FULLEST, PAGES))
@pytest.mark.parametrize(("theme", "screen"), [("light", PHONE), ("dark", DESKTOP)])
def test_a_page_is_accessible_and_fits_the_screen(visit, program, path, theme, screen):
    program("npm")  # which `make test` fetches axe with
    page = visit(path, color_scheme=theme, viewport=screen, reduced_motion="reduce")
    expect(page.locator("body")).to_have_attribute(
        "data-md-color-scheme", "slate" if theme == "dark" else "default"
    )
    page.evaluate(
        "document.querySelectorAll('details').forEach((d) => (d.open = true))"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    page.add_script_tag(path=BUILD / "node_modules/axe-core/axe.min.js")
    assert page.evaluate(SERIOUS_FINDINGS) == []


@pytest.mark.parametrize("path", slow_but_for(FULLEST, NOTES))
def test_a_note_loads_in_250_kb(visit, address, path):
    page = visit(path)
    page.evaluate("document.fonts.load('1em \"mcdoc maths\"').then(() => {})")
    page.wait_for_load_state("networkidle")
    urls = [url.removeprefix(address) for url in page.fetched]
    files = [SITE / (f"{url}index.html" if url == path else url) for url in urls]
    assert not any({"pyodide", "webr", "search"} & set(file.parts) for file in files)
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= 250_000


def test_a_note_reads_in_full_without_javascript(visit):
    page = visit("notes/estimating/", java_script_enabled=False)
    for part in ["math", "svg.plot", ".output", ".data"]:
        expect(page.locator(f"article {part}").first).to_be_visible()
    expect(page.locator("#buffon button").first).to_be_hidden()
    page.locator(".tabbed-labels label", has_text=re.compile("^R$")).first.click()
    expect(page.get_by_text("rnorm").first).to_be_visible()
    page.locator(".recall summary").first.click()
    expect(page.locator(".recall p").first).to_be_visible()


@pytest.mark.slow
@pytest.mark.parametrize("path", ["notes/intervals/", FULLEST])
def test_a_note_prints_alike_from_both_themes(visit, path):
    inks = []
    for theme in ("light", "dark"):
        page = visit(path, color_scheme=theme, reduced_motion="reduce")
        expect(page.locator(".md-code__button").first).to_be_attached()
        page.emulate_media(media="print")
        expect(page.locator("article button:visible")).to_have_count(0)
        for title in page.locator("article h2").all():
            expect(title).to_have_css("break-after", "avoid")
        inks.append(page.locator("article *:visible").evaluate_all(INKS))
    assert inks[0] == inks[1]


def test_a_run_beside_its_exact_answer_says_whether_it_held_it():
    exact = 1 - 1 / (1 + (51 / 49) ** 10)  # the gambler's ruin
    html = (SITE / "guides/speed/index.html").read_bytes()
    text = BeautifulSoup(html, "html.parser").article.text
    ((low, high),) = re.findall(r"95% interval ([\d.]+) to ([\d.]+)", text)
    verdict = "contains" if float(low) <= exact <= float(high) else "misses"
    assert f"interval {verdict} the exact answer, {exact:.5f}." in text


@pytest.mark.parametrize("code", PANELS, ids=range(len(PANELS)))
def test_a_pasted_figure_covers_none_of_its_labels(code):
    # A reader has matplotlib's defaults, and not the site's style.
    with plt.style.context("default"), warnings.catch_warnings(action="ignore"):
        exec(code, {})
        figure = plt.gcf()
        figure.draw_without_rendering()
    boxes = [ax.get_tightbbox() for ax in figure.axes]
    plt.close(figure)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*xy) for box in boxes for xy in box.corners())


def test_the_copy_button_copies_the_code_alone(visit):
    page = visit("notes/estimating/", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_title("Copy to clipboard").first.click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("import numpy as np")
    assert copied == page.locator(".runnable code").first.text_content().rstrip()


def test_the_copy_button_covers_no_code_on_a_phone(visit):
    page = visit("notes/estimating/", viewport=PHONE)
    listing = page.locator(".runnable pre").first
    button = listing.get_by_title("Copy to clipboard").bounding_box()
    first_word = listing.get_by_text("import").bounding_box()
    assert button["y"] + button["height"] <= first_word["y"]


@pytest.mark.parametrize("width", slow_but_for(1280, [1000, 1280, 1700]))
def test_the_contents_light_the_heading_that_was_clicked(visit, width):
    page = visit("notes/estimating/", viewport={"width": width, "height": 900})
    links = page.locator(".md-sidebar--secondary .md-nav__link").all()
    assert len(links) > 3
    for link in links:
        link.click()
        expect(link).to_contain_class("md-nav__link--active")


def test_a_sentence_of_output_wraps_on_a_phone(visit):
    page = visit("revise/mistakes/", viewport=PHONE)
    cut = page.locator(".output code").evaluate_all(
        """(all) => all.filter((code) => code.scrollWidth > code.clientWidth)
            .map((code) => code.innerText)"""
    )
    assert all(re.search(r"\S  +\S", text) for text in cut), "only tables may scroll"


def test_the_maths_font_has_every_symbol():
    missing = subset_font.characters_used() - set(
        TTFont(subset_font.FONT).getBestCmap()
    )
    assert not missing, f"Run scripts/subset_font.py for {[*map(chr, missing)]}"


@pytest.mark.parametrize("path", PAGES)
def test_ids_are_unique_and_no_markup_is_left_over(path):
    html = (SITE / path / "index.html").read_text("utf-8").partition("<article")[2]
    ids = re.findall(r' id="([^"]+)"', html)
    assert len(ids) == len(set(ids))
    prose = re.sub(r"(?s)<(code|script)\b.*?</\1>", "", html)
    assert not re.findall(
        r"```|!!! |\?\?\? |/// |=== |figure:|arithmatex|\|:--|\*\*", prose
    )


def test_the_dark_theme_recolours_every_step_of_the_ordered_scale():
    css = (DOCS / "assets/css/theme.css").read_text("utf-8")
    assert all(f"--c{colour[1:]}:" in css for colour in ordered(9))


def test_a_keyboard_can_reach_code_on_a_touch_screen(visit):
    page = visit("guides/stopping/", viewport=PHONE, has_touch=True, is_mobile=True)
    for code in page.locator("article pre > code:visible").all():
        code.scroll_into_view_if_needed()  # the theme waits until it is in sight
        expect(code).to_have_attribute("tabindex", "0")
