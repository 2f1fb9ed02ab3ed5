"""Estimate a rare probability with no proposal: search for failures, then weigh them.

The search is subset simulation, which is the `kernel`. Importance sampling then draws
from normals fitted to the failing points. Both work in standard normal space.

References
----------
Subset simulation, as described for the R package mistral:
https://search.r-project.org/CRAN/refmans/mistral/html/SubsetSimulation.html
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mcdoc import _checks, _printing
from mcdoc._checks import Floats
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers, open_pool, progress_bar
from mcdoc._engine.seeds import Rng, seed_from
from mcdoc.estimators._rare import stages
from mcdoc.estimators._rare.margin import Margin
from mcdoc.estimators._rare.regions import Region
from mcdoc.estimators._rare.search import Level, Search, limits
from mcdoc.estimators.importance import FEW_EFFECTIVE_HITS, Weighted
from mcdoc.estimators.probability import Proportion
from mcdoc.inputs.normal_space import NormalSpace
from mcdoc.inputs.samplers import Inputs
from mcdoc.intervals import Interval, sided

FEWEST_DRAWS = 5_000
REGIONS_SHOWN = 6
PROMISE = "coverage approximate, if no failure region was missed"


def kernel(
    margin: "Function", z: "Floats", chains: int, rng: np.random.Generator
) -> "Iterator[Level]":
    """Close in on ``margin(z) < 0`` from rows of standard normals, level by level.

    Each level keeps the points with the lowest margins, and lets `chains` of them take
    ten steps below it. It yields the level, the probability of being below it, the
    points that are, and the row of the first `z` from which each descends.

    >>> rng = np.random.default_rng(1)
    >>> z = rng.standard_normal((50_000, 2))
    >>> for level, chance, *_ in kernel(lambda z: 4 - z[:, 0], z, 5_000, rng):
    ...     if level == 0:
    ...         break
    >>> print(f"{chance:.0e}")
    3e-05
    """
    values, roots, chance, step = margin(z), np.arange(len(z)), 1.0, 0.6
    while True:
        level = max(np.partition(values, chains)[chains], 0.0)
        if values.min() >= level:  # a plateau: stay on it, and look for a way down
            level = np.nextafter(values.min(), np.inf)
        below = np.flatnonzero(values < level)
        chance *= len(below) / len(values)
        yield level, chance, z[below], roots[below]

        evenly = below[(np.arange(1, chains + 1) * len(below) - 1) // chains]
        z, values, roots = z[evenly], values[evenly], roots[evenly]
        path = []
        for _ in range(10):
            # This move leaves the standard normal as it is, in any dimension.
            tried = np.sqrt(1 - step**2) * z + step * rng.standard_normal(z.shape)
            found = margin(tried)
            moves = found < level
            z = np.where(moves[:, None], tried, z)
            values = np.where(moves, found, values)
            step = min(step * np.exp(moves.mean() - 0.4), 1.0)  # so that 40% move
            path.append((z, values))
        z, values = (np.stack(x, axis=1) for x in zip(*path, strict=True))
        z, values, roots = z.reshape(10 * chains, -1), values.ravel(), roots.repeat(10)


@dataclass(frozen=True)
class Searched(_printing.Printed):
    """The probability of a failure that `rare_probability` searched for.

    Attributes
    ----------
    regions : tuple
        The failure regions that were found, largest first. Each has its rough
        ``share`` of the probability, and its likeliest failing ``inputs``: one value
        for each input, at the design point, the failure nearest the origin of standard
        normal space.
    draws : int
        The evaluations of the margin, with those that the guards made.
    seed : int
        Pass it as `rng` to repeat the run.
    """

    search: Search = field(repr=False)
    # What the rest of the draws gave, unless they too went to the search.
    sample: Weighted | Proportion | None = field(repr=False)
    regions: tuple[Region, ...]
    draws: int
    seed: int

    @property
    def estimate(self) -> float:
        """The estimated probability that the margin is below 0; 0 if it never was."""
        return (self.sample or self.search).estimate

    @property
    def se(self) -> float:
        """The estimated standard error; NaN if no failure was found."""
        return (self.sample or self.search).se

    @property
    def relative_se(self) -> float:
        """The standard error over the estimate; NaN if no failure was found."""
        return self.se / self.estimate if self.estimate else math.nan

    @property
    def levels(self) -> tuple[tuple[float, float], ...]:
        """Each level of the search, with the probability of a margin below it."""
        return self.search.levels

    def interval(
        self, level: float = 0.95, *, alternative: str = "two-sided"
    ) -> Interval:
        """Find an interval. A limit that the run cannot set is 0 or 1.

        If the weights are in doubt, or come to less than the search found, it also
        takes in the search's own interval. `alternative` is as for `mcdoc.interval`.
        """
        if isinstance(self.sample, Proportion):
            return self.sample.interval(level, alternative=alternative)
        return sided(partial(self._limits, self.sample), level, alternative, (0, 1))

    def _limits(self, sample: Weighted | None, alpha: float) -> tuple[float, float]:
        least, most = limits(self.search.families, alpha)
        if sample is None:
            return least, most
        weights = sample.weights.moments.scaled(math.exp(sample.weights.log_scale))
        low, high = limits(weights, alpha)
        if not self._doubt():
            return low, high
        if most < sample.estimate:  # the search missed some, so it bounds nothing
            return low, 1.0
        return min(low, least) if least else low, max(high, most)

    def _doubt(self) -> str:
        """Say why the weights cannot be left to set the interval, if they cannot."""
        if not isinstance(sample := self.sample, Weighted):
            return ""
        if sample.estimate + 3 * sample.se < self.search.plausible[0]:
            return f"the stages disagree, as the search gave {self.search.estimate:.2g}"
        # A mixture's weights come in humps, which can pass for a Pareto tail. That does
        # no harm while the fit is close, or no one draw moves the estimate.
        harmless = sample.effective_hits > sample.draws / 10 or not sample._is_uneven()
        if harmless and sample.effective_hits >= FEW_EFFECTIVE_HITS:
            return ""
        return sample._doubt()

    def __repr__(self) -> str:
        names = "estimate", "se", "draws", "seed"
        return f"Searched({', '.join(f'{x}={getattr(self, x)}' for x in names)})"

    def __str__(self) -> str:
        if not self.estimate:
            return self._why_no_estimate()
        method, promise = {
            Weighted: ("a search, then importance sampling", PROMISE),
            Proportion: ("not rare, so counted", _printing.GUARANTEED),
        }.get(type(self.sample), ("subset simulation alone", PROMISE))
        more = len(self.regions) - REGIONS_SHOWN
        lines = [
            _printing.share(self.estimate, *self.interval(), 0.95),
            f"{self.draws:,} evaluations; {method}",
            promise,
            *map(str, self.regions[:REGIONS_SHOWN]),
            f"and {more} more in .regions" if more > 0 else "",
            self._warning(),
        ]
        return "\n".join(filter(None, lines))

    def _warning(self) -> str:
        if isinstance(self.sample, Proportion):
            return ""
        (low, high), doubt = self.interval(), self._doubt()
        again = self.search.advice(self.draws)
        if low == 0 or high == 1:
            cause = doubt or "the failures descend from too few points"
            return f"No {'upper' if high == 1 else 'lower'} limit: {cause}. {again}"
        if doubt:
            return f"Widened to the search's interval: {doubt}. {again}"
        if low > 2 * self.search.plausible[1]:
            return (
                f"The margin's slope led to only {self.search.estimate:.2g}, and wider "
                "draws found the rest. Check that every way to fail is listed."
            )
        return ""

    def _why_no_estimate(self) -> str:
        level, chance = self.levels[-1]
        level = round(level, 300)  # a plateau's level is the next float above it
        cause = (
            f"It ran out of draws. {self.search.advice(self.draws)}"
            if self.search.levels_to_go < math.inf
            else "It stalled there. The margin may never be negative, or may fail "
            "where its slope does not lead: check it at inputs that you know to fail."
        )
        return (
            f"{'too few failures' if self.regions else 'no failure'} found in "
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
) -> Searched:
    """Estimate the probability that a margin is below 0, however rare that is.

    It finds the failure regions itself, by following the margin downhill and by
    drawing far and wide. A small region that neither comes upon is left out, and
    nothing can show that.

    Parameters
    ----------
    margin : callable
        Takes one array for each input and returns a number for each draw, such as
        strength less load. It is negative for a failure, and smaller nearer to one.
    inputs : distribution or list of distributions
        Univariate SciPy distributions or multivariate normals. Those in a list are
        independent.
    draws : int
        The most evaluations of `margin` that may be made, from 5,000 up.
    rng, progress
        As for `probability`.
    workers : int or concurrent.futures.Executor
        As for `probability`. A count gives threads, so for a margin in plain Python,
        which holds the GIL, pass a `concurrent.futures.ProcessPoolExecutor`.

    Returns
    -------
    Searched
        The estimate, its standard error and interval, and the regions that were found.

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
    _checks.function("margin", margin, "lambda strength, load: strength - load")
    if (draws := _checks.count("draws", draws)) < FEWEST_DRAWS:
        raise ValueError(
            f"draws must be at least {FEWEST_DRAWS:,} for a search, got {draws:,}. "
            "Allow some 3,000 for each power of ten: 20,000 for one in a million."
        )
    space, seed = NormalSpace(inputs, "rare_probability"), seed_from(rng)
    with (
        open_pool(workers, processes=False) as pool,
        progress_bar(draws, "draws", progress) as bar,
    ):
        metered = Margin(margin, space, draws, pool, bar)
        return Searched(*stages.run(kernel, metered, seed), metered.spent, seed)
