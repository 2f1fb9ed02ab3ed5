"""How the build runs R, and what it puts on the page."""

import pytest
from mkdocs.exceptions import PluginError

from scripts.website import examples, r_examples


@pytest.fixture(autouse=True)
def runtime(program):
    program("npm")


def test_one_r_runs_each_example_from_a_clean_start(tmp_path):
    look = """print(pi); ls(); search(); RNGkind(); dir(); getOption("mine"); palette()
    par("mfrow")"""
    spoil = """pi <- 3; options(digits = 2, mine = 1); library(splines); palette("R3")
    RNGkind("Wichmann-Hill"); cat(1, file = "x"); par(mfrow = 1:2); plot(1); plot(2)"""
    order = "cat('a'); message('b'); x <- log(-1); plot(1); plot(2)\n"
    r_examples.run(dict.fromkeys([look, spoil, f"{look} ", order], "page"), tmp_path)

    def printed(code):
        return (r_examples.kept(code, tmp_path) / "output.txt").read_text("utf-8")

    assert "3.141593" in printed(look) and printed(look) == printed(f"{look} ")
    assert printed(order) == "ab\nWarning on line 1, in log(-1): NaNs produced\n"
    page = examples.with_outputs(f"```r\n{order}```", tmp_path)
    assert ".runnable" in page and page.count("/assets/plots/") == 2


@pytest.mark.slow
def test_a_failing_example_fails_the_build(tmp_path):
    with pytest.raises(PluginError, match=r"(?s)notes/x.md.*no package called"):
        r_examples.run({"library(boot)": "notes/x.md"}, tmp_path)


def test_a_desktop_example_is_shown_but_not_run(tmp_path):
    page = "```r desktop\nlibrary(boot)\n```"
    assert not list(examples.blocks(page, "r"))
    shown = examples.with_outputs(page, tmp_path)
    assert shown.startswith("```r\nlibrary(boot)\n```") and "Run it in R" in shown
