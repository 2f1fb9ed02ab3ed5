"""Turn TeX into MathML when the site is built, so that pages need no script for it."""

import html
import re

from math_core import LatexError, LatexToMathML
from mkdocs.exceptions import PluginError

from scripts.website.flatten import flatten

FORMULA = re.compile(
    r'<(?P<tag>span|div) class="arithmatex">\\[(\[](?P<tex>.*?)\\[)\]]</(?P=tag)>'
    r"(?P<stop>[.,;:?)]*)",
    re.DOTALL,
)
NOT_PROSE = re.compile(r"<(code|math|script|search-text|textarea)\b.*?</\1>", re.DOTALL)
MACROS = {
    "E": r"\operatorname{E}",
    "Var": r"\operatorname{Var}",
    "SE": r"\mathrm{SE}",
}


def typeset(content: str, page: str) -> str:
    """Convert each formula that arithmatex marked."""
    converter = LatexToMathML(macros=MACROS, fancy_error=False)

    def convert(match: re.Match[str]) -> str:
        tex, display = html.unescape(match["tex"]), match["tag"] == "div"
        try:
            mathml = converter.convert_with_local_state(tex, displaystyle=display)
            plain = html.escape(flatten(mathml), quote=False)
        except (LatexError, ValueError) as error:
            raise PluginError(f"Bad TeX in {page}: {tex}\n{error}") from None
        # Search would run the symbols together, and show a half as 12.
        mathml = mathml.replace("<math", "<math data-search-exclude", 1)
        mathml += f"<search-text>{plain}</search-text>"
        if display:
            return f'<div class="formula" tabindex="0">{mathml}</div>{match["stop"]}'
        # Without this, a line may break between a formula and its full stop.
        return f'<span class="nowrap">{mathml}{match["stop"]}</span>'

    content = FORMULA.sub(convert, content)
    if stray := re.search(r".{0,40}\$.{0,40}", NOT_PROSE.sub("", content)):
        raise PluginError(f"Bad TeX in {page}: a $ has no partner in {stray[0]!r}.")
    return content


def without_search_text(page: str) -> str:
    """Remove the formulas' plain forms, once the search index has taken them."""
    return re.sub(r"<search-text>[^<]*</search-text>", "", page)
