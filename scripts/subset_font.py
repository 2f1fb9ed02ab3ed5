"""Remake the maths font: the part of Latin Modern Math that the pages use.

    python scripts/subset_font.py path/to/latinmodern-math.otf

Debian's fonts-lmodern has that file. Build the site first. A test says when a page
has gained a symbol that the font lacks.
"""

import html
import re
import sys

from fontTools import subset
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

from scripts.freshness import ROOT

FONT = ROOT / "docs" / "assets" / "fonts" / "maths.woff2"

# A browser swaps a lone letter for its italic, and draws roots and bars from parts.
ALWAYS = [
    *range(0x20, 0x7F),
    *range(0x1D434, 0x1D468),
    *map(ord, "ℎ√‾¯ˆ˜−×·≤≥≈≠→∞"),  # noqa: RUF001
]
ACCENTS = "ˆ¯˜"  # noqa: RUF001


def characters_used() -> set[int]:
    """Collect the characters in the built site's formulas, as browsers draw them."""
    used = set()
    for page in (ROOT / "site").rglob("*.html"):
        for formula in re.findall(r"<math.*?</math>", page.read_text("utf-8"), re.S):
            used |= set(map(ord, html.unescape(re.sub(r"<[^>]*>|\s", "", formula))))
    greek = {code for code in used if 0x3B1 <= code <= 0x3C9}
    if 0x3D5 in used:  # TeX's phi lies outside that run of letters, as does its italic
        used.add(0x1D719)
    invisible = {*range(0x2061, 0x2065), 0xFE00}
    return (used | {code - 0x3B1 + 0x1D6FC for code in greek}) - invisible


def lower_accents(font: TTFont) -> None:
    """Move each accent down to the baseline, where all browsers place it alike.

    WebKit stacks an accent's baseline on its letter, where the others stack its ink.
    """
    outlines, glyphs = font["CFF "].cff[0].CharStrings, font.getGlyphSet()
    for name in (font.getBestCmap()[ord(accent)] for accent in ACCENTS):
        old = outlines[name]
        bottom = old.calcBounds(outlines)[1]
        pen = T2CharStringPen(glyphs[name].width - old.private.nominalWidthX, glyphs)
        glyphs[name].draw(TransformPen(pen, (1, 0, 0, 1, 0, -bottom)))
        outlines[name] = pen.getCharString(old.private, old.globalSubrs)


def main() -> None:
    """Write the subset."""
    options = subset.Options(flavor="woff2", hinting=False, layout_features=["ssty"])
    font = subset.load_font(sys.argv[1], options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[*ALWAYS, *characters_used()])
    subsetter.subset(font)
    lower_accents(font)
    subset.save_font(font, FONT, options)


if __name__ == "__main__":
    main()
