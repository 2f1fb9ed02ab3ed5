"""Print an estimate and its interval to the digits that the run supports."""

from decimal import Context, Decimal

GUARANTEED = "coverage guaranteed for independent draws"
APPROXIMATE = "coverage approximate, for independent draws"

_WIDE = Context(prec=1000)  # rounding must not run out of digits at any scale


def headline(
    estimate: float | Decimal, low: float | Decimal, high: float | Decimal, level: float
) -> str:
    """Give an estimate with its interval."""
    centre, lower, upper = supported(estimate, low, high)
    return f"{centre} ({percent(level)} interval {lower} to {upper})"


def supported(
    estimate: float | Decimal, low: float | Decimal, high: float | Decimal
) -> list[str]:
    """Give all three numbers down to the second digit of the half-width."""
    values = [Decimal(x) for x in (estimate, low, high)]
    finite = [x for x in values if x.is_finite()] or [Decimal(0)]
    if half := (max(finite) - min(finite)) / 2:
        return [_rounded(x, half.adjusted() - 1) for x in values]
    if low < high and values[0] != values[0].to_integral():
        # Both limits are unbounded, so three significant digits will do.
        return [_rounded(x, finite[0].adjusted() - 2) for x in values]
    return list(map(in_full, values))


def in_full(value: float | Decimal) -> str:
    """Write all the digits of a number that has no error to round to."""
    return repr(float(value)).removesuffix(".0")


def bound(estimate: float, low: float, high: float, level: float) -> str:
    """Give a probability with no hits or no misses, by the limit that matters."""
    last = Decimal(high - low).adjusted() - 1
    lower, upper = _rounded(Decimal(low), last), _rounded(Decimal(high), last)
    finding = f"below {upper}" if estimate == 0 else f"above {lower}"
    return f"{finding} ({percent(level)} interval {lower} to {upper})"


def effective_size(draws: float, units: float) -> str:
    """Give an effective sample size, down to the first digit of its standard error.

    It comes from the variance of some independent `units`, whose relative standard
    error is about sqrt(2 / (units - 1)). At most two digits are given.
    """
    size = Decimal(max(draws, 1))
    error = size * Decimal(2 / max(units - 1, 2)).sqrt()
    rounded = round(round(size, -max(error.adjusted(), size.adjusted() - 1)))
    return f"effective sample size about {rounded:,}"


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
