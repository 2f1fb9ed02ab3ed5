import numpy as np
import pytest
from scipy import stats

import mcdoc

Z, Z80 = stats.norm(), stats.norm.ppf(0.8)


def triangular(low, mode, high):
    return stats.triang((mode - low) / (high - low), low, high - low)


def total(**inputs):
    return sum(inputs.values())


def p80(sample):
    return sample.quantile(0.8)


def assert_near(table, exact):
    """Two half-widths are 4.5 SE."""
    for name, change in exact.items():
        found, low, high = table.loc[name]
        assert abs(found - change) <= high - low < 0.3 * max(map(abs, exact.values()))


def test_a_rare_risk_has_the_variance_and_a_common_one_moves_p80():
    inputs = {
        "base": triangular(0, 100, 400),
        "rare": mcdoc.risk(0.03, triangular(800, 1200, 2500)),
        "common": mcdoc.risk(0.45, triangular(100, 250, 600)),
    }
    sample = mcdoc.simulate(total, inputs, draws=10**5, rng=1)
    table = sample.drivers(total, p80)
    assert table.index.name == "input" and table.index[0] == "common"
    assert_near(table, {"rare": 21, "common": 262})
    assert sample.sensitivity()["share"]["rare"] == pytest.approx(0.65, abs=0.02)


@pytest.mark.parametrize("design", ["independent", "antithetic", "sobol"])
def test_correlated_array_and_unused_inputs_and_a_number(design):
    def model(a, b, path, unused, rate):
        path *= rate  # in place
        return {"cost": a + b + path.sum(axis=1), "path": path}

    laws = {"a": stats.norm(9, 2), "b": Z, "path": stats.norm(np.ones(4))}
    laws |= {"unused": stats.poisson(3), "rate": 0.5}
    inputs = mcdoc.Correlated(laws, {("a", "b"): -0.5}, kind="pearson")
    sample = mcdoc.simulate(model, inputs, draws=40_000, design=design, rng=1)
    before, table = sample.table, sample.drivers(model, lambda s: p80(s["cost"]))
    variances = {"a": 2, "b": 5, "path": 3, "unused": 4}  # with each held, for 4 in all
    assert_near(table, {k: Z80 * (2 - x**0.5) for k, x in variances.items()})
    assert "rate" not in table.index and sample.table.equals(before)
    assert sample["cost"].drivers(model, p80).equals(table)


def test_a_base_may_be_given_and_a_count_stays_a_count():
    def model(grade, z):
        return np.array([0, 10, 50.0])[grade] + z

    sample = mcdoc.simulate(model, [stats.randint(0, 3), Z], draws=10_000, rng=1)
    assert_near(sample.drivers(model, lambda s: s.mean()), {"grade": 10, "z": 0})
    table = sample.drivers(model, lambda s: s.mean().estimate, {"grade": 2, "z": 4.5})
    assert_near(table, {"grade": -30, "z": -4.5})
    assert list(table.index) == ["grade", "z"]


@pytest.mark.parametrize(
    "inputs", [[Z, Z], lambda rng, n: tuple(rng.normal(size=(2, n)))]
)
def test_the_intervals_cover_whether_or_not_the_median_is_declared(inputs):
    def model(a, b):
        return 2 * a + b

    samples = (mcdoc.simulate(model, inputs, draws=1000, rng=i) for i in range(100))
    _, low, high = np.transpose([x.drivers(model, p80).loc["a"] for x in samples])
    exact = Z80 * (5**0.5 - 1)
    covered = np.mean((low < exact) & (exact < high))
    assert covered > 0.95 - 3 * mcdoc.standard_error(0.95, 100)


def test_a_figure_with_an_unbounded_interval_has_unbounded_changes():
    inputs = {"a": Z, "fire": mcdoc.risk(1e-5, 1e9)}
    sample = mcdoc.simulate(total, inputs, draws=1000, rng=1)
    table = sample.drivers(total, lambda s: s.mean())
    assert np.isinf(table[["low", "high"]]).all(axis=None)
    assert "unbounded" in mcdoc.plot.drivers(table).get_xlabel()
    is_finite = np.isfinite(sample.drivers(total, p80)).all(axis=1)
    assert is_finite.to_dict() == {"a": True, "fire": False}


def test_the_tornado_has_the_largest_changes_either_way():
    inputs = {f"${i}": mcdoc.risk(0.5, (-1) ** i * i) for i in range(1, 21)}
    table = mcdoc.simulate(total, inputs, draws=2000, rng=1).drivers(total, p80)
    ax = mcdoc.plot.drivers(table[::-1])
    widths = np.array([bar.get_width() for bar in ax.patches])
    assert list(abs(widths)) == list(abs(table["change"][:15])) and widths.min() < 0
    assert "15 of 20" in ax.get_xlabel() and ax.yaxis_inverted()


SAMPLE = mcdoc.simulate(total, {"a": Z, "b": Z, "k": 3}, draws=200, rng=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((lambda a, b, k: a - b, p80), "does not give the sample's 'value'"),
        ((total, 0.8), "function of a sample"),
        ((total, lambda s: s), "one result or number"),
        ((total, p80, {"A": 0}), "Did you mean 'a'"),
        ((total, p80, {"k": 0}), "inputs that vary"),
        ((total, p80, {"a": [1, 2]}), "one value"),
        ((total, p80, {"a": np.nan}), "NaN"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        SAMPLE.drivers(*arguments)


def test_a_table_has_no_drivers():
    with pytest.raises(ValueError, match="simulate"):
        mcdoc.Sample(SAMPLE.table).drivers(total, p80)


def test_a_figure_that_moves_in_steps_is_not_given_a_width_of_zero():
    inputs = {"work": stats.uniform(0, 5), "delay": stats.norm(0, 0.2), "unused": Z}

    def model(work, delay, unused):
        return np.ceil(work + delay)

    runs = [mcdoc.simulate(model, inputs, draws=1000, rng=i) for i in range(20)]
    tables = [run.drivers(model, p80) for run in runs]
    assert all(x.loc["delay", "high"] > x.loc["delay", "low"] for x in tables)
    assert all(list(x.loc["unused"]) == [0, 0, 0] for x in tables)


@pytest.mark.parametrize(
    "law", [stats.multinomial(1, [0.4, 0.3, 0.3]), stats.dirichlet([1, 1, 1])]
)
def test_parts_of_a_total_are_held_at_values_that_add_up_to_it(law):
    def model(parts, z):
        return 100 * parts.sum(axis=1) + z

    table = mcdoc.simulate(model, [law, Z], draws=1000, rng=1).drivers(model, p80)
    assert table.loc["parts", "change"] == pytest.approx(0, abs=1e-9)


def test_nan_in_another_output_is_no_bar_and_a_failure_names_the_held_input():
    def model(a, b):
        return {"cost": a + b, "other": np.where(a == 0, np.nan, b)}

    sample = mcdoc.simulate(model, [mcdoc.risk(0.5, 3), Z], draws=1000, rng=1)
    assert len(sample.drivers(model, lambda s: p80(s["cost"]))) == 2

    def rate(a, b):
        return np.where(b == 0, np.nan, a)

    sample = mcdoc.simulate(rate, [Z, Z], draws=1000, rng=1)
    with pytest.raises(ValueError, match="drivers was holding 'b' at"):
        sample.drivers(rate, p80)
