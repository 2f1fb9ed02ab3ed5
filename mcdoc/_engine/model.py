"""The user's functions, applied to a chunk of draws, with their values checked."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks

Function = Callable[..., Any]
Values = tuple[NDArray[Any], ...]  # an array for each input, with a row for each draw
Outputs = Mapping[Any, NDArray[Any]]  # by name; a lone output is named None


class Control(NamedTuple):
    """The name of a control among the outputs."""

    control_number: int


class Model(NamedTuple):
    """The user's function, the name of its argument, and any condition or controls."""

    function: Function
    name: str
    given: Function | None = None
    controls: tuple[Function, ...] = ()
    keeps_inputs: bool = False  # for a summary that reads them
    keeps_nan: bool = (
        False  # keep a NaN output for the user to examine, and do not raise
    )
    nan_hint: str = ""  # another cause to suggest for a NaN

    def evaluate(self, values: Values) -> tuple[Outputs, NDArray[np.bool_] | None]:
        """Give the outputs of the draws that meet `given`, and which draws those are.

        The main function is called last, since it may overwrite the values.
        """
        met, values = None, copied(values) if self.keeps_inputs else values
        if self.given:
            met = apply(self.given, "given", copied(values))[None]
            values = rows(values, met)
        controls = {
            Control(i): apply(control, "control", copied(values))[None]
            for i, control in enumerate(self.controls)
        }
        outputs = {**apply(self.function, self.name, values), **controls}
        for key, x in outputs.items() if not self.keeps_nan else ():
            if x.dtype.kind == "f" and (missing := np.isnan(x)).any():
                name = "control" if key in controls else self.name
                draw = [part[missing][:1].tolist()[0] for part in values]
                raise ValueError(
                    f"{name} returned NaN for the draw {_checks.show(draw)}."
                    f"{self.nan_hint}"
                )
        return outputs, met

    def evaluate_padded(self, values: Values) -> dict[Any, _checks.Floats]:
        """Give the outputs of every draw, with NaN for a draw that misses `given`."""
        outputs, met = self.evaluate(values)
        padded = {name: np.full(len(values[0]), np.nan) for name in outputs}
        for name, x in outputs.items():
            padded[name][slice(None) if met is None else met] = x
        return padded


def rows(values: Values, chosen: Any) -> Values:
    """Select some of the draws."""
    return tuple(part[chosen] for part in values)


def copied(values: Values) -> Values:
    """Keep draws safe from a function that works in place."""
    return tuple(part.copy() for part in values)


def apply(function: Function, name: str, values: Values) -> Outputs:
    """Call a function, which must give one value for each draw, or a dict of arrays."""
    if not (size := len(values[0])):
        return {}
    if size == 1:  # many functions drop an axis of length 1
        twice = apply(function, name, rows(values, [0, 0]))
        return {key: output[:1] for key, output in twice.items()}
    try:
        returned = function(*values)
    except (TypeError, ValueError) as error:
        error.add_note(
            f"{name} was given one array for each input, {_shapes(values)}, and "
            "must work on whole arrays. Use NumPy's functions, and write &, | and ~ in "
            "place of `and`, `or` and `not`. To write a model that makes one draw at a "
            "time, see mcdoc.sampler."
        )
        raise
    if hasattr(returned, "columns"):  # a table of outputs
        returned = dict(returned.items())
    if not (isinstance(returned, Mapping) and returned):
        returned = {None: returned}
    elif name not in ("event", "function"):
        raise TypeError(f"{name} must return one array, got a dict: {list(returned)}.")
    return {key: _checked(x, name, values) for key, x in returned.items()}


def _checked(returned: Any, name: str, values: Values) -> NDArray[Any]:
    if np.ma.is_masked(returned):
        raise ValueError(f"{name} returned masked values. Fill them in first.")
    output = np.array(returned)  # a copy, since the function may refill its array
    if output.shape != values[0].shape[:1]:
        got = f"shape {output.shape}" if output.ndim else "a single value"
        raise ValueError(
            f"{name} must return one value for each draw, got {got} from inputs "
            f"{_shapes(values)}. The first axis counts draws, so sum or compare "
            "along axis=1, and leave the averaging to mcdoc. Return several outputs in "
            "a dict, and repeat a constant with np.full. Only simulate takes a series "
            "for each draw, of shape (draws, steps), as np.column_stack gives."
        )
    if output.dtype.kind not in "biuf":
        raise TypeError(
            f"{name} must return real numbers, or True or False; got {output.dtype}."
        )
    if name in ("event", "given") and output.dtype != bool:
        raise TypeError(
            f"{name} must return True or False for each draw, got {output.dtype} "
            "values. Compare them, as in `x > 1`, or average them with "
            "mcdoc.expectation."
        )
    if name == "margin" and output.dtype == bool:
        raise TypeError(
            "margin must return numbers, got True or False, which cannot say how near "
            "a draw came to failing. For the event `load > strength`, return "
            "`strength - load`. If there are several ways to fail, join them with "
            "np.minimum."
        )
    return output


def _shapes(values: Values) -> str:
    return "of shape " + " and ".join(str(part.shape) for part in values)
