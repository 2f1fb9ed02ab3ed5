"""Print a sample as a small table for each output, in text or in HTML."""

import re
from html import escape
from typing import Any, NamedTuple

import numpy as np

from mcdoc import _checks, _printing
from mcdoc.results.estimate import Estimate
from mcdoc.sample._series import by_series

QUANTILES = (0.05, 0.5, 0.95)
STEPS_SHOWN = 3  # of a series: its first, its middle and its last


class Table(NamedTuple):
    """An output's heading and rows, and whatever must be said below them."""

    rows: list[tuple[str, str, str]]
    notes: list[str]


def as_text(sample: Any) -> str:
    """Line the columns up, over all the outputs."""
    tables = _tables(sample)
    a, b = (max(len(row[i]) for x in tables for row in x.rows) for i in (0, 1))
    lines = [_heading(sample)]
    for table in tables:
        lines += ["", *(f"{x:{a}}  {y:>{b}}  {z}" for x, y, z in table.rows)]
        lines += table.notes
    return "\n".join(lines)


def as_html(sample: Any) -> str:
    """Give the same, for a notebook."""
    parts = [f"<p>{escape(_heading(sample))}</p>"]
    for rows, notes in _tables(sample):
        head, *body = ([escape(cell) for cell in row] for row in rows)
        parts += [
            "<table><thead><tr><th>{}</th><th>{}</th><th>{}</th></tr></thead>".format(
                *head
            )
        ]
        parts += ["<tr><th>{}</th><td>{}</td><td>{}</td></tr>".format(*x) for x in body]
        parts += ["</table>", *(f"<p>{escape(note)}</p>" for note in notes)]
    return "\n".join(parts)


def statistics(one: Any, q: Any = QUANTILES) -> dict[str, Estimate]:
    """Describe a sample of one output."""
    if one._is_flags():
        return {"probability": one.mean()}
    levels = _checks.proportions("q", q, ends=False).ravel()
    points = {f"{_ordinal(100 * x)} percentile": one.quantile(x) for x in levels}
    return {"mean": one.mean(), "SD": one.sd()} | points


def figures(result: Estimate) -> list[str]:
    """Write an estimate and its limits, to the digits that they support."""
    return list(map(grouped, _printing.supported(result.estimate, *result.interval())))


def grouped(number: str) -> str:
    """Put commas between the thousands of a written number."""
    return re.sub(r"(?<![.\d])\d{4,}", lambda whole: f"{int(whole[0]):,}", number)


def _ordinal(number: float) -> str:
    """Write 1st, 2nd, 3rd, 11th or 2.5th."""
    text = f"{number:.12g}"
    is_regular = text.isdigit() and text not in ("11", "12", "13")
    suffixes = {"1": "st", "2": "nd", "3": "rd"} if is_regular else {}
    return text + suffixes.get(text[-1], "th")


def _heading(sample: Any) -> str:
    words = sample._structure.words
    count = f"{sample.draws:,} {f'draws {words}' if words else 'independent draws'}"
    missed = "; target NOT reached"
    # If a NaN stopped the run, more draws would not help.
    if not any(np.isnan(x).any() for x in sample._outputs.values()):
        missed += ". Raise draws, or loosen the target"
    return count + {None: "", True: "; target reached", False: missed}[sample.reached]


def _tables(sample: Any) -> list[Table]:
    """Describe each output, but only a few steps of a long series."""
    tables = []
    for name, steps in by_series(sample).items():
        places = np.linspace(0, len(steps) - 1, min(len(steps), STEPS_SHOWN))
        tables += [_table(sample, steps[int(i)]) for i in places]
        if len(steps) > STEPS_SHOWN:
            tables[-1].notes.append(
                f"{name} has {len(steps):,} steps. For them all, see summary() or "
                "mcdoc.plot.fan."
            )
    return tables


def _table(sample: Any, name: Any) -> Table:
    table, results = Table([(str(name), "estimate", "95% interval")], []), {}
    try:
        results = statistics(sample[name])
    except ValueError as error:  # the other outputs can still be described
        table.notes.append(str(error))
    for label, result in results.items():
        estimate, low, high = figures(result)
        table.rows.append((label, estimate, f"{low} to {high}"))
    causes = dict.fromkeys(result._why_unbounded() for result in results.values())
    table.notes.extend(f"A limit is unbounded: {cause}" for cause in causes if cause)
    return table
