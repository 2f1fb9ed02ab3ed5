"""The arguments that the estimators share, and which of them may go together."""

import inspect
from functools import partial
from typing import Any

from mcdoc import _checks
from mcdoc._engine.model import Function, Model
from mcdoc.estimators._averaging import Averaging
from mcdoc.estimators._designs import design_named
from mcdoc.inputs.declared import rare_inputs
from mcdoc.inputs.samplers import Inputs, names_of, numbers_in

Controls = tuple[Function, float] | list[tuple[Function, float]] | None

EXAMPLES = {
    "event": "lambda x: x > 1",
    "given": "lambda x: x > 0",
    "function": "lambda x: x**2",
    "margin": "lambda strength, load: strength - load",
}
WIDER_TAILS = (
    ' design="auto" can draw much further into the tails than plain draws do. Define '
    'the function there, or use design="sobol".'
)


def model_of(
    name: str,
    function: Function,
    inputs: Inputs,
    given: Any = None,
    *controls: Function,
) -> Model:
    """Check the user's function, which was passed as the argument `name`."""
    _checks.function(name, function, EXAMPLES[name])
    if given is not None:
        _checks.function("given", given, EXAMPLES["given"])
    names, numbers = names_of(inputs), numbers_in(inputs)

    def named(role: str, f: Function) -> Function:
        if names:
            _check_parameters(role, f, names)
        return partial(_call, f, names, numbers) if names or numbers else f

    controls = tuple(named("control", control) for control in controls)
    return Model(named(name, function), name, given and named("given", given), controls)


def _check_parameters(role: str, function: Function, names: tuple[str, ...]) -> None:
    """Refuse a function that cannot be called with these names."""
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except ValueError:  # compiled code may have no signature
        return
    try:
        signature.bind_partial(**dict.fromkeys(names))  # report a misspelling first
        signature.bind(**dict.fromkeys(names))
    except TypeError as error:
        raise TypeError(
            f"The inputs {list(names)} are passed by name, but {role} takes "
            f"({', '.join(signature.parameters)}): {error}. Make the names agree. A "
            "last parameter **inputs takes any other names, even 'unit cost'."
        ) from None


def _call(
    function: Function, names: tuple[str, ...], numbers: dict[int, Any], *arrays: Any
) -> Any:
    """Pass the inputs by name if they have names, and a constant as a plain number."""
    values = list(arrays)
    for place, number in numbers.items():
        values[place] = number
    if names:
        return function(**dict(zip(names, values, strict=True)))
    return function(*values)


def averaging_of(
    function: Function, inputs: Inputs, design: str, control: Controls, given: Any
) -> tuple[Averaging, Model]:
    """Check a mean's arguments, and that a design or a control suits any condition."""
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
    placing = design_named(design)
    if given is not None and design != "independent":
        raise ValueError(
            f"given cannot go with design={design!r}: dropping some draws breaks "
            "up its pairs or scrambles. Leave out design."
        )
    if given is not None and pairs:
        raise ValueError(
            "given cannot go with control: a control has another mean among the draws "
            "that meet a condition, and that would bias the answer. Leave out control."
        )
    model = model_of("function", function, inputs, given, *(x for x, _ in pairs))
    model = model._replace(nan_hint=WIDER_TAILS if placing.learns else "")
    return Averaging(placing, means, rare_inputs(function, inputs)), model
