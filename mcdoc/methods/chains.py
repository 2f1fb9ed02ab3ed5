"""Clusters and chains: the error of a mean when the values are not independent."""

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

# `chain_error` checks its estimate against about this many short and long batches. Both
# numbers were tuned on autoregressions that were interleaved, offset or hidden in
# noise.
SHORT_BATCHES, LONG_BATCHES = 100, 20
# The significance level at which an estimate from batches replaces the first estimate.
REPLACEMENT_ALPHA = 0.1


def cluster_error(values: ArrayLike, labels: ArrayLike) -> tuple[float, float]:
    """Give the standard error of the mean of values that come in independent clusters.

        se² = sum(t² / (1 - size / n)) / n²,  where t = sum(x - mean) over one cluster

    `labels` gives the cluster of each of the n `values` x, numbered from 0. The first
    sum is over the clusters, size is the number of values in a cluster, and mean is the
    mean of all n values. If the sizes are equal, se is the standard deviation of the
    cluster means, divided by the square root of the number of clusters.

    Returns ``(se, count)``: the standard error, and the effective number of clusters,
    n² / sum(size²). For a confidence interval, use Student's t with ``count - 1``
    degrees of freedom.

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
    """Estimate the integrated autocorrelation time of one or more Markov chains.

        time = 1 + 2 (rho_1 + rho_2 + ...),  where rho_k is the correlation at lag k

    The time is the number of a chain's values that give the same precision as one
    independent value. Pass each chain as a separate array. Returns the time, and the
    number of lags in the sum. With n values in all, the effective sample size is
    ``n / time``.

    The sum is cut off by Geyer's initial monotone sequence rule. All the chains are
    centred on their common mean, so chains whose means disagree give a long time.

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

    # For a reversible chain, the pair sums rho_0 + rho_1, rho_2 + rho_3, ... are
    # positive and decreasing. So a rise is noise, and the sum ends at the first pair
    # that is not positive.
    decreasing = np.minimum.accumulate(sums.reshape(-1, 2).sum(axis=1) / sums[0])
    kept = decreasing[decreasing > 0]
    return float(2 * kept.sum() - 1), 2 * len(kept)


def chain_error(*chains: ArrayLike) -> tuple[float, float]:
    """Give the standard error of the mean of one or more Markov chains.

        se² = variance × time / n,  where time is the autocorrelation time

    Pass each chain as a separate array. In the formula, the variance is that of all n
    values. Returns ``(se, count)``. The standard error se is about as reliable as one
    estimated from `count` independent values. So for a confidence interval, use
    Student's t with ``count - 1`` degrees of freedom.

    The autocorrelation time is underestimated if noise hides a slowly changing part of
    the values, or if several chains are interleaved in one array. So the standard error
    is also estimated in three noisier ways:

    - by the same formula, applied to the sums of short batches of consecutive values;
    - by treating long batches as independent clusters;
    - by treating whole chains as independent clusters, if there are several.

    These three estimates are taken in turn. Each replaces the standard error found so
    far only if it is significantly larger.

    Geyer (1992), Statistical Science 7, 473-483.

    >>> steps = np.random.default_rng(1).normal(size=(10**4, 100))  # for 100 chains
    >>> interleaved = scipy.signal.lfilter([0.1], [1, -0.9], steps, axis=0).ravel()
    >>> se, _ = chain_error(interleaved)
    >>> print(f"{se:.3f}")  # exactly 0.001; the formula alone gives 0.0002
    0.001
    """
    xs = [np.asarray(chain, float) for chain in chains]
    pooled, lengths = np.concatenate(xs), list(map(len, xs))
    n, mean = len(pooled), pooled.mean()
    step = -(-n // max(SHORT_BATCHES, 4 * len(xs)))
    batches = [np.add.reduceat(x - mean, np.arange(0, len(x), step)) for x in xs]
    periods = np.concatenate([np.arange(m) * LONG_BATCHES // m for m in lengths])

    se, count = _error_by_time([x - mean for x in xs], n)
    alternatives = [_error_by_time(batches, n), cluster_error(pooled, periods)]
    if len(xs) > 1:
        alternatives.append(cluster_error(pooled, np.repeat(range(len(xs)), lengths)))
    for other, other_count in alternatives:
        # If `se` is right, degrees × (other / se)² is roughly chi-squared.
        degrees = max(other_count - 1, 1)
        critical = np.sqrt(scipy.special.chdtri(degrees, REPLACEMENT_ALPHA) / degrees)
        if se * critical < other < np.inf:
            se, count = other, other_count
    return se, count


def _error_by_time(errors: list[NDArray[np.float64]], n: int) -> tuple[float, float]:
    """Give the standard error by the autocorrelation time, and the number of batches.

    `errors` holds each chain's deviations from the common mean, or their sums by batch.
    `n` is the number of values before any batching.
    """
    pooled = np.concatenate(errors)
    if not np.ptp(pooled):
        return 0.0, 1.0
    time, lags = autocorrelation_time(*errors)
    # A sum over L lags is about as noisy as an estimate from batches of 2L values. Each
    # chain counts as at least one batch.
    count = max(len(pooled) / max(2 * lags - 3, 1), len(errors))
    # This is Bessel's correction, since the mean was estimated from the same values.
    correction = count / max(count - 1, 1)
    return float(
        scipy.linalg.norm(pooled) * np.sqrt(max(time, 1) * correction) / n
    ), count


def lagged_products(x: NDArray[np.float64]) -> NDArray[np.float64]:
    """Give the sum of ``x[i] * x[i + k]``, for each lag k from 0."""
    size = scipy.fft.next_fast_len(2 * len(x))  # the padding stops lags wrapping round
    return scipy.fft.irfft(abs(scipy.fft.rfft(x, size)) ** 2, size)[: len(x)]
