import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from mcdoc.methods.differences import tango_interval


def least_coverage(n, alpha, most):
    """Sum the trinomial law over counts up to `most`. Any beyond count as misses."""
    a, b = np.array(
        [(a, b) for a in range(most + 1) for b in range(min(most, n - a) + 1)]
    ).T
    low, high = np.array(
        [tango_interval(*pair, n, alpha) for pair in zip(a, b, strict=True)]
    ).T
    widest = 0.999 if most == n else most / n / 2.5
    return min(
        (stats.binom.pmf(a + b, n, s) * stats.binom.pmf(a, a + b, f))
        @ ((low <= s * (2 * f - 1)) & (s * (2 * f - 1) <= high))
        for s in np.geomspace(0.01 / n, widest, 60)  # the chance of disagreeing
        for f in (0, 0.05, 0.2, 0.35, 0.5)  # and of that favouring a
    )


@pytest.mark.parametrize("alpha", [0.05, 0.01])
@pytest.mark.parametrize(("n", "most"), [(5, 5), (30, 30), (200, 40), (10**6, 40)])
def test_exact_coverage_keeps_the_level(n, most, alpha):
    assert least_coverage(n, alpha, most) >= 1 - alpha


@pytest.mark.parametrize(("a", "b", "n"), [(40, 20, 160), (3, 1, 200), (2, 9, 21)])
def test_limits_solve_the_score_equation_with_a_numerical_likelihood(a, b, n):
    for d, sign in zip(tango_interval(a, b, n, 0.05), (1, -1), strict=True):
        q = optimize.minimize_scalar(
            lambda q, d=d: (
                -stats.multinomial.logpmf(
                    [a, b, n - a - b], n, [q + d, q, 1 - 2 * q - d]
                )
            ),
            bounds=(max(0, -d), (1 - d) / 2),
            options={"xatol": 1e-12},
        ).x
        score = (a - b - sign * (1 + (a + b) / n) / 2 - n * d) / np.sqrt(
            n * (2 * q + d - d * d)
        )
        assert score == pytest.approx(sign * stats.norm.isf(0.025), rel=1e-5)


@given(st.integers(1, 10**15), st.floats(0, 1), st.floats(0, 1))
def test_it_has_length_holds_the_estimate_and_mirrors(n, first, second):
    a = int(n * first)
    b = int((n - a) * second)
    low, high = tango_interval(a, b, n, 0.05)
    assert -1 <= low <= (a - b) / n <= high <= 1 and low < high
    assert tango_interval(b, a, n, 0.05) == (-high, -low)
