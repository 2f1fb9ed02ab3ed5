"""Note 6: how precision depends on the number of repetitions."""

from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import mcdoc
from mcdoc.plot.style import frame
from scripts.outputs import Outputs

WAITS, MARGIN = stats.expon(scale=5), 0.1  # as in the note's examples


def make(out: Outputs) -> None:
    out.figure("length", _close_ups(partial(mcdoc.plot.interval_length, method="wald")))
    out.figure("se", _close_ups(mcdoc.plot.standard_error))

    def length(p: float, n: int) -> float:
        return mcdoc.interval_length(p, n, method="wald")

    needed = [
        {"Margin": f"±{margin}"}
        | {
            label: mcdoc.draws_needed(p, abs_error=margin, method="wald")
            for label, p in [
                ("θ = 0.5", 0.5),
                ("0.25", 0.25),
                ("0.1", 0.1),
                ("0.05", 0.05),
            ]
        }
        for margin in (0.05, 0.02, 0.01, 0.005, 0.001)
    ]
    out.table("needed", needed, ["s", ",", ",", ",", ","])
    gains = [
        {
            "N": n,
            "Length at N": length(0.5, n),
            "At N + 100": length(0.5, n + 100),
            "Shorter by": 1 - length(0.5, n + 100) / length(0.5, n),
        }
        for n in (100, 250, 500, 1000, 10_000)
    ]
    out.table("gain", gains, [",", ".4f", ".4f", ".1%"])

    powers = [_power(250, method) for method in ("wald", "wilson", "clopper-pearson")]
    out.values(
        longest=length(0.5, 10),
        largest_se=mcdoc.standard_error(0.5, 10),
        quarter_250=length(0.25, 250),
        half_500=length(0.5, 500),
        tenth_500=length(0.1, 500),
        coverage_1000=length(0.95, 1000) / 2,
        powers=[min(powers), max(powers)],
        power_1000=_power(1000, "clopper-pearson"),
        to_detect=mcdoc.draws_to_detect(0.95, 0.93),
        many=_against_wald(0.5, 0.01),
        few=_against_wald(0.05, 0.05),
        top_gap=1 - length(0.45, 500) / length(0.5, 500),
        exercise=mcdoc.draws_needed(0.95, abs_error=0.01, method="wald"),
        pilots=_pilots(out.rng("pilots")),
        quantiles=[_for_quantile(q) for q in (0.5, 0.95)],
        rates={
            "separate": mcdoc.draws_to_compare(0.71, 0.73),
            "paired": mcdoc.draws_to_compare(0.71, 0.73, disagree=0.1),
        },
    )


def _pilots(rng: np.random.Generator) -> dict[str, float]:
    """Find how often a pilot's N is too small, by the plain formula and by mcdoc."""
    pilots = rng.exponential(WAITS.mean(), (1000, 200))
    ideal = mcdoc.draws_needed(sd=WAITS.std(), abs_error=MARGIN)
    results = [mcdoc.summarise(pilot, correlated=False) for pilot in pilots]
    # A pilot with an unbounded confidence limit gives no N at all, so it does not count
    # as giving too small an N.
    plans = [x.draws_needed(MARGIN) for x in results if np.isfinite(x.interval()).all()]
    return {
        "count": len(pilots),
        "ideal": ideal,
        "plain": np.mean(pilots.std(axis=1, ddof=1) < WAITS.std()),
        "careful": sum(plan < ideal for plan in plans) / len(pilots),
        "price": float(np.median(plans)) / ideal,
    }


def _for_quantile(q: float) -> int:
    sd = np.sqrt(q * (1 - q)) / WAITS.pdf(WAITS.ppf(q))
    return mcdoc.draws_needed(sd=sd, abs_error=MARGIN)


def _close_ups(plot: Callable[..., Axes]) -> Axes:
    """Draw the nine curves, and below them their ends, large enough to label."""
    _, panels = plt.subplot_mosaic(
        [["full", "full"], ["lower", "upper"]],
        figsize=(5.3, 6),
        height_ratios=[5, 4],
        gridspec_kw={"wspace": 0.1, "hspace": 0.08},
    )
    curves = plot(ax=panels["full"]).lines
    for name, title, chosen, start in [
        ("lower", "Lower five curves", curves[4:], 800),
        ("upper", "Top four curves", curves[:4], 980),
    ]:
        ax = frame(panels[name], "Number of draws", "")
        for curve in chosen:
            # The ends are nearly straight, so every other point will do.
            points = np.asarray(curve.get_xydata())
            n, y = points[points[:, 0] >= start][::2].T
            ax.plot(n, y, color=curve.get_color(), ls=curve.get_linestyle(), lw=1.8)
            label = str(curve.get_label())
            ax.annotate(
                label,
                (n[-1], y[-1]),
                (4, 0),
                textcoords="offset points",
                va="center",
                weight="bold",
            )
        ax.set(title=title, xticks=np.linspace(start, 1000, 3), xmargin=0)
        ax.locator_params(axis="y", nbins=4)
    return panels["full"]


def _against_wald(p: float, margin: float) -> dict[str, float]:
    """Compare the N that the default interval needs with Wald's."""
    valid = mcdoc.draws_needed(p, abs_error=margin)
    wald = mcdoc.draws_needed(p, abs_error=margin, method="wald")
    return {"valid": valid, "wald": wald, "extra": valid / wald - 1}


def _power(n: int, method: str) -> float:
    """Find the probability that an interval excludes 95% when the true value is 93%."""
    k = np.arange(n + 1)
    low, high = mcdoc.interval(k, n, method=method)
    return stats.binom.pmf(k, n, 0.93)[(high < 0.95) | (low > 0.95)].sum()
