"""The guide to a trial's size, with each variation that its text describes."""

import re
from functools import partial

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower

import mcdoc
from tests.site.guides import is_near, run, snippet, statement, with_arguments

code = partial(snippet, "trial")
TRIAL, SEARCH, CHECK = (statement("trial", x) for x in ("trial", "found", "checks"))
Z, T_TEST = stats.norm.isf(0.05), TTestIndPower()
Z_TEST = f"return rng.normal(effect / SD * n**0.5) > {Z}"
Z_SIZE = ((Z + stats.norm.ppf(0.8)) / 0.3) ** 2


def trial_of(*lines):
    return "\n    ".join(["def trial(rng, n, effect=EFFECT):", *lines])


def ending_in_p(*lines):
    """Write a trial whose lines set p, and which ends as the guide's trial does."""
    return trial_of(*lines, TRIAL.splitlines()[-1].strip())


def rates(names):
    """Give the check's rows without the effect and with it."""
    rows = mcdoc.performance(names["checks"], reject="rejects").set_index("effect")
    return rows.loc[names["NULL"]], rows.loc[names["EFFECT"]]


def is_rate(row, exact):
    trials = row.used + row.failed
    return abs(row.value - exact) < 4 * np.sqrt(exact * (1 - exact) / trials)


@pytest.mark.slow
def test_equal_clinics_need_what_the_t_tests_formula_says():
    numbers = "EFFECT, SD, ICC = -0.2, 1, 0.1\nPATIENTS, LOST = (20, 20), 0\n"
    numbers += "POWER, ALPHA, NULL = 0.9, 0.01, 0\n"
    names, printed = run("trial", "", numbers, with_arguments(SEARCH, "n=(3, 500)"))
    effect, (null, power) = 0.2 / np.sqrt(0.1 + 0.9 / 20), rates(names)
    assert is_near(names["found"], T_TEST.solve_power(effect, alpha=0.01, power=0.9))
    assert is_rate(power, T_TEST.power(effect, names["n"], 0.01))
    assert is_rate(null, 0.01)
    assert f"n = {names['n']}, effect -0.2: {power.value:.1%}" in printed


@pytest.mark.parametrize(
    ("test", "effect", "null", "gap"),
    [
        ("rng.normal(effect / SD, n**-0.5)", 3, 0, 0.3),
        ("rng.normal(np.log(effect), n**-0.5)", 1.5, 1, np.log(1.5)),
        ("(rng.normal(effect, n**-0.5) - NULL)", 0, -0.4, 0.4),
    ],
    ids=["a difference", "a ratio", "non-inferiority"],
)
def test_another_model_needs_no_other_change(test, effect, null, gap):
    numbers = (
        f"EFFECT, SD, ICC = {effect}, 10, 0\nPOWER, ALPHA, NULL = 0.8, 0.05, {null}"
    )
    names, _ = run("trial", "", numbers, trial_of(f"return {test} * n**0.5 > {Z}"))
    assert is_near(names["found"], Z_SIZE * (0.3 / gap) ** 2)
    assert is_rate(rates(names)[0], 0.05)


def test_a_range_that_falls_short_is_not_checked():
    with pytest.raises(AssertionError, match="Raise the top"):
        run("trial", "", trial_of("return rng.normal(0.15 * n**0.5) > 1.96"))


def test_the_search_and_the_protocol_count_failed_fits_alike():
    trial = trial_of("if rng.random() < 0.1: raise RuntimeError", Z_TEST)
    names, printed = run("trial", "", trial, with_arguments(SEARCH, "n=(3, 300)"))
    null, power = rates(names)
    assert is_near(names["found"], ((Z + stats.norm.ppf(0.8 / 0.9)) / 0.3) ** 2)
    assert is_rate(power, 0.9 * stats.norm.cdf(0.3 * names["n"] ** 0.5 - Z))
    rejected = names["checks"].query("effect == 3")["rejects"].sum()
    assert power.value == rejected / 1000 and power.failed > 0
    assert f"effect 3: {rejected / 1000:.1%} of trials reject" in printed
    assert re.findall(r"; (\d+) failed", printed) == [
        f"{null.failed}",
        f"{power.failed}",
    ]


@pytest.mark.slow
def test_an_empty_clinic_is_left_out_of_the_analysis():
    names, _ = run("trial", "", "PATIENTS, LOST = (3, 15), 0.2")
    # A clinic that is not empty has a mean whose variance is 5 + 95 / its patients.
    stayed = np.arange(1, 16)
    chances = stats.binom.pmf(stayed, np.arange(3, 16)[:, None], 0.8).mean(axis=0)
    effect = 3 / np.sqrt(np.average(5 + 95 / stayed, weights=chances))
    assert is_near(names["found"], T_TEST.solve_power(effect, alpha=0.05, power=0.8))
    assert names["found"].failed == rates(names)[1].failed == 0


def test_a_p_value_of_nan_is_reported_as_a_failure():
    p = "p = stats.norm.sf(rng.normal(effect / 5 * n**0.5))"
    names, printed = run(
        "trial", "", ending_in_p(p, "if rng.random() < 0.1: p = np.nan")
    )
    assert f"{names['found'].failed} of 3,890 trials failed" in printed
    assert abs(rates(names)[1].failed - 100) < 4 * np.sqrt(1000 * 0.1 * 0.9)


def with_statsmodels(*lines):
    """Define a trial with the page's import, without the cost of a whole search."""
    names = {"np": np, "EFFECT": 3, "ALPHA": 0.05}
    exec(f"import pandas as pd\n{code('import statsmodels')}", names)
    exec(ending_in_p(*lines), names)
    return names["trial"]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # statsmodels warns of fits on the boundary
def test_a_mixed_model_of_equal_clinics_is_a_z_test_of_their_means():
    trial = with_statsmodels(
        "clinic = np.arange(2 * n).repeat(10)",
        "y = effect * (clinic < n) + rng.normal(0, 4, 2 * n)[clinic]",
        "y += rng.normal(0, 5, 20 * n)",
        "patients = pd.DataFrame(dict(y=y, clinic=clinic, treated=1 * (clinic < n)))",
        code("smf.mixedlm"),
        code("fit.converged"),
        "return p, y.reshape(2, n, 10).mean(axis=2)",
    )
    for seed in range(10):
        p, means = trial(np.random.default_rng(seed), 15)
        t = stats.ttest_ind(*means).statistic
        assert p == pytest.approx(2 * stats.norm.sf(abs(t)), rel=0.01)


@pytest.mark.slow
def test_a_stepped_wedge_has_the_power_of_its_linear_model():
    trial = with_statsmodels(
        "clinic, period = np.indices((3 * n, 4)).reshape(2, -1)",
        "treated = 1 * (period > clinic // n)",
        "y = effect * treated + 2 * period + rng.normal(0, 5, 3 * n)[clinic]",
        "y += rng.normal(0, 3, 12 * n)",
        "means = pd.DataFrame(dict(y=y, clinic=clinic, period=period))",
        "means['treated'] = treated",
        code("smf.ols"),
    )
    treated = np.arange(4) > np.arange(3).repeat(3)[:, None]
    within = treated - treated.mean(0) - treated.mean(1)[:, None] + treated.mean()
    shift, df = np.linalg.norm(within), (9 - 1) * (4 - 1) - 1
    rng = np.random.default_rng(1)
    for effect, exact in {
        0: 0.05,
        3: stats.nct.sf(stats.t.isf(0.025, df), df, shift),
    }.items():
        rejected = np.mean([trial(rng, 3, effect) for _ in range(300)])
        assert abs(rejected - exact) < 4 * np.sqrt(exact * (1 - exact) / 300)


def test_equal_arms_get_an_even_total():
    arm = code("n // 2")
    trial = trial_of(f"return rng.normal(effect / 5 * (({arm}) / 2) ** 0.5) > {Z}")
    names, _ = run("trial", "", trial, code("step=2"))
    assert is_near(names["found"], Z_SIZE)
    assert names["n"] % 2 == 0 and not (names["found"].tally[:, 0] % 2).any()


@pytest.mark.slow
def test_a_survival_trial_needs_the_events_that_schoenfelds_formula_says():
    trial = ending_in_p(
        "arms = []",
        "for hazard in (1, effect):",
        "    events = rng.exponential(1 / hazard, n)",
        "    times, censored = events.clip(max=1), events > 1",
        f"    arms.append({code('right_censored')})",
        "control, treated = arms",
        code("logrank"),
    )
    numbers = "EFFECT, SD, ICC = 0.6, 0, 0\nPOWER, ALPHA, NULL = 0.8, 0.05, 1"
    search = with_arguments(SEARCH, "n=(20, 400)", "repeats=1000")
    names, _ = run("trial", "", numbers, trial, search)
    events = 4 * (stats.norm.ppf([0.975, 0.8]).sum() / np.log(0.6)) ** 2
    assert is_near(names["found"], events / (2 - np.exp(-1) - np.exp(-0.6)))
    assert is_rate(rates(names)[0], 0.05)


@pytest.mark.slow
def test_non_inferiority_is_a_one_sided_t_test_at_the_margin():
    trial = re.sub(r"p = stats.*", code('"greater"'), TRIAL)
    numbers = "EFFECT, SD, ICC = 0, 10, 0.05\nPATIENTS, LOST = (20, 20), 0\n"
    names, _ = run("trial", "", numbers + "POWER, ALPHA, NULL = 0.8, 0.025, -3", trial)
    effect = 3 / np.sqrt(5 + 95 / 20)
    exact = T_TEST.solve_power(effect, alpha=0.025, power=0.8, alternative="larger")
    assert is_near(names["found"], exact)
    assert is_rate(rates(names)[0], 0.025)


@pytest.mark.slow
def test_the_power_curves_agree_with_the_t_tests_formula():
    names, _ = run("trial", "power-curves")
    assert len(names["summary"]) == 12
    for row in names["summary"].itertuples():
        effect = 3 / np.sqrt(5 + 95 / row.patients)
        assert is_rate(row, T_TEST.power(effect, row.clinics, 0.05))


@pytest.mark.slow
def test_more_trials_halve_the_interval_and_more_workers_change_nothing():
    def search(*arguments):
        call = with_arguments(SEARCH, *arguments)
        return run("trial", "", trial_of(Z_TEST), call)[0]["found"]

    usual, longer = search(), search(code("repeats=16"))
    assert is_near(longer, Z_SIZE) and 0.3 < longer.se / usual.se < 0.7
    assert (search(code("workers=")).tally == usual.tally).all()


@pytest.mark.slow
def test_a_longer_check_of_the_next_size():
    longer = with_arguments(CHECK, code("repeats=10"))
    names, _ = run("trial", "", trial_of(Z_TEST), longer, code("high + 1"))
    _, power = rates(names)
    assert names["n"] == names["found"].interval().high + 1 and power.used == 10_000
    assert is_rate(power, stats.norm.cdf(0.3 * names["n"] ** 0.5 - Z))
