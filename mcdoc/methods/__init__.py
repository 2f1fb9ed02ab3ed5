"""The statistics, as plain functions of arrays. They need only NumPy and SciPy.

Throughout, the confidence level is ``1 - alpha``. Arguments are not checked.
"""

from mcdoc.methods.anytime import anytime_z, robbins
from mcdoc.methods.chains import autocorrelation_time, chain_error, cluster_error
from mcdoc.methods.dependence import dependent_lag
from mcdoc.methods.differences import mover_interval, tango_interval
from mcdoc.methods.importance import importance_estimate, pareto_shape
from mcdoc.methods.influence import (
    expected_shortfall,
    first_order_share,
    ratio_of_means,
    standard_deviation,
)
from mcdoc.methods.means import hall_interval
from mcdoc.methods.power import sample_size_interval, sample_size_search
from mcdoc.methods.proportions import (
    agresti_coull,
    arcsine,
    blaker,
    clopper_pearson,
    jeffreys,
    likelihood_ratio,
    logit,
    mid_p,
    wald,
    wilson,
    wilson_cc,
)
from mcdoc.methods.quantiles import quantile_interval, shortest_interval
from mcdoc.methods.sobol import learn_axes, sobol_points
from mcdoc.methods.stopping import gamma_bernoulli, two_stage_size
from mcdoc.methods.subset import subset_simulation
from mcdoc.methods.variance_reduction import antithetic_pairs, control_variates

# In the order of the site's page, which has a section for each module.
__all__ = [  # noqa: RUF022
    "hall_interval",
    "quantile_interval",
    "shortest_interval",
    "standard_deviation",
    "expected_shortfall",
    "ratio_of_means",
    "first_order_share",
    "antithetic_pairs",
    "control_variates",
    "sobol_points",
    "learn_axes",
    "importance_estimate",
    "pareto_shape",
    "subset_simulation",
    "cluster_error",
    "autocorrelation_time",
    "chain_error",
    "dependent_lag",
    "mover_interval",
    "tango_interval",
    "two_stage_size",
    "gamma_bernoulli",
    "robbins",
    "anytime_z",
    "sample_size_search",
    "sample_size_interval",
    "clopper_pearson",
    "blaker",
    "mid_p",
    "jeffreys",
    "wilson",
    "wilson_cc",
    "agresti_coull",
    "likelihood_ratio",
    "logit",
    "arcsine",
    "wald",
]
