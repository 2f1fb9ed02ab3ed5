"""The distribution of -X for a lognormal X, which SciPy has no family for."""

from typing import Any

from scipy.stats import lognorm, rv_continuous


# SciPy builds a family's public methods, such as cdf, from the private methods below.
class MirroredLognormal(rv_continuous):  # type: ignore[misc]
    """The distribution of -X. Its shape `s` is the standard deviation of log X."""

    def _logpdf(self, x: Any, s: Any) -> Any:
        return lognorm.logpdf(-x, s)

    def _pdf(self, x: Any, s: Any) -> Any:
        return lognorm.pdf(-x, s)

    def _cdf(self, x: Any, s: Any) -> Any:
        return lognorm.sf(-x, s)

    def _sf(self, x: Any, s: Any) -> Any:
        return lognorm.cdf(-x, s)

    def _ppf(self, q: Any, s: Any) -> Any:
        return -lognorm.isf(q, s)

    def _isf(self, q: Any, s: Any) -> Any:
        return -lognorm.ppf(q, s)

    def _rvs(self, s: Any, size: Any = None, random_state: Any = None) -> Any:
        return -random_state.lognormal(0, s, size)

    def _stats(self, s: Any) -> Any:
        mean, variance, skewness, kurtosis = lognorm.stats(s, moments="mvsk")
        return -mean, variance, -skewness, kurtosis


mirrored_lognorm = MirroredLognormal(b=0, name="mirrored_lognorm")
