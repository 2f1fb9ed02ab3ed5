"""Any other statistic of a sample, with the error of its influence values."""

import math
from dataclasses import dataclass

import numpy as np

from mcdoc._summaries import Moments
from mcdoc.methods.influence import Influenced
from mcdoc.methods.proportions import Limits
from mcdoc.results.estimate import Estimate
from mcdoc.results.structures import Structure


@dataclass(frozen=True)
class Statistic(Estimate):
    """A standard deviation, a shortfall or a ratio, from a `mcdoc.Sample`."""

    estimate: float
    se: float
    draws: int

    seed = None
    _anytime_limits = Estimate._mixture_limits
    _doubt = ""  # why a limit is open, where the usual causes are not the reason

    @classmethod
    def of(
        cls, subject: str, found: Influenced, values: Moments, structure: Structure
    ) -> "Statistic":
        """Give a statistic its error. The `values` say whether a tail is too heavy."""
        value, influence = found
        se, units = structure.error(influence, values)
        result = cls(value, se, len(influence))
        return result._set(_subject=subject, _units=units, **structure.describing())

    def _why_open(self) -> str:
        return self._doubt or super()._why_open()


class Spread(Statistic):
    """A standard deviation. It errs by a factor, so its log sets the upper limit."""

    _ends = (0, math.inf)

    def _limits(self, alpha: float) -> Limits:
        low, high = super()._limits(alpha)
        if not self.estimate:
            return 0.0, math.inf
        with np.errstate(over="ignore"):
            return max(low, 0.0), self.estimate * float(
                np.exp(high / self.estimate - 1)
            )
