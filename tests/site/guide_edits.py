"""Edit one statement of a guide's program, in the ways that its text describes."""

import ast

from tests.site.guides import name_of, program


def statement(guide, name, anchor=""):
    """Give the statement that defines a name."""
    body = ast.parse(program(guide, anchor)).body
    [node] = (node for node in body if name_of(node) == name)
    return ast.unparse(node)


def with_arguments(code, *arguments):
    """Add keyword arguments to the call in an assignment, or replace their values."""
    [node] = ast.parse(code).body
    added = ast.parse(f"f({', '.join(arguments)})", mode="eval").body.keywords
    node.value.keywords = [*{x.arg: x for x in node.value.keywords + added}.values()]
    return ast.unparse(node)


def is_near(result, exact):
    return abs(result.estimate - exact) < 4 * result.se
