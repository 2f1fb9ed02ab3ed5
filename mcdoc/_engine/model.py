"""Apply the reader's function to one chunk of draws, and check what comes back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._guards import nans, neighbours
from mcdoc.inputs.samplers import Values

Function = Callable[..., Any]


class Chunk(NamedTuple):
    """Consecutive draws: one array for each input, and how many to try again alone."""

    values: Values
    to_try: int = 0

    @property
    def size(self) -> int:
        """The number of draws."""
        return len(self.values[0])

    def where(self, keep: NDArray[np.bool_]) -> "Chunk":
        """Select some of the draws."""
        return Chunk(tuple(part[keep] for part in self.values), self.to_try)

    def copy(self) -> "Chunk":
        """Keep these draws safe from a function that works in place."""
        return Chunk(tuple(part.copy() for part in self.values), self.to_try)

    def hits(self, event: Function, name: str = "event") -> NDArray[np.bool_]:
        """Apply an event, which must give True or False for each draw."""
        if not self.size:
            return np.zeros(0, bool)
        answer = _only(name, self.outputs(event, name))
        if answer.dtype != bool:
            raise TypeError(
                f"{name} must return True or False for each draw, got {answer.dtype} "
                "values. Compare them, as in `x > 1`, or average them with "
                "mcdoc.expectation."
            )
        return answer

    def numbers(self, function: Function, name: str = "function") -> _checks.Floats:
        """Apply a function, which must give a number for each draw."""
        return _only(name, self.outputs(function, name)).astype(float, copy=False)

    def outputs(
        self, function: Function, name: str = "function"
    ) -> dict[Any, NDArray[Any]]:
        """Apply a function that may return a dict. A bare output is named None."""
        if self.size == 1:  # many functions drop an axis of length 1
            twice = Chunk(tuple(np.repeat(part, 2, axis=0) for part in self.values))
            return {key: x[:1] for key, x in twice.outputs(function, name).items()}
        rows = neighbours.ROWS if self.to_try else 0
        untouched = [part[:rows].copy() for part in self.values]
        try:
            returned, made_nan = nans.watch(function, *self.values)
        except (TypeError, ValueError) as error:
            error.add_note(
                f"{name} was given one array for each input, {self._shapes()}, and "
                "must work on them whole: use &, | and ~ for and, or and not, and "
                "NumPy's functions. To write one draw at a time, see mcdoc.sampler."
            )
            raise
        named = isinstance(returned, Mapping) and bool(returned)
        given = returned if named else {None: returned}
        outputs = {key: self._checked(name, x) for key, x in given.items()}
        found = list(outputs.values())

        def again(*values: Any) -> Sequence[Any]:
            return list(function(*values).values()) if named else [function(*values)]

        if made_nan and not nans.is_discarded(again, self.values, found):
            raise nans.refusal(name)
        if self.to_try:
            neighbours.check(name, again, untouched, found, min(self.to_try, self.size))
        return outputs

    def _checked(self, name: str, returned: Any) -> NDArray[Any]:
        if np.ma.is_masked(returned):
            raise ValueError(f"{name} returned masked values. Fill them in first.")
        answer = np.array(returned)  # a copy, since the function may refill its array
        if answer.shape != (self.size,):
            got = f"shape {answer.shape}" if answer.ndim else "one value in all"
            raise ValueError(
                f"{name} must return one value for each draw, got {got} from inputs "
                f"{self._shapes()}. The first axis counts draws, so sum or compare "
                "along axis=1, and leave the averaging to mcdoc."
            )
        if answer.dtype.kind not in "biuf":
            raise TypeError(
                f"{name} must return real numbers, or True or False; got "
                f"{answer.dtype}."
            )
        if answer.dtype.kind == "f" and (missing := np.isnan(answer)).any():
            draw = [part[missing][:1].tolist()[0] for part in self.values]
            raise ValueError(f"{name} returned NaN for the draw {_checks.show(draw)}.")
        return answer

    def _shapes(self) -> str:
        return "of shape " + " and ".join(str(part.shape) for part in self.values)


def _only(name: str, outputs: dict[Any, NDArray[Any]]) -> NDArray[Any]:
    if list(outputs) != [None]:
        raise TypeError(
            f"{name} must return one array, got a dict of {list(outputs)}. For several "
            "outputs from the same draws, use mcdoc.expectation."
        )
    return outputs[None]
