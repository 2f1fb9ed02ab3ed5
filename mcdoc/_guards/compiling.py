"""Compiling a function must not change what it means.

Compiled code checks no distribution's parameters, wraps integers round at 2⁶³, and
keeps the values that global variables had when it was compiled.
"""

import time
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._engine.seeds import stream

DRAWS, SECONDS = 500, 0.5  # the trial ends at whichever comes first
SLOW = 0.02  # seconds for a compiled draw, which could take minutes uncompiled


def check(compiled: Callable[..., Any], draw_one: Callable[..., Any]) -> None:
    """Make the same few draws with and without compiling, and compare them."""
    plain = _uncompiled(draw_one, {})
    ours, theirs, deadline = stream(0), stream(0), time.perf_counter() + SECONDS
    for _ in range(DRAWS):
        began = time.perf_counter()
        got = compiled(ours)
        if time.perf_counter() - began > SLOW or began > deadline:
            return
        try:
            with np.errstate(all="ignore"):
                meant = plain(theirs)
        except Exception as error:
            error.add_note("draw_one raises this uncompiled. jit=True would hide it.")
            raise
        if not _same(got, meant):
            raise ValueError(
                f"With jit=True draw_one gave {_checks.show(got)}, where Python gives "
                f"{_checks.show(meant)}. Compiled integers overflow at 2**63, so use "
                "floats for larger ones. A helper marked @numba.njit keeps the globals "
                "that it first saw, so define it again or pass them as arguments. All "
                "randomness must come from rng. Or leave out jit=True."
            )


def _uncompiled(function: Any, done: dict[Any, Any]) -> Any:
    """Copy a function so that the compiled helpers it names run as plain Python too."""
    function = getattr(function, "py_func", function)
    if function in done:
        return done[function]
    names = function.__code__.co_names

    def plain(value: Any) -> Any:
        if isinstance(value, ModuleType):
            members = vars(value)
            helpers = [name for name in names if hasattr(members.get(name), "py_func")]
            swapped = {name: plain(members[name]) for name in helpers}
            return SimpleNamespace(**members | swapped) if swapped else value
        return _uncompiled(value, done) if hasattr(value, "py_func") else value

    scope, closure = dict(function.__globals__), function.__closure__ or ()
    cells = tuple(CellType() for _ in closure)
    done[function] = FunctionType(
        function.__code__, scope, None, function.__defaults__, cells
    )
    scope |= {name: plain(scope[name]) for name in names if name in scope}
    for cell, old in zip(cells, closure, strict=True):
        cell.cell_contents = plain(old.cell_contents)
    return done[function]


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, tuple):
        return all(map(_same, a, b))
    a, b = np.asarray(a, complex), np.asarray(b, complex)
    return a.shape == b.shape and np.allclose(a, b, 1e-4, 1e-9, equal_nan=True)
