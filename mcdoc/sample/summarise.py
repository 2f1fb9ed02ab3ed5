"""Estimate a mean or a probability from one column that the reader already has."""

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

    It is short for ``Sample(values).mean()``.

    Parameters
    ----------
    values : list, array or Series
        At least two numbers or booleans, in the order in which they were made.
    cluster, chain, correlated
        As for `mcdoc.Sample`.

    Returns
    -------
    Proportion or Mean
        A proportion for booleans, or for 0 and 1, and otherwise a mean. Its
        ``effective_draws`` says how many independent draws the values are worth.

    Examples
    --------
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
