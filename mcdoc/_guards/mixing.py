"""A draw must not depend on the other draws in its chunk.

Each trial keeps some rows as they are, and changes the rest of the chunk.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._checks import ModelError
from mcdoc._engine.model import Function, Values, apply, copied, rows
from mcdoc._engine.run import Sampler
from mcdoc._engine.seeds import Intercepted, stream

ROUNDING = 1e-5  # relative, with room for single precision
SOLVER_TOLERANCE = (
    0.01  # of the answers' spread, for a solver that stops with the whole chunk
)
MAX_CALLS = 1000  # a loop that waits for its rows to differ would never end

CAUSES = (
    "The usual causes are these. A mean, sum, std, max or sort lacks axis=1, since the "
    "first axis counts draws. A solver such as solve_ivp takes the whole chunk, and "
    "its tolerance is loose: tighten rtol and atol. Ranks are reordered across draws "
    "to correlate them: use mcdoc.Correlated."
)


@np.errstate(all="ignore")
def check_function(function: Function, name: str, probe: Values, found: Values) -> None:
    """Evaluate the `probe` among other rows and in another order, and some alone."""
    size, tolerance = len(probe[0]), [_tolerance(output) for output in found]
    usual, every = np.array(found, float).T, np.arange(size)

    def moved(*trials: tuple[Values, Any]) -> NDArray[np.bool_]:
        """Say which answers change, for values that end with some of the rows."""
        kept, new = [every[:0]], [usual[:0]]
        for values, ending in trials:
            with suppress(Exception):  # an honest function may fail on a few rows
                outputs = apply(function, name, values).values()
                new.append(np.array([*outputs], float).T[-len(ending) :])
                kept.append(ending)
        if any(x.shape[1] != usual.shape[1] for x in new):
            raise ModelError(
                f"The length of a series from {name} changes with the number of draws. "
                "Did an array of shape (draws,) broadcast against one of (draws, 1)?"
            )
        places = np.concatenate(kept)
        differs = (abs(np.concatenate(new) - usual[places]) > tolerance).any(axis=1)
        return np.bincount(places[differs], minlength=size) > 0

    # A central row shrinks a pooled spread. An outlying one moves a pooled mean.
    central = [np.concatenate([_central(x).repeat(3 * size, axis=0), x]) for x in probe]
    outlying = _distances(*probe).argmax()
    reordered = rows(probe, np.append(np.full(size, outlying), every[::-1]))
    alone = np.append(
        [usual[:, 0].argmin(), usual[:, 0].argmax(), outlying], every[-5:]
    )
    pairs = [(rows(probe, pair), pair) for pair in alone.repeat(2).reshape(-1, 2)]
    changed = moved((tuple(central), every), (reordered, every[::-1]), *pairs)
    may_tie = changed.any() and any(map(_is_whole, probe))
    if may_tie and not moved((copied(probe), every)).any():
        # At a tie, the order of a sum decides. There the least nudge changes it too.
        for sign in (1, -1):
            changed &= ~moved((tuple(_perturbed(x, sign) for x in probe), every))
    if changed.any():
        raise ModelError(
            f"{name} gave another answer for the draw "
            f"{_checks.show([x[changed][:1].tolist()[0] for x in probe])} when the "
            "rest of its chunk changed, but it must depend on that draw only. "
            f"{CAUSES} If {name} makes random numbers of its own, draw them in inputs. "
            "If it uses np.vectorize, give that otypes=[float]."
        )


def _tolerance(output: NDArray[Any]) -> float:
    if output.dtype.kind != "f" or not (finite := output[np.isfinite(output)]).size:
        return 0
    rounding = 100 * np.finfo(output.dtype).eps * abs(finite).max()
    return rounding + SOLVER_TOLERANCE * abs(finite - finite.mean()).mean()


def _perturbed(x: NDArray[Any], sign: int) -> NDArray[Any]:
    if x.dtype.kind not in "iuf":
        return x.copy()
    return x * (1 + sign * ROUNDING / 10 * stream(0).standard_normal(x.shape))


def _distances(*values: NDArray[Any]) -> _checks.Floats:
    """Give each row's squared distance from the mean row, in standard deviations."""
    total = np.zeros(len(values[0]))
    for part in (x for x in values if x.dtype.kind in "biuf"):
        x = part.reshape(len(part), -1).astype(float)
        squares = (x - x.sum(axis=0) / len(x)) ** 2
        total += np.fmax(squares / squares.sum(axis=0), 0).sum(axis=1)
    return total


def _central(x: NDArray[Any]) -> Any:
    """Give the row nearest the mean. If it can take any value, move it nearer still."""
    row = x[[_distances(x).argmin()]]
    if x.dtype.kind != "f" or x.ndim == 1 or not np.isfinite(x).all() or _is_whole(x):
        return row
    return 0.9 * x.mean(axis=0) + 0.1 * row


def _is_whole(x: NDArray[Any]) -> bool:
    return x.dtype.kind in "biu" or (x.dtype.kind == "f" and (x == x.round()).all())


def check_sampler(sample: Sampler, probe: Values, largest: int) -> None:
    """Run a sampler twice, with other random numbers for its later rows."""
    # Some other axis may be as long as the draws' by chance, but not at two sizes.
    tries = [(_real_rows_moved, 29)]
    if any(map(_is_whole, probe)):  # a slip changes few flags, so they need more rows
        tries.append((_counts_moved, max(4 * len(probe[0]), 128) - 1))
    for moved, size in tries:
        sizes = min(size, largest - 1), min(size, largest - 1) - 2
        if largest > 16 and all(moved(sample, n) for n in sizes):
            raise ModelError(
                "A draw from inputs changes with the random numbers of other draws, "
                f"but it must depend on that draw only. {CAUSES}"
            )


def _two_runs(sample: Sampler, size: int, kept: int, *replacements: Any) -> list[Any]:
    """Pair each variable's draws in two runs. Give none if rows cannot be followed."""

    def run(replace: Callable[..., Any]) -> tuple[Values, list[str]]:
        calls: list[str] = []

        def call(name: str, *arguments: Any, **options: Any) -> Any:
            def numbers(seed: int) -> Any:
                return getattr(stream(seed, len(calls)), name)(*arguments, **options)

            calls.append(name)
            x = numbers(0)
            if size in np.shape(x)[1:] or len(calls) > MAX_CALLS or "out" in options:
                raise LookupError
            shuffles = name == "permutation" or options.get("replace") is False
            if np.shape(x)[:1] == (size,) and not shuffles:
                x[kept:] = replace(x, numbers)
            return x

        return copied(sample(Intercepted(stream(0), call), size)), calls

    try:
        (a, calls), (b, other_calls) = map(run, replacements)
    except Exception:  # it worked with a real generator, so this says nothing
        return []
    # Calls that are out of step, as in rejection sampling, get unrelated numbers.
    pairs = zip(a, b, strict=True) if calls == other_calls else ()
    return [
        (x.reshape(size, -1)[:, :100], y.reshape(size, -1)[:, :100])
        for x, y in pairs
        if x.shape == y.shape and x.dtype.kind in "biuf" and np.isfinite([x, y]).all()
    ]


def _real_rows_moved(sample: Sampler, size: int) -> bool:
    """Say whether most kept rows are lost. Sorting or dropping some is no slip."""
    kept = size // 2
    ways = (lambda x, _: x[kept:]), (lambda _, numbers: numbers(1)[kept:])
    pairs = _two_runs(sample, size, kept, *ways)
    if not (real := [pair for pair in pairs if not _is_whole(pair[0])]):
        return False
    a, b = (np.hstack(side) for side in zip(*real, strict=True))
    alike = (abs(a[:, None] - b) <= ROUNDING * np.ptp(a, axis=0)).all(axis=2)
    return not alike[0].any() and alike.any(axis=1).sum() < kept / 2


def _counts_moved(sample: Sampler, size: int) -> bool:
    """Make the later rows all central, then all outlying, and compare the kept ones."""
    kept, ways = size // 4, (lambda x, _: _central(x), lambda x, _: x.max(axis=0))
    for a, b in _two_runs(sample, size, kept, *ways):
        # If the later rows are alike, the others are the kept ones, however sorted.
        if _is_whole(a) and (a[kept:] == a[-1]).all() and (b[kept:] == b[-1]).all():
            filler = (a[:kept] == a[-1]) & (b[:kept] == b[-1])  # for rejected rows
            change = np.where(filler, 0, a[:kept].astype(float) - b[:kept])
            is_reordered = np.sort(a[:kept], axis=0) == np.sort(b[:kept], axis=0)
            if not is_reordered.all() and np.count_nonzero(change.any(axis=1)) > 1:
                return True
    return False
