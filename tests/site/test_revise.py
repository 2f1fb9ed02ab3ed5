import csv
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from scripts.freshness import ROOT
from scripts.website.revise import Note

NOTES = [
    Note.of("", path.read_text("utf-8"))
    for path in sorted((ROOT / "docs/notes").glob("*.md"))
]
QUESTIONS = sum(len(note.boxes("recall")) for note in NOTES)


@pytest.mark.parametrize("note", NOTES, ids=lambda note: note.title)
def test_a_note_has_all_its_parts(note):
    assert len(note.boxes("revision")) == 1
    assert note.boxes("exercise") and note.boxes("mistake") and note.boxes("recall")
    assert all(tab in note.text for tab in ('=== "NumPy"', '=== "R"', 'mcdoc"\n'))


def test_the_sheet_prints_on_three_a4_pages(visit):
    page = visit("revise/sheet/")
    expect(page.locator(".sheet section")).to_have_count(len(NOTES))
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 3


def test_missed_cards_return_and_progress_is_kept(visit):
    page = visit("revise/cards/")
    question, deck = page.locator(".question"), page.locator("#deck")

    def answer(verdict):
        expect(deck.locator(".answer")).to_be_empty()
        deck.get_by_role("button", name="Reveal").press("Enter")
        expect(deck.locator(".answer")).not_to_be_empty()
        deck.get_by_role("button", name=verdict).press("Enter")

    missed = question.inner_text()
    answer("Not yet")
    for _ in range(4):
        assert question.inner_text() != missed
        answer("I knew it")
    assert question.inner_text() == missed
    page.reload()
    expect(deck).to_contain_text(f"4 of {QUESTIONS} known")
    assert question.inner_text() == missed


def test_every_released_card_keeps_its_progress(visit):
    """If this fails after you reword a question, list it in FIRST_WORDED."""
    keys = (ROOT / "tests/site/card_keys.txt").read_text("utf-8").splitlines()
    page, stored = visit("revise/cards/"), dict.fromkeys(keys, "known")
    page.evaluate("(x) => localStorage['mcdoc.recall.1'] = JSON.stringify(x)", stored)
    page.reload()
    expect(page.locator("#deck")).to_contain_text(f"{len(keys)} of {QUESTIONS} known")


def test_a_double_tap_does_one_thing_and_no_button_moves(visit):
    page = visit("revise/cards/", viewport={"width": 360, "height": 740})
    deck = page.locator("#deck")
    places = "(all) => all.map((button) => [button.offsetLeft, button.offsetTop])"
    before = deck.locator("button").evaluate_all(places)
    for known in range(1, 6):
        for name in ["Reveal", "I knew it"]:
            deck.get_by_role("button", name=name).dblclick()
            assert deck.locator("button").evaluate_all(places) == before
        expect(deck).to_contain_text(f"{known} of {QUESTIONS} known")
        expect(deck.locator(".answer")).to_be_empty()


def test_a_card_and_its_buttons_are_on_a_small_phones_first_screen(visit):
    page = visit("revise/cards/", viewport={"width": 320, "height": 550})
    expect(page.locator(".question")).not_to_be_empty()
    for part in [".question", "[name=reveal]", "[name=knew]", "[name=missed]"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_only_the_solutions_that_were_opened_print(visit):
    page = visit("revise/exercises/")
    page.locator(".solution > summary").nth(1).click()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".solution:visible")).to_have_count(1)
    expect(page.locator(".solution").nth(1).locator("p").first).to_be_visible()


def test_folded_boxes_print_open_without_waiting_for_a_script(visit):
    page = visit("notes/seeds/", java_script_enabled=False)
    answers = page.locator(".recall p:visible")
    expect(answers).to_have_count(0)
    page.emulate_media(media="print")
    expect(answers).to_have_count(page.locator(".recall").count())


def test_the_anki_file_has_every_card_with_its_maths():
    text = (ROOT / "site/revise/recall-cards.txt").read_text("utf-8")
    rows = list(csv.reader([x for x in text.splitlines() if x[0] != "#"], "excel-tab"))
    assert len(rows) == QUESTIONS and {len(row) for row in rows} == {3}
    assert r"\(\pi\)" in text and "$" not in text and "<<" not in text


@pytest.mark.parametrize(
    "source", sorted((ROOT / "docs/notebooks").glob("*.py")), ids=lambda path: path.stem
)
def test_a_downloaded_notebook_is_the_one_that_was_executed_and_shown(source):
    download = nbformat.read(ROOT / f"site/notebooks/{source.stem}.ipynb", 4)
    executed = nbformat.read(ROOT / f"build/notebooks/{source.stem}.ipynb", 4)
    nbformat.validate(download)
    assert [cell.source for cell in download.cells] == [
        cell.source for cell in executed.cells
    ]
    page = (ROOT / f"site/notebooks/{source.stem}/index.html").read_bytes()
    shown = BeautifulSoup(page, "html.parser").select(".language-python code")
    code = [cell.source for cell in download.cells if cell.cell_type == "code"]
    assert [block.text.rstrip() for block in shown] == code
