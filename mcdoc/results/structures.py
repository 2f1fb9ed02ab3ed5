"""The standard error of a mean, allowing for dependence between a sample's rows."""

import copy
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks, _printing
from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.methods.chains import chain_error, cluster_error
from mcdoc.methods.dependence import LONGEST, dependent_lag, repeating_lag
from mcdoc.results.proportion import (
    Proportion,
    effective_fraction,
    flag_efficiency,
    proportion_of,
)
from mcdoc.results.uncertainty import Uncertainty, design_error

Labels = NDArray[np.intp]

UNIT_NAMES = {"pair": "antithetic pair", "scramble": "Sobol scramble"}


class Structure:
    """Independent rows. The other structures change how a mean's error is found."""

    kind = ""  # what its labels stand for, such as "cluster"
    words = ""  # such as "in 20 clusters"
    max_units = math.inf  # as in `Uncertainty`
    # Bounds on the efficiency of a proportion. The lower bound is used if all the rows
    # are equal, since the efficiency then cannot be estimated.
    min_efficiency = max_efficiency = 1.0

    doubt = ""  # why the run is too short for an approximate interval

    def doubted(self, doubt: str) -> "Structure":
        """Give the same structure, for outputs whose intervals are in `doubt`."""
        other = copy.copy(self)
        other.doubt = doubt
        return other

    def error(
        self, x: Floats, own: Moments, tails: Moments | None = None
    ) -> Uncertainty:
        """Give the error of the mean of x, whose moments are `own`.

        If x holds influence values, `tails` describes the values that they came from.
        It is those values that are judged for a heavy tail.
        """
        error = Uncertainty(0.0, own.size, max_units=self.max_units)
        error = self._error(x, own) if own.sd else error
        return error.allowing_for(tails or own, own).doubted(self.doubt)

    def proportion(self, flags: NDArray[np.bool_]) -> Proportion:
        """Estimate a probability."""
        values = Moments.of(flags)
        if not self.words:
            return Proportion(values.hits or 0, values.size)
        error = self.error(flags.astype(float), values)
        return proportion_of(
            values, error, self.words, self.min_efficiency, self.max_efficiency
        )

    def effective_fraction(self, flags: NDArray[Any]) -> float:
        """Give a binomial interval's effective sample size, divided by the rows."""
        if not self.words:
            return 1.0
        error = self.error(flags.astype(float), values := Moments.of(flags))
        efficiency = flag_efficiency(
            values, error, self.min_efficiency, self.max_efficiency
        )
        return effective_fraction(efficiency, error, len(flags))

    def for_events_of(self, output: NDArray[Any]) -> "Structure":
        """Give the structure for events that are worked out from this output."""
        return self

    def check(self, name: str, values: Floats) -> None:
        """Refuse values whose order shows that they have another structure."""
        lag = dependent_lag(values)
        _refuse_repeats(name, values if lag else values[:LONGEST])
        if lag:
            where = "near each other" if lag == 1 else f"about {lag:,} rows apart"
            raise ValueError(
                f"The rows of {name} are plainly not independent: those {where} are "
                "far more alike than chance allows.\n"
                "- If several rows come from one question, person or run, give each "
                "row's label in cluster=.\n"
                "- If the rows are steps of chains or time series, give each row's "
                "label in chain=. For a single chain, say correlated=True.\n"
                "- If the rows are independent draws that were sorted, say "
                "correlated=False.\n"
                "- If the column only labels the rows of a table, drop it."
            )

    def _error(self, x: Floats, moments: Moments) -> Uncertainty:
        return Uncertainty(moments.se, moments.size, moments.skewness, moments.kurtosis)


class Clusters(Structure):
    """Rows that may be alike within a cluster, and are independent between them."""

    kind = "cluster"

    def __init__(self, labels: Labels) -> None:
        self.labels, number = labels, int(labels.max()) + 1
        self.words = f"in {_printing.counted(number, 'cluster')}"
        self.min_efficiency = len(labels) / np.sum(np.bincount(labels) ** 2)

    def check(self, name: str, values: Floats) -> None:
        """Accept any order, since the labels say which rows are alike."""

    def _error(self, x: Floats, moments: Moments) -> Uncertainty:
        se, number = cluster_error(x, self.labels)
        sums = Moments.of(np.bincount(self.labels, x - moments.mean))
        # If all the clusters agree, their spread says nothing of the error.
        if number < 2 or se < 1e-9 * moments.se:
            return Uncertainty(moments.sd, 1)
        # A few cluster sums often understate their skewness. So also estimate it from
        # the rows, scaled by the part of the variance that is shared within a cluster.
        error = _shaped(se, number, sums, sums.size)
        shared = 1 - min(moments.se / se, 1) ** 2
        skewness = max(error.skewness, shared**1.5 * moments.skewness, key=abs)
        return error._replace(skewness=skewness)


class DesignUnits(Structure):
    """Antithetic pairs or Sobol scrambles: clusters whose efficiency may exceed 1."""

    min_efficiency, max_efficiency = 0.5, math.inf  # the halves of a pair may be equal

    def __init__(self, labels: Labels, kind: str, max_units: float) -> None:
        self.labels, self.kind, self.max_units = labels, kind, max_units
        self.words = f"in {_printing.counted(int(labels.max()) + 1, UNIT_NAMES[kind])}"

    def _error(self, x: Floats, moments: Moments) -> Uncertainty:
        means = np.bincount(self.labels, x - moments.mean) / np.bincount(self.labels)
        return design_error(moments, moments, Moments.of(means), self.max_units)


class Chains(Structure):
    """Markov chains or time series: a row depends on earlier rows with its label."""

    kind = "chain"
    knows_output = False  # whether the output behind an event's indicator was seen

    def __init__(self, labels: Labels) -> None:
        self.order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
        self.ends = sizes.cumsum()[:-1]
        self.words = f"in {len(sizes):,} chains" if len(sizes) > 1 else "in a chain"
        self.min_efficiency = len(sizes) / len(labels)  # a chain may never move

    def for_events_of(self, output: NDArray[Any]) -> "Structure":
        """Give the events no more effective draws than the output has.

        A run with only a few short visits to an event makes it look nearly independent
        from step to step. The output itself shows how slowly the chain moves.
        """
        if _checks.is_binary(output):  # an indicator adds no information
            return self
        events, is_finite = copy.copy(self), np.isfinite(output)
        events.knows_output = True
        x = np.where(is_finite, output, np.max(output, where=is_finite, initial=0.0))
        if (values := Moments.of(x)).sd:
            events.max_efficiency = min((values.se / self._error(x, values).se) ** 2, 1)
        return events

    def proportion(self, flags: NDArray[np.bool_]) -> Proportion:
        """Estimate a probability, whose error rests on the visits to the event.

        With only an indicator, nothing else shows how slowly the chain moves. So the
        degrees of freedom are at most the effective number of hits, or of misses.
        """
        share = super().proportion(flags)
        if self.knows_output or not (error := share.uncertainty):
            return share
        visits = min(share.hits, share.draws - share.hits) * share.efficiency
        units = min(error.units, visits + 1)
        return replace(share, uncertainty=error._replace(units=units))

    def check(self, name: str, values: Floats) -> None:
        """Refuse chains that copy each other."""
        _refuse_repeats(name, values[self.order])

    def _error(self, x: Floats, moments: Moments) -> Uncertainty:
        se, number = chain_error(*np.split(x[self.order], self.ends))
        return _shaped(se, number, moments, (moments.sd / se) ** 2)


def _shaped(se: float, units: float, parts: Moments, size: float) -> Uncertainty:
    """Scale the skewness and kurtosis of `size` independent `parts` to the units."""
    share = units / max(size, units)
    skewness, kurtosis = parts.skewness * share**0.5, 3 + (parts.kurtosis - 3) * share
    return Uncertainty(se, units, skewness, kurtosis)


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
            f"The rows of {name} repeat themselves after {lag:,} rows, wholly or in "
            "part.\n"
            "- If the rows go through the same questions or cases again, give each "
            "row's question in cluster=.\n"
            "- If several runs were given one seed, the copies add only false "
            "precision. Keep one copy, and give each run a different seed.\n"
            "- If the pattern is a fixed season, average each cycle first."
        )
