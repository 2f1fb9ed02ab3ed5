"""Check that a draw does not depend on the other draws in its chunk.

The user's code gets a chunk of draws at a time, with a row for each draw. A mistake
such as ``x.mean()`` for ``x.mean(axis=1)`` mixes the rows. To detect that, each check
keeps some rows fixed, changes the rest of the chunk, and sees whether the results for
the fixed rows change.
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

ROUNDING = 1e-5  # A relative tolerance, loose enough for single precision.
# An iterative solver stops when the whole chunk has converged, so a draw's output may
# depend slightly on the other draws. Allow this fraction of the outputs' spread.
SOLVER_TOLERANCE = 0.01
# Limit a sampler's calls to the generator. Once rows have been made equal, a loop that
# redraws until they differ would never end.
MAX_CALLS = 1000
# The numbers of draws that a sampler is asked for. They are not round numbers, so they
# are unlikely to be the length of another axis.
CONTINUOUS_ROWS, MIN_DISCRETE_ROWS = 29, 127
SMALL_CHUNK = 16  # Chunks of this size or less have too few rows to check a sampler.
MAX_COLUMNS = 100  # Comparing only a draw's first numbers keeps the check quick.

CAUSES = (
    "There are three usual causes. (1) A mean, sum, std, max or sort lacks axis=1, and "
    "so works across the draws, which are on the first axis. (2) A solver such as "
    "solve_ivp is given many draws at once, with a loose tolerance: tighten rtol and "
    "atol. (3) Values are reordered across draws to correlate them: use "
    "mcdoc.Correlated instead."
)


@np.errstate(all="ignore")
def check_function(function: Function, name: str, probe: Values, found: Values) -> None:
    """Raise `ModelError` if a function's output for a draw depends on other draws.

    `found` holds the function's outputs for the `probe` draws. The same draws are
    evaluated again among different rows, in reverse order, and (for a few) alone.
    """
    size, tolerance = len(probe[0]), [_tolerance(output) for output in found]
    usual, every = np.array(found, float).T, np.arange(size)

    def moved(*chunks: tuple[Values, Any]) -> NDArray[np.bool_]:
        """Say which probe draws get different outputs in any of the `chunks`.

        Each chunk is a pair: its values, and the indices of the probe draws that make
        up its last rows.
        """
        kept, new = [every[:0]], [usual[:0]]
        for values, ending in chunks:
            with suppress(Exception):  # A correct function may fail on a few rows.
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

    # Adding copies of a central row shrinks any spread that is computed across rows.
    # Adding copies of an outlying row shifts any mean that is computed across rows.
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
        # Whole-number inputs can land exactly on a threshold, where rounding in the
        # order of a sum decides the output. A tiny perturbation of the inputs changes
        # such an output too, so excuse the draws for which it does.
        for sign in (1, -1):
            changed &= ~moved((tuple(_perturbed(x, sign) for x in probe), every))
    if changed.any():
        raise ModelError(
            f"{name} gave another answer for the draw "
            f"{_checks.show([x[changed][:1].tolist()[0] for x in probe])} when the "
            "other draws in the same call changed, but its answer must depend on that "
            f"draw only. {CAUSES} Also, if {name} makes its own random numbers, draw "
            "them in inputs instead. If it uses np.vectorize, pass that otypes=[float]."
        )


def _tolerance(output: NDArray[Any]) -> float:
    """Return how much an output may change through rounding or a solver's error."""
    if output.dtype.kind != "f" or not (finite := output[np.isfinite(output)]).size:
        return 0
    rounding = 100 * np.finfo(output.dtype).eps * abs(finite).max()
    return rounding + SOLVER_TOLERANCE * abs(finite - finite.mean()).mean()


def _perturbed(x: NDArray[Any], sign: int) -> NDArray[Any]:
    """Multiply numbers by a random factor that is very close to 1."""
    if x.dtype.kind not in "iuf":
        return x.copy()
    return x * (1 + sign * ROUNDING / 10 * stream(0).standard_normal(x.shape))


def _distances(*values: NDArray[Any]) -> _checks.Floats:
    """Return each row's squared distance from the mean row, scaling columns alike."""
    total = np.zeros(len(values[0]))
    for part in (x for x in values if x.dtype.kind in "biuf"):
        x = part.reshape(len(part), -1).astype(float)
        squares = (x - x.sum(axis=0) / len(x)) ** 2
        total += np.fmax(squares / squares.sum(axis=0), 0).sum(axis=1)
    return total


def _central(x: NDArray[Any]) -> Any:
    """Return the row nearest the mean. Move a row of continuous values nearer still."""
    row = x[[_distances(x).argmin()]]
    if x.dtype.kind != "f" or x.ndim == 1 or not np.isfinite(x).all() or _is_whole(x):
        return row
    return 0.9 * x.mean(axis=0) + 0.1 * row


def _is_whole(x: NDArray[Any]) -> bool:
    """Say whether an array holds only booleans or whole numbers."""
    return x.dtype.kind in "biu" or (x.dtype.kind == "f" and (x == x.round()).all())


def check_sampler(sample: Sampler, probe: Values, largest: int) -> None:
    """Raise `ModelError` if a sampler's draw depends on other draws' random numbers.

    The sampler is run twice, with the same random numbers for its first rows and
    different random numbers for the rest.
    """
    # The draws' axis is recognised by its length, which another axis may share by
    # chance. So a sampler is refused only if it fails at two different sizes.
    tries = [(_real_rows_moved, CONTINUOUS_ROWS)]
    # A mistake changes few whole-number values, so they need more rows.
    if any(map(_is_whole, probe)):
        tries.append((_counts_moved, max(4 * len(probe[0]) - 1, MIN_DISCRETE_ROWS)))
    for moved, size in tries:
        sizes = min(size, largest - 1), min(size, largest - 1) - 2
        if largest > SMALL_CHUNK and all(moved(sample, n) for n in sizes):
            raise ModelError(
                "A draw from inputs changes with the random numbers of other draws, "
                f"but it must depend on that draw only. {CAUSES}"
            )


def _two_runs(sample: Sampler, size: int, kept: int, *replacements: Any) -> list[Any]:
    """Run a sampler twice, and return a pair of arrays for each variable that it draws.

    In each run, one of the `replacements` supplies the random numbers for the rows
    after the first `kept`. Return [] if random numbers cannot be matched to rows.
    """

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
    # The sampler worked with a real generator, so this error is not a mistake in it.
    except Exception:
        return []
    # If the two runs made different calls, as in rejection sampling, their random
    # numbers are unrelated and the runs cannot be compared.
    pairs = zip(a, b, strict=True) if calls == other_calls else ()
    return [
        (x.reshape(size, -1)[:, :MAX_COLUMNS], y.reshape(size, -1)[:, :MAX_COLUMNS])
        for x, y in pairs
        if x.shape == y.shape and x.dtype.kind in "biuf" and np.isfinite([x, y]).all()
    ]


def _real_rows_moved(sample: Sampler, size: int) -> bool:
    """Say whether most of the kept rows of continuous values differ between two runs.

    A row may match in any position, since sorting or dropping rows is not a mistake.
    """
    kept = size // 2
    ways = (lambda x, _: x[kept:]), (lambda _, numbers: numbers(1)[kept:])
    pairs = _two_runs(sample, size, kept, *ways)
    if not (real := [pair for pair in pairs if not _is_whole(pair[0])]):
        return False
    a, b = (np.hstack(side) for side in zip(*real, strict=True))
    alike = (abs(a[:, None] - b) <= ROUNDING * np.ptp(a, axis=0)).all(axis=2)
    return not alike[0].any() and alike.any(axis=1).sum() < kept / 2


def _counts_moved(sample: Sampler, size: int) -> bool:
    """Say whether the kept rows of whole numbers differ between two runs.

    The other rows get central random numbers in one run, and extreme ones in the other.
    """
    kept, ways = size // 4, (lambda x, _: _central(x), lambda x, _: x.max(axis=0))
    for a, b in _two_runs(sample, size, kept, *ways):
        # If the later rows are all equal, the first rows must be the kept rows,
        # although the sampler may have reordered them.
        if _is_whole(a) and (a[kept:] == a[-1]).all() and (b[kept:] == b[-1]).all():
            # Where the sampler rejected a kept row, a later row has taken its place.
            filler = (a[:kept] == a[-1]) & (b[:kept] == b[-1])
            change = np.where(filler, 0, a[:kept].astype(float) - b[:kept])
            is_reordered = np.sort(a[:kept], axis=0) == np.sort(b[:kept], axis=0)
            if not is_reordered.all() and np.count_nonzero(change.any(axis=1)) > 1:
                return True
    return False
