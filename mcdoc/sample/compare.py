"""Estimate the difference between two means or two rates, paired or not."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc.results.difference import Difference, paired_difference, separate_difference
from mcdoc.results.structures import structure_of


def compare(
    a: ArrayLike,
    b: ArrayLike,
    *,
    paired: bool,
    cluster: Any = None,
    chain: Any = None,
    correlated: bool | None = None,
) -> Difference:
    """Estimate mean(a) − mean(b), from two sets of results that you already have.

    Use it to tell whether one method, model or plan really beats another. If the
    confidence interval for the difference excludes 0, the two means differ by more than
    the simulation's noise can explain.

    Parameters
    ----------
    a, b : list, array or Series
        The two sets of results. They may be numbers, such as each method's errors. They
        may also be booleans, or 0 and 1, such as whether each answer was right.
    paired : bool
        True if ``a[i]`` and ``b[i]`` come from the same case, or from the same random
        numbers. Pairing often makes the interval far shorter. False if the two sets are
        independent, in which case their sizes may differ.
    cluster : column, optional
        A label for each row, if the rows come in groups whose members are alike, such
        as several answers to one question.
    chain : column, optional
        A label for each row, if the rows are successive steps of Markov chains or time
        series.
    correlated : bool, optional
        True says that all the rows are one chain. False says that the rows are
        independent even though they look dependent, as sorted rows do. For more on
        `cluster`, `chain` and `correlated`, see `mcdoc.Sample`.

        If `a` and `b` are not paired, each set may have its own labels. Give them as
        ``cluster=(labels of a, labels of b)``, and likewise for `chain`.

    Returns
    -------
    Difference
        The estimate, with its standard error and confidence interval.

    Examples
    --------
    >>> import mcdoc
    >>> import numpy as np
    >>> difficulty = np.random.default_rng(1).random(1000)
    >>> new, old = difficulty < 0.92, difficulty < 0.90
    >>> print(mcdoc.compare(new, old, paired=True).interval().low > 0)
    True
    """
    _checks.choice("paired", paired, (True, False))
    x, y = _checks.sample("a", a, least=2), _checks.sample("b", b, least=2)
    are_rates = _checks.is_binary(x) and _checks.is_binary(y)
    if paired:
        if len(x) != len(y):
            raise ValueError(
                f"Paired sets must be equally long, got {len(x):,} and {len(y):,}."
            )
        _checks.aligned(a=a, b=b, cluster=cluster, chain=chain)
        with np.errstate(invalid="ignore"):  # an infinite value is refused below
            columns = {"a": x, "b": y, "a - b": np.nan_to_num(x - y)}
        structure = structure_of(columns, cluster, chain, correlated)
        return paired_difference(x, y, structure, are_rates)
    sets = []
    for i, (name, given, values) in enumerate([("a", a, x), ("b", b, y)]):
        clusters, chains = (_labels_for(labels, i) for labels in (cluster, chain))
        _checks.aligned(**{name: given}, cluster=clusters, chain=chains)
        sets.append(
            (values, structure_of({name: values}, clusters, chains, correlated))
        )
    return separate_difference(sets, are_rates)


def _labels_for(labels: Any, i: int) -> Any:
    """Give the labels of set i, if each set has its own, or else the shared labels."""
    is_pair = isinstance(labels, tuple | list) and len(labels) == 2
    return labels[i] if is_pair and np.ndim(labels[i]) else labels
