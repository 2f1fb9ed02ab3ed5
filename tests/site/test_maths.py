import json

import pytest
from material.plugins.search.plugin import Parser

from scripts.freshness import ROOT
from scripts.website import maths


def typeset(tex):
    return maths.typeset(rf'<span class="arithmatex">\({tex}\)</span>', "page")


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\sqrt{\frac{\theta(1-\theta)}{m}}", "√(θ(1 − θ)/m)"),
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"\frac{(a+b)(c+d)}{(a)(b)}", "(a + b)(c + d)/((a)(b))"),
        (r"\frac{1}{2}x + 1/\frac{a}{b}", "(1/2)x + 1/(a/b)"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"{\frac{a}{b}}^2", "(a/b)²"),
        (r"{\frac{a}{b}}c", "(a/b)c"),
        (r"\frac{1}{m}\sum_{i=1}^m X_i^2", "(1/m)∑_(i=1)^m X_i²"),
        (r"10^{-5} \le e^{-2m} - 2^{10}", "10⁻⁵ ≤ e^(−2m) − 2¹⁰"),
        (r"z_{1-\alpha/2}\sqrt{m+1}", "z_(1−α/2) √(m + 1)"),  # noqa: RUF001
        (r"\Var(\hat\theta) = \bar X \ln x", "Var(θ̂) = X̄ ln x"),
        (r"10{,}000 &lt; \binom{n}{k}", "10,000 &lt; (n choose k)"),
        (
            r"\begin{aligned}a&amp;=b\\&amp;=c\\d&amp;=e\end{aligned}",
            "a = b = c; d = e",
        ),
    ],
)
def test_search_reads_a_formula_as_true_plain_text(tex, text):
    parser = Parser()
    parser.feed(typeset(tex))
    assert "".join(parser.data[0].text) == text


def test_the_plain_text_reaches_the_index_and_not_the_page():
    index = json.loads((ROOT / "site/search/search_index.json").read_bytes())
    assert any("θ(1 − θ)/m" in entry["text"] for entry in index["docs"])
    for page in (ROOT / "site").rglob("*.html"):
        assert "search-text" not in page.read_text("utf-8")
