"""Fingerprint a model, so that a change to its code or settings can be detected.

A fingerprint is a dict that maps the path of each part of the model, such as
``replicate.CRITICAL``, to a hash of that part. Code is hashed from its bytecode, so no
source file is needed.

Two fingerprints are compared only on the paths that both have. If a part depends on the
version of Python or of a library, its path includes that version, so an upgrade does
not look like an edit. Stores keep fingerprints, so the paths and hashes are part of the
store's format.
"""

import dis
import hashlib
import inspect
import os
import re
import site
import sys
import sysconfig
import types
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from random import Random
from typing import Any

import joblib
import numpy as np
from numpy.random import Generator, RandomState

Fingerprint = dict[str, str]

PYTHON = f"{sys.implementation.name} {sys.version_info.major}.{sys.version_info.minor}"
INSTALLED = (*site.getsitepackages(), site.getusersitepackages())
LIBRARIES = (*INSTALLED, sysconfig.get_path("stdlib"), "<frozen ")
NOT_SETTINGS = (Generator, RandomState, Random, Iterator, type(os.environ))
METHODS = (types.MethodType, types.BuiltinMethodType)
BY_NAME = (type, types.ModuleType, types.FunctionType, *METHODS)
ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")
OPERATORS = ("BINARY_", "COMPARE_OP", "CONTAINS_OP", "IS_OP", "UNARY_", "POP_JUMP_")
# These limits end the walk early in a cyclic or huge structure. A large dict may then
# not be walked to its end, so its values are also hashed together as one part.
MAX_PARTS, MAX_VISITS, MAX_PATH_LENGTH, LARGE_DICT = 20_000, 4, 1000, 1000
# This replaces the hash of a part that changes as the model runs, such as a counter, a
# cache or a buffer.
STATE = "state"


def fingerprint(model: Any) -> Fingerprint:
    """Hash all the code and values that a model can reach, breadth first."""
    return _Walk(model).parts


def mark_state(before: Fingerprint, after: Fingerprint) -> Fingerprint:
    """Mark the parts that changed while the model ran as state, and not settings."""
    return {path: x if after.get(path) == x else STATE for path, x in before.items()}


def changes(old: Fingerprint, new: Fingerprint, added: Collection[Any] = ()) -> str:
    """Name up to three parts that differ, or return "" if none do.

    A dict or function may gain one of the `added` keys without counting as changed.
    """
    paths = [p for p in new if p in old and STATE != old[p] != new[p] != STATE]
    for key in map(_literal, added):
        grown = [p for p in paths if _gained(old[p].split(), new[p].split(), key)]
        owners = tuple(p.partition(" #")[0] + " #" for p in grown)
        paths = [p for p in paths if not (p.startswith(owners) or f"[{key}]" in p)]
    return ", ".join(list(dict.fromkeys(p.partition(" #")[0] for p in paths))[:3])


def _gained(old: list[str], new: list[str], key: str | None) -> bool:
    """Say whether `new` is `old` with only insertions, one of which is `key`.

    Both are lists of hashes from `_words`.
    """
    rest, word = iter(new), _digest(key)
    return new.count(word) > old.count(word) and all(kept in rest for kept in old)


class _Walk:
    """A breadth-first walk from a model, which collects the hashes in `parts`."""

    def __init__(self, model: Any) -> None:
        self.parts: Fingerprint = {}
        self.queue, self.paths = deque([("replicate", model)]), set[str]()
        # Keep a reference to each value seen, so that Python cannot reuse its id.
        self.seen: dict[int, list[Any]] = {}
        # The user's own objects, classes and modules, by path.
        self.holders: dict[str, Any] = {}
        # An attribute of those holders is followed only if the code mentions its name.
        self.names = {"__getitem__"}
        self.package = _package(inspect.unwrap(getattr(model, "func", model)))
        while self.queue and len(self.parts) < MAX_PARTS:
            path, value = self.queue.popleft()
            if (kind := self.visit(path, value)) is not ...:
                self.parts[f"{path} #kind"] = _digest(kind)
            for path, holder in () if self.queue else self.holders.items():
                self.add(path, {n: _get(holder, n) for n in sorted(self.names)})

    def add(self, path: str, values: dict[Any, Any], form: str = "{}.{}") -> None:
        """Queue each of the `values` under its own path, unless that path is known."""
        for name, value in values.items():
            if value is not ... and (part := form.format(path, name)) not in self.paths:
                self.paths.add(part)
                self.queue.append((part, value))

    def visit(self, path: str, value: Any) -> object:
        """Hash a value, and queue the values inside it.

        Return something that identifies the value's kind, or `...` to skip the value.
        """
        if (text := _literal(value)) is not None:
            self.parts[path] = _digest(text)
            return "literal"
        # Queue the keywords first, so that they override the function's defaults.
        if isinstance(value, partial):
            self.add(path, value.keywords | {"args": value.args})
            return self.visit(path, value.func)
        if isinstance(value, METHODS) and not inspect.ismodule(value.__self__):
            self.add(path, {"self": value.__self__})
            value = getattr(value, "__func__", value)
        is_own = _package(value) == self.package or not _is_library(value)
        # Decorators such as functools.cache and numba.njit set this attribute.
        inner = _get(value, "__wrapped__")
        if not is_own and inner is ... and isinstance(value, BY_NAME + NOT_SETTINGS):
            return getattr(value, "__name__", None)
        (visits := self.seen.setdefault(id(value), [])).append(value)
        if len(visits) > MAX_VISITS or len(path) > MAX_PATH_LENGTH:
            return ...
        if is_own and isinstance(value, types.FunctionType):
            return self.visit_function(path, value)
        if inner is not ...:
            return self.visit(path, inner)
        if isinstance(value, list | tuple | deque):
            self.add(path, dict(enumerate(value)), f"{{}}[{{}} of {len(value)}]")
            return len(value)
        if isinstance(value, dict):
            items = {
                _literal(k) or i: x for i, (k, x) in enumerate(list(value.items()))
            }
            self.parts[f"{path} #keys"] = _words(items)
            self.add(path, items, "{}[{}]")
            return _literal([*items.values()]) if len(items) > LARGE_DICT else "dict"
        if is_own or isinstance(value, types.SimpleNamespace):
            self.holders[path] = value
            start = _get(value, "__init__" if isinstance(value, type) else "__call__")
            return self.visit(path, start) if callable(start) else "object"
        return self.visit_data(path, value)

    def visit_data(self, path: str, value: Any) -> object:
        """Hash an array or a table, or else the state that pickle would save."""
        if (package := _package(value)) == "pandas" and hasattr(value, "axes"):
            columns = value.items() if value.ndim == 2 else [("", value)]
            self.add(path, {i: x.to_numpy() for i, (_, x) in enumerate(columns)})
            return [axis.tolist() for axis in value.axes]
        if isinstance(value, np.ndarray) and value.dtype.kind == "f":
            # Round to 32 bits, about ten digits, since processors may differ beyond
            # that.
            fraction, exponent = np.frexp(value.astype(float))
            value = np.asarray(np.ldexp(np.rint(fraction * 2**32), exponent - 32))
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return joblib.hash([value.shape, value.tobytes()])
        version = getattr(sys.modules.get(package), "__version__", PYTHON)
        # Some objects, such as locks and open files, cannot be pickled.
        with suppress(Exception):
            arguments, state = [*value.__reduce_ex__(4), None][1:3]
            state = state if isinstance(state, dict) else {"_state": state}
            for name, item in (state | {"_arguments": arguments}).items():
                private = f" #{package} {version}" if name.startswith("_") else ""
                if "cache" not in name:  # Any earlier call may have filled a cache.
                    self.add(path + private, {name: item})
        return getattr(value, "__name__", type(value).__name__)

    def visit_function(self, path: str, function: types.FunctionType) -> str:
        """Hash a function's code, and queue its defaults, globals and closure."""
        tokens, groups = _tokens(steps := list(_instructions(function.__code__)))
        numbers = {repr(x.argval) for x in steps if isinstance(x.argval, float)}
        self.parts[f"{path} #code, {PYTHON}"] = _digest(tokens)
        self.parts[f"{path} #groups, {PYTHON}"] = _digest(groups)
        self.parts[f"{path} #words, {PYTHON}"] = _words(tokens)
        self.parts[f"{path} #numbers"] = _digest(sorted(numbers))
        self.names |= {x.argval for x in steps if x.opname in ATTRIBUTES}
        taken = inspect.signature(function, follow_wrapped=False).parameters.values()
        values = {x.name: x.default for x in taken if x.default is not x.empty}
        read = sorted({x.argval for x in steps if x.opname == "LOAD_GLOBAL"})
        values |= {name: function.__globals__.get(name, ...) for name in read}
        for i, cell in enumerate(function.__closure__ or ()):
            with suppress(ValueError):  # The cell may still be empty.
                values[function.__code__.co_freevars[i]] = cell.cell_contents
        self.add(path, values)
        return "function"


def _digest(value: object) -> str:
    return hashlib.sha256(str(value).encode(errors="backslashreplace")).hexdigest()[:16]


def _words(tokens: Collection[Any]) -> str:
    """Hash each word separately, so that `_gained` can recognise an insertion."""
    words = re.findall(r"'[^']*'|[^\s(),]+", " ".join(map(str, tokens)))
    return " ".join(map(_digest, words))


def _is_library(value: Any) -> bool:
    """Say whether a value comes from an installed library, and not the user's code."""
    file = getattr(sys.modules.get(package := _package(value)), "__file__", None) or ""
    if isinstance(value, types.FunctionType):
        file = value.__code__.co_filename
    return package in ("mcdoc", *sys.builtin_module_names) or file.startswith(LIBRARIES)


def _package(value: Any) -> str:
    owner = value if isinstance(value, type | types.FunctionType) else type(value)
    name = value.__name__ if inspect.ismodule(value) else owner.__module__
    return str(name).partition(".")[0]


def _get(holder: Any, name: str) -> Any:
    """Look up an attribute without running the user's code. Return `...` if absent."""
    if inspect.ismemberdescriptor(value := inspect.getattr_static(holder, name, ...)):
        return getattr(holder, name, ...)  # The attribute is in __slots__.
    return value.fget if isinstance(value, property) else value


def _literal(value: Any, depth: int = 4) -> str | None:
    """Write plain data as text, or return None for any other value.

    Floats get ten significant digits, since processors may differ beyond that.
    """
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, int) and value.bit_length() > 64:
        return hex(value)  # Python refuses to write a huge integer in decimal.
    if value is None or isinstance(value, int | complex | str | bytes | range | Enum):
        return repr(value)
    if isinstance(value, list | tuple | set | frozenset) and depth:
        items: list[Any] = [_literal(item, depth - 1) for item in list(value)]
        order = list if isinstance(value, list | tuple) else sorted
        return None if None in items else f"({', '.join(order(items))})"
    return None


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    """List a function's instructions, with those of the functions inside it."""
    steps = list(dis.Bytecode(code))
    for step, after in zip(steps, [*steps[1:], steps[-1]], strict=True):
        if isinstance(step.argval, types.CodeType):
            yield from _instructions(step.argval)
        elif not (after.opname == "STORE_NAME" and after.argval[:2] == "__"):
            # Skip the code that stores a class's own line number and docstring.
            yield step


def _tokens(steps: list[dis.Instruction]) -> tuple[list[Any], list[Any]]:
    """Reduce bytecode to what decides its meaning, ignoring the names of locals.

    Return the names, constants and operators in order, and a second list that records
    how jumps and calls group them.
    """
    tokens, groups, local = list[Any](), list[Any](), dict[str, int]()
    # For each target offset, the positions in `tokens` of the jumps that lead to it.
    jumps: dict[int, list[int]] = {}
    for step in steps:
        if step.is_jump_target:
            groups.append((len(tokens), jumps.pop(step.offset, None)))
        if step.opname.startswith(("CALL", "BUILD_")):
            groups.append((len(tokens), step.arg))
        if is_jump := step.opcode in dis.hasjrel:
            jumps.setdefault(step.argval, []).append(len(tokens))
        if step.opcode in dis.haslocal or step.opcode in dis.hasfree:
            names = step.argval if isinstance(step.argval, tuple) else [step.argval]
            tokens += [local.setdefault(name, len(local)) for name in names]
        elif step.opcode in dis.hasname:
            tokens.append(step.argval)
        elif step.opcode in dis.hasconst or step.opname == "LOAD_SMALL_INT":
            tokens.append(_literal(step.argval) or repr(step.argval))
        elif step.opname.startswith(OPERATORS):
            tokens.append((step.opname, None if is_jump else step.arg))
    return tokens, groups
