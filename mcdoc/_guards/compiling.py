"""Check that compiling a function with Numba does not change its results.

Compiled code differs from Python in three ways that matter here. It does not validate a
distribution's parameters, its integers overflow at 2⁶³, and it keeps the values that
global variables had when it was compiled.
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
# A draw that is quick when compiled could take minutes in Python. So the check also
# stops after this many lines of Python, which take about a third of a second.
MAX_LINES = 2 * 10**6
# Compiled arithmetic can round differently, so the results need only be close.
RTOL, ATOL = 1e-4, 1e-9


class _OutOfLines(BaseException):
    """Stops the check. It is not an Exception, so the user's code will not catch it."""


def check(compiled: Callable[..., Any], draw_one: Callable[..., Any]) -> None:
    """Make the same draws with and without compiling, and raise if they differ."""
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
                f"Run as plain Python, draw_one raises {error!r}. Fix that error, "
                "because jit=True would hide it."
            ) from error
        finally:
            sys.settrace(debugger)
        if not _same(got, expected):
            raise _checks.ModelError(
                f"With jit=True, draw_one gave {_checks.show(got)}, but as plain "
                f"Python it gives {_checks.show(expected)}. There are three usual "
                "causes. (1) Compiled integers overflow at 2**63, so use floats for "
                "larger numbers. (2) A helper marked @numba.njit keeps the globals "
                "that it first saw, so define the helper again, or pass those values "
                "as arguments. (3) Some random numbers come from elsewhere, but all "
                "must come from rng. If none of these applies, leave out jit=True."
            )


def _uncompiled(function: Any, done: dict[Any, Any]) -> Any:
    """Copy a function so that it, and the compiled helpers it calls, run as Python."""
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
    return a.shape == b.shape and np.allclose(a, b, RTOL, ATOL, equal_nan=True)
