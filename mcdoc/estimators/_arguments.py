"""The arguments that the calls share, and which of them may go together."""

import inspect
from functools import partial
from typing import Any

from mcdoc import _checks
from mcdoc._engine.model import Function, Model
from mcdoc.estimators._averaging import Averaging
from mcdoc.estimators._designs import design_named
from mcdoc.inputs.samplers import Inputs, names_of

Controls = tuple[Function, float] | list[tuple[Function, float]] | None

EXAMPLES = {
    "event": "lambda x: x > 1",
    "given": "lambda x: x > 0",
    "function": "lambda x: x**2",
    "margin": "lambda strength, load: strength - load",
}


def model_of(
    name: str,
    function: Function,
    inputs: Inputs,
    given: Any = None,
    *controls: Function,
) -> Model:
    """Check the reader's function, which came as the argument `name`."""
    _checks.function(name, function, EXAMPLES[name])
    if given is not None:
        _checks.function("given", given, EXAMPLES["given"])
    names = names_of(inputs)

    def named(role: str, f: Function) -> Function:
        if not names:
            return f
        _check_parameters(role, f, names)
        return partial(_by_name, f, names)

    controls = tuple(named("control", control) for control in controls)
    return Model(named(name, function), name, given and named("given", given), controls)


def _check_parameters(role: str, function: Function, names: tuple[str, ...]) -> None:
    """Refuse a function that cannot be called with these names."""
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except ValueError:  # compiled code may have none
        return
    try:
        signature.bind_partial(**dict.fromkeys(names))  # a misspelt name comes first
        signature.bind(**dict.fromkeys(names))
    except TypeError as error:
        raise TypeError(
            f"The inputs {list(names)} are passed by name, but {role} takes "
            f"({', '.join(signature.parameters)}): {error}. Make the names agree. A "
            "last parameter **inputs takes any others, even such as 'unit cost'."
        ) from None


def _by_name(function: Function, names: tuple[str, ...], *values: Any) -> Any:
    return function(**dict(zip(names, values, strict=True)))


def averaging_of(
    design: str, control: Controls, given: Function | None
) -> tuple[Averaging, list[Function]]:
    """Check a design and the controls, and that they are sound with a condition."""
    pairs: Any = [] if control is None else control
    if not isinstance(pairs, list | tuple) or (pairs and callable(pairs[0])):
        pairs = [pairs]
    for pair in pairs:
        if not (
            isinstance(pair, list | tuple) and len(pair) == 2 and callable(pair[0])
        ):
            raise TypeError(
                "control must be (function, its exact mean), or a list of such "
                f"pairs; got {_checks.show(control)}."
            )
    means = tuple(_checks.number("A control's mean", mean) for _, mean in pairs)
    averaging = Averaging(design_named(design), means)
    if given is not None and design != "independent":
        raise ValueError(
            f"given cannot go with design={design!r}: dropping some draws breaks "
            "up its pairs or scrambles. Leave out design."
        )
    if given is not None and pairs:
        raise ValueError(
            "given cannot go with control: a control has another mean among the draws "
            "that meet a condition, and the gap would bias the answer. Leave it out."
        )
    return averaging, [function for function, _ in pairs]
