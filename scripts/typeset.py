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


def describe(shares: dict[str, float], what: str = "Covers", worst: Any = min) -> str:
    """Sum up a table in a line, which names its worst case."""
    case = worst(shares, key=shares.get)
    return (
        f"{what}: {median(shares.values()):.1%} at the median of {len(shares)} cases, "
        f"and {shares[case]:.1%} at worst ({case})"
    )
