"""Chains."""

import numpy as np
import scipy
from numpy.typing import ArrayLike


def autocorrelation_time(chain: ArrayLike) -> tuple[float, int]:
    """Give a chain's autocorrelation time, and the number of lags that it adds up.

        time = 1 + 2 (rho_1 + rho_2 + ...),  where rho_k is the correlation at lag k

    The chain is worth ``len(chain) / time`` independent draws. The sum is cut off by
    the initial monotone sequence rule.

    Geyer (1992), Statistical Science 7, 473-483.

    >>> steps = np.random.default_rng(1).normal(size=10**6)
    >>> time, _ = autocorrelation_time(scipy.signal.lfilter([1], [1, -0.6], steps))
    >>> print(f"{time:.1f}")  # exactly (1 + 0.6) / (1 - 0.6)
    4.0
    """
    x = np.asarray(chain, float)
    n, x = len(x), (x - x.mean()) / np.ptp(x)
    size = scipy.fft.next_fast_len(2 * n)  # the padding stops the lags wrapping round
    covariances = scipy.fft.irfft(abs(scipy.fft.rfft(x, size)) ** 2, size)[: n // 2 * 2]

    # Sums of neighbouring lags should be positive and fall. Where not, they are noise.
    pairs = covariances.reshape(-1, 2).sum(axis=1) / covariances[0]
    falling = np.minimum.accumulate(pairs)
    kept = falling[falling > 0]
    return float(2 * kept.sum() - 1), 2 * len(kept)
