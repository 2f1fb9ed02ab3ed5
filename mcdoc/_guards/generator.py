"""A stand-in for the reader's `rng`, through which a trial alters what it gives."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np


class Intercepted(np.random.Generator):
    """A generator whose every method is ``call(name, *arguments, **options)``."""

    def __init__(self, rng: np.random.Generator, call: Callable[..., Any]) -> None:
        super().__init__(rng.bit_generator)
        self._call = call

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_") or name in ("bit_generator", "spawn"):
            return super().__getattribute__(name)
        return partial(self._call, name)
