"""A reader must be able to paste a kernel into a file of their own, and run it."""

import doctest
import inspect
import pkgutil
from importlib import import_module

import pytest

from mcdoc import estimators
from mcdoc.estimators import stopping_rules

MODULES = [
    import_module(f"mcdoc.estimators.{module.name}")
    for module in pkgutil.iter_modules(estimators.__path__)
    if not module.name.startswith("_")
    and module.name not in ("expectation", "stopping", "stopping_rules")
]
SCREEN = 50


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_a_kernel_runs_its_example_with_only_numpy_and_scipy(module):
    source, alone = inspect.getsource(module.kernel), {}
    assert source.count("\n") <= SCREEN
    exec(f"import numpy as np\nimport scipy\n{source}", alone)
    (example,) = doctest.DocTestFinder().find(alone["kernel"], "kernel", False, alone)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed


def test_the_stopping_rules_run_without_the_package(python):
    process = python(f"""
import sys
sys.modules["mcdoc"] = None
{inspect.getsource(stopping_rules)}
import numpy as np
from scipy.stats import beta

def limits(k, n, alpha):
    return beta.ppf(alpha / 2, k or 1e-9, n - k + 1), beta.isf(alpha / 2, k + 1, n - k)

rng = np.random.default_rng(1)
print(*staged_rule(lambda n: rng.binomial(n, 0.3), limits, 0.01, 0.05, 10**6))
until = lambda k: (k, rng.geometric(0.3, k).sum())
print(*counted_rule(until, rng.standard_gamma, limits, 0.03, 0.05))
""")
    lines = process.stdout.readlines()
    assert len(lines) == 2
    for estimate, *_, reached in map(str.split, lines):
        assert abs(float(estimate) - 0.3) < 0.02 and reached == "True"  # 4 SE
