"""Run a guide's programs as a reader would, with code that is taken from the page."""

import ast
import contextlib
import io
import re
from unittest import mock

import matplotlib.pyplot as plt

from scripts.freshness import ROOT
from scripts.website.examples import blocks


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
