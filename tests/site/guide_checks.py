"""What the tests of several guides share: reading numbers, and editing a program."""

import ast
import re

from scripts.website.fields import JINJA
from tests.site.guides import name_of, page, program


def numbers(text):
    """List the numbers in printed text, leaving out percentages and names like P80."""
    found = re.findall(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?![\d%])", text)
    return [float(x.replace(",", "")) for x in found]


def assert_near(result, exact):
    """Check an estimate, and that its error is small enough to make that a test."""
    assert abs(result.estimate - exact) < 4 * result.se < 0.1 * abs(exact)


def edited(guide, anchor, name, old, new):
    """Give the statement that defines a name in a program, with some code replaced."""
    code = program(guide, anchor)
    [node] = [node for node in ast.parse(code).body if name_of(node) == name]
    statement = ast.get_source_segment(code, node)
    assert old in statement
    return statement.replace(old, new)


def table_code(guide, words):
    """Give the code in the last cell of the table's row that contains these words."""
    [code] = re.findall(rf"(?m)^\|.*{words}.*\| `(.*)` \|$", page(guide))
    return code


def filled(code, **fields):
    """Fill the fields in a piece of a page, as the build does."""
    return JINJA.from_string(code).render(fields)
