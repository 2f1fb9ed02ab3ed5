"""Print an estimate and its interval to the digits that the run supports."""

import math
from decimal import Context, Decimal
from typing import Any

GUARANTEED = "coverage guaranteed for independent draws"
APPROXIMATE = "coverage approximate, for independent draws"

_WIDE = Context(prec=1000)  # rounding must not run out of digits at any scale


class Printed:
    """A result that a notebook shows as `print` would."""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return {"text/plain": str(self)}


def headline(
    estimate: float | Decimal, low: float | Decimal, high: float | Decimal, level: float
) -> str:
    """Give all three numbers down to the second digit of the interval's half-length."""
    values = [Decimal(x) for x in (estimate, low, high)]
    finite = [x for x in values if x.is_finite()] or [Decimal(0)]
    if half := (max(finite) - min(finite)) / 2:
        centre, lower, upper = (_rounded(x, half.adjusted() - 1) for x in values)
    else:
        centre, lower, upper = map(in_full, values)
    return f"{centre} ({percent(level)} interval {lower} to {upper})"


def in_full(value: float | Decimal) -> str:
    """Write all the digits of a number that has no error to round to."""
    return repr(float(value)).removesuffix(".0")


def share(estimate: float, low: float, high: float, level: float) -> str:
    """Give a probability. With no hits or no misses, one limit is the whole finding."""
    if 0 < estimate < 1:
        return headline(estimate, low, high, level)
    last = Decimal(high - low).adjusted() - 1
    lower, upper = _rounded(Decimal(low), last), _rounded(Decimal(high), last)
    finding = f"below {upper}" if estimate == 0 else f"above {lower}"
    return f"{finding} ({percent(level)} interval {lower} to {upper})"


def why_open(low: float, high: float, cause: str) -> str:
    """Add a line on why a limit is infinite, if one is."""
    sides = ["lower"] * (low == -math.inf < high) + ["upper"] * (low < high == math.inf)
    return f"\nNo {' or '.join(sides)} limit: {cause}" if sides else ""


def target(reached: bool) -> str:
    """Say how a run that chose when to stop came to its end."""
    return "target reached" if reached else "target NOT reached within max_draws"


def worth(draws: float) -> str:
    """Say how many plain draws a run was worth, to two digits."""
    return f"worth about {counted(round(Decimal(f'{draws:.2g}')), 'independent draw')}"


def percent(share: float) -> str:
    """Write 0.95 as 95%."""
    return f"{100 * share:.12g}%"


def counted(number: int, noun: str) -> str:
    """Write '1 hit' or '1,000 hits'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _rounded(value: Decimal, last: int) -> str:
    """Round at the digit for ``10**last``, but never turn a small number into 0."""
    if not value.is_finite() or value in (0, 1):
        return f"{float(value):g}"
    value = _WIDE.quantize(value, Decimal(1).scaleb(min(last, value.adjusted())))
    short = value.adjusted() > -5 or value.adjusted() >= last > -7
    return f"{value:f}" if short and value.adjusted() < 16 else f"{value:e}"
