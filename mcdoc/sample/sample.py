"""A table of draws, which answers every question about its outputs."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._engine.model import apply
from mcdoc.results.estimate import Estimate
from mcdoc.results.mean import Difference, Mean
from mcdoc.results.proportion import Proportion
from mcdoc.results.quantile import Quantile
from mcdoc.results.statistic import Statistic
from mcdoc.results.structures import Structure, structure_of
from mcdoc.sample import _description, _statistics

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[Any, NDArray[Any]]
Result = TypeVar("Result", bound=Estimate)

UNNAMED = "value"


class Sample:
    """Draws of one output or several, with the Monte Carlo error of every statistic.

    Print it for each output's mean, SD and quantiles. ``sample["cost"]`` picks one
    output, and ``sample[["a", "b"]]`` several. Each statistic is an `Estimate`, with
    its own ``interval`` and ``draws_needed``. To make the draws, see `mcdoc.simulate`.

    Parameters
    ----------
    values : column, dict of columns, or DataFrame
        Numbers or booleans, with a row for each draw, in the order in which they were
        made.
    cluster : column or str, optional
        A label for each row, or the name of the column or index level that has them.
        Rows with one label may be alike in any way, as several answers to one question
        are. Each row counts equally, so a larger cluster counts for more.
    chain : column or str, optional
        The same, for Markov chains or time series after their burn-in. Each chain's
        rows are in order, and the chains may be interleaved.
    correlated : bool, optional
        True takes all the rows as one chain. False trusts that they are independent,
        as they may be if they were sorted. With none of these three arguments, rows
        that are plainly dependent are refused.

    Attributes
    ----------
    draws : int
        The number of rows.
    seed : int or None
        From `simulate`: pass it as `rng` to repeat the run.

    Examples
    --------
    >>> import mcdoc
    >>> import numpy as np
    >>> print(mcdoc.Sample({"wait": np.random.default_rng(1).exponential(5, 1000)}))
    1,000 independent draws
    <BLANKLINE>
    wait       estimate  95% interval
    mean           5.04  4.72 to 5.38
    SD             5.15  4.68 to 5.80
    5% point      0.261  0.206 to 0.337
    50% point      3.38  3.09 to 3.77
    95% point      14.7  13.4 to 16.7
    """

    def __init__(
        self,
        values: Any,
        *,
        cluster: Any = None,
        chain: Any = None,
        correlated: bool | None = None,
    ) -> None:
        is_table = isinstance(values, Mapping) or hasattr(values, "columns")
        index: Any = getattr(values, "index", None)  # a pivot moves labels into it
        levels = [x for x in getattr(index, "names", ()) if x is not None]
        if not is_table:
            name = getattr(values, "name", None)
            values = {UNNAMED if name is None else name: values}
        if len(given := dict(values.items())) < len(list(values)):
            raise ValueError("Two columns have the same name. Rename or drop one.")
        labels = {"cluster": cluster, "chain": chain}
        for role, label in labels.items():
            if isinstance(label, str):
                _checks.choice(role, label, [*given, *levels], "the columns ")
                if label in given:
                    labels[role] = given.pop(label)
                else:
                    labels[role] = index.get_level_values(label)
            elif is_table and hasattr(label, "equals"):  # such as table["question"]
                given = {k: x for k, x in given.items() if not label.equals(x)}
        _checks.aligned(**labels | {repr(name): x for name, x in given.items()})
        if is_table:
            _refuse_text(given)
        columns = {
            repr(k): _checks.sample(repr(k), x, least=2) for k, x in given.items()
        }
        if len(lengths := {len(x) for x in columns.values()}) != 1:
            raise ValueError(
                "values must hold at least one column, and all of one length; got "
                f"lengths {sorted(lengths)}."
            )
        structure = structure_of(
            columns, labels["cluster"], labels["chain"], correlated
        )
        outputs = {
            name: x.astype(bool if np.asarray(given[name]).dtype == bool else float)
            for name, x in zip(given, columns.values(), strict=True)
        }
        self._hold(outputs, {}, structure, None)
        self._labels = {k: list(x) for k, x in labels.items() if x is not None}

    def _hold(
        self, outputs: Columns, inputs: Columns, structure: Structure, seed: int | None
    ) -> None:
        self._outputs, self._inputs, self._structure = outputs, inputs, structure
        self.seed, self.draws = seed, len(next(iter(outputs.values())))
        self._labels, self._sorted = {}, dict[Any, Floats]()
        self._slip = ""  # that was found in the function only after its run

    def __getitem__(self, names: Any) -> "Sample":
        names = names if isinstance(names, list) and names else [names]
        known = self._inputs | self._outputs
        for name in names:
            _checks.choice("A name", name, list(known))
        picked = copy(self)
        picked._outputs = {name: known[name] for name in names}
        return picked

    def __iter__(self) -> Any:
        return iter(self._outputs)

    def __array__(self, *args: Any, **options: Any) -> NoReturn:
        # As a bare array its clusters, chains or design would be lost in silence.
        raise TypeError(
            "A Sample is not an array. Use its own methods, such as mean and quantile, "
            f"or take the bare values from sample.table[{next(iter(self))!r}]."
        )

    @property
    def table(self) -> "pd.DataFrame":
        """A new DataFrame with a row for each draw: labels or inputs, then outputs."""
        import pandas as pd

        return pd.DataFrame(self._labels | self._inputs | self._outputs)

    def mean(self) -> Proportion | Mean:
        """Estimate one output's mean, or for True and False their probability."""
        x = self._only()
        return self._seeded(_statistics.mean(x, self._structure, self._is_flags()))

    def sd(self) -> Statistic:
        """Estimate one output's standard deviation."""
        return self._seeded(_statistics.sd(self._only(), self._structure))

    def quantile(self, q: float) -> Quantile:
        """Estimate the value that a share `q` of outcomes do not pass: 0.8 is P80."""
        x, (name,) = self._only(), self._outputs
        if name not in self._sorted:
            self._sorted[name] = np.sort(x)
            self._sorted[name].flags.writeable = False
        return self._seeded(Quantile(q, self._sorted[name])._under(self._structure, x))

    def probability(self, event: Callable[[Any], Any]) -> Proportion:
        """Estimate the chance of one output's event, such as ``lambda x: x > 9``."""
        if not callable(event):
            raise TypeError(
                "event must be a function of the output, such as `lambda x: x > 1`; "
                f"got {_checks.show(event)}."
            )
        x, (kept,) = self._only(), self._outputs.values()
        x = kept if kept.dtype == bool else x
        (flags,) = apply(event, "event", (x.copy(),)).values()
        return self._seeded(self._structure.share(flags))

    def shortfall(self, q: float) -> Statistic:
        """Estimate the mean beyond the `q` quantile: above it, or below if q < 0.5.

        This is the expected shortfall, or conditional value at risk.
        """
        x, q = self._only(), _checks.proportion("q", q)
        return self._seeded(_statistics.shortfall(x, q, self._structure))

    def ratio(self, a: Any, b: Any) -> Statistic:
        """Estimate the mean of the output named `a`, over the mean of `b`."""
        x, y = self[a]._only(), self[b]._only()
        return self._seeded(_statistics.ratio(x, y, (a, b), self._structure))

    def difference(self, a: Any, b: Any) -> Difference:
        """Estimate the mean of the output named `a`, less that of `b`, row by row."""
        x, y = self[a]._only(), self[b]._only()
        flags = self[a]._is_flags() and self[b]._is_flags()
        found = _statistics.paired_difference(x, y, self._structure, flags)
        return self._seeded(found._set(_names=(a, b)))

    def best(self, lowest: bool = False, level: float = 0.95) -> list[Any]:
        """Name the outputs that may have the highest mean, or else the `lowest`.

        The likeliest comes first. One is left out only if another beats it, by a paired
        bound that allows for all its rivals. So the truly best one is kept with a
        chance of at least `level`.
        """
        _checks.choice("lowest", lowest, (True, False))
        if len(self._outputs) < 2:
            raise ValueError("best compares outputs, and this sample has one.")
        alpha = (1 - _checks.proportion("level", level)) / (len(self._outputs) - 1)
        names = sorted(self, key=lambda k: self[k]._only().mean(), reverse=not lowest)

        def beats(a: Any, b: Any) -> bool:
            lead = self.difference(b, a) if lowest else self.difference(a, b)
            return bool(lead.interval(1 - alpha, alternative="greater").low > 0)

        return [
            b for i, b in enumerate(names) if not any(beats(a, b) for a in names[:i])
        ]

    def sensitivity(self) -> "pd.DataFrame":
        """Find each input's share of one output's variance, on its own.

        The sample must come from `simulate`. The table has a row for each input,
        largest first, with its ``share`` and the 95% limits ``low`` and ``high``. It
        prints what is left to interactions, which is also in ``attrs["interactions"]``.
        If the inputs are correlated their shares overlap, and it says that instead.
        """
        from mcdoc.sample._sensitivity import shares  # it loads pandas

        if not self._inputs:
            raise ValueError(
                "sensitivity needs each draw's inputs, which mcdoc.simulate keeps. For "
                "a table of your own, see mcdoc.methods.first_order_share."
            )
        return shares(self._inputs, self._only(), self._structure)

    def __repr__(self) -> str:
        return _description.as_text(self)

    def _repr_html_(self) -> str:
        return _description.as_html(self)

    def _only(self) -> Floats:
        """Give the values of the one output, if they are fit for a statistic."""
        if len(self._outputs) > 1:
            raise ValueError(
                f"This sample has the outputs {list(self)}. Pick one first, as in "
                f"sample[{next(iter(self))!r}]."
            )
        if self._slip:
            raise _checks.ModelError(
                f"{self._slip} The draws are kept in sample.table."
            )
        ((name, x),) = self._outputs.items()
        if x.dtype.kind == "f" and (missing := np.count_nonzero(np.isnan(x))):
            raise ValueError(
                f"{name!r} is NaN in {missing:,} of {self.draws:,} draws, so it has no "
                f"statistics. See their inputs in sample.table[sample.table[{name!r}]"
                ".isna()], and mend the function. To describe only the draws that "
                f"worked, which may be untypical, take Sample(sample.table[{name!r}]"
                ".dropna())."
            )
        return x.astype(float, copy=False)

    def _is_flags(self) -> bool:
        """Say whether the one output is hits and misses.

        A file may write those as 0 and 1. A model has True and False for them, and its
        zeros may be a loss of any size that has not yet happened.
        """
        (x,) = self._outputs.values()
        return x.dtype == bool or (not self._inputs and _checks.is_binary(x))

    def _seeded(self, result: Result) -> Result:
        return result._set(seed=self.seed)


def _refuse_text(columns: Mapping[Any, Any]) -> None:
    for name, column in columns.items():
        x = np.asarray(column)
        if x.dtype.kind in "OU" and (text := [y for y in x.flat if isinstance(y, str)]):
            raise TypeError(
                f"The column {name!r} holds text, such as {_checks.show(text[0])}, and "
                "outputs must be numbers or booleans. If it says which model or plan a "
                "row is for, give each a column of its own, by table.pivot_table("
                f"values=..., index=..., columns={name!r}). If it marks rows that "
                "belong together, name it in cluster=. Otherwise convert or drop it."
            )
