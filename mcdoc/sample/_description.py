"""Print a sample as a small table for each output, in text or in HTML."""

import re
from html import escape
from typing import Any, NamedTuple

from mcdoc import _printing
from mcdoc.results.estimate import Estimate

SHARES = (0.05, 0.5, 0.95)


class Table(NamedTuple):
    """An output's heading and rows, and whatever must be said below them."""

    rows: list[tuple[str, str, str]]
    notes: list[str]


def as_text(sample: Any) -> str:
    """Line the columns up, over all the outputs."""
    tables = [_table(sample, name) for name in sample]
    a, b = (max(len(row[i]) for x in tables for row in x.rows) for i in (0, 1))
    lines = [_heading(sample)]
    for table in tables:
        lines += ["", *(f"{x:{a}}  {y:>{b}}  {z}" for x, y, z in table.rows)]
        lines += table.notes
    return "\n".join(lines)


def as_html(sample: Any) -> str:
    """Give the same, for a notebook."""
    parts = [f"<p>{escape(_heading(sample))}</p>"]
    for rows, notes in (_table(sample, name) for name in sample):
        head, *body = ([escape(cell) for cell in row] for row in rows)
        parts += [
            "<table><thead><tr><th>{}</th><th>{}</th><th>{}</th></tr></thead>".format(
                *head
            )
        ]
        parts += ["<tr><th>{}</th><td>{}</td><td>{}</td></tr>".format(*x) for x in body]
        parts += ["</table>", *(f"<p>{escape(note)}</p>" for note in notes)]
    return "\n".join(parts)


def figures(result: Estimate) -> list[str]:
    """Write an estimate and its limits, to the digits that they support."""
    return list(map(grouped, _printing.supported(result.estimate, *result.interval())))


def grouped(number: str) -> str:
    """Put commas between the thousands of a written number."""
    return re.sub(r"(?<![.\d])\d{4,}", lambda whole: f"{int(whole[0]):,}", number)


def _heading(sample: Any) -> str:
    words = sample._structure.words
    return f"{sample.draws:,} {f'draws {words}' if words else 'independent draws'}"


def _table(sample: Any, name: Any) -> Table:
    one, table = sample[name], Table([(str(name), "estimate", "95% interval")], [])
    results = {}
    try:
        if one._is_flags():
            results["probability"] = one.mean()
        else:
            results = {f"{_printing.percent(q)} point": one.quantile(q) for q in SHARES}
            results = {"mean": one.mean(), "SD": one.sd()} | results
    except ValueError as error:  # the other outputs can still be described
        table.notes.append(str(error))
    for label, result in results.items():
        estimate, low, high = figures(result)
        table.rows.append((label, estimate, f"{low} to {high}"))
    causes = dict.fromkeys(result._why_open() for result in results.values())
    table.notes.extend(f"A limit is open: {cause}" for cause in causes if cause)
    return table
