"""Estimate an expectation: draw, apply a function, average."""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

import scipy

from mcdoc import _checks, _printing
from mcdoc._engine.model import Function
from mcdoc._engine.pool import Workers
from mcdoc._engine.run import start_run
from mcdoc._engine.seeds import Rng
from mcdoc._summaries import Each, Moments
from mcdoc.estimators._averaging import Averaging, Control, ControlNumber, Tally
from mcdoc.estimators.probability import Proportion
from mcdoc.inputs.samplers import Inputs
from mcdoc.intervals import Interval, sided
from mcdoc.methods.means import hall_limits
from mcdoc.planning.mean import draws_for_mean

HEAVY = (
    "a few extreme values make most of the variance. Make more draws. If that never "
    "helps, the variance may be infinite: estimate a quantile instead."
)


class Units(NamedTuple):
    """The independent units behind an error: draws, pairs, scrambles or batches."""

    n: float
    skewness: float = 0.0
    kurtosis: float = 3.0
    # Units that cancel each other's noise can all be alike, and wrong by a jump that
    # no draw has crossed. By the rule of three, it can move the mean by about this.
    unseen: float = 0.0


@dataclass(frozen=True)
class Mean(_printing.Printed):
    """An estimated expectation.

    Attributes
    ----------
    estimate : float
        The estimated mean.
    variance : float
        The variance of one plain value, with divisor ``draws - 1``.
    draws : int
        The number of draws that were made.
    seed : int or None
        Pass it as `rng` to repeat the run.
    efficiency : float
        What each draw is worth as a plain, independent one: above 1 with a good design
        or control, and below 1 in a chain.
    """

    estimate: float
    variance: float
    draws: int
    seed: int | None = None
    _: KW_ONLY
    efficiency: float = 1.0
    method: str = field(default="", repr=False)
    units: Units | None = field(default=None, repr=False)
    tiny_sd: float = field(default=0.0, repr=False)  # one whose square would round to 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "estimate", _checks.number("estimate", self.estimate))
        object.__setattr__(self, "draws", _checks.count("draws", self.draws, least=2))
        _checks.positive("efficiency", self.efficiency)
        if _checks.number("variance", self.variance) < 0:
            raise ValueError(f"variance cannot be negative, got {self.variance}.")

    @classmethod
    def _of(cls, values: Moments, seed: int | None, **changes: Any) -> "Mean":
        """Describe plain, independent values, but for any `changes`."""
        sd = values.se * math.sqrt(values.size)
        fields: dict[str, Any] = {
            "estimate": values.mean,
            "variance": sd**2,
            "draws": values.size,
            "units": Units(values.size, values.skewness, values.kurtosis),
            "tiny_sd": sd if sd < 1e-150 else 0.0,
        }
        return cls(seed=seed, **fields | changes)

    @property
    def effective_draws(self) -> float:
        """How many plain, independent draws would have been as precise."""
        return self.draws * self.efficiency

    @property
    def se(self) -> float:
        """The standard error of the estimate, ``sqrt(variance / effective_draws)``."""
        sd = self.tiny_sd or math.sqrt(self.variance)
        return sd / math.sqrt(self.effective_draws)

    @property
    def _units(self) -> Units:
        return self.units or Units(self.draws)

    def interval(
        self, level: float = 0.95, *, alternative: str = "two-sided"
    ) -> Interval:
        """Find Student's interval, widened for skewness.

        A limit is infinite where the run cannot set it: when a few extreme values
        make most of the variance, or when all the values are equal.
        """
        return sided(self._limits, level, alternative)

    def _limits(self, alpha: float) -> tuple[float, float]:
        n, skewness, kurtosis, unseen = self._units
        low, high = hall_limits(self.estimate, self.se, n, skewness, kurtosis, alpha)
        reach = max(unseen * math.log(alpha) / math.log(0.05), math.ulp(self.estimate))
        return min(low, self.estimate - reach), max(high, self.estimate + reach)

    def draws_needed(
        self,
        abs_error: float | None = None,
        rel_error: float | None = None,
        level: float = 0.95,
    ) -> int:
        """Taking this run as a pilot, find the draws in all that meet one target.

        It plans for a variance as large, and a mean as small, as the pilot leaves
        plausible, so that about 19 plans in 20 are enough.
        """
        name, error = _checks.one_target(abs_error=abs_error, rel_error=rel_error)
        low, high = self.interval(0.9)
        if math.isinf(high - low):
            raise ValueError(
                f"This pilot cannot set a number of draws: {self._cause()}"
            )
        if name == "rel_error" and low <= 0 <= high:
            raise ValueError(
                "This pilot cannot tell the mean from 0, so it cannot plan for a "
                "relative error. Give abs_error, or make a larger pilot."
            )
        # A variance is known as well as a normal sample's with this many degrees of
        # freedom. Small samples understate the kurtosis, so it is taken at twice.
        n, _, kurtosis, _ = self._units
        df = max(min(2 * n / (max(2 * kurtosis - 3, 3) - 1), n - 1), 1)
        sd = self.se * math.sqrt(self.draws * df / scipy.special.chdtri(df, 0.95))
        return draws_for_mean(sd, min(low, high, key=abs), name, error, level)

    def _cause(self) -> str:
        if self.se == 0:
            return (
                "all its values are equal, and rarer ones may exist. Make more draws."
            )
        if self._units.n < 2:
            return "too few of its draws are independent. Make more."
        return HEAVY

    def _describe(self, level: float) -> str:
        if self.se == 0:
            return (
                f"{_printing.in_full(self.estimate)} in all {self.draws:,} draws, so "
                "the error cannot be estimated: rarer values may exist. Make more "
                "draws."
            )
        low, high = self.interval(level)
        how, promise = f"mean of {self.draws:,} draws", _printing.APPROXIMATE
        if self.method:
            how += f" {self.method}; {_printing.worth(self.effective_draws)}"
            promise = "coverage approximate"
        return (
            f"{_printing.headline(self.estimate, low, high, level)}\n{how}\n{promise}"
            f"{_printing.why_open(low, high, self._cause())}"
        )

    def __str__(self) -> str:
        return self._describe(0.95)


def means_of(
    how: Averaging, tallies: Each[Tally], draws: int, seed: int
) -> dict[Any, Mean]:
    """Give each output's result, unless a control's stated mean is plainly wrong."""
    means = {name: _mean_of(how, x, draws, seed) for name, x in tallies.items()}
    for i, (_, stated) in enumerate(how.controls):
        found = means.pop(ControlNumber(i))
        low, high = found.interval(1 - 1e-9)
        if not low <= stated <= high:
            raise ValueError(
                f"Control {i + 1} was given the mean {stated:.9g}, but it averages "
                f"{found.estimate:.9g}, with a standard error of {found.se:.2g}. A "
                "control's mean must be exact: any error in it goes into the estimate."
            )
    return means


def _mean_of(how: Averaging, tally: Tally, draws: int, seed: int) -> Mean:
    plain, values, units = tally.plain, tally.adjusted, tally.units
    ways = []
    if how.design.unit != "draw":
        ways.append(_printing.counted(units.size, how.design.unit))
    if how.controls:
        ways.append(_printing.counted(len(how.controls), "control"))
    if not ways or not plain.sd:
        return Mean._of(plain, seed, draws=draws, efficiency=plain.size / draws)

    se, unseen = units.se, 3 * (values.greatest - values.least) / values.size
    if not 1e-14 * plain.sd < se < math.inf:  # the units are all alike, or only one
        se = (unseen or plain.se) / 2
    # Whether the tails are too heavy shows in the many values, not in the few units.
    heavy = math.isinf(sum(Mean._of(values, None).interval())) and values.sd
    skewness, kurtosis = (values.skewness, math.inf) if heavy else (units.skewness, 3)
    return Mean._of(
        plain,
        seed,
        estimate=units.mean,
        draws=draws,
        efficiency=plain.size / draws * (plain.se / se) ** 2,
        units=Units(units.size, skewness, kurtosis, unseen),
        method=f"with {' and '.join(ways)}",
    )


def expectation(
    function: Function,
    inputs: Inputs,
    *,
    draws: float,
    design: str = "independent",
    control: Control = None,
    rng: Rng = None,
    workers: Workers = 1,
    chunk: int | None = None,
    progress: bool = True,
) -> Any:
    """Estimate the mean and variance of a function of random inputs.

    Parameters
    ----------
    function : callable
        Takes one array for each input and returns a finite number for each draw. For
        several outputs from the same draws, it may return a dict of such arrays.
    inputs
        As for `probability`. A `design` needs univariate SciPy distributions or
        multivariate normals, alone or in a list.
    draws : int
        The most draws to make, at least two. A design uses whole pairs or scrambles,
        and the result's ``draws`` says how many were made.
    design : str
        ``"independent"``; ``"antithetic"``, which pairs each draw with its mirror
        image; or ``"sobol"``, which spreads the draws evenly, by scrambled Sobol
        points.
    control : tuple, or list of tuples, optional
        ``(function, mean)``: another function of the same inputs that moves with
        `function`, and its exact mean. A small pilot, counted in `draws`, fits the
        slope.
    rng, workers, chunk, progress
        As for `probability`.

    Returns
    -------
    Mean or dict
        The estimate, with its standard error and interval. In a dict, a boolean output
        gets a `mcdoc.Proportion`, unless there is a design or a control.

    Examples
    --------
    >>> import mcdoc
    >>> from scipy import stats
    >>> result = mcdoc.expectation(lambda x: x**2, stats.norm(), draws=10**6, rng=1)
    >>> print(f"mean {result.estimate:.1f}, variance {result.variance:.1f}")
    mean 1.0, variance 2.0
    """
    how = Averaging.of(function, design, control)
    draws, source = _checks.count("draws", draws, least=2), how.design.source(inputs)
    with start_run(how.evaluate, source, draws, rng, workers, chunk, progress) as run:
        slopes, pilot = how.fit(run, draws)
        tallies = how.tally(run, slopes, draws - pilot, stage=0)
    made = pilot + next(iter(tallies.values())).plain.size
    means = means_of(how, tallies, made, run.seed)
    if None in means:
        return means[None]
    return {
        name: Proportion(round(mean.estimate * made), made, run.seed)
        if tallies[name].boolean and design == "independent" and not how.controls
        else mean
        for name, mean in means.items()
    }
