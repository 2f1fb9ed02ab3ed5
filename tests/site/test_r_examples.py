"""Run each R example in desktop R, and hold it to 4 standard errors of the truth."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import special, stats

import mcdoc
from scripts.freshness import ROOT

THETA = 2 * stats.norm.sf(1)
WAITS = np.array([2, 3, 3, 4, 5, 6, 6, 8, 9, 12, 15, 31])
HEIGHTS = [24, 27, 29, 31, 33, 34, 36, 40], [19, 22, 25, 26, 28, 30, 31, 32]


def share(p, m):
    return p, np.sqrt(p * (1 - p) / m)


def exact(*values):
    return [(value, 1e-6 * abs(value)) for value in values]


def table_rows():
    for m in [100, 1000, 10**4, 10**5]:
        yield from [*exact(m), share(THETA, m), (0, 1)]


def with_mcse(mean, sd, m=5000):
    return [(mean, sd / m**0.5), (sd / m**0.5, 0.03 * sd / m**0.5)]


def random_variables():
    yield 0.5, 0.0016
    yield from [share(p, 10**5) for p in (np.exp(-2), 0.5, 0.3, 0.2, 9 / 16)]
    yield from [(0.4, 0.00085), (10, 0.0064), (20, 0.0095)]
    yield from [(4, 0.018), (3, 0.022), (3, 0.022), (9, 0.041), (0.75, 0.00062)]


def fewer_draws():
    mean, square = 3 / np.e, 8 / np.e
    variance = square - mean**2
    unexplained = variance - (square - mean) ** 2 / 2
    yield from with_mcse(mean, variance**0.5, 2**14)
    yield mean, 0.0073
    yield from with_mcse(mean, unexplained**0.5, 2**14)
    yield from [(mean - 2.9 * np.exp(-1 / 0.95), se) for se in (0.014, 0.00062)]
    yield mean, 0.0004


def bootstrap():
    chances = np.ones(1)
    for _ in WAITS:  # the exact law of a resample's total
        chances = np.convolve(chances, np.bincount(WAITS) / 12)
    limits = np.searchsorted(chances.cumsum(), [0.025, 0.975]) / 12
    return [(WAITS.std() / 12**0.5, 0.018), (limits[0], 0.05), (limits[1], 0.09)]


def p_value():
    test = stats.permutation_test(
        HEIGHTS, lambda a, b: sum(a) - sum(b), n_resamples=np.inf
    )
    # The second is counted over all 10! orders of the scores.
    return [share(test.pvalue, 9999), share(118_708 / 3_628_800, 9999)]


MEDIAN_VARIANCE = 0.0734  # of 20 standard normals, from tables of order statistics
METHODS = ["wald", "logit", "wilson", "clopper-pearson"]

# For each page, the true value and the standard error of each answer, in order.
# Other numbers, such as the 95 in a label, may come between them.
EXPECTED = {
    "notes/estimating": lambda: [
        share(p, 10**5)
        for p in (
            THETA,
            0.240902,
            0.625696,
            2 / np.pi,
            1 / 6,
            0.25,
            0.428217,
            0.615231,
            0.34456,
        )
    ],
    "notes/why-it-converges": lambda: [
        (share(THETA, 2500)[1], se) for se in (2.1e-4, 3e-6)
    ],
    "notes/convergence-table": table_rows,
    "notes/rare-events": lambda: exact(0, 1 - 0.05 ** (1 / 10**4)),
    "notes/beyond-probabilities": lambda: [
        (0.822179, 0.0011),
        (0.121906, 0.0005),
        (0.503336, 0.0017),
        *with_mcse(0.7, 0.38, 10**4),
        (0.5 + np.log(9) / 8, 0.005),
    ],
    "notes/how-many": lambda: [
        *exact(2 * stats.norm.isf(0.025) * 0.025**0.5, 0.025**0.5, 1825),
        (9604, 9604 * (8 / 200) ** 0.5),  # an exponential's kurtosis is 9
        # A plan is the square of a distance that spans this many exponential gaps.
        *[(n, 2 * n / gaps**0.5) for n, gaps in [(9604, 88), (182_470, 38)]],
        *exact(0.925, 0.955, 2401, 9604),
    ],
    "notes/intervals": lambda: exact(
        *np.ravel([mcdoc.interval(2, 200, method=m) for m in METHODS])
    ),
    "notes/seeds": lambda: [share(THETA, 10**4)] * 3,
    "notes/random-variables": random_variables,
    "notes/integrals": lambda: [
        *with_mcse(np.pi, (32 / 3 - np.pi**2) ** 0.5, 10**5),
        (special.gamma(5 / 3), 0.0011),
        *[(2, 0.0031), (np.pi**2 / 2 - 4, 0.003), (3, 0.0085), (9, 0.026)],
    ],
    "notes/fewer-draws": fewer_draws,
    "notes/dependent-draws": lambda: [
        (0, 0.0625),
        (0.0625, 0.0625 / 38**0.5),
        (0.822179, 0.008),
        ((2 / 9 / 2000) ** 0.5, 0.0002),
        ((13 / 180 / 200) ** 0.5, 0.001),
    ],
    "notes/comparing-estimators": lambda: [
        pair
        for v in (1 / 20, MEDIAN_VARIANCE)
        for pair in with_mcse(0, v**0.5) + 2 * with_mcse(v, 2**0.5 * v)
    ],
    "notes/bootstrap": bootstrap,
    "notes/permutation-tests": p_value,
    "notes/power": lambda: [
        share(0.05, 1000),
        share(0.5981, 1000),  # from power.t.test
        (118, 2.6),  # from 200,000 trials
        share(0.05, 2000),
        *[share(stats.norm.sf(1.96 - 0.4 * n**0.5), 2000) for n in (20, 20, 50)],
    ],
    "revise/exercises": lambda: [share(stats.gamma(2).sf(2), 10**5)],
}
PAGES = sorted(
    path.relative_to(ROOT / "docs").with_suffix("").as_posix()
    for path in (ROOT / "docs").rglob("*.md")
    if re.search(r"```r( desktop)?\n", path.read_text("utf-8"))
    and path.name
    != "store.md"  # its example needs a store, so the store's tests run it
)


def numbers(printed):
    """List each number, with how far its rounding may have moved it."""
    printed = re.sub(r"\[\d*,?\d*\]|(?<=\d),(?=\d{3})", "", printed)
    found = re.findall(r"(-?\d+(?:\.(\d+))?(?:e([-+]?\d+))?)", printed)
    return [
        (float(number), 0.5 * 10 ** (int(power or 0) - len(places)) if places else 0)
        for number, places, power in found
    ]


def has_answers(printed, answers):
    unread = iter(numbers(printed))
    return all(
        any(abs(number - truth) <= 4 * se + rounding for number, rounding in unread)
        for truth, se in answers
    )


def test_labels_do_not_matter_but_answers_and_their_order_do():
    answers = exact(0.12344, 10_000)
    assert has_answers("95% limit: 0.1234 in run 2, of 10,000", answers)
    assert not has_answers("0.1235 1e+04", answers)
    assert not has_answers("1e+04 0.1234", answers)


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow
def test_r_prints_the_right_numbers_and_the_page_shows_them(r, tmp_path, page):
    html = BeautifulSoup(
        (ROOT / "site" / page / "index.html").read_bytes(), "html.parser"
    )
    everything = ""
    for block in html.select(".language-r:not(.turn *)"):
        (tmp_path / "block.R").write_text(block.code.text, "utf-8")
        printed = r("source('block.R')")  # which shows only what the code prints itself
        everything += printed
        output = block.find_next_sibling()
        if output and "output" in output.get("class", []):
            shown, here = ([x for x, _ in numbers(y)] for y in (output.text, printed))
            assert shown == pytest.approx(here, rel=1e-5)
    assert has_answers(everything, EXPECTED[page]()), everything
