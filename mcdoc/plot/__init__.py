"""One function for each figure. Each takes ``ax=None`` and returns the `Axes`.

The colours suit colour-blind readers, and no global matplotlib setting is changed.
"""

from mcdoc.plot.outcomes import exceedance
from mcdoc.plot.planning import coverage, interval_length, standard_error
from mcdoc.plot.rare import levels
from mcdoc.plot.runs import error, running_estimate
from mcdoc.plot.sample_size import power
from mcdoc.plot.samples import histogram, needles
from mcdoc.plot.series import fan
from mcdoc.plot.studies import performance, zip_plot
from mcdoc.plot.tornado import drivers, sensitivity

__all__ = [
    "coverage",
    "drivers",
    "error",
    "exceedance",
    "fan",
    "histogram",
    "interval_length",
    "levels",
    "needles",
    "performance",
    "power",
    "running_estimate",
    "sensitivity",
    "standard_error",
    "zip_plot",
]
