"""Search for a trial's sample size, by simulating a batch of trials in each round."""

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
# One call in 40 is reserved for checking the user's function. Losing those calls makes
# the standard error of the answer about 1% larger.
CALLS_PER_CHECK = 40
# The significance level of the test in `_fails_systematically`. It is small because a
# search tests dozens of sizes after every round.
FAILURE_TEST_LEVEL = 1e-5
# The power of an exact test can drop from one size to a slightly larger size, because
# its statistic is discrete. A drop larger than this needs another explanation.
MAX_POWER_DROP = 0.2
# The shape of the power curve is judged with 99% intervals, so that noise is seldom
# mistaken for a rise or a fall.
SHAPE_ALPHA = 0.01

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
    """Find by simulation the smallest sample size that gives a test the power you need.

    Write a function that simulates one trial of size n and says whether its test
    rejects. The search spends most of its simulations near the answer, so you can give
    it a wide range of sizes.

    The power must rise with n. The power of an exact test, such as Fisher's, rises
    overall but drops a little at some sizes. For such a test, the answer is the n at
    which the smooth trend of the power reaches the target.

    Parameters
    ----------
    replicate : callable
        A function ``replicate(rng, n)`` that simulates one trial of size n with the
        NumPy generator `rng`, and returns True if the test rejects. If it raises an
        exception, or returns None or NaN, the trial has failed. A failed trial counts
        as not rejecting, and the result reports how many failed. Return None when a
        p-value is NaN, because ``nan <= 0.05`` is False and would hide the failure.
    n : pair of int
        The smallest and largest sizes to try, as a pair such as ``(10, 500)``. Your
        function decides what a size counts, such as people, pairs or clusters.
    step : int
        Try only sizes that are multiples of this number. Use 2 if n is split into two
        equal arms.
    power : float
        The target power: the probability that the test rejects.
    repeats : int
        The largest number of calls of `replicate` in the whole search, including those
        for `check`. It must be at least 100. Four times as many repeats roughly halve
        the length of the confidence interval for n.
    rng : int, numpy.random.Generator or None
        The seed. With None, a new seed is used, and is kept in the result's ``seed``.
    same_model : bool
        The search normally raises an error if a worker's version of your function
        differs from yours, in its code or in a value that it uses, such as a global
        constant. Pass True to go on if the difference cannot change any result.
    check : bool
        Run the first trials twice, and raise `mcdoc.ModelError` if their outcomes
        differ, as they do when the function takes random numbers from anywhere but
        `rng`. Of the default 4,000 repeats, 110 are reserved for this. They are
        reserved even with ``check=False``, so that the answer is the same.
    workers : int or concurrent.futures.Executor
        The number of processes to use, with -1 for all cores, or an executor such as
        Dask's. The answer does not depend on it.
    progress : bool
        Show a progress bar with the time left, on a terminal or in a notebook.

    Returns
    -------
    SampleSize
        Its ``estimate`` is the sample size, and its ``interval()`` is a confidence
        interval for that size. If the answer lies outside the range `n`, the printed
        result says so.

    Raises
    ------
    ValueError
        If the simulations show that the search cannot be trusted:

        - The power falls as n grows.
        - The power stays below the target, and shows no clear rise with n.
        - The power reaches the target, but falls below it again at larger sizes.
        - Every trial fails, or every trial of some size fails while smaller sizes work.

    Examples
    --------
    >>> import mcdoc
    >>> def z_test(rng, n):  # the exact answer is n = 126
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
    # The search counts sizes in steps.
    low, high = ceil(ends[0] / step), floor(ends[1] / step)
    if low >= high:
        raise ValueError(
            f"The range n={n} contains fewer than two multiples of step={step}. Widen "
            "the range."
        )
    power = _checks.proportion("power", power)
    repeats = _checks.count("repeats", repeats, least=100, most=MAX_REPLICATES)
    checks = min(max(repeats // CALLS_PER_CHECK, CHECKED_LOCALLY), MAX_CHECKED)
    repeats -= checks + CHECKED_LOCALLY
    seed, model = seed_from(rng), partial(_as_study, replicate)
    # Count the trials made at each size, so that no random stream is used twice.
    made: Counter[int] = Counter()
    failed: Counter[int] = Counter()  # by size
    failures: Counter[str] = Counter()  # by cause

    def rejections(steps: Counts, trials: Counts) -> Counts:
        """Simulate `trials` more trials at each size, and count those that reject."""
        sizes = steps * step
        grid = [Scenario.of({"n": size}) for size in sizes]
        runner = Runner(model, grid, seed, frozenset())
        jobs = sorted(
            (made[size] + i) * len(grid) + s  # The numbering of `Runner.locate`.
            for s, size in enumerate(sizes)
            for i in range(trials[s])
        )
        twice = checks if check and not made else 0
        first = run_with_checks(runner, pool, jobs[:twice], same_model, True)
        rest = pool.run(runner, runner.run, jobs[twice:], CRASHED)
        hits = np.zeros_like(trials)
        # Closing the generators cancels the unfinished jobs if there is an error.
        with closing(first), closing(rest):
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
                "some number, pass that number as step=. Otherwise fix the replicate "
                "function, or narrow the range n to leave those sizes out. "
                f"{_commonest(failures)}"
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
    """Call the user's function, and return its outcome as a study's row.

    An invalid outcome is passed on as text for `_rejected` to report. An exception
    raised here would only be recorded as a failed trial.
    """
    returned = replicate(rng, n)
    try:
        outcome = as_rows({"rejected": returned}, Scenario({}, 0))[0]["rejected"]
    except TypeError:
        outcome = _checks.show(returned)
    return {"rejected": bool(outcome) if outcome in (0, 1) else outcome}


def _rejected(record: Record) -> bool | None:
    """Say whether a trial's test rejected. Return None if the trial failed."""
    outcome = record.rows[0]["rejected"] if record.rows else None
    if outcome is None or isinstance(outcome, bool):
        return outcome
    raise TypeError(
        f"replicate must return True if the test rejects, and False if not; got "
        f"{outcome}. If you have a p-value, return `p <= 0.05`, or None if p is NaN."
    )


def _commonest(failures: Counter[str]) -> str:
    # Sort first, so that a tie does not depend on which worker finished first.
    cause = max(sorted(failures), key=failures.__getitem__)
    return f"The most common cause was: {cause}"


def _fails_systematically(made: Counter[int], failed: Counter[int]) -> bool:
    """Say whether every trial of some size fails, although smaller trials seldom do.

    Small trials often fail by chance, and the search copes with that. So Fisher's exact
    test compares each size that never worked with the smaller sizes that did.
    """
    trials = failures = suspect = 0
    for size in sorted(made):
        if made[size] > failed[size]:
            trials, failures = trials + made[size], failures + failed[size]
        elif trials:
            # A short search has too few trials at any one size for the test. So pool
            # the sizes that never worked, provided that no trial has failed at the
            # smaller sizes that did.
            suspect = made[size] + (0 if failures else suspect)
            p_value = comb(failures + suspect, suspect) / comb(
                trials + suspect, suspect
            )
            if p_value < FAILURE_TEST_LEVEL:
                return True
    return False


def _refuse_if_it_falls(result: SampleSize) -> None:
    """Raise an error if the power reaches the target, and clearly falls below it later.

    Only a peak at a size below the estimate matters, since the search has missed it.
    """
    sizes, hits, trials = result.tally.T
    limits = [clopper_pearson(k, m, SHAPE_ALPHA) for _, k, m in result.tally]
    low, high = np.transpose(limits)
    is_passed_over = (hits / trials >= result.power) & ~(sizes >= result.estimate)
    # These matrices have a row for a smaller size, and a column for a larger size.
    ratio = sizes / sizes[:, None]
    allowed = np.select([ratio > WINDOW, ratio > 1], [0, MAX_POWER_DROP], np.inf)
    fall = low[:, None] - high - allowed
    fall[~is_passed_over] = fall[:, high >= result.power] = 0
    peak, trough = np.unravel_index(fall.argmax(), fall.shape)
    # `_refuse_unless_it_rises` reports a power that falls from the very first size.
    if peak > 0 and fall[peak, trough] > 0:
        before, after = (
            f"{hits[i]:,} of {trials[i]:,} trials rejected at n = {sizes[i]:,}"
            for i in (peak, trough)
        )
        raise ValueError(
            f"The search needs a power that rises with n, but {before}, and only "
            f"{after}. Check your function at the larger size. If the function is "
            f"right, lower the top of the range n to {sizes[peak]}, or pass step= if n "
            "must be a multiple of some number."
        )


def _refuse_unless_it_rises(result: SampleSize) -> None:
    """Raise an error if the power falls, or is too low and shows no sign of rising."""
    first, last = (
        (hits / trials, *clopper_pearson(hits, trials, SHAPE_ALPHA))
        for _, hits, trials in result.tally[[0, -1]]
    )
    least, most = mover_interval(last, first)
    is_short = isnan(result.estimate)
    if (is_short and least <= 0) or (most < 0 and last[2] < result.power):
        raise ValueError(
            f"The power was not seen to rise with n. {result._at_the_ends()} Check "
            "that replicate uses n, simulates an effect, and returns True if the test "
            "rejects. If it does all three, raise the top of the range n, or raise "
            "repeats."
        )
