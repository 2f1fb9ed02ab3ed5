import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from scripts.freshness import ROOT

SITE = ROOT / "site"
PAGES = sorted(
    f"{path.parent.relative_to(SITE).as_posix()}/"
    for path in SITE.rglob("index.html")
    if re.search(r'class="[^"]*\brunnable\b', path.read_text("utf-8"))
)
CODE = {
    "python": {
        "spoil": "import numpy as np\nnp.pi = 3\nprint('<b>é</b>', np.pi, end='')",
        "pi": "import numpy as np\nprint(np.pi)",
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
        self.editor = self.block.locator("textarea")
        self.status = self.block.get_by_role("status")

    def press(self, name):
        self.block.get_by_role("button", name=name, exact=True).click()

    def run(self, code, until="Done."):
        if self.editor.is_hidden():
            self.press("Edit")
        self.editor.fill(code)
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
    assert example.output.evaluate("(x) => x.clientHeight < 500 && x.scrollTop > 0")

    example.run(code["endless"], until="Running")
    expect(example.output).to_contain_text("left out")
    example.press("Stop")
    expect(example.status).to_have_text("Stopped.")

    example.run(code["import"], until="error")
    expect(example.output).to_contain_text("This page has only")
    example.run(code["input"], until="error")
    expect(example.output).to_contain_text("Put the value in the code")


def test_a_new_line_keeps_its_indent_and_tab_leaves_the_editor(visit):
    page = visit("notes/estimating/")
    example = Example(page, "python")
    example.press("Edit")
    example.editor.fill("if x:\n    y")
    example.editor.press_sequentially("\nz")
    expect(example.editor).to_have_value("if x:\n    y\n    z")
    example.editor.press("Tab")
    expect(example.editor).not_to_be_focused()


def test_after_back_an_edit_is_shown_and_its_limits_are_stated(visit, leave_and_return):
    page = visit("notes/estimating/")
    example = Example(page, "python")
    example.press("Edit")
    example.editor.fill("print('mine')")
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


def test_webr_is_served_with_its_licence_and_source():
    text = (SITE / "assets/webr/LICENSE.txt").read_text("utf-8")
    assert "GNU GENERAL PUBLIC LICENSE" in text and "github.com/r-wasm/webr" in text


def shapes(svg):
    """Drop the serial numbers, which count all that one R has drawn."""
    return re.sub(r"(surface|image|source)-?\d+", "", svg)


@pytest.mark.slow
@pytest.mark.timeout(1200)
# The page of mistakes only repeats the notes' own examples.
@pytest.mark.parametrize("path", [path for path in PAGES if path != "revise/mistakes/"])
def test_every_example_gives_in_the_browser_what_it_gave_in_the_build(visit, path):
    page = visit(path)
    for block in page.locator(".runnable:not(.starter)").all():
        output = block.locator("+ .output")
        plots = output.locator("+ .drawn img")
        sources = "(all) => all.map((image) => image.src)"
        built = output.text_content().rstrip()
        drawn = [page.request.get(url).text() for url in plots.evaluate_all(sources)]
        assert built or drawn
        block.locator(".buttons button").first.dispatch_event("click")  # in any tab
        status = block.locator("[role=status]")
        expect(status).to_have_text(re.compile(r"^(?!Still).*\.$"))
        assert output.text_content().rstrip() == built
        assert status.text_content() == "Done."
        again = [unquote(url.partition(",")[2]) for url in plots.evaluate_all(sources)]
        assert [*map(shapes, again)] == [*map(shapes, drawn)]
