"""Estimate a mean or a probability from one column that the user already has."""

from typing import Any

from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc.results.mean import Mean, mean
from mcdoc.results.proportion import Proportion
from mcdoc.results.structures import structure_of


def summarise(
    values: ArrayLike,
    *,
    cluster: Any = None,
    chain: Any = None,
    correlated: bool | None = None,
) -> Proportion | Mean:
    """Estimate a mean or a probability from draws that you already have.

    Use it to put a confidence interval on the results of a simulation that you ran
    elsewhere. It is short for ``Sample(values).mean()``.

    Parameters
    ----------
    values : list, array or Series
        At least two numbers or booleans, in the order in which they were made. They are
        taken to be independent, unless you give one of the next three arguments. If a
        test of their order shows that they are clearly dependent, a ValueError says
        what to do.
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

    Returns
    -------
    Proportion or Mean
        A `mcdoc.Proportion` if the values are booleans, or 0 and 1. Otherwise a
        `mcdoc.Mean`. Its ``effective_draws`` is the effective sample size: the number
        of independent draws that would give the same standard error.

    Examples
    --------
    The interval is not centred on the estimate, because it allows for skewness.

    >>> import mcdoc
    >>> print(mcdoc.summarise([9.8, 10.4, 10.1, 9.5, 10.2]))
    10.00 (95% interval 9.46 to 10.44)
    confidence interval for the mean, not for single outcomes
    mean of 5 draws
    coverage approximate, for independent draws
    """
    _checks.aligned(values=values, cluster=cluster, chain=chain)
    x = _checks.sample("values", values, least=2)
    structure = structure_of({"values": x}, cluster, chain, correlated)
    return mean(x, structure, _checks.is_binary(x))
