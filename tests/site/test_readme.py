"""The README repeats the benchmark's headline figures, so it must keep up with them."""

import re

from bs4 import BeautifulSoup

from scripts.freshness import ROOT


def multiples(text):
    return set(re.findall(r"(\d[\d,.]*) times", text))


def test_the_readmes_figures_are_the_benchmarks_headlines():
    html = (ROOT / "site/reference/benchmark/index.html").read_bytes()
    headline = BeautifulSoup(html, "html.parser").select_one("article ul").text
    assert (
        multiples((ROOT / "README.md").read_text("utf-8"))
        == multiples(headline)
        != set()
    )
