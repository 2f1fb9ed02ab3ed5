"""Digest a model's code and settings, part by part, to notice an edit.

A fingerprint maps each part's path, such as ``replicate.CRITICAL``, to a digest. Only
parts that two fingerprints share are compared, so a cache may grow, and another
version of Python compares all but the bytecode. What is not understood is left out:
the replay of stored replicates is the check on that.
"""

import dis
import hashlib
import inspect
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import zip_longest
from types import CodeType, FunctionType, MethodType, SimpleNamespace
from typing import Any

import numpy as np

Fingerprint = dict[str, str]

PYTHON = f"{sys.implementation.name} {sys.version_info.major}.{sys.version_info.minor}"
LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    "<frozen ",
)
# Past these, a value is data, not a setting.
MOST_PARTS, MOST_ITEMS, MOST_DEPTH, MOST_NUMBERS = 2000, 200, 9, 10**6
OPERATORS = ("BINARY_", "COMPARE_OP", "CONTAINS_OP", "IS_OP", "UNARY_", "POP_JUMP_")
_ABSENT = object()


def fingerprint(model: Any) -> Fingerprint:
    """Follow a model through its helpers, closures, globals and attributes."""
    return _Walk(model).parts


def changes(old: Fingerprint, new: Fingerprint) -> str:
    """Name the first few parts that differ, for a message."""
    paths = [path for path in new if old.get(path, new[path]) != new[path]]
    return ", ".join(list(dict.fromkeys(p.partition(" #")[0] for p in paths))[:3])


def steady(before: Fingerprint, after: Fingerprint) -> Fingerprint:
    """Leave out what moved while the model ran: that is its state, not its settings."""
    return {path: part for path, part in before.items() if after.get(path) == part}


class _Walk:
    """One visit to all that a model can reach, which leaves its digests in `parts`."""

    def __init__(self, model: Any) -> None:
        self.parts: Fingerprint = {}
        self.seen: dict[int, Any] = {}
        self.holders: list[tuple[str, Any]] = []  # objects and modules of the user's
        self.read: set[str] = set()  # the names that the code so far mentions
        self.written: set[str] = set()
        self.package = _package(inspect.unwrap(getattr(model, "func", model)))
        self.visit("replicate", model)
        # Only attributes that the code names count, and each may bring more code.
        looked: set[tuple[str, str]] = set()
        while todo := [
            (path, holder, name)
            for path, holder in self.holders
            for name in sorted(self.read - self.written)
            if (path, name) not in looked
        ]:
            for path, holder, name in todo:
                looked.add((path, name))
                self.visit(f"{path}.{name}", _attribute(holder, name))
        for path in list(self.parts):  # what the code assigns to is its state
            if path.rpartition(".")[2] in self.written:
                del self.parts[path]

    def visit(self, path: str, value: Any) -> None:
        """Note a value that is only data. Look inside any other, once."""
        is_too_far = len(self.parts) > MOST_PARTS or path.count("[") > MOST_DEPTH
        if value is _ABSENT or is_too_far:
            return
        if (text := _plain(value)) is not None:
            self.note(path, text)
        elif id(value) not in self.seen:
            self.seen[id(value)] = value
            self.open(path, value)

    def note(self, path: str, text: str) -> None:
        digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
        self.parts.setdefault(path, digest[:16])

    def open(self, path: str, value: Any) -> None:
        if isinstance(value, partial):  # its keywords go first, and so hide defaults
            for name, item in value.keywords.items():
                self.visit(f"{path}.{name}", item)
            self.visit(f"{path}.args", value.args)
            self.visit(path, value.func)
        elif isinstance(value, MethodType):
            self.visit(path, value.__func__)
            self.visit(f"{path}.self", value.__self__)
        elif isinstance(value, dict | list | tuple):
            if len(value) <= MOST_ITEMS:
                for label, item in _items(value):
                    self.visit(f"{path}[{label}]", item)
        elif self.is_users(value) and isinstance(value, FunctionType):
            self.open_function(path, value)
        elif (inner := _attribute(value, "__wrapped__")) is not _ABSENT:
            self.visit(path, inner)  # as under functools.cache, or Numba
        elif self.is_users(value) or isinstance(value, SimpleNamespace):
            self.holders.append((path, value))
            if not inspect.ismodule(value):
                start = "__init__" if isinstance(value, type) else "__call__"
                self.visit(path, _attribute(value, start))
        elif _package(value) == "scipy" and hasattr(value, "kwds"):  # a frozen law
            self.visit(path, [value.args, value.kwds])
        elif inspect.isroutine(value) or isinstance(value, np.ufunc):
            self.note(path, getattr(value, "__name__", ""))  # a library's function

    def open_function(self, path: str, function: FunctionType) -> None:
        """Note a function's code, and visit its defaults, globals and closure."""
        code = function.__code__
        steps = list(_instructions(code))
        self.note(f"{path} #code, {PYTHON}", repr(list(_tokens(steps))))
        # These outlast an upgrade of Python, which changes the bytecode.
        numbers = {step.argval for step in steps if isinstance(step.argval, float)}
        self.note(f"{path} #numbers", repr(sorted(map(repr, numbers))))

        def names(*operations: str) -> set[str]:
            return {step.argval for step in steps if step.opname in operations}

        self.read |= names("LOAD_ATTR", "LOAD_METHOD")
        self.written |= names("STORE_GLOBAL") | (
            names("STORE_DEREF") & {*code.co_freevars}
        )
        arguments = reversed(code.co_varnames[: code.co_argcount])
        values = dict(
            zip(arguments, reversed(function.__defaults__ or ()), strict=False)
        )
        values |= function.__kwdefaults__ or {}
        for name in sorted(names("LOAD_GLOBAL")):
            values[name] = function.__globals__.get(name, _ABSENT)
        for name, cell in zip(
            code.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):  # the cell is still empty
                values[name] = cell.cell_contents
        for name, value in values.items():
            self.visit(f"{path}.{name}", value)

    def is_users(self, value: Any) -> bool:
        """Tell the user's code from a library's, which changes with its version."""
        if isinstance(value, FunctionType):
            package, file = _package(value), value.__code__.co_filename
        else:
            package = _package(value)
            file = getattr(sys.modules.get(package), "__file__", None) or ""
        if package == self.package:
            return True
        library = package == "mcdoc" or package in sys.builtin_module_names
        return not (library or file.startswith(LIBRARIES))


def _package(value: Any) -> str:
    if inspect.ismodule(value):
        return value.__name__.partition(".")[0]
    named = isinstance(value, type | FunctionType | MethodType)
    return str((value if named else type(value)).__module__).partition(".")[0]


def _attribute(holder: Any, name: str) -> Any:
    """Look an attribute up without running any of the user's code."""
    value = inspect.getattr_static(holder, name, _ABSENT)
    if inspect.ismemberdescriptor(value):  # a slot
        return getattr(holder, name, _ABSENT)
    return value.fget if isinstance(value, property) else value


def _items(values: Any) -> list[tuple[str, Any]]:
    """Label the items. A list's labels hold its length, so that a log never matches."""
    if isinstance(values, dict):
        labelled = [(_plain(key), item) for key, item in list(values.items())]
        return [(label, item) for label, item in labelled if label is not None]
    return [(f"{i} of {len(values)}", item) for i, item in enumerate(values)]


def _plain(value: Any, depth: int = 0) -> str | None:
    """Write out a value that is only data, to the digits that processors agree on."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, int) and value.bit_length() > 64:
        return hex(value)  # Python refuses to write a huge number in decimal
    if value is None or isinstance(value, int | complex | str | bytes | range | Enum):
        return repr(value)
    if _package(value) == "pandas" and hasattr(type(value), "to_numpy"):
        value = value.to_numpy() if np.size(value) <= MOST_NUMBERS else value
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf" or value.size > MOST_NUMBERS:
            return None
        numbers = np.nan_to_num(np.asarray(value, float), nan=0, posinf=0, neginf=0)
        scale = np.abs(numbers).max(initial=0) or 1
        with np.errstate(under="ignore"):
            digits = np.rint(numbers / scale * 1e6).astype("<i4").tobytes()
        return f"{value.shape} {scale:.10g} {hashlib.sha256(digits).hexdigest()}"
    if isinstance(value, list | tuple | set | frozenset):
        if depth > 3 or len(value) > MOST_PARTS:
            return None
        items = [_plain(item, depth + 1) for item in list(value)]
        if None in items:
            return None
        ordered = isinstance(value, list | tuple)
        return f"({', '.join(map(str, items if ordered else sorted(map(str, items))))})"
    return None


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """List a function's instructions, with those of the functions inside it."""
    steps = list(dis.get_instructions(code))
    for step, after in zip_longest(steps, steps[1:]):
        if after and after.opname == "STORE_NAME" and after.argval.startswith("__"):
            continue  # a class notes its own line, module and docstring
        if isinstance(step.argval, CodeType):
            yield from _instructions(step.argval)
        else:
            yield step


def _tokens(steps: list[dis.Instruction]) -> Iterator[Any]:
    """Keep the names, constants and operators. The rest varies with the layout."""
    local: dict[str, int] = {}  # numbered, so that a local variable may be renamed
    for step in steps:
        if step.opcode in dis.haslocal or step.opcode in dis.hasfree:
            names = step.argval if isinstance(step.argval, tuple) else [step.argval]
            yield from (local.setdefault(name, len(local)) for name in names)
        elif step.opcode in dis.hasname:
            yield step.argval
        elif step.opcode in dis.hasconst or step.opname == "LOAD_SMALL_INT":
            yield _plain(step.argval) or repr(step.argval)
        elif step.opname.startswith(OPERATORS):
            yield step.opname, None if step.opcode in dis.hasjrel else step.arg
