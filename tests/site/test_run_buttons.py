import json
import re
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from scripts.freshness import BUILD, ROOT

SITE = ROOT / "site"
PAGES = sorted(
    f"{path.parent.relative_to(SITE).as_posix()}/"
    for path in SITE.rglob("index.html")
    if re.search(r'class="[^"]*\brunnable\b', path.read_text("utf-8"))
)
CODE = {
    "python": {
        "spoil": "import numpy as np\nnp.pi = 3\nprint('<b>é</b>', np.pi, end='')",
        "pi": "import numpy as np, os\nassert not os.listdir()\nprint(np.pi)",
        "flood": "for i in range(10000): print('line', i)\n1 / 0",
        "endless": "while True: print('again')",
        "import": "import scipy",
        "input": "input()",
    },
    "r": {
        "spoil": "pi <- 3; options(digits = 2); cat('<b>é</b>', pi)",
        "pi": "pi",
        "flood": "for (i in 0:9999) cat('line', i, '\\n')\nstop('by zero')",
        "endless": "repeat print('again')",
        "import": "library(boot)",
        "input": "readline()",
    },
}


@pytest.fixture(autouse=True)
def runtime(program):
    program("npm")  # without it the site is built with no Run buttons


class Example:
    """A page's first example in a language."""

    def __init__(self, page, language):
        if language == "r":
            page.locator(
                ".tabbed-labels label", has_text=re.compile("^R$")
            ).first.click()
        self.block = page.locator(f".runnable.language-{language}").first
        self.output = self.block.locator("+ .output code")
        self.editor = self.block.get_by_role("textbox")
        self.lines = self.block.locator(".cm-line")
        self.status = self.block.get_by_role("status")

    def press(self, name):
        self.block.get_by_role("button", name=name, exact=True).click()

    def write(self, code):
        if self.editor.is_hidden():
            self.press("Edit")
        self.block.locator(".cm-content").fill(code)

    def run(self, code, until="Done."):
        self.write(code)
        self.press("Run")
        expect(self.status).to_contain_text(until)


@pytest.mark.parametrize(
    "language", [pytest.param("python", marks=pytest.mark.slow), "r"]
)
def test_an_edit_runs_and_leaves_nothing_behind(visit, language):
    example, code = Example(visit("notes/estimating/"), language), CODE[language]
    built = example.output.inner_text()
    example.run(code["spoil"])
    expect(example.output).to_have_text("<b>é</b> 3")
    example.press("Reset")
    expect(example.editor).to_be_hidden()
    assert example.output.inner_text() == built
    example.run(code["pi"])
    expect(example.output).to_contain_text("3.14159")


@pytest.mark.slow
@pytest.mark.parametrize("language", CODE)
def test_floods_loops_and_what_the_page_lacks(visit, language):
    example, code = Example(visit("notes/estimating/"), language), CODE[language]
    example.run(code["flood"], until="error")
    expect(example.output).to_contain_text(
        re.compile(r"line 9999.*line 2.*by zero", re.S)
    )
    fits_and_scrolls = "(x) => x.clientHeight < innerHeight && x.scrollTop > 0"
    assert example.output.evaluate(fits_and_scrolls)

    example.run(code["endless"], until="Running")
    expect(example.output).to_contain_text("left out")
    example.press("Stop")
    expect(example.status).to_have_text("Stopped.")

    example.run(code["import"], until="error")
    expect(example.output).to_contain_text("This page has only")
    example.run(code["input"], until="error")
    expect(example.output).to_contain_text("Put the value in the code")


@pytest.mark.parametrize(
    ("language", "keys", "lines"),
    [
        ("python", "if f(1):\nx\nelse:\ny", ["if f(1):", "    x", "else:", "    y"]),
        ("r", "if (f(1)) {\nx", ["if (f(1)) {", "  x", "}"]),
    ],
)
def test_the_editor_loads_late_indents_and_lets_a_keyboard_leave(
    visit, language, keys, lines
):
    page = visit("notes/estimating/", viewport={"width": 360, "height": 740})
    example = Example(page, language)
    assert not [url for url in page.fetched if "codemirror" in url]
    example.write("")
    page.keyboard.type(keys)
    assert example.lines.all_text_contents() == lines
    number = example.lines.get_by_text("1", exact=True)
    colour = "(x) => getComputedStyle(x).color"
    assert number.evaluate(colour) != example.editor.evaluate(colour)

    page.keyboard.press("Control+Home")
    page.keyboard.press("Tab")
    assert example.lines.first.text_content() == lines[1][:-1] + lines[0]
    page.keyboard.press("Shift+Tab")
    expect(example.editor).to_be_focused()
    for key in ["Escape", "Tab", "Shift+Tab", "Tab"]:  # out, back in, and past it
        page.keyboard.press(key)
    expect(example.editor).not_to_be_focused()
    assert example.lines.all_text_contents() == lines

    page.add_script_tag(path=BUILD / "node_modules/axe-core/axe.min.js")
    findings = "async (x) => (await axe.run(x)).violations.map((rule) => rule.id)"
    assert example.block.evaluate(findings) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "typed"),
    [
        ("r", ["repeat {", "  if (i) {", "    x", "  } else {", "    y", "  }", "}"]),
        ("r", ["sapply(x, function(i) {", "  cat(')', i) # 1)", "})", "z"]),
        ("python", ["x = {", "    1: [f(2)],", "}", "y"]),
    ],
)
def test_code_that_is_typed_in_full_gets_no_second_bracket(visit, language, typed):
    example = Example(visit("notes/estimating/"), language)
    example.write("")
    example.block.page.keyboard.type("\n".join(line.strip() for line in typed))
    assert example.lines.all_text_contents() == typed


@pytest.mark.slow
def test_reset_of_an_example_can_be_undone(visit, leave_and_return):
    page = visit("notes/estimating/")
    example = Example(page, "python")
    built = example.output.inner_text()
    example.write("print('mine')")
    example.press("Reset")
    expect(example.editor).to_be_hidden()
    assert example.output.inner_text() == built
    example.press("Undo reset")
    expect(example.lines).to_have_text(["print('mine')"])
    expect(example.output).to_be_empty()
    leave_and_return(page)
    expect(example.editor).to_have_value("print('mine')")


CARET_IS_IN_VIEW = """() => {
    const { focusNode: node } = getSelection();
    const line = node.parentElement.closest(".cm-line").getBoundingClientRect();
    const header = document.querySelector(".md-header").getBoundingClientRect();
    return line.top >= header.bottom && line.bottom <= innerHeight;
}"""


@pytest.mark.slow
def test_edit_keeps_the_caret_on_a_phone_s_screen(visit):
    phone = {"viewport": {"width": 390, "height": 660}, "has_touch": True}
    page = visit("notes/bootstrap/", is_mobile=True, **phone)
    blocks = page.locator(".runnable:not(.starter):visible").all()
    longest = max(blocks, key=lambda block: len(block.inner_text()))
    for _ in ("while the editor loads", "once it has loaded"):
        longest.get_by_role("button", name="Edit").tap()
        expect(longest.locator(".cm-content")).to_be_focused()
        assert longest.locator(".editor").bounding_box()["height"] > 660
        page.wait_for_function(CARET_IS_IN_VIEW)
        longest.get_by_role("button", name="Reset").tap()
        expect(longest.get_by_role("button", name="Edit")).to_be_in_viewport()


@pytest.mark.slow
def test_back_shows_the_language_that_was_chosen_last(visit, address):
    def choose(name):
        page.locator(".tabbed-labels a", has_text=re.compile(f"^{name}$")).first.click()
        page.wait_for_function(f"__md_get('__tabs')[0] === '{name}' && !location.hash")

    page = visit("notes/estimating/")
    python, r = (page.locator(f".tabbed-set .language-{x}:visible") for x in CODE)
    choose("R")
    page.goto(f"{address}notes/seeds/")
    choose("NumPy")
    page.go_back()
    expect(python.first).to_be_visible()
    expect(r).to_have_count(0)

    # Playwright caches no page, so this stands in for a page that comes back whole.
    page.evaluate("__md_set('__tabs', ['R', 'NumPy'])")
    page.evaluate(
        "dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))"
    )
    expect(r.first).to_be_visible()
    expect(python).to_have_count(0)


def test_code_can_be_edited_when_the_editor_fails_to_load(browser, address, withheld):
    with browser.new_page() as page:
        page.goto(f"{address}notes/estimating/")
        example = Example(page, "python")
        withheld.add("codemirror.js")
        with page.expect_response(re.compile("codemirror")):
            example.press("Edit")
        example.editor.fill("mine")
        page.reload()
        expect(example.editor).to_have_value("mine")


def test_after_back_an_edit_is_shown_and_its_limits_are_stated(visit, leave_and_return):
    page = visit("notes/estimating/")
    example = Example(page, "python")
    example.write("print('mine')")
    leave_and_return(page)
    expect(example.editor).to_be_visible()
    expect(example.editor).to_have_value("print('mine')")
    expect(example.output).to_be_empty()
    expect(example.block.locator(".hint")).to_contain_text("32-bit")
    example.press("Reset")
    leave_and_return(page)
    expect(example.editor).to_be_hidden()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "name"),
    [
        ("python", "pyodide.mjs"),
        ("python", "pyodide.asm.mjs"),
        ("python", "pyodide.asm.wasm"),
        ("python", "pyodide-lock.json"),
        ("python", "python_stdlib.zip"),
        ("python", "numpy.zip"),
        ("r", "run.R"),
        ("r", "webr-worker.js"),
        ("r", "R.js"),
        ("r", "R.wasm"),
        ("r", "libRblas.so"),
        ("r", "libRlapack.so"),
    ],
)
def test_a_runtime_that_fails_to_load_says_so_and_can_be_retried(
    browser, address, withheld, language, name
):
    with browser.new_page() as page:
        page.goto(f"{address}notes/estimating/")
        example = Example(page, language)
        withheld.add(name)
        example.press("Run")
        expect(example.status).to_contain_text("could not be loaded")
        withheld.clear()
        example.run("print(1)")


@pytest.mark.slow
def test_a_file_that_r_loads_late_may_fail_too(browser, address, withheld):
    with browser.new_page() as page:
        page.goto(f"{address}notes/estimating/")
        example = Example(page, "r")
        withheld.add("libs.data.gz")  # which draws the plots
        example.run("plot(1)", until="error")
        withheld.clear()
        example.run("plot(1)")
        expect(page.locator(".drawn img")).to_have_count(1)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("webr/", ["GNU GENERAL PUBLIC LICENSE", "github.com/r-wasm/webr"]),
        ("webr/", ["Emscripten authors", "Noto Project", "SIL OPEN FONT LICENSE"]),
        ("pyodide/", ["Emscripten authors", "musl"]),
        ("pyodide/", ["Mozilla Public License", "PYTHON SOFTWARE", "NumPy Developers"]),
        ("libraries/codemirror.", ["@codemirror/view", "style-mod", "Haverbeke"]),
        ("libraries/papaparse.", ["Matthew Holt"]),
        ("libraries/read-excel-file.", ["read-excel-file", "fflate", "saxen"]),
    ],
)
def test_each_library_is_served_with_its_licences(path, words):
    text = (SITE / f"assets/{path}LICENSE.txt").read_text("utf-8")
    assert [x for x in words if x not in text] == []


def test_every_package_is_pinned_by_its_hash_and_names_no_registry():
    packages = json.loads((ROOT / "package-lock.json").read_text("utf-8"))["packages"]
    assert all(x[0].isdigit() for x in packages.pop("")["dependencies"].values())
    assert all("integrity" in x and "resolved" not in x for x in packages.values())


def shapes(svg):
    """Drop the serial numbers, which count all that one R has drawn."""
    return re.sub(r"(surface|image|source)-?\d+", "", svg)


SOURCES = "(all) => all.map((image) => image.src)"
# A press starts a fresh worker, which takes seconds. So one worker gets many examples.
RUN_IN_ONE_WORKER = """async ([url, codes]) => {
    const worker = new Worker(url, { type: "module" });
    const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
    if (!data.loaded) throw new Error("The language did not load.");
    const results = [];
    for (const code of codes) {
        let text = "";
        worker.postMessage({ code });
        results.push(await new Promise((resolve) => {
            worker.onmessage = ({ data }) =>
                data.state ? resolve({ ...data, text }) : (text += data.text);
        }));
    }
    worker.terminate();
    return results;
}"""
MOST_PRINTED = 15_000  # characters by one worker, which cuts its output at 20,000


class Built(NamedTuple):
    """An example as the build left it in a page."""

    code: str
    text: str
    plots: list[str]

    @classmethod
    def of(cls, block):
        output = block.locator("+ .output")
        urls = output.locator("+ .drawn img").evaluate_all(SOURCES)
        plots = [shapes(block.page.request.get(url).text()) for url in urls]
        code = block.locator("pre > code").text_content()
        return cls(code, output.text_content().rstrip(), plots)


@pytest.mark.slow
@pytest.mark.parametrize("language", CODE)
def test_every_example_gives_in_the_browser_what_it_gave_in_the_build(
    visit, address, language
):
    page, examples = visit(""), {}
    for path in PAGES:
        page.goto(address + path)
        for block in page.locator(f".runnable.language-{language}:not(.starter)").all():
            expect(block.locator(".buttons button").first).to_have_text("Run")
            built = Built.of(block)
            examples[built.code] = built  # the page of mistakes repeats the notes' code
    assert len(examples) > 50

    batches, printed = defaultdict(list), 0
    for built in examples.values():
        assert built.text or built.plots, built.code
        printed += len(built.text)
        batches[printed // MOST_PRINTED].append(built)
    worker = f"{address}assets/js/runner/{language}-worker.js"
    for batch in batches.values():
        results = page.evaluate(RUN_IN_ONE_WORKER, [worker, [x.code for x in batch]])
        for built, again in zip(batch, results, strict=True):
            assert again["text"].rstrip() == built.text, built.code
            assert again["state"] == "done", built.code
            assert [*map(shapes, again["plots"])] == built.plots, built.code


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "path"),
    [("python", "notes/estimating/"), ("r", "notes/beyond-probabilities/")],
)
def test_a_press_shows_what_the_build_did(visit, language, path):
    block = visit(path).locator(f".runnable.language-{language}").first
    built, output = Built.of(block), block.locator("+ .output")
    assert built.text and bool(built.plots) == (language == "r")
    block.locator(".buttons button").first.dispatch_event("click")  # in any tab
    status = block.locator("[role=status]")
    expect(status).to_have_text(re.compile(r"^(?!Still).*\.$"))
    assert output.text_content().rstrip() == built.text
    assert status.text_content() == "Done."
    urls = output.locator("+ .drawn img").evaluate_all(SOURCES)
    assert [shapes(unquote(url.partition(",")[2])) for url in urls] == built.plots
