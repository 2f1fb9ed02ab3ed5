"""Note 16: a simulated power curve, plans from pilots, and an exact test's zigzag."""

from typing import Any

import numpy as np
from scipy import special, stats

import mcdoc
from mcdoc.plot.style import BLUE, GREEN, dashed, frame, key
from scripts.outputs import Outputs

EFFECT, POWER, PILOT = 0.5, 0.8, 15


def t_test(rng: np.random.Generator, n: int) -> Any:
    x, y = rng.standard_normal((2, n))
    t = (x.mean() + EFFECT - y.mean()) / np.sqrt((x.var() + y.var()) / (n - 1))
    return 2 * special.stdtr(2 * n - 2, -abs(t)) <= 0.05


def exact_power(n: Any) -> Any:
    degrees, shift = 2 * n - 2, EFFECT * np.sqrt(n / 2)
    critical = stats.t.isf(0.025, degrees)
    return sum(stats.nct.sf(critical, degrees, side * shift) for side in (1, -1))


def make(out: Outputs) -> None:
    found = mcdoc.sample_size(t_test, n=(3, 2000), rng=out.seed("search"))
    ax = mcdoc.plot.power(found)
    sizes = np.arange(*np.ceil(ax.get_xlim()))
    ax.plot(sizes, exact_power(sizes), ":", color=GREEN, label="Exact power")
    key(ax, 2)
    out.figure("curve", ax)

    # A pilot's t statistic has a noncentral t distribution. Dividing its quartiles by
    # sqrt(n / 2) gives the quartiles of the estimated effect, in standard deviations.
    pilot = stats.nct(2 * PILOT - 2, EFFECT * np.sqrt(PILOT / 2))
    effects = pilot.ppf([0.25, 0.75]) / np.sqrt(PILOT / 2)
    plans = [mcdoc.draws_to_compare(0, d, sd=1, power=POWER) for d in effects]
    out.values(
        at_40=exact_power(40),
        se=mcdoc.standard_error(POWER, 1000),
        exact=mcdoc.draws_to_compare(0, EFFECT, sd=1, power=POWER),
        found=[found.estimate, *found.interval()],
        pilot=PILOT,
        plans=plans,
        weak=exact_power(plans[1]),
    )
    _saw_tooth(out)


def _saw_tooth(out: Outputs) -> None:
    sizes = np.arange(25, 51)
    powers = stats.binom.sf(stats.binom.isf(0.05, sizes, 0.2), sizes, 0.4)
    ax = frame(None, "Sample size, n", "Power")
    ax.plot(sizes, powers, "o-", color=BLUE, markersize=4, label="Exact binomial test")
    ax.axhline(POWER, label="80% target", **dashed())
    key(ax)
    out.figure("teeth", ax)
    out.values(first=sizes[powers >= POWER][0], dip=sizes[powers < POWER][-1])
