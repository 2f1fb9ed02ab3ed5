"""Normal draws in compiled loops: exactly NumPy's numbers, and quicker.

Numba gives a normal its sign with a branch on a random bit, which the processor
mispredicts every other draw. `quicken` makes a generator look the sign up instead.
This leans on Numba's internals, so pyproject.toml bounds Numba's version.
"""

from typing import Any

import numba
import numpy as np
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, overload_method, register_model
from numba.np.random import _constants as tables
from numba.np.random.generator_core import (
    NumPyRandomGeneratorTypeModel,
    next_double,
    next_uint64,
)

HEIGHT, CORE = tables.fi_double, tables.ki_double.astype(np.int64)
EDGE, PER_EDGE = tables.ziggurat_nor_r, tables.ziggurat_nor_inv_r
SIGNED_WIDTH = np.concatenate([tables.wi_double, -tables.wi_double])


@numba.njit(forceinline=True)
def standard_normal(source: Any) -> float:
    """Pick a point in one of 256 layers of equal area that cover the density."""
    while True:
        bits = np.int64(next_uint64(source))
        layer, across = bits & 255, bits >> 9 & 2**52 - 1
        x = across * SIGNED_WIDTH[bits & 511]
        if across < CORE[layer]:  # under the curve at any height: 99% of draws
            return x
        if layer == 0:  # the bottom layer stands for the whole tail
            return _tail(source) * (1 - (across >> 7 & 2))
        rise = (HEIGHT[layer - 1] - HEIGHT[layer]) * next_double(source)
        if HEIGHT[layer] + rise < np.exp(-0.5 * x * x):
            return x


@numba.njit
def _tail(source: Any) -> float:
    while True:
        beyond = -PER_EDGE * np.log1p(-next_double(source))
        if -2 * np.log1p(-next_double(source)) > beyond**2:
            return EDGE + beyond


class Quick(numba.types.NumPyRandomGeneratorType):
    """A generator in all but the two methods below."""


register_model(Quick)(NumPyRandomGeneratorTypeModel)


def _cast_to(kind: Any) -> Any:
    def unchanged(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return impl_ret_borrowed(context, builder, kind, args[0])

    return intrinsic(lambda typing, rng: (kind(rng), unchanged))


quicken = _cast_to(Quick("quick"))
_ordinary = _cast_to(numba.typeof(np.random.default_rng(0)))
_INLINE: dict[str, Any] = {"jit_options": {"forceinline": True}}


def _left_out(argument: Any) -> bool:
    """Numba shows an omitted argument first as its default, then as `Omitted`."""
    return isinstance(argument, numba.types.Omitted | type | None)


@overload_method(Quick, "standard_normal", **_INLINE)
def _standard_normal(rng: Any, size: Any = None, dtype: Any = np.float64) -> Any:
    def one(rng: Any, size: Any = None, dtype: Any = np.float64) -> Any:
        return standard_normal(rng.bit_generator)

    def other(rng: Any, size: Any = None, dtype: Any = np.float64) -> Any:
        return _ordinary(rng).standard_normal(size, dtype)

    return one if _left_out(size) and _left_out(dtype) else other


@overload_method(Quick, "normal", **_INLINE)
def _normal(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    def one(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return loc + scale * standard_normal(rng.bit_generator)

    def other(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return _ordinary(rng).normal(loc, scale, size)

    return one if _left_out(size) else other
