"""Estimate from draws that the reader already has: independent ones, or a chain.

References
----------
The autocorrelation time is by Geyer's initial monotone sequence. The R package
batchmeans describes the idea: https://rdrr.io/cran/batchmeans/man/ess.html
"""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mcdoc import _checks
from mcdoc._guards import independence
from mcdoc._summaries import Moments
from mcdoc.estimators.expectation import Mean, Units
from mcdoc.estimators.probability import Proportion


def kernel(chain: "np.typing.NDArray[np.floating]") -> tuple[float, int]:
    """Give a chain's autocorrelation time, and the number of lags that it adds up.

    The chain is worth ``len(chain) / time`` independent draws.

    >>> steps = np.random.default_rng(1).normal(size=100_000)
    >>> time, _ = kernel(scipy.signal.lfilter([1], [1, -0.5], steps))
    >>> print(round(time))
    3
    """
    n, x = len(chain), (chain - chain.mean()) / np.ptp(chain)
    size = scipy.fft.next_fast_len(2 * n)  # the padding stops the lags wrapping round
    covariances = scipy.fft.irfft(abs(scipy.fft.rfft(x, size)) ** 2, size)[: n // 2 * 2]

    # Sums of neighbouring lags should be positive and fall. Where not, they are noise.
    pairs = covariances.reshape(-1, 2).sum(axis=1) / covariances[0]
    falling = np.minimum.accumulate(pairs)
    kept = falling[falling > 0]
    return float(2 * kept.sum() - 1), 2 * len(kept)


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
    mean of 5 draws
    coverage approximate, for independent draws
    """
    _checks.choice("correlated", correlated, (None, True, False))
    x = _checks.sample("values", values, least=2)
    moments, n, is_binary = Moments.of(x), len(x), _checks.is_binary(x)
    if correlated is not False and (place := independence.starts_again(x)):
        raise ValueError(
            f"These values start again after the first {place:,}, as when several runs "
            "are given one seed. A repeat adds nothing but false precision. Keep one "
            "copy, and give each run a seed of its own."
        )
    if correlated is None and independence.is_plainly_dependent(x):
        raise ValueError(
            "These values are plainly not independent: those near each other are far "
            "more alike than chance allows. If they are a chain or a time series, say "
            "correlated=True. If they are independent draws that were sorted or "
            "grouped, say correlated=False."
        )
    if not correlated:
        return Proportion(int(x.sum()), n) if is_binary else Mean._of(moments, None)

    # A chain that never moved is worth one draw, and none is taken for more than n.
    time, lags = kernel(x) if moments.sd else (n, n)
    time = min(max(time, 1), n)
    # The time is itself an estimate, as good as one from n / (2 * lags) batches.
    units = Units(n / max(2 * lags - 3, 1), moments.skewness, moments.kurtosis)
    if not is_binary:
        return Mean._of(
            moments, None, efficiency=1 / time, units=units, method="in a chain"
        )
    # Widen a proportion's interval by as much as Student's t would.
    z, t = scipy.special.ndtri(0.975), scipy.special.stdtrit(max(units.n - 1, 1), 0.975)
    return Proportion(int(x.sum()), n, efficiency=max((z / t) ** 2 / time, 1 / n))
