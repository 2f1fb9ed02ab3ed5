"""Cut a run into chunks, and apply a user's function to one."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc.inputs.samplers import Values

CHUNK = 131_072  # enough to hide a chunk's set-up, and still in the processor's cache


def first_draw(index: int, largest: int) -> int:
    """Count the draws that come before a chunk.

    There are eight chunks of 8 draws, eight of 16, and so on up to `largest`. So a
    short run of slow draws can still be shared out, and stopped near any point. The
    sizes decide which numbers are drawn, so they never depend on the workers.
    """
    start, size = 0, 8
    while size < largest and index >= 8:
        start, size, index = start + 8 * size, 2 * size, index - 8
    return start + index * min(size, largest)


def chunks_for(draws: int, largest: int) -> int:
    """Count the chunks that it takes to hold so many draws."""
    return bisect_left(range(draws), draws, key=lambda i: first_draw(i, largest))


@dataclass(frozen=True)
class Chunk:
    """Consecutive draws of a run: one array for each input."""

    start: int
    values: Values

    @property
    def size(self) -> int:
        """The number of draws."""
        return len(self.values[0])

    def hits(self, event: Callable[..., Any]) -> NDArray[np.bool_]:
        """Apply an event, which must give True or False for each draw."""
        answer = self._apply("event", event)
        if answer.dtype != bool:
            raise TypeError(
                f"event must return True or False for each draw, got {answer.dtype} "
                "values. Compare them, as in `x > 1`, or average them with "
                "mcdoc.expectation."
            )
        return answer

    def numbers(self, function: Callable[..., Any]) -> _checks.Floats:
        """Apply a function, which must give a number for each draw."""
        answer = self._apply("function", function)
        if answer.dtype.kind not in "biuf":
            raise TypeError(f"function must return real numbers, got {answer.dtype}.")
        if (missing := np.isnan(answer)).any():
            draw = [part[missing.argmax()].tolist() for part in self.values]
            raise ValueError(
                f"function returned NaN for the draw {_checks.show(draw)}."
            )
        return answer.astype(float, copy=False)

    def _apply(self, name: str, function: Callable[..., Any]) -> NDArray[Any]:
        try:
            returned = function(*self.values)
        except (TypeError, ValueError) as error:
            error.add_note(
                f"{name} was given one array for each input, {self._shapes()}, and "
                "must work on them whole: use &, | and ~ for and, or and not, and "
                "NumPy's functions. To write one draw at a time, see mcdoc.sampler."
            )
            raise
        if np.ma.is_masked(returned):
            raise ValueError(f"{name} returned masked values. Fill them in first.")
        answer = np.asarray(returned)
        if answer.shape != (self.size,):
            got = f"shape {answer.shape}" if answer.ndim else "one value in all"
            raise ValueError(
                f"{name} must return one value for each draw, got {got} from inputs "
                f"{self._shapes()}. The first axis counts draws, so sum or compare "
                "along axis=1, and leave the averaging to mcdoc."
            )
        return answer

    def _shapes(self) -> str:
        return "of shape " + " and ".join(str(part.shape) for part in self.values)
