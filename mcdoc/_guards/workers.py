"""A draw's answer must not depend on where it is computed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Checksum = list[tuple[float, float]]


def checksum(arrays: Sequence[NDArray[Any]]) -> Checksum:
    """Add up each array of numbers, and their sizes, which say what rounding can do."""
    return [_sums(x) for x in arrays if x.dtype.kind in "biuf"]


def _sums(x: NDArray[Any]) -> tuple[float, float]:
    if x.dtype == bool:
        return (hits := float(np.count_nonzero(x))), hits
    some = x[:: len(x) // 8192 + 1]  # all of them would slow a run by a twentieth
    with np.errstate(all="ignore"):
        return some.sum(dtype=float), abs(some).sum(dtype=float)


def check(here: Checksum, there: Checksum) -> None:
    """Compare the same piece of work, done in the calling thread and on a worker."""
    if len(here) != len(there) or any(
        abs(float(a) - float(b)) > 1e-5 * size
        for (a, size), (b, _) in zip(here, there, strict=True)
    ):
        raise ValueError(
            "The same draws gave other results on a worker than here. A process "
            "imports your modules afresh, and misses anything set since, such as "
            "`mymodel.EFFECT = 5`: pass such values to your function as arguments. "
            "Threads must not write to anything that they share, such as a buffer or "
            "an object's generator. Or use workers=1."
        )
