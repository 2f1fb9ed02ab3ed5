"""Estimate a rare failure's probability: find failures, then sample around them.

The *search* is subset simulation. The *sample* is the importance sampling after it.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from mcdoc import _checks, _printing
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import Source
from mcdoc._engine.seeds import Rng
from mcdoc._guards.preflight import check_nan, start_run
from mcdoc.estimators._arguments import model_of
from mcdoc.estimators._rare import stages
from mcdoc.estimators._rare.regions import Region
from mcdoc.estimators._rare.search import Margin, Search
from mcdoc.inputs.normal_space import NormalSpace
from mcdoc.inputs.samplers import Inputs
from mcdoc.results.estimate import Estimate
from mcdoc.results.proportion import Proportion
from mcdoc.results.uncertainty import Uncertainty
from mcdoc.results.weighted import FEW_EFFECTIVE_HITS, Weighted

FEWEST_DRAWS = 5_000
DRAWS_A_LEVEL = 3_000  # enough for all the stages, on the benchmark's problems
# A search counts as misled if its estimate is this many times too low. By chance alone,
# a short search can be 40 times too low.
MISLED = 100
REGIONS_SHOWN = 6


@dataclass(frozen=True, repr=False)
class Searched(Estimate):
    """The probability of a rare failure, from `mcdoc.rare_probability`.

    That call has two stages. A *search* finds input values that cause a failure, and
    gives a rough estimate and confidence interval. *Importance sampling* then draws
    near those failures, and weights the draws. The result normally comes from the
    importance sampling alone. When printed, it says if one of these exceptions applies:

    - If the weights are unreliable, or give a much lower estimate than the search did,
      the interval is widened to include the search's interval.
    - If the importance sampling rarely draws near some of the failures that were found
      earlier, the estimate may be too low. The upper limit is then 1.
    - If no failure was found, the standard error is NaN.

    Attributes
    ----------
    regions : tuple
        The failure regions that were found, most probable first. A region's ``share``
        is roughly its proportion of the probability. Its ``inputs`` are the input
        values at its most likely point, in a dict if the inputs have names. Reliability
        analysis calls that point the *design point*. It is the region's nearest point
        to the origin, once the inputs are transformed to independent standard normals.
    draws : int
        The number of evaluations of `margin`, your function that is negative at a
        failure.
    """

    search: Search
    # What the rest of the draws gave, unless they too went to the search.
    sample: Weighted | Proportion | None
    regions: tuple[Region, ...]
    uncovered: bool  # the estimate may leave out failures that the run saw
    draws: int
    seed: int

    _subject = "the probability of a failure"
    _ends = (0, 1)

    @cached_property
    def estimate(self) -> float:
        return (self.sample or self.search).estimate

    @cached_property
    def se(self) -> float:
        return (self.sample or self.search.batches).se if self.estimate else math.nan

    @property
    def levels(self) -> tuple[tuple[float, float], ...]:
        """The steps of the search, as pairs ``(threshold, probability)``.

        The search lowers a threshold towards 0. Each pair gives one threshold, and the
        estimated probability that `margin` is below it.
        """
        return self.search.levels

    @property
    def relative_se(self) -> float:
        """The standard error divided by the estimate; NaN if no failure was found."""
        return self.se / self.estimate if self.estimate else math.nan

    @property
    def _promise(self) -> str:
        if isinstance(self.sample, Proportion):
            return _printing.GUARANTEED
        return "coverage approximate, if no failure region was missed"

    def _limits(self, alpha: float) -> tuple[float, float]:
        if isinstance(sample := self.sample, Proportion):
            return sample.interval(1 - alpha)
        x = self.search.batches
        low, high = least, most = Uncertainty.of(x).limits(x.mean, alpha)
        if sample:
            low, high = sample._error.limits(self.estimate, alpha)
        if doubt := self._doubt():
            low, high = min(low, least) if least > 0 else low, max(high, most)
        if self.uncovered or (doubt and most < self.estimate if sample else low <= 0):
            # The search missed some failures, or has too few chains to bound them.
            high = 1.0
        return max(low, 0.0), min(high, 1.0)

    def _doubt(self) -> str:
        """Say why the weights alone cannot set the interval, if they cannot."""
        if self.uncovered:
            return "the run saw failures that its estimate may leave out"
        if not isinstance(sample := self.sample, Weighted):
            return ""
        # The search's estimate is a product of proportions, so its error is a factor.
        rough, se = self.search.estimate, self.search.batches.se
        if rough and sample.estimate + 3 * sample.se < rough / math.exp(4 * se / rough):
            return f"the stages disagree, as the search gave {rough:.2g}"
        # A mixture's weights have several modes, which can look like a Pareto tail.
        # That does no harm if the effective hits are over a twentieth of the draws, or
        # if no single weight stands out.
        harmless = sample.effective_hits > sample.draws / 20 or not sample._is_uneven()
        if harmless and sample.effective_hits >= FEW_EFFECTIVE_HITS:
            return ""
        return sample._doubt()

    def _advice(self) -> str:
        enough = max(DRAWS_A_LEVEL * self.search.depth, 4 * self.draws)
        return f"Try draws={int(float(f'{enough:.1g}')):_}."

    def _evidence(self) -> str:
        method = {
            Weighted: "a search, then importance sampling",
            Proportion: "not rare, so the failures were counted",
        }.get(type(self.sample), "subset simulation alone")
        return f"{self.draws:,} evaluations; {method}"

    def _remarks(self) -> list[str]:
        lines = list(map(str, self.regions[:REGIONS_SHOWN]))
        if (more := len(self.regions) - REGIONS_SHOWN) > 0:
            lines.append(f"and {more} more in .regions")
        if (doubt := self._doubt()) and not self._why_unbounded():
            lines.append(f"Widened to the search's interval: {doubt}. {self._advice()}")
        elif self.interval().low > MISLED * (rough := self.search.estimate):
            lines.append(
                "Following the margin's slope found only a probability of "
                f"{rough:.2g}, and other draws found the rest. Check that every way to "
                "fail is listed."
            )
        return lines

    def _why_unbounded(self) -> str:
        low, high = self.interval()
        if isinstance(self.sample, Proportion) or (low > 0 and high < 1):
            return ""
        return f"{self._doubt() or 'too few chains found a failure'}. {self._advice()}"

    def _why_no_plan(self) -> str:
        return "a search's error does not fall at a known rate. Try 4 times the draws."

    def _why_no_estimate(self) -> str:
        if self.estimate:
            return ""
        level, chance = self.levels[-1]
        level = round(level, 300)  # a plateau's level is the next float above it
        cause = (
            f"It ran out of draws. {self._advice()}"
            if self.uncovered or self.search.depth > len(self.levels)
            else "It stalled there. The margin may never be negative, or may be "
            "negative only where its slope does not lead. Check the margin at inputs "
            "that you know to fail."
        )
        return (
            f"{'too few failures' if self.uncovered else 'no failure'} found in "
            f"{self.draws:,} evaluations, so no estimate and no limits\n"
            f"The search got down to a margin of {level:.4g}, at a probability near "
            f"{chance:.0e}. {cause}"
        )


def rare_probability(
    margin: Function,
    inputs: Inputs,
    *,
    draws: float,
    rng: Rng = None,
    workers: Workers = 1,
    progress: bool = True,
    check: bool = True,
) -> Searched:
    """Estimate the probability of a rare failure, however rare it is.

    You describe the failure by `margin`, a *limit-state function*: a quantity, such as
    strength minus load, that is negative when the system fails. The call searches for
    input values that cause a failure, by moving in steps towards lower values of
    `margin` (subset simulation) and by trying extreme inputs. It then draws near those
    failures, and weights the draws (importance sampling).

    If the search never tries a point in some failure region, the estimate leaves that
    region out, and nothing in the result warns you. So check that the result's
    ``regions`` include every way to fail that you know of.

    Parameters
    ----------
    margin : callable
        The limit-state function. It takes one array for each input, and returns a
        number for each draw. The number must be negative for a failure, and must get
        smaller as a failure gets nearer. If there are several ways to fail, join them
        with ``np.minimum``.
    inputs : distribution, list, dict or Correlated
        The random inputs: one SciPy distribution, a list of them, a dict of them to
        pass by name, or a `mcdoc.Correlated`. Each distribution must be univariate or a
        multivariate normal.
    draws : int
        The budget: the largest number of evaluations of `margin`, at least 5,000. For a
        probability near 10⁻ᵏ, allow about 3,000 × k, so about 20,000 for one in a
        million. The evaluations for `check` are in addition to this budget.
    rng : int, numpy.random.Generator or None
        The seed. The same seed gives the same result.
    workers : int or concurrent.futures.Executor
        The number of threads to use, or an executor. Threads do not speed up a function
        in plain Python, so for such a function pass a
        `concurrent.futures.ProcessPoolExecutor`.
    progress : bool
        Show a progress bar after two seconds, on a terminal or in a notebook.
    check : bool
        Check your code for common mistakes before the run, as for `probability`.

    Returns
    -------
    Searched
        The estimate, with its standard error and confidence interval. Its ``regions``
        are the ways to fail that were found.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> strength, load = stats.lognorm(0.1, scale=300), stats.gumbel_r(100, 12)
    >>> result = mcdoc.rare_probability(
    ...     lambda r, s: r - s, [strength, load], draws=50_000, rng=1
    ... )
    >>> r, s = result.regions[0].inputs
    >>> print(f"{result.estimate:.0e}, likeliest with a load of {s:.0f}")
    7e-07, likeliest with a load of 247
    """
    model = model_of("margin", margin, inputs)
    if (draws := _checks.count("draws", draws)) < FEWEST_DRAWS:
        raise ValueError(
            f"draws must be at least {FEWEST_DRAWS:,} for a search, got {draws:,}. "
            "Allow about 3,000 for each power of ten: 20,000 for one in a million."
        )
    space = NormalSpace(inputs, "rare_probability")
    source = Source(lambda rng, n: space(rng.standard_normal((n, space.dimension))))
    with start_run(model, source, draws, rng, workers, None, progress, check) as run:
        budgeted = Margin(run, space, draws)
        findings = stages.run(budgeted, run.seed)
        if check:  # the search reaches inputs that the earlier checks did not try
            check_nan(run)
    return Searched(*findings, draws - budgeted.left, run.seed)
