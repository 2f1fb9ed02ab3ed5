"""Search for a trial's sample size, by running a small study in each round."""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import chain
from math import ceil, comb, floor, isnan
from typing import Any

import numpy as np

from mcdoc import _checks
from mcdoc._engine.pool import Workers, progress_bar
from mcdoc._engine.seeds import Rng, seed_from
from mcdoc.methods.differences import mover_interval
from mcdoc.methods.power import WINDOW, Counts, sample_size_search
from mcdoc.methods.proportions import clopper_pearson
from mcdoc.results.power import SampleSize
from mcdoc.studies._preflight import CHECKED_LOCALLY, MAX_CHECKED, run_with_checks
from mcdoc.studies._records import CRASHED, Record, as_rows
from mcdoc.studies._scenarios import MAX_REPLICATES, Scenario
from mcdoc.studies._workers import RestartingPool
from mcdoc.studies.replicate import Runner

Replicate = Callable[[np.random.Generator, int], Any]

EXAMPLE = "lambda rng, n: stats.ttest_1samp(rng.normal(0.5, 1, n), 0).pvalue <= 0.05"
# One call in so many is kept for the checks, which adds about 1% to the error.
CALLS_PER_CHECK = 40
# The level at which a size's failures are held to be no accident. It is small, since a
# search tests some dozens of sizes after each of its rounds.
FAILURE_TEST_LEVEL = 1e-5
# An exact test's power drops between nearby sizes, but by less than this.
MAX_POWER_DROP = 0.2

log = logging.getLogger("mcdoc")


def sample_size(
    replicate: Replicate,
    n: tuple[int, int],
    *,
    step: int = 1,
    power: float = 0.8,
    repeats: int = 4000,
    rng: Rng,
    same_model: bool = False,
    check: bool = True,
    workers: Workers = 1,
    progress: bool = True,
) -> SampleSize:
    """Find the least size at which a simulated trial rejects as often as `power` says.

    The search spends most of its trials near the answer, so the range may be wide. The
    power must rise with n. An exact test's rises in a saw-tooth, and the n that is
    meant is then where the trend through the teeth crosses the target.

    Parameters
    ----------
    replicate : callable
        ``replicate(rng, n)`` simulates one trial of size n, and returns True if its
        test rejects. If it raises, or returns None or NaN, the fit has failed. That
        counts as not rejecting, and is reported. So return None if a p-value is NaN,
        since ``nan <= 0.05`` is False. The call is refused if some size always fails
        where smaller sizes work.
    n : pair of int
        The smallest and largest sizes to try. They may count people, pairs or clusters.
    step : int
        Only multiples of this number are tried. Use 2 if n is split into equal arms.
    power : float
        The chance of rejecting that you need.
    repeats : int
        The most calls of `replicate` in all, checks included. At least 100.
    rng : int, numpy.random.Generator or None
        The seed.
    check : bool
        Run the first replicates twice, and raise `ModelError` if they differ. A
        fortieth of `repeats`, from 10 to 300, and 10 more are kept for this even if it
        is False, so that the answer is the same.
    same_model, workers, progress
        As for `study`.

    Returns
    -------
    SampleSize
        If the answer is outside the range, its print says so, with the power at each
        end. The call is refused if the power falls short and was not seen to rise, or
        if it rises and then falls so as to hide the answer.

    Examples
    --------
    >>> import mcdoc
    >>> def z_test(rng, n):  # by the formula, it needs 126
    ...     return rng.normal(0.25, 1, n).mean() * n**0.5 > 1.96
    >>> print(mcdoc.sample_size(z_test, n=(3, 2000), rng=1))
    n = 125 (95% interval 120 to 131)
    confidence interval for the smallest n with 80% power
    3,890 simulated trials, at 50 sizes
    coverage approximate, if your model is right and its power rises with n
    """
    _checks.function("replicate", replicate, EXAMPLE)
    ends = _checks.counts("n", n)
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise ValueError(
            "n must be the smallest and largest sizes to try, such as (10, 500); got "
            f"{_checks.show(n)}. For the power at sizes you choose, use mcdoc.study."
        )
    step = _checks.count("step", step)
    low, high = ceil(ends[0] / step), floor(ends[1] / step)  # in steps
    if low >= high:
        raise ValueError(
            f"n={n} holds fewer than two multiples of step={step}. Widen n."
        )
    power = _checks.proportion("power", power)
    repeats = _checks.count("repeats", repeats, least=100, most=MAX_REPLICATES)
    checks = min(max(repeats // CALLS_PER_CHECK, CHECKED_LOCALLY), MAX_CHECKED)
    repeats -= checks + CHECKED_LOCALLY
    seed, model = seed_from(rng), partial(_as_study, replicate)
    made: Counter[int] = Counter()  # at each size, so that no stream is used twice
    failed: Counter[int] = Counter()  # at each size
    failures: Counter[str] = Counter()  # of each cause

    def rejections(steps: Counts, trials: Counts) -> Counts:
        sizes = steps * step
        grid = [Scenario.of({"n": size}) for size in sizes]
        runner = Runner(model, grid, seed, frozenset())
        jobs = sorted(
            (made[size] + i) * len(grid) + s  # as `Runner.locate` reads it
            for s, size in enumerate(sizes)
            for i in range(trials[s])
        )
        twice = checks if check and not made else 0
        first = run_with_checks(runner, pool, jobs[:twice], same_model, True)
        rest = pool.run(runner, runner.run, jobs[twice:], CRASHED)
        hits = np.zeros_like(trials)
        with closing(first), closing(rest):  # so that an error cancels jobs in flight
            for job, record in chain(first, rest):
                if (rejected := _rejected(record)) is None:
                    failures[record.error or "it returned None or NaN"] += 1
                    failed[sizes[job % len(grid)]] += 1
                hits[job % len(grid)] += bool(rejected)
                bar.update()
        made.update(dict(zip(sizes, trials, strict=True)))
        if failed == made or _fails_systematically(made, failed):
            never = [int(size) for size in sorted(made) if failed[size] == made[size]]
            raise ValueError(
                f"Every replicate failed at n = {never}. If n must be a multiple of "
                "some number, pass that number as step=. Otherwise fix replicate, or "
                f"leave those sizes out of n. {_commonest(failures)}"
            )
        return hits

    with (
        RestartingPool(workers) as pool,
        progress_bar(repeats, "replicates", progress) as bar,
    ):
        tally = sample_size_search(rejections, low, high, power, repeats)

    tally[:, 0] *= step
    result = SampleSize(power, tally, failures.total(), seed, step)
    if failures:
        log.warning(f"{result._failures()[0]}. {_commonest(failures)}")
    _refuse_if_it_falls(result)
    _refuse_unless_it_rises(result)
    return result


def _as_study(replicate: Replicate, rng: np.random.Generator, n: int) -> dict[str, Any]:
    """Give the outcome as a study's row. To raise here would count as a failed fit."""
    returned = replicate(rng, n)
    try:
        outcome = as_rows({"rejected": returned}, Scenario({}, 0))[0]["rejected"]
    except TypeError:
        outcome = _checks.show(returned)
    return {"rejected": bool(outcome) if outcome in (0, 1) else outcome}


def _rejected(record: Record) -> bool | None:
    """Read a replicate's outcome, which is None if its fit failed."""
    outcome = record.rows[0]["rejected"] if record.rows else None
    if outcome is None or isinstance(outcome, bool):
        return outcome
    raise TypeError(
        f"replicate must return True if the test rejects, and False if not; got "
        f"{outcome}. If you have a p-value, return `p <= 0.05`, or None if p is NaN."
    )


def _commonest(failures: Counter[str]) -> str:
    # Sorted, since workers finish in any order and the first of a tie wins.
    return f"The commonest cause: {max(sorted(failures), key=failures.__getitem__)}"


def _fails_systematically(made: Counter[int], failed: Counter[int]) -> bool:
    """Say whether some size always fails, although smaller sizes seldom do.

    Small trials often fail by chance, and the search copes with that. So each size that
    never worked is set against the smaller sizes that did, by Fisher's exact test.
    """
    trials = failures = suspect = 0
    for size in sorted(made):
        if made[size] > failed[size]:
            trials, failures = trials + made[size], failures + failed[size]
        elif trials:
            # A short search has few trials at each size. Those sizes can be pooled as
            # long as nothing has been seen to fail by chance.
            suspect = made[size] + (0 if failures else suspect)
            p_value = comb(failures + suspect, suspect) / comb(
                trials + suspect, suspect
            )
            if p_value < FAILURE_TEST_LEVEL:
                return True
    return False


def _refuse_if_it_falls(result: SampleSize) -> None:
    """Refuse a power that reaches the target before the answer, then clearly falls."""
    sizes, hits, trials = result.tally.T
    low, high = np.transpose([clopper_pearson(k, m, 0.01) for _, k, m in result.tally])
    is_passed_over = (hits / trials >= result.power) & ~(sizes >= result.estimate)
    # These matrices have a row for a smaller size, and a column for a larger size.
    ratio = sizes / sizes[:, None]
    allowed = np.select([ratio > WINDOW, ratio > 1], [0, MAX_POWER_DROP], np.inf)
    fall = low[:, None] - high - allowed
    fall[~is_passed_over] = fall[:, high >= result.power] = 0
    peak, trough = np.unravel_index(fall.argmax(), fall.shape)
    # A power that falls from the first size gets the next function's message.
    if peak > 0 and fall[peak, trough] > 0:
        before, after = (
            f"{hits[i]:,} of {trials[i]:,} trials rejected at n = {sizes[i]:,}"
            for i in (peak, trough)
        )
        raise ValueError(
            f"The search needs a power that rises with n, but {before}, and only "
            f"{after}. Check replicate at that size. If it is right, lower the top of "
            f"n to {sizes[peak]}, or pass step= if n must be a multiple of some number."
        )


def _refuse_unless_it_rises(result: SampleSize) -> None:
    """Refuse a power that falls, or falls short with no sign that more would help."""
    first, last = (
        (hits / trials, *clopper_pearson(hits, trials, 0.01))
        for _, hits, trials in result.tally[[0, -1]]
    )
    least, most = mover_interval(last, first)
    is_short = isnan(result.estimate)
    if (is_short and least <= 0) or (most < 0 and last[2] < result.power):
        raise ValueError(
            f"The power was not seen to rise with n. {result._at_the_ends()} Check "
            "that replicate uses n, simulates an effect, and returns True if the test "
            "rejects. If it does, raise the top of n, or repeats."
        )
