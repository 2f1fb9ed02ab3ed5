"""Search for the least number of draws that will do."""

from bisect import bisect_left
from collections.abc import Callable

from mcdoc import _checks


def least(enough: Callable[[int], bool]) -> int:
    """Find the first whole number that is `enough`, by doubling and then halving."""
    high = 1
    while not enough(high):
        if high == _checks.MAX_DRAWS:
            raise ValueError(
                f"That target needs over {_checks.MAX_DRAWS:,} draws, which is the "
                "limit. Loosen it, or for a rare event see mcdoc.rare_probability."
            )
        high = min(2 * high, _checks.MAX_DRAWS)
    return bisect_left(range(high), True, lo=high // 2 + 1, key=enough)
