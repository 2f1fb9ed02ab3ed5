"""Write numbers as they are printed in a book."""

import re
from statistics import median
from typing import Any

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def show(value: float | str, spec: str) -> str:
    """Apply a format such as ``.3f``, with a true minus sign and powers of ten."""
    if isinstance(value, str):
        return re.sub(r"(?<!\w)-(?=\d)", "−", value)
    text = re.sub(
        r"e([+-]\d+)",
        lambda power: "\u202f×\u202f10" + str(int(power[1])).translate(RAISED),
        format(value, spec),
    )
    return re.sub(r"^1\u202f×\u202f", "", text).replace("-", "−")


def tex(value: float, spec: str = ",") -> str:
    """Do the same inside a formula."""
    text = format(value, spec).replace(",", "{,}").replace("%", r"\%")
    return re.sub(r"e([+-]\d+)", lambda p: rf"\times 10^{{{int(p[1])}}}", text)


def two_digits(gain: float) -> float:
    """Keep two significant digits, since a measured gain is known no better."""
    return float(f"{gain:.2g}")


def describe(cases: dict[str, tuple[float, int]]) -> dict[str, Any]:
    """Summarise a table of 95% intervals, from each case's coverage and its runs.

    A case is `poor` if its coverage is more than three standard errors below 95%.
    Chance alone seldom does that, even in a table of a hundred cases.
    """
    coverages = [coverage for coverage, _ in cases.values()]
    poor = [
        (name, coverage)
        for name, (coverage, runs) in cases.items()
        if coverage < 0.95 - 3 * (0.95 * 0.05 / runs) ** 0.5
    ]
    return {
        "median": median(coverages),
        "lowest": min(coverages),
        "poor": sorted(poor, key=lambda case: case[1]),
    }
