"""Clusters and chains: the error of a mean when the values are not independent."""

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

# Tuned on autoregressions that were interleaved, offset or hidden in noise.
SHORT_BATCHES, LONG_BATCHES = 100, 20
BY_CHANCE = 0.1  # how often a rougher estimate may displace one that was right


def cluster_error(values: ArrayLike, labels: ArrayLike) -> tuple[float, float]:
    """Give the standard error of a mean of clusters, and their effective number.

        se² = sum(t² / (1 - size / n)) / n²,  where t is a cluster's sum of errors

    `labels` number the clusters from 0. With equal sizes, this is the standard error of
    the clusters' means. Unequal ones count for fewer: n² / sum(size²). Take one less
    than that as the degrees of freedom.

    Bell and McCaffrey (2002), Survey Methodology 28, 169-181.

    >>> values, labels = [1, 3, 4, 6, 7, 9], [0, 0, 1, 1, 2, 2]
    >>> print(np.round(cluster_error(values, labels), 4))  # the means are 2, 5 and 8
    [1.7321 3.    ]
    """
    x, labels = np.asarray(values, float), np.asarray(labels, int)
    n, sizes = len(x), np.bincount(labels)
    if sizes.max() == n:
        return np.inf, 1
    sums = np.bincount(labels, x - x.mean()) / np.sqrt(1 - sizes / n)
    return float(scipy.linalg.norm(sums) / n), float(n**2 / np.sum(sizes**2.0))


def autocorrelation_time(*chains: ArrayLike) -> tuple[float, int]:
    """Give the autocorrelation time of chains, and the number of lags that it adds up.

        time = 1 + 2 (rho_1 + rho_2 + ...),  where rho_k is the correlation at lag k

    Their n values are worth ``n / time`` independent draws. The sum is cut off by the
    initial monotone sequence rule. Chains that disagree stay correlated at every lag.

    Geyer (1992), Statistical Science 7, 473-483.

    >>> steps = np.random.default_rng(1).normal(size=10**6)
    >>> time, _ = autocorrelation_time(scipy.signal.lfilter([1], [1, -0.6], steps))
    >>> print(f"{time:.1f}")  # exactly (1 + 0.6) / (1 - 0.6)
    4.0
    """
    pooled, xs = np.concatenate(chains, dtype=float), list(map(np.asarray, chains))
    mean, scale = pooled.mean(), np.ptp(pooled)
    sums = np.zeros((max(map(len, xs)) + 1) // 2 * 2)
    for x in xs:
        sums[: len(x)] += lagged_products((x - mean) / scale)

    # Sums of neighbouring lags should be positive and fall. Where not, they are noise.
    falling = np.minimum.accumulate(sums.reshape(-1, 2).sum(axis=1) / sums[0])
    kept = falling[falling > 0]
    return float(2 * kept.sum() - 1), 2 * len(kept)


def chain_error(*chains: ArrayLike) -> tuple[float, float]:
    """Give the standard error of the mean of chains, and the batches that it is worth.

        se² = variance time / n,  where time is the autocorrelation time

    That sum can be cut off too soon: by noise over a slow part, or where chains were
    interleaved. So it is also made from the sums of short batches. Long batches, and
    whole chains, are also taken as clusters. Each of these rougher estimates is used if
    it is larger than chance allows. Take one less than the batches as the degrees of
    freedom.

    Geyer (1992), Statistical Science 7, 473-483.

    >>> steps = np.random.default_rng(1).normal(size=(10**4, 100))
    >>> mixed = scipy.signal.lfilter([0.1], [1, -0.9], steps, axis=0).ravel()
    >>> print(f"{chain_error(mixed)[0]:.3f}")  # exactly 0.001; its own lags give 0.0002
    0.001
    """
    xs = [np.asarray(chain, float) for chain in chains]
    pooled, lengths = np.concatenate(xs), list(map(len, xs))
    n, mean = len(pooled), pooled.mean()
    step = -(-n // max(SHORT_BATCHES, 4 * len(xs)))
    batches = [np.add.reduceat(x - mean, np.arange(0, len(x), step)) for x in xs]
    periods = np.concatenate([np.arange(m) * LONG_BATCHES // m for m in lengths])

    se, number = _error_by_time([x - mean for x in xs], n)
    rougher = [_error_by_time(batches, n), cluster_error(pooled, periods)]
    if len(xs) > 1:
        rougher.append(cluster_error(pooled, np.repeat(range(len(xs)), lengths)))
    for other, fewer in rougher:
        degrees = max(fewer - 1, 1)
        if (
            np.inf
            > other
            > se * np.sqrt(scipy.special.chdtri(degrees, BY_CHANCE) / degrees)
        ):
            se, number = other, fewer
    return se, number


def _error_by_time(errors: list[NDArray[np.float64]], n: int) -> tuple[float, float]:
    pooled = np.concatenate(errors)
    if not np.ptp(pooled):
        return 0.0, 1.0
    time, lags = autocorrelation_time(*errors)
    # The time is as rough as one from batches of twice its lags, or from whole chains.
    number = max(len(pooled) / max(2 * lags - 3, 1), len(errors))
    centring = number / max(number - 1, 1)  # since the mean was fitted to them
    return float(
        scipy.linalg.norm(pooled) * np.sqrt(max(time, 1) * centring) / n
    ), number


def lagged_products(x: NDArray[np.float64]) -> NDArray[np.float64]:
    """Give the sum of ``x[i] * x[i + k]``, for each lag k from 0."""
    size = scipy.fft.next_fast_len(2 * len(x))  # the padding stops lags wrapping round
    return scipy.fft.irfft(abs(scipy.fft.rfft(x, size)) ** 2, size)[: len(x)]
