"""A hook that links a docstring's mention of another call to that call's entry."""

import re

from mkdocs.structure.pages import Page

# A bare name such as `coverage` may be a column's, so it must follow "as for" or "See".
MENTION = re.compile(
    r"(?:(?<=[Aa]s\sfor\s)<code>|(?<=See\s)<code>|(?<=[\s(])<code>(?=mcdoc\.))"
    r"(?:mcdoc\.)?(?P<name>[\w.]+)</code>"
)


def on_page_content(html: str, page: Page, **_: object) -> str:
    """Mark each mention for autorefs, which leaves alone a name with no entry."""
    if not page.url.startswith("reference/api/"):
        return html
    link = r'<autoref identifier="mcdoc.\g<name>" optional>\g<0></autoref>'
    return MENTION.sub(link, html)
