"""Summaries of a chunk of draws, which merge with ``+`` into a run's summary."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from mcdoc._checks import Floats, is_binary

T = TypeVar("T")


@dataclass(frozen=True)
class Moments:
    """A sample's size, mean, spread and shape. `sd` has the divisor `size`.

    Powers are taken of standardised values only, so they cannot overflow or vanish.
    Merging follows Pébay (2008), Sandia report SAND2008-6212.
    """

    size: int
    mean: float
    sd: float
    skewness: float
    kurtosis: float
    least: float
    greatest: float
    hits: int | None = None  # if every value was 0 or 1
    are_booleans: bool = False

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Moments":
        """Describe a chunk."""
        if values.dtype == bool:
            return cls.of_count(int(np.count_nonzero(values)), len(values))
        values = values.astype(float, copy=False)
        size, least, greatest = len(values), float(values.min()), float(values.max())
        if {least, greatest} <= {0, 1} and is_binary(values):
            return cls.of_count(int(np.count_nonzero(values)), size, False)
        if max(-least, greatest) > 1e150:
            raise ValueError(
                "A value is infinite, or too large to square: "
                f"{max(least, greatest, key=abs):g}. It has no usable mean."
            )
        if least == greatest:
            return cls(size, least, 0.0, 0.0, 0.0, least, greatest)
        with np.errstate(under="ignore"):
            mean = float(values.sum() / size)
            z = (values - mean) / (greatest - least)
            squares = z * z
            m2 = float(squares.sum() / size)
            m3, m4 = (float(np.einsum("i,i", squares, x) / size) for x in (z, squares))
        sd = math.sqrt(m2) * (greatest - least)
        return cls(size, mean, sd, m3 / m2**1.5, m4 / m2**2, least, greatest)

    @classmethod
    def of_count(cls, hits: int, size: int, are_booleans: bool = True) -> "Moments":
        """Describe `size` values, of which `hits` are 1 and the rest are 0."""
        p = hits / size
        if hits in (0, size):
            return cls(size, p, 0.0, 0.0, 0.0, p, p, hits, are_booleans)
        sd = math.sqrt(p * (1 - p))
        shape = (1 - 2 * p) / sd, 1 / sd**2 - 3
        return cls(size, p, sd, *shape, 0.0, 1.0, hits, are_booleans)

    def are_flags(self, may_miss_values: bool = False) -> bool:
        """Say whether a model's output is an indicator: booleans, or both 0 and 1.

        All zeros do not count, since they may be a loss that has not yet happened. Nor
        do 0 and 1 count if the run is known to be too short to have seen every value.
        """
        is_clear = self.are_booleans or (self.sd > 0 and not may_miss_values)
        return self.hits is not None and is_clear

    @property
    def se(self) -> float:
        """The standard error of the mean; infinite for a single value."""
        return self.sd / math.sqrt(self.size - 1) if self.size > 1 else math.inf

    def scaled(self, factor: float) -> "Moments":
        """Describe the same values times a factor that is not negative."""
        names = "mean", "sd", "least", "greatest"
        changes: dict[str, Any] = {x: factor * getattr(self, x) for x in names}
        return replace(self, **changes, hits=None)

    def reweighted(self, values: NDArray[Any], weights: Floats) -> "Moments":
        """Give these values the mean and spread that they have under some weights."""
        if not self.sd:
            return replace(self, hits=None)
        mean = float(np.average(values, weights=weights))
        squares = np.average(((values - mean) / self.sd) ** 2, weights=weights)
        return replace(self, mean=mean, sd=self.sd * math.sqrt(squares), hits=None)

    def __add__(self, other: "Moments") -> "Moments":
        size, gap = self.size + other.size, other.mean - self.mean
        if self.hits is not None and other.hits is not None:
            are_booleans = self.are_booleans and other.are_booleans
            return self.of_count(self.hits + other.hits, size, are_booleans)
        a, b = self.size / size, other.size / size
        sd = math.hypot(a**0.5 * self.sd, b**0.5 * other.sd, (a * b) ** 0.5 * gap)
        skewness = kurtosis = 0.0
        parts = [(self, a, -b * gap), (other, b, a * gap)] if sd else []
        for part, share, shift in parts:
            # Each part's third and fourth moments, about the pooled mean.
            s, d = part.sd / sd, shift / sd
            m2, m3, m4 = s**2, s**3 * part.skewness, s**4 * part.kurtosis
            skewness += share * (m3 + 3 * m2 * d + d**3)
            kurtosis += share * (m4 + 4 * m3 * d + 6 * m2 * d**2 + d**4)
        ends = min(self.least, other.least), max(self.greatest, other.greatest)
        return Moments(size, self.mean + b * gap, sd, skewness, kurtosis, *ends)


@dataclass(frozen=True)
class Scrambles:
    """The sum of the values in each Sobol scramble, to which later chunks can add."""

    sums: Floats = field(compare=False)
    size: int  # of all the scrambles together

    @classmethod
    def of(cls, values: NDArray[Any], scrambles: range) -> "Scrambles":
        """Describe a chunk that holds an equal part of each scramble in turn."""
        sums = values.reshape(len(scrambles), -1).sum(axis=1, dtype=float)
        return cls(np.append(np.zeros(scrambles.start), sums), len(values))

    @property
    def shape(self) -> tuple[int, int]:
        """The number of scrambles and their length, once all are equally long."""
        return len(self.sums), self.size // len(self.sums)

    @property
    def means(self) -> Moments:
        """The moments of the scrambles' means."""
        return Moments.of(self.sums / self.shape[1])

    def __add__(self, other: "Scrambles") -> "Scrambles":
        sums = np.zeros(max(len(self.sums), len(other.sums)))
        for part in (self.sums, other.sums):
            sums[: len(part)] += part
        return Scrambles(sums, self.size + other.size)


@dataclass(frozen=True)
class LogWeights:
    """Importance weights, with 0 for a miss. Logs keep tiny weights from underflow."""

    KEPT = 1000  # enough to fit the shape of their tail

    hits: int
    log_scale: float  # the log of the largest weight
    largest: Floats = field(compare=False)  # the `KEPT` largest logs, in rising order
    moments: Moments  # of the weights divided by the largest weight

    @classmethod
    def of(cls, log_weights: Floats) -> "LogWeights":
        """Describe a chunk, from logs that are ``-inf`` for a miss."""
        hits = log_weights[log_weights > -np.inf]
        largest = np.sort(hits)[-cls.KEPT :].copy()
        top = float(largest.max(initial=-np.inf))
        with np.errstate(under="ignore"):
            weights = np.exp(log_weights - (top if len(hits) else 0))
        return cls(len(hits), top, largest, Moments.of(weights))

    def __add__(self, other: "LogWeights") -> "LogWeights":
        largest = np.sort(np.concatenate([self.largest, other.largest]))[-self.KEPT :]
        hits, top = self.hits + other.hits, max(self.log_scale, other.log_scale)
        a, b = (
            x.moments.scaled(math.exp(x.log_scale - top) if x.hits else 0)
            for x in (self, other)
        )
        return LogWeights(hits, top, largest, a + b)


class Each(dict[Any, T], Generic[T]):
    """A summary for each output, by name. It is empty if no draw met a condition."""

    def __add__(self: "Each[Any]", other: "Each[Any]") -> "Each[T]":
        if not (self and other):
            return self or other
        _check_names(self, other)
        return Each({name: self[name] + other[name] for name in self})


class Kept(dict[Any, NDArray[Any]]):
    """Named arrays with `room` for all the rows. Each chunk is copied into them.

    Joining the chunks at the end would take twice the memory.
    """

    def __init__(self, room: int) -> None:
        self.room, self.rows = room, 0

    def add(self, chunk: Mapping[Any, NDArray[Any]]) -> None:
        """Append a chunk, which is empty if no draw met a condition."""
        _check_names(self, chunk)
        for name, x in chunk.items():
            if name not in self:
                self[name] = np.empty((self.room, *x.shape[1:]), x.dtype)
            # A later chunk may have floats where the first had only whole numbers.
            kind = np.result_type(self[name], x)
            self[name] = self[name].astype(kind, copy=False)
            self[name][self.rows : self.rows + len(x)] = x
        self.rows += max(map(len, chunk.values()), default=0)


def _check_names(earlier: Mapping[Any, Any], later: Mapping[Any, Any]) -> None:
    if earlier and later and earlier.keys() != later.keys():
        raise ValueError("The function must return the same outputs every time.")
