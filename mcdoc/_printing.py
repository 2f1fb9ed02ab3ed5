"""Print an estimate and its interval to the digits that the run supports."""

import math
from decimal import Context, Decimal
from typing import Any

GUARANTEED = "coverage guaranteed"
APPROXIMATE = "coverage approximate, for many draws"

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
    half = (max(finite) - min(finite)) / 2
    last = half.adjusted() - 1 if half else finite[0].adjusted() - 5
    centre, lower, upper = (_rounded(x, last) for x in values)
    return f"{centre} ({percent(level)} interval {lower} to {upper})"


def bound(low: float, high: float, level: float) -> str:
    """With no hits or no misses, one limit is the whole finding."""
    last = math.floor(math.log10(high - low)) - 1
    lower, upper = _rounded(Decimal(low), last), _rounded(Decimal(high), last)
    finding = f"below {upper}" if low == 0 else f"above {lower}"
    return f"{finding} ({percent(level)} interval {lower} to {upper})"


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
    return f"{value:f}" if -5 < value.adjusted() < 16 else f"{value:e}"
