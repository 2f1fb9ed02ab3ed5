"""Search for the smallest number of draws that meets a target."""

from bisect import bisect_left
from collections.abc import Callable

from mcdoc import _checks


def least(enough: Callable[[int], bool]) -> int:
    """Find the smallest n with ``enough(n)`` true, by doubling and then bisection."""
    high = 1
    while not enough(high):
        if high == _checks.MAX_DRAWS:
            raise ValueError(
                f"That target needs over {_checks.MAX_DRAWS:,} draws, which is the "
                "limit. Ask for less precision, or for a rare event use "
                "mcdoc.rare_probability."
            )
        high = min(2 * high, _checks.MAX_DRAWS)
    return bisect_left(range(high), True, lo=high // 2 + 1, key=enough)
