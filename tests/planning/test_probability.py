import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mcdoc
from mcdoc.methods.proportions import METHODS


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"p": 0.5, "abs_error": 0.01}, 9701),
        ({"abs_error": 0.01}, 9701),
        ({"p": 0.5, "abs_error": 0.01, "method": "wald"}, 9604),
        ({"p": 0, "abs_error": 0.01}, 183),
        ({"p": 1, "abs_error": 0.01}, 183),
        ({"p": 0.001, "rel_error": 0.01, "level": 0.99, "method": "wald"}, 66282618),
        ({"p": 1e-5, "hits": 100}, 10**7),
        ({"p": 0.95, "se": 0.005}, 1900),
        ({"se": 0.005}, 10_000),
    ],
)
def test_known_sizes(options, expected):
    assert mcdoc.draws_needed(**options) == expected


@pytest.mark.parametrize("method", METHODS)
@given(p=st.floats(1e-6, 0.999), error=st.floats(0.001, 0.1))
def test_one_draw_fewer_misses_the_target(method, p, error):
    n = mcdoc.draws_needed(p, abs_error=error, method=method)
    assert mcdoc.interval_length(p, n, method=method) / 2 <= error
    assert n == 1 or mcdoc.interval_length(p, n - 1, method=method) / 2 > error


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rel_error": 0.1}, "rel_error needs a rough p"),
        ({"p": 0, "rel_error": 0.1}, "rel_error needs a rough p"),
        ({"hits": 10}, "hits needs a rough p"),
        ({"p": 0.5}, "exactly one of .* got none"),
        ({"abs_error": 0.1, "se": 0.1}, "got abs_error and se"),
        ({"p": 0, "abs_error": 0.01, "method": "wald"}, "standard error is 0"),
        ({"p": 5, "abs_error": 0.01}, "For 5%, write 0.05"),
        ({"p": 0.5, "rel_error": 10}, "For 10%, write 0.1"),
        ({"p": 1e-15, "rel_error": 0.01}, "limit"),
    ],
)
def test_errors_say_what_to_give(options, message):
    with pytest.raises(ValueError, match=message):
        mcdoc.draws_needed(**options)


def test_curves_broadcast():
    p, n = np.array([[0.1], [0.5]]), np.array([10, 500, 1000])
    se = stats.binom.std(n, p) / n
    np.testing.assert_allclose(mcdoc.standard_error(p, n), se)
    length = mcdoc.interval_length(p, n, method="wald")
    np.testing.assert_allclose(length, 2 * stats.norm.isf(0.025) * se)
