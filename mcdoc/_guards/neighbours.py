"""A draw's answer must not depend on the other draws in its chunk."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks

ROWS = 16_384  # of a chunk, from which the draws to try are chosen
SECONDS = 0.2  # for each chunk, so that a slow function is not run twice over


def draws_to_try(start: int, size: int) -> int:
    """Try 128 of a run's first draws and, in a long run, some 2,000 more."""
    if 2**16 <= start < 2**20:
        return size // 512
    return min(max(128 - start, 0), size)


def check(
    name: str,
    function: Callable[..., Sequence[Any]],
    values: Sequence[NDArray[Any]],
    outputs: Sequence[NDArray[Any]],
    count: int,
) -> None:
    """Apply `function` again to `count` draws, each alone, and compare its `outputs`.

    A lone draw is passed twice over, since many functions drop an axis of length 1.
    """
    outputs = [output[:ROWS] for output in outputs]
    unusual = np.flatnonzero(outputs[0] != outputs[0][0])  # such as a rare event's hits
    # Those take the place of some ordinary draws, since each try costs a call.
    rows = np.concatenate([unusual[: count // 4], np.arange(count)])[:count]
    pairs = [part[np.column_stack([rows, rows])] for part in values]
    tried, alone = _one_by_one(function, pairs)
    rows = rows[tried]
    for column, output in enumerate(outputs):
        together, apart = output[rows], np.array([each[column] for each in alone])
        if np.array_equal(together, apart):
            continue
        slack = _slack(output)
        for i in np.flatnonzero(~_close(together, apart, slack)):
            draw = [part[rows[i]] for part in values]
            if not _on_an_edge(function, draw, column, apart[i], slack):
                raise ValueError(
                    f"{name} gave {_checks.show(together[i])} for a draw among others "
                    f"and {_checks.show(apart[i])} for the same draw alone, but a "
                    "draw's answer must depend on that draw only. The first axis "
                    "counts draws: is axis=1 missing from a mean, sum, std or max? If "
                    f"{name} makes random numbers of its own, draw them in inputs. If "
                    "it uses np.vectorize, give that otypes=[float]."
                )


def _one_by_one(
    function: Callable[..., Sequence[Any]], pairs: Sequence[NDArray[Any]]
) -> tuple[list[int], list[list[Any]]]:
    """Give the places of the pairs that were answered in time, and their answers."""
    tried, answers, deadline = [], [], time.perf_counter() + SECONDS
    with np.errstate(all="ignore"):
        for i, pair in enumerate(zip(*pairs, strict=True)):
            try:
                answers.append([np.asarray(output)[0] for output in function(*pair)])
                tried.append(i)
            except Exception:  # an honest function may fail on an empty selection
                pass
            if time.perf_counter() > deadline:
                break
    return tried, answers


def _slack(output: NDArray[Any]) -> float:
    """Allow for rounding, and for a solver that stops when a whole chunk converges."""
    finite = output[np.isfinite(output)]
    if output.dtype.kind != "f" or not finite.size:
        return 0.0
    rounding = 100 * np.finfo(output.dtype).eps * abs(finite).max()
    return float(rounding + 0.01 * abs(finite - finite.mean()).mean())


def _close(a: Any, b: Any, slack: float) -> NDArray[np.bool_]:
    return np.isclose(np.asarray(a, float), np.asarray(b, float), 0, slack, True)


def _on_an_edge(
    function: Callable[..., Sequence[Any]],
    draw: Sequence[Any],
    column: int,
    answer: Any,
    slack: float,
) -> bool:
    """Say whether the least nudge changes a draw's answer, as it does at a tie.

    Every other try has no nudge, and must repeat the answer: noise is not a tie.
    """
    rng, tries = np.random.default_rng(0), []
    for part in map(np.asarray, draw):
        copies = np.repeat([[part]], 32, axis=0)
        if part.dtype.kind in "iuf":
            factors = rng.normal(1, 1e-6, copies.shape)
            factors[::2] = 1
            copies = copies * factors
        tries.append(np.repeat(copies, 2, axis=1))
    _, answers = _one_by_one(function, tries)
    same = _close([each[column] for each in answers], answer, slack)
    return bool(same[::2].all() and not same[1::2].all())
