"""How the rows of a sample hang together. Each way gives the error of their mean."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from mcdoc import _checks, _printing
from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.methods.chains import chain_error, cluster_error
from mcdoc.methods.dependence import LONGEST, dependent_lag, repeating_lag
from mcdoc.methods.means import heavy_side, is_spread_out, most_kurtosis
from mcdoc.methods.proportions import z_value
from mcdoc.results.estimate import Units
from mcdoc.results.proportion import Proportion

Labels = NDArray[np.intp]


class Structure:
    """Independent rows. The other structures change how a mean's error is found."""

    words = ""  # such as "in 20 clusters"
    scrambles = 1  # of Sobol points, which lie end to end
    # What a row is worth as an independent one: if all are equal, and at the most.
    least_worth = most_worth = 1.0

    def error(self, influence: Floats, values: Moments) -> tuple[float, Units]:
        """Give the error of a mean. The `values` say whether a tail is too heavy."""
        own = Moments.of(influence)
        se, units = self._error(influence, own) if own.sd else (0.0, Units(own.size))
        worth = min((own.se / se) ** 2, 1) if se else 1
        side = heavy_side(worth * values.size, values.skewness, values.kurtosis)
        kurtosis = min(units.kurtosis, most_kurtosis(units.number))
        return se, units._replace(kurtosis=kurtosis, open_side=side)

    def worth(self, x: NDArray[Any]) -> float:
        """Say what each of some flags counts for, in an interval for independent ones.

        Korn and Graubard (1998), Survey Methodology 24, 193-201.
        """
        return self._worths(x)[1]

    def share(self, flags: NDArray[np.bool_]) -> Proportion:
        """Estimate a probability."""
        efficiency, worth = self._worths(flags)
        share = Proportion(int(flags.sum()), len(flags), efficiency=efficiency)
        return share._set(_worth=worth, **self.describing())

    def describing(self) -> dict[str, str]:
        """Give the fields by which a result prints the structure."""
        promise = "coverage approximate"
        return {"_method": self.words, "_promise": promise} if self.words else {}

    def check(self, name: str, values: Floats) -> None:
        """Refuse values whose order shows that they have another structure."""
        lag = dependent_lag(values)
        _refuse_repeats(name, values if lag else values[:LONGEST])
        if lag:
            where = "near each other" if lag == 1 else f"about {lag:,} rows apart"
            raise ValueError(
                f"The rows of {name} are plainly not independent: those {where} are "
                "far more alike than chance allows. If several come from one question, "
                "person or run, give each row's label in cluster=. If they are steps "
                "of chains or time series, give each row's label in chain=; for a "
                "single one, say correlated=True. Only if they are independent draws "
                "that were sorted, say correlated=False."
            )

    def _worths(self, x: NDArray[Any]) -> tuple[float, float]:
        """Give a row's worth, and that lowered to widen an interval as t would."""
        if not (self.words and (moments := Moments.of(x)).sd):
            return self.least_worth, self.least_worth
        se, units = self._error(x.astype(float), moments)
        efficiency = min((moments.se / se) ** 2, self.most_worth)
        t = scipy.special.stdtrit(max(units.number - 1, 1), 0.975)
        return efficiency, max(efficiency * (z_value(0.05) / t) ** 2, 1 / len(x))

    def _error(self, x: Floats, moments: Moments) -> tuple[float, Units]:
        return moments.se, Units.of(moments)


class Clusters(Structure):
    """Rows that may be alike within a cluster, and are independent between them."""

    def __init__(self, labels: Labels) -> None:
        self.labels, number = labels, int(labels.max()) + 1
        self.words = f"in {_printing.counted(number, 'cluster')}"
        self.least_worth = len(labels) / np.sum(np.bincount(labels) ** 2)

    def check(self, name: str, values: Floats) -> None:
        """Let the clusters be in any order."""

    def _error(self, x: Floats, moments: Moments) -> tuple[float, Units]:
        se, number = cluster_error(x, self.labels)
        sums = Moments.of(np.bincount(self.labels, x - moments.mean))
        if number < 2 or se < 1e-9 * moments.se:  # all agree, so they give no guide
            return moments.sd, Units(1)
        # A few sums often miss their own skewness. The rows show it, for that part of
        # the variance which a cluster shares.
        units = _units(number, sums, sums.size)
        shared = 1 - min(moments.se / se, 1) ** 2
        skewness = max(units.skewness, shared**1.5 * moments.skewness, key=abs)
        return se, units._replace(skewness=skewness)


class DesignUnits(Structure):
    """Antithetic pairs or Sobol scrambles: clusters that may beat independent rows."""

    least_worth, most_worth = 0.5, math.inf  # the halves of a pair may be equal

    def __init__(self, labels: Labels, unit: str, most_units: float) -> None:
        self.labels, self.most_units = labels, most_units
        self.words = f"in {_printing.counted(number := int(labels.max()) + 1, unit)}"
        self.scrambles = number if most_units < math.inf else 1

    def _error(self, x: Floats, moments: Moments) -> tuple[float, Units]:
        se, number = cluster_error(x, self.labels)
        sums = Moments.of(np.bincount(self.labels, x - moments.mean))
        # By the rule of three, a jump that no draw crossed can move the mean so far.
        floor = 3 * (moments.greatest - moments.least) / moments.size
        is_jittered = self.scrambles > 1 and se > 1e-9 * moments.se
        if is_jittered and is_spread_out(moments.size, moments.kurtosis):
            floor = 0  # the scrambles' spread shows any jump that they often cross
        units = _units(number, sums, sums.size)
        most = max(self.most_units, number)
        return max(min(se, moments.sd), floor / 2), units._replace(most=most)


class Chains(Structure):
    """Rows that follow on from earlier ones with the same label."""

    def __init__(self, labels: Labels) -> None:
        self.order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
        self.ends = sizes.cumsum()[:-1]
        self.words = f"in {len(sizes):,} chains" if len(sizes) > 1 else "in a chain"
        self.least_worth = len(sizes) / len(labels)  # each may be stuck

    def check(self, name: str, values: Floats) -> None:
        """Refuse chains that copy each other."""
        _refuse_repeats(name, values[self.order])

    def _error(self, x: Floats, moments: Moments) -> tuple[float, Units]:
        se, number = chain_error(*np.split(x[self.order], self.ends))
        return se, _units(number, moments, (moments.sd / se) ** 2)


def _units(number: float, parts: Moments, worth: float) -> Units:
    """Give so many units the shape of a mean of `worth` independent `parts`."""
    share = number / max(worth, number)
    return Units(number, parts.skewness * share**0.5, 3 + (parts.kurtosis - 3) * share)


def structure_of(
    columns: Mapping[str, Floats], cluster: Any, chain: Any, correlated: bool | None
) -> Structure:
    """Read the arguments that give a structure, and check the columns against it."""
    _checks.choice("correlated", correlated, (None, True, False))
    size, structure = len(next(iter(columns.values()))), Structure()
    if cluster is not None and (chain is not None or correlated):
        raise ValueError(
            "Give cluster or chain, not both. Rows that share a cluster may be "
            "correlated in any way, so for many short chains cluster alone will do."
        )
    if chain is not None and correlated is False:
        raise ValueError("chain says that rows are correlated. Leave out correlated.")
    if cluster is not None:
        structure = Clusters(_labels("cluster", cluster, size))
    elif chain is not None:
        structure = Chains(_labels("chain", chain, size))
    elif correlated:
        structure = Chains(np.zeros(size, int))
    for name, values in columns.items() if correlated is not False else ():
        structure.check(name, values)
    return structure


def _labels(name: str, labels: Any, size: int) -> Labels:
    import pandas as pd  # slow to load, and not needed for independent rows

    if getattr(labels, "ndim", 1) > 1:
        raise ValueError(
            f"{name} must be one column, got shape {labels.shape}. To join two columns "
            "of labels, pass list(zip(first, second))."
        )
    if isinstance(labels, str) or not hasattr(labels, "__len__") or len(labels) != size:
        raise ValueError(
            f"{name} must hold a label for each of the {size:,} rows, got "
            f"{_checks.show(labels)}."
        )
    codes, _ = pd.Series(labels).factorize()
    if (missing := codes < 0).any():
        raise ValueError(f"{name} has no label for row {missing.argmax():,}.")
    return codes


def _refuse_repeats(name: str, values: Floats) -> None:
    if lag := repeating_lag(values):
        raise ValueError(
            f"The rows of {name} repeat themselves after {lag:,}, wholly or in part. "
            "If they go through the same questions or cases again, give each row's "
            "question in cluster=. If several runs were given one seed, a repeat adds "
            "only false precision: keep one copy, and give each run a seed of its own. "
            "If it is a fixed season, average each cycle first."
        )
