"""`Sample`: a table of draws, with methods that estimate its outputs' statistics."""

from collections import ChainMap
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import numpy as np

from mcdoc import _checks
from mcdoc._checks import Floats
from mcdoc._engine.model import apply
from mcdoc._summaries import Moments
from mcdoc.results.difference import Difference, clearest_rivals, paired_difference
from mcdoc.results.mean import Mean, mean
from mcdoc.results.proportion import Proportion
from mcdoc.results.quantile import Quantile, sorted_copy
from mcdoc.results.statistic import Statistic, ratio, shortfall, standard_deviation
from mcdoc.sample import _description
from mcdoc.sample._draws import Draws, as_table, read
from mcdoc.sample._series import by_series

if TYPE_CHECKING:
    import pandas as pd

Result = TypeVar("Result", bound=Mean | Proportion | Quantile | Statistic | Difference)


class HasNanError(ValueError):
    """A statistic was asked of an output that is NaN in some draws."""


class Sample:
    """The draws of one or more outputs, and any statistic of them with its error.

    You get a `Sample` from `mcdoc.simulate`, or you make one from results that you
    already have. Print it for each output's mean, standard deviation (SD) and
    percentiles. Its methods give other statistics. Each statistic is an
    `mcdoc.Estimate`, which has a confidence interval and can say how many draws would
    make that interval narrower.

    Most methods describe one output, so pick the output first:

    - ``sample["cost"]`` picks one output, as in ``sample["cost"].quantile(0.8)``.
    - ``sample[["a", "b"]]`` picks several.
    - A series has one output for each step, such as ``"wealth[0]"``.
      ``sample["wealth"]`` picks all its steps.

    Parameters
    ----------
    values : column, dict of columns, or DataFrame
        One column of values, a dict of columns, or a DataFrame. Each column is an
        output, and holds numbers or booleans. Each row is a draw, and the rows must be
        in the order in which they were made. The rows are taken to be independent,
        unless you give one of the next three arguments. If a test of their order shows
        that they are clearly dependent, a ValueError says what to do.
    cluster : column or str, optional
        Give this if the rows come in groups whose members are alike, such as several
        answers to one question. It is a label for each row, or the name of the column
        or index level that holds the labels. Each row counts equally, so a larger
        cluster has more weight.
    chain : column or str, optional
        Give this if the rows are successive steps of Markov chains or time series,
        after any burn-in. It is a label for each row that says which chain the row is
        from, or the name of the column of labels. Each chain's rows must be in order,
        but the chains may be interleaved.
    correlated : bool, optional
        True says that all the rows are one chain. False says that the rows are
        independent even though they look dependent, as sorted rows do.

    Attributes
    ----------
    draws : int
        The number of rows.
    seed : int or None
        The seed that `simulate` used. Pass it as `rng` to repeat the run.
    reached : bool or None
        After ``simulate(until=...)``, whether the stopping rule was met.

    Examples
    --------
    >>> import mcdoc
    >>> import numpy as np
    >>> print(mcdoc.Sample({"wait": np.random.default_rng(1).exponential(5, 1000)}))
    1,000 independent draws
    <BLANKLINE>
    wait             estimate  95% interval
    mean                 5.04  4.72 to 5.38
    SD                   5.15  4.68 to 5.80
    5th percentile      0.261  0.206 to 0.337
    50th percentile      3.38  3.09 to 3.77
    95th percentile      14.7  13.4 to 16.7
    """

    def __init__(
        self,
        values: Any,
        *,
        cluster: Any = None,
        chain: Any = None,
        correlated: bool | None = None,
    ) -> None:
        is_read = isinstance(values, Draws)
        self._draws = values if is_read else read(values, cluster, chain, correlated)
        self._outputs = self._draws.outputs
        self._structure = self._draws.structure_for(list(self._outputs))
        self.seed, self.reached = self._draws.seed, self._draws.reached
        self.draws = len(next(iter(self._outputs.values())))

    def __getitem__(self, names: Any) -> "Sample":
        names = names if isinstance(names, list) and names else [names]
        known, picked = ChainMap(self._outputs, self._draws.inputs), []
        for name in names:
            if isinstance(name, Hashable) and name in known:
                picked.append(name)
            else:
                series = by_series(known)
                _checks.choice("A name", name, series)
                picked += series[name]
        return Sample(replace(self._draws, outputs={x: known[x] for x in picked}))

    def __iter__(self) -> Any:
        return iter(self._outputs)

    def __array__(self, *args: Any, **options: Any) -> NoReturn:
        # A plain array would silently lose the clusters, chains or design.
        raise TypeError(
            "A Sample is not an array. Use its own methods, such as mean and quantile, "
            f"or take the plain values from sample.table[{next(iter(self))!r}]."
        )

    @property
    def table(self) -> "pd.DataFrame":
        """A new DataFrame with a row for each draw, holding its inputs and outputs.

        If the rows are not independent, the first column labels their groups. It is
        named ``cluster``, ``chain``, ``pair`` (for antithetic pairs) or ``scramble``
        (for sets of Sobol points). If you pass the table back to `Sample`, that column
        is recognised.
        """
        return as_table(self._draws)

    def summary(self, q: float | Sequence[float] = (0.05, 0.5, 0.95)) -> "pd.DataFrame":
        """Give the printed table as a DataFrame, with a row for each statistic.

        Its columns are ``output``, ``statistic``, ``estimate``, ``low`` and ``high``.
        The last two are the limits of the 95% confidence interval. The statistics are
        ``"mean"``, ``"SD"``, and a percentile for each proportion in `q`, such as
        ``"5th percentile"``. A boolean output has only a ``"probability"``.
        """
        import pandas as pd  # slow to load

        rows = [
            (name, label, result.estimate, *result.interval())
            for name in self
            for label, result in _description.statistics(self[name], q).items()
        ]
        columns = ["output", "statistic", "estimate", "low", "high"]
        return pd.DataFrame(rows, columns=columns)

    def mean(self) -> Proportion | Mean:
        """Estimate one output's mean. For a boolean output, that is a probability."""
        x = self._only()
        return self._seeded(mean(x, self._structure, self._is_flags()))

    def sd(self) -> Statistic:
        """Estimate one output's standard deviation."""
        x = self._only()
        doubt = self._draws.why_heavy(x)
        return self._seeded(standard_deviation(x, self._structure, doubt))

    def quantile(self, q: float) -> Quantile:
        """Estimate the value that a proportion `q` of the outcomes are at or below.

        A `q` of 0.8 gives the 80th percentile, or P80.
        """
        x, (name,), ordered = self._only(), self._outputs, self._draws.ordered
        if name not in ordered:
            ordered[name] = sorted_copy(x)
        structure, how = self._structure, self._structure.words
        found = Quantile(q, ordered[name], structure=structure, rows=x, how=how)
        return self._seeded(found)

    def probability(self, event: Callable[[Any], Any]) -> Proportion:
        """Estimate the probability of an event, such as ``lambda x: x > 9``.

        `event` takes the values of one output, and returns True or False for each.
        """
        if not callable(event):
            raise TypeError(
                "event must be a function of the output, such as `lambda x: x > 1`; "
                f"got {_checks.show(event)}."
            )
        x, (kept,) = self._only(), self._outputs.values()
        x = kept if kept.dtype == bool else x
        (flags,) = apply(event, "event", (x.copy(),)).values()
        return self._seeded(self._structure.for_events_of(x).proportion(flags))

    def shortfall(self, q: float) -> Statistic:
        """Estimate the expected shortfall: the mean of the worst outcomes.

        A `q` of 0.99 averages the highest 1% of the outcomes, which suits a loss. A `q`
        below 0.5 averages the lowest outcomes, which suits a profit: 0.01 takes the
        lowest 1%. Expected shortfall is also called conditional value at risk.
        """
        x, q = self._only(), _checks.proportion("q", q)
        return self._seeded(shortfall(x, q, self._structure))

    def ratio(self, a: Any, b: Any) -> Statistic:
        """Estimate mean(a) / mean(b), for the outputs named `a` and `b`.

        The confidence interval is Fieller's. It is unbounded if the mean of `b` is not
        significantly different from 0.
        """
        x, y = self[a]._only(), self[b]._only()
        return self._seeded(ratio(x, y, (a, b), self._draws.structure_for([a, b])))

    def difference(self, a: Any, b: Any) -> Difference:
        """Estimate mean(a) − mean(b), for the outputs named `a` and `b`.

        The two outputs are paired row by row, so the noise that they share cancels.
        """
        x, y = self[a]._only(), self[b]._only()
        flags = self[a]._is_flags() and self[b]._is_flags()
        found = paired_difference(x, y, self._draws.structure_for([a, b]), flags)
        return self._seeded(replace(found, names=(a, b)))

    def best(
        self, lowest: bool = False, level: float = 0.95, *, anytime: bool = False
    ) -> list[Any]:
        """List the outputs that may have the highest mean, with the leader first.

        Use it when each output is a rival plan or model, run on the same draws. An
        output is left out only if another output clearly beats it, in a paired
        comparison that allows for the number of rivals. A list of one names the winner.
        A longer list means that more draws are needed to choose among those outputs.

        Parameters
        ----------
        lowest : bool
            Look for the lowest mean instead, which suits a cost.
        level : float
            The truly best output is in the list with at least this chance. To keep that
            chance with four or more outputs, each `difference` is judged at a higher
            confidence level (Bonferroni's correction).
        anytime : bool
            Make `level` hold even if you call this again and again as rows are added,
            and stop when you like the answer. It then takes more rows to rule an output
            out.
        """
        _checks.choice("lowest", lowest, (True, False))
        if len(names := list(self)) < 2:
            raise ValueError("best compares outputs, and this sample has one.")
        # Bonferroni's correction shares 1 - level among the rivals. Each comparison
        # uses one side of a two-sided interval, so its alpha is doubled.
        alpha = (1 - _checks.proportion("level", level)) / max((len(names) - 1) / 2, 1)
        scores = np.array([self[name]._only() for name in names]) * (
            -1 if lowest else 1
        )

        def beats(a: int, b: int) -> bool:
            pair = (names[b], names[a]) if lowest else (names[a], names[b])
            return self.difference(*pair).interval(1 - alpha, anytime=anytime).low > 0

        rivals = clearest_rivals(scores).items()
        return [names[b] for b, some in rivals if not any(beats(a, b) for a in some)]

    def drivers(
        self,
        model: Callable[..., Any],
        statistic: Callable[["Sample"], Any],
        base: Mapping[str, Any] | None = None,
    ) -> "pd.DataFrame":
        """Find how much each input moves one statistic, such as the 80th percentile.

        The model is run again on the same draws, with one input at a time held at a
        fixed *base value*, such as its median. The other inputs keep their draws, even
        if they are correlated with the input that is held. An array input is held as a
        whole. To plot the result as a tornado chart, pass it to `mcdoc.plot.drivers`.

        Parameters
        ----------
        model : callable
            The function that `mcdoc.simulate` ran to make this sample.
        statistic : callable
            The statistic to explain, such as ``lambda s: s["cost"].quantile(0.8)``. It
            takes a sample of the outputs, and returns a result or a plain number.
        base : dict, optional
            A dict of base values by input name, such as ``{"price": 10}``. By default a
            `mcdoc.risk` is held at 0, and most other inputs at their median. A
            multinomial or Dirichlet input is held at its mean, so that its parts keep
            their total.

        Returns
        -------
        pandas.DataFrame
            A row for each input, with the largest effect first. ``change`` is a
            difference: (the statistic in the original run) − (the statistic with that
            input held at its base value). ``low`` and ``high`` are the limits of its
            95% confidence interval. The changes need not add up to any total.
        """
        from mcdoc.sample._drivers import drivers  # it loads pandas

        return drivers(self, model, statistic, {} if base is None else dict(base))

    def sensitivity(self) -> "pd.DataFrame":
        """Find the share of one output's variance that each input explains by itself.

        These shares are the first-order Sobol indices. The sample must come from
        `mcdoc.simulate`, which keeps the inputs.

        Returns
        -------
        pandas.DataFrame
            A row for each input, with the largest ``share`` first. ``low`` and ``high``
            are the limits of its 95% confidence interval. The rest of the variance
            comes from interactions between inputs. The interactions' share is printed
            below the table, and is in ``attrs["interactions"]``. If the inputs are
            correlated, their shares overlap, so a note about the overlap is printed in
            its place.
        """
        from mcdoc.sample._sensitivity import shares  # it loads pandas

        if not self._draws.inputs:
            raise ValueError(
                "sensitivity needs each draw's inputs, which mcdoc.simulate keeps. For "
                "a table of your own, see mcdoc.methods.first_order_share."
            )
        return shares(self._draws, self._only(), self._structure)

    def __repr__(self) -> str:
        return _description.as_text(self)

    def _repr_html_(self) -> str:
        return _description.as_html(self)

    def _only(self) -> Floats:
        """Give the values of the only output. Refuse several outputs, or a NaN."""
        if len(self._outputs) > 1:
            raise ValueError(
                f"This sample has the outputs {_checks.show(list(self))}. Pick one "
                f"first, as in sample[{next(iter(self))!r}], or see sample.summary()."
            )
        if self._draws.mistake:
            raise _checks.ModelError(
                f"{self._draws.mistake} The draws are kept in sample.table."
            )
        ((name, x),) = self._outputs.items()
        if x.dtype.kind == "f" and (missing := np.count_nonzero(np.isnan(x))):
            raise HasNanError(
                f"{name!r} is NaN in {missing:,} of {self.draws:,} draws, so it has no "
                f"statistics. See their inputs in sample.table[sample.table[{name!r}]"
                ".isna()], and fix the function. To describe only the draws that "
                f"worked, which may be untypical, take Sample(sample.table[{name!r}]"
                ".dropna())."
            )
        return x.astype(float, copy=False)

    def _is_flags(self) -> bool:
        """Say whether the only output is an indicator, of hits and misses.

        A file can only write an indicator as 0 and 1. So in a user's own table, a
        column of zeros counts as an indicator too.
        """
        (x,) = self._outputs.values()
        if not _checks.is_binary(x):
            return False
        is_simulated, is_short = bool(self._draws.inputs), bool(self._structure.doubt)
        return not is_simulated or Moments.of(x).are_flags(is_short)

    def _seeded(self, result: Result) -> Result:
        return replace(result, seed=self.seed, is_stopped=self.reached is not None)
