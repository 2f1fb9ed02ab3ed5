"""Cut a run into chunks. Their sizes decide the draws, so workers play no part."""

from bisect import bisect_left
from typing import NamedTuple

MOST_DRAWS = 2**17  # hides a chunk's set-up, and still fits the processor's cache
MOST_NUMBERS = 2**20


class Sizes(NamedTuple):
    """So many chunks of the `first` size, as many of twice that, up to the `largest`.

    Small chunks come first so that a short run of slow draws can be shared out.
    """

    first: int
    each: int
    largest: int

    @classmethod
    def fine(cls, largest: int) -> "Sizes":
        """Grow slowly, so that no late chunk is over an eighth of the draws so far."""
        return cls(8, 8, largest)

    @classmethod
    def coarse(cls, largest: int) -> "Sizes":
        """Grow fast, so that a short run has few chunks to set up."""
        return cls(8192, 1, largest)

    def start(self, index: int) -> int:
        """Count the draws that come before a chunk."""
        before, size = 0, self.first
        while size < self.largest and index >= self.each:
            before, size, index = before + self.each * size, 2 * size, index - self.each
        return before + index * min(size, self.largest)

    def chunks_for(self, draws: int) -> int:
        """Count the chunks that it takes to hold so many draws."""
        most = draws // min(self.first, self.largest) + 1
        return bisect_left(range(most), draws, key=self.start)


def largest_for(numbers: float, width: float = 8) -> int:
    """Choose the largest chunk, a power of two, for draws of so many numbers each.

    More draws fit the cache if each returns a `width` of under 8 bytes, as a flag does.
    """
    most = MOST_DRAWS * 8 / min(max(width, 1), 8)
    fit = max(int(min(MOST_NUMBERS / max(numbers, 1), most)), 2)
    return 2 ** (fit.bit_length() - 1)
