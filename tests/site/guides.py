"""Run a guide's programs as a reader would, with code that is taken from the page."""

import ast
import contextlib
import io
import re
from unittest import mock

import matplotlib.pyplot as plt

from scripts.freshness import ROOT
from scripts.website.examples import blocks
from scripts.website.fields import JINJA


def page(guide):
    return (ROOT / f"docs/guides/{guide}.md").read_text("utf-8")


def program(guide, anchor=""):
    """Give the first program after an anchor, or else the page's first."""
    assert not anchor or f"{{#{anchor}}}" in page(guide)
    return next(blocks(page(guide).split(f"{{#{anchor}}}")[-1], "python"))


def snippet(guide, words):
    """Give the one piece of inline code on the page that contains these words."""
    prose = re.sub(r"(?s)```.*?```", "", page(guide))
    [code] = {code for code in re.findall(r"`([^`\n]+)`", prose) if words in code}
    return code.replace(r"\|", "|")


def run(guide, anchor="", *changes, then=""):
    """Run a program with some definitions replaced, and `then` added at its end.

    Return the program's variables, and what it printed.
    """
    new = {name_of(node): node for code in changes for node in ast.parse(code).body}
    tree, names = ast.parse(program(guide, anchor)), {}
    tree.body = [new.pop(name_of(node), node) for node in tree.body]
    assert not new, f"the program does not define {list(new)}"
    with (
        mock.patch.object(plt, "show", lambda: plt.close("all")),
        contextlib.redirect_stdout(io.StringIO()) as printed,
    ):
        exec(f"{ast.unparse(tree)}\n{then}", names)
    return names, printed.getvalue()


def name_of(node):
    """Give the name that a statement defines, if it defines one."""
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0])
    return getattr(node, "name", None)


def statement(guide, name, anchor=""):
    """Give the statement that defines a name."""
    code = program(guide, anchor)
    [node] = (node for node in ast.parse(code).body if name_of(node) == name)
    return ast.get_source_segment(code, node)


def with_arguments(code, *arguments):
    """Add keyword arguments to the call in an assignment, or replace their values."""
    [node] = ast.parse(code).body
    added = ast.parse(f"f({', '.join(arguments)})", mode="eval").body.keywords
    node.value.keywords = [*{x.arg: x for x in node.value.keywords + added}.values()]
    return ast.unparse(node)


def is_near(result, exact):
    return abs(result.estimate - exact) < 4 * result.se


def numbers(text):
    """List the numbers in printed text, leaving out percentages and names like P80."""
    found = re.findall(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?![\d%])", text)
    return [float(x.replace(",", "")) for x in found]


def assert_near(result, exact):
    """Check an estimate, and that its error is small enough to make that a test."""
    assert abs(result.estimate - exact) < 4 * result.se < 0.1 * abs(exact)


def edited(guide, anchor, name, old, new):
    """Give the statement that defines a name in a program, with some code replaced."""
    code = statement(guide, name, anchor)
    assert old in code
    return code.replace(old, new)


def table_code(guide, words):
    """Give the code in the last cell of the table's row that contains these words."""
    [code] = re.findall(rf"(?m)^\|.*{words}.*\| `(.*)` \|$", page(guide))
    return code


def filled(code, **fields):
    """Fill the fields in a piece of a page, as the build does."""
    return JINJA.from_string(code).render(fields)
