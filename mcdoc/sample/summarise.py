"""Estimate from draws that the reader already has: independent ones, or a chain."""

import math

from numpy.typing import ArrayLike

from mcdoc import _checks, _dependence
from mcdoc._summaries import Moments
from mcdoc.methods.chains import autocorrelation_time
from mcdoc.results.estimate import Units
from mcdoc.results.mean import Mean, mean_of, plain_mean
from mcdoc.results.proportion import Proportion


def summarise(
    values: ArrayLike, *, correlated: bool | None = None
) -> Proportion | Mean:
    """Estimate a mean or a probability from draws that you already have.

    Parameters
    ----------
    values : list, array or Series
        At least two numbers or booleans, in the order in which they were made. For a
        quantile of independent ones, see `mcdoc.Quantile`.
    correlated : bool, optional
        True treats them as one chain, such as a Markov chain after its burn-in. False
        trusts that they are independent, as they may be if they were sorted. By
        default, values that are plainly dependent are refused.

    Returns
    -------
    Proportion or Mean
        A proportion for booleans, or for 0 and 1, and otherwise a mean. Its
        ``effective_draws`` says how many independent draws a chain is worth.

    Examples
    --------
    >>> import mcdoc
    >>> print(mcdoc.summarise([9.8, 10.4, 10.1, 9.5, 10.2]))
    10.00 (95% interval 9.46 to 10.44)
    interval for the mean, not for single outcomes
    mean of 5 draws
    coverage approximate, for independent draws
    """
    _checks.choice("correlated", correlated, (None, True, False))
    x = _checks.sample("values", values, least=2)
    moments, n = Moments.of(x == 1 if _checks.is_binary(x) else x), len(x)
    if correlated is not False and (place := _dependence.starts_again(x)):
        raise ValueError(
            f"These values start again after the first {place:,}, as when several runs "
            "are given one seed. A repeat adds nothing but false precision. Keep one "
            "copy, and give each run a seed of its own."
        )
    if correlated is None and _dependence.is_plainly_dependent(x):
        raise ValueError(
            "These values are plainly not independent: those near each other are far "
            "more alike than chance allows. If they are a chain or a time series, say "
            "correlated=True. If they are independent draws that were sorted or "
            "grouped, say correlated=False."
        )
    if not correlated:
        return plain_mean(moments)

    # A chain that never moved is worth one draw, and none is taken for more than n.
    time, lags = autocorrelation_time(x) if moments.sd else (n, n)
    time = min(max(time, 1), n)
    # The time is itself an estimate, as good as one from n / (2 * lags) batches.
    units = Units.of(moments)._replace(number=n / max(2 * lags - 3, 1))
    if moments.hits is not None:
        share = Proportion(moments.hits, n, efficiency=1 / time)
        return share._set(_batches=units.number, _promise="coverage approximate")
    se = moments.se * math.sqrt(time)
    return mean_of(moments, moments.mean, se, units, "in a chain", n)
