"""The guide to a trial's size, with other numbers and with another model."""

import re

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower

from scripts.topics.decisions import program, run

CODE = program("docs/guides/trial.md")


@pytest.mark.slow
def test_equal_clinics_need_what_the_t_tests_formula_says():
    numbers = "EFFECT, SD, ICC = -0.2, 1, 0.1\nPATIENTS, LOST = (20, 20), 0\n"
    numbers += "POWER, ALPHA = 0.9, 0.01\n"
    code = re.sub(r"(?s)EFFECT, SD.*?\n\n", numbers, CODE, count=1)
    names = run(code.replace("(3, 100)", "(3, 500)"))
    effect, formula = 0.2 / np.sqrt(0.1 + 0.9 / 20), TTestIndPower()
    exact = formula.solve_power(effect, alpha=0.01, power=0.9)
    assert abs(names["found"].estimate - exact) < 4 * names["found"].se
    power, alarms = names["power"], names["alarms"]
    assert abs(power.value - formula.power(effect, names["n"], 0.01)) < 4 * power.mcse
    assert abs(alarms.value - 0.01) < 4 * np.sqrt(0.01 / 1000)
    assert f"With {names['n']} clinics" in names["printed"]


def test_another_model_needs_no_other_change():
    body = "    return rng.normal(effect / SD, n**-0.5) * n**0.5 > 1.6448536\n\n"
    names = run(re.sub(r"(?s)    stayed = .*?\n\n", body, CODE, count=1))
    exact = (stats.norm.ppf([0.95, 0.8]).sum() / 0.3) ** 2
    assert abs(names["found"].estimate - exact) < 4 * names["found"].se
