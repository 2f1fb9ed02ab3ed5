"""Split a run into chunks of draws.

Each chunk has its own random stream, so the chunk sizes decide which numbers are drawn.
The sizes must therefore not depend on the number of workers.
"""

from bisect import bisect_left
from typing import NamedTuple

# The largest chunk of draws that are one float each. It is large enough to hide the
# cost of setting up a chunk, and small enough to fit in the processor's cache.
MOST_DRAWS = 2**17
MOST_NUMBERS = 2**20  # This limits a chunk's memory if each draw has many numbers.


class Sizes(NamedTuple):
    """A schedule of chunk sizes, which double until they reach `largest`.

    There are `each` chunks of size `first`, then `each` chunks of twice that size, and
    so on. Small chunks come first so that even a short run of slow draws can be divided
    among the workers.
    """

    first: int
    each: int
    largest: int

    @classmethod
    def fine(cls, largest: int) -> "Sizes":
        """Grow slowly, so that a late chunk is at most 1/8 of the draws before it."""
        return cls(8, 8, largest)

    @classmethod
    def coarse(cls, largest: int) -> "Sizes":
        """Grow fast, so that a short run has few chunks to set up."""
        return cls(8192, 1, largest)

    def start(self, index: int) -> int:
        """Count the draws that come before the chunk with this index."""
        before, size = 0, self.first
        while size < self.largest and index >= self.each:
            before, size, index = before + self.each * size, 2 * size, index - self.each
        return before + index * min(size, self.largest)

    def chunks_for(self, draws: int) -> int:
        """Count the chunks that are needed for this many draws."""
        most = draws // min(self.first, self.largest) + 1
        return bisect_left(range(most), draws, key=self.start)


def largest_for(numbers: float, width: float = 8) -> int:
    """Choose the largest chunk size, which is a power of two.

    `numbers` is how many numbers one draw uses, and `width` is the size in bytes of
    what it returns. If `width` is below 8, as for a boolean, more draws fit in the
    cache.
    """
    most = MOST_DRAWS * 8 / min(max(width, 1), 8)
    fit = max(int(min(MOST_NUMBERS / max(numbers, 1), most)), 2)
    return 2 ** (fit.bit_length() - 1)
