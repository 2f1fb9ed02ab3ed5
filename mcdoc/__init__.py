"""Monte Carlo estimates with honest error bars, and how many simulations are enough."""

from importlib import import_module
from typing import TYPE_CHECKING

from mcdoc import methods
from mcdoc._checks import ModelError
from mcdoc.estimators.expectation import expectation
from mcdoc.estimators.importance import importance
from mcdoc.estimators.probability import convergence, probability
from mcdoc.estimators.quantile import quantile
from mcdoc.estimators.rare import rare_probability
from mcdoc.estimators.stopping import expectation_within, probability_within
from mcdoc.inputs.correlated import Correlated
from mcdoc.inputs.laws import empirical, pert
from mcdoc.inputs.mixture import Mixture
from mcdoc.inputs.one_draw import sampler
from mcdoc.inputs.percentiles import from_quantiles
from mcdoc.inputs.risk import risk
from mcdoc.intervals import Interval, coverage, interval
from mcdoc.planning.power import draws_to_compare, draws_to_detect
from mcdoc.planning.probability import (
    draws_needed,
    interval_length,
    standard_error,
)
from mcdoc.results.estimate import Estimate
from mcdoc.results.mean import Mean
from mcdoc.results.proportion import Proportion, Stopped
from mcdoc.results.quantile import Quantile
from mcdoc.results.weighted import Weighted
from mcdoc.sample.compare import compare
from mcdoc.sample.sample import Sample
from mcdoc.sample.simulate import simulate
from mcdoc.sample.summarise import summarise
from mcdoc.studies.replicate import replay
from mcdoc.studies.sample_size import sample_size

__version__ = "0.4.0"

__all__ = [
    "Correlated",
    "Estimate",
    "Interval",
    "Mean",
    "Mixture",
    "ModelError",
    "Proportion",
    "Quantile",
    "Sample",
    "Stopped",
    "Weighted",
    "compare",
    "convergence",
    "coverage",
    "draws_needed",
    "draws_to_compare",
    "draws_to_detect",
    "empirical",
    "expectation",
    "expectation_within",
    "from_quantiles",
    "importance",
    "interval",
    "interval_length",
    "methods",
    "performance",
    "pert",
    "plot",
    "probability",
    "probability_within",
    "problems",
    "quantile",
    "rare_probability",
    "read_study",
    "replay",
    "report",
    "risk",
    "sample_size",
    "sampler",
    "simulate",
    "standard_error",
    "study",
    "summarise",
]

# These load pandas or matplotlib, which is slow, so they are imported on first use.
if TYPE_CHECKING:
    from mcdoc import plot, problems
    from mcdoc.studies.performance import performance
    from mcdoc.studies.report import report
    from mcdoc.studies.run import study
    from mcdoc.studies.table import read_study
else:
    _STUDY_MODULES = {
        "performance": "performance",
        "read_study": "table",
        "report": "report",
        "study": "run",
    }

    def __getattr__(name: str) -> object:
        if name in ("plot", "problems"):
            return import_module(f"mcdoc.{name}")
        if module := _STUDY_MODULES.get(name):
            return getattr(import_module(f"mcdoc.studies.{module}"), name)
        raise AttributeError(f"module 'mcdoc' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
