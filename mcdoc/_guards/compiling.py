"""Compiling a function must not change what it means.

Compiled code checks no distribution's parameters, wraps integers round at 2⁶³, and
keeps the values that global variables had when it was compiled.
"""

import itertools
import sys
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._engine.seeds import stream

MAX_DRAWS = 500
# A draw that is quick when compiled could take minutes in Python. So the trial also
# ends after this many lines of Python, which take about a third of a second.
MAX_LINES = 2 * 10**6


class _OutOfLines(BaseException):
    """Not an Exception, so that the reader's code does not catch it."""


def check(compiled: Callable[..., Any], draw_one: Callable[..., Any]) -> None:
    """Make the same few draws with and without compiling, and compare them."""
    plain, lines = _uncompiled(draw_one, {}), itertools.count()
    ours, theirs, debugger = stream(0), stream(0), sys.gettrace()

    def count_line(*_: Any) -> Any:
        if next(lines) > MAX_LINES:
            raise _OutOfLines
        return count_line

    for _ in range(MAX_DRAWS):
        got = compiled(ours)
        try:
            with np.errstate(all="ignore"):
                sys.settrace(count_line)
                expected = plain(theirs)
        except _OutOfLines:
            return
        except Exception as error:
            raise _checks.ModelError(
                f"Uncompiled, draw_one raises {error!r}. jit=True would hide it."
            ) from error
        finally:
            sys.settrace(debugger)
        if not _same(got, expected):
            raise _checks.ModelError(
                f"With jit=True draw_one gave {_checks.show(got)}, where Python gives "
                f"{_checks.show(expected)}. Compiled integers overflow at 2**63, so "
                "use floats for larger ones. A helper marked @numba.njit keeps the "
                "globals that it first saw, so define it again or pass them as "
                "arguments. All randomness must come from rng. Or leave out jit=True."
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
