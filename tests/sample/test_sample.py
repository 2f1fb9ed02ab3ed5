import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import mcdoc

RNG = np.random.default_rng(1)
TABLE = pd.DataFrame({"cost": RNG.gamma(9, size=2000), "days": RNG.gamma(4, size=2000)})
LABELS = np.tile(range(200), 10)
STRUCTURES = [{}, {"cluster": LABELS}, {"chain": LABELS % 4}, {"correlated": True}]


def statistics(sample):
    cost = sample["cost"]
    return [
        cost.mean(),
        cost.sd(),
        cost.quantile(0.8),
        cost.shortfall(0.9),
        sample.ratio("cost", "days"),
        sample.difference("cost", "days"),
    ]


@pytest.mark.parametrize("how", STRUCTURES)
def test_each_statistic_is_what_numpy_gives_and_can_plan(how):
    cost, days = TABLE.to_numpy().T
    sample = mcdoc.Sample(TABLE, **how)
    found = [*statistics(sample), sample["cost"].probability(lambda x: x > 12)]
    assert [x.estimate for x in found] == pytest.approx(
        [
            cost.mean(),
            cost.std(ddof=1),
            np.sort(cost)[1599],
            np.sort(cost)[-200:].mean(),
            cost.sum() / days.sum(),
            np.mean(cost - days),
            np.mean(cost > 12),
        ]
    )
    for result in found:
        low, high = result.interval()
        assert isinstance(result, mcdoc.Estimate) and low < result.estimate < high
        assert ("guaranteed" not in str(result)) or not how
        # A tenth of the margin takes about a hundred times the draws.
        guess = result.draws_needed((high - low) / 20, assurance=0.5)
        assert (
            40 < guess / 2000 < 130 and result.draws_needed((high - low) / 20) > guess
        )


def test_independent_draws_keep_their_exact_intervals():
    sample, x = mcdoc.Sample(TABLE["cost"]), TABLE["cost"].to_numpy()
    exact = stats.quantile_test(x, p=0.8).confidence_interval()
    assert sample.quantile(0.8).interval() == tuple(exact)
    exact = stats.binomtest(np.sum(x > 12), 2000).proportion_ci()
    assert sample.probability(lambda x: x > 12).interval() == pytest.approx(
        tuple(exact)
    )


@pytest.mark.parametrize(
    ("law", "q", "truth"),
    [
        (stats.norm(), 0.975, 2.337803),
        (stats.norm(), 0.025, -2.337803),
        (stats.lognorm(1), 0.99, 15.22796),
        (stats.bernoulli(0.05), 0.9, 0.5),  # the quantile is tied
    ],
)
def test_a_shortfall_keeps_its_level_and_its_limits(law, q, truth):
    runs = law.rvs((300, 10_000), random_state=1)
    limits = [mcdoc.Sample(x, correlated=False).shortfall(q).interval() for x in runs]
    low, high = np.array(limits).T
    error = mcdoc.standard_error(0.95, 300)
    assert np.mean((low <= truth) & (truth <= high)) > 0.95 - 3 * error
    assert np.isfinite(high - low).mean() > 0.9


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.floats(-100, 100), st.sampled_from(STRUCTURES))
def test_units_change_no_interval(power, how):
    scale = 10.0**power
    plain, scaled = (statistics(mcdoc.Sample(k * TABLE, **how)) for k in (1, scale))
    for a, b, k in zip(plain, scaled, [scale] * 4 + [1, scale], strict=True):
        assert np.divide(b.interval(), k) == pytest.approx(a.interval(), rel=1e-6)


def test_copies_within_a_cluster_add_nothing():
    once = statistics(mcdoc.Sample(TABLE))
    copied = mcdoc.Sample(pd.concat([TABLE] * 5), cluster=np.tile(range(2000), 5))
    for a, b in zip(once, statistics(copied), strict=True):
        assert b.interval() == pytest.approx(a.interval(), abs=0.3 * a.se)


@pytest.mark.parametrize("labels", [[7] * 2000, [0] * 1990 + [*range(1, 11)]])
def test_too_few_clusters_leave_the_limits_open(labels):
    sample = mcdoc.Sample(TABLE, cluster=labels)
    assert all(x.interval().high == np.inf for x in statistics(sample))
    assert np.ptp(sample["cost"].probability(lambda x: x > 9).interval()) > 0.9
    assert "too few" in str(sample)


def test_clusters_with_no_hit_count_as_one_draw_each():
    share = mcdoc.Sample(TABLE["cost"], cluster=LABELS).probability(lambda x: x < 0)
    assert share.interval() == pytest.approx(mcdoc.interval(0, 200))


@pytest.mark.parametrize(
    "labels",
    [
        "question",
        LABELS * 1.5,
        [f"q{i}" for i in LABELS],
        [(i % 2, i // 2) for i in LABELS],
        pd.Categorical(LABELS, categories=range(500)),
    ],
)
def test_labels_may_be_of_any_kind_or_a_columns_name(labels):
    table = TABLE.assign(question=LABELS.astype(str))
    given = table if isinstance(labels, str) else TABLE
    expected = mcdoc.Sample(table, cluster=table["question"])
    assert str(mcdoc.Sample(given, cluster=labels)) == str(expected)
    assert list(expected.table) == ["cluster", "cost", "days"]


@pytest.mark.parametrize("how", STRUCTURES[:3])
def test_a_samples_table_gives_the_same_sample(how):
    sample = mcdoc.Sample(TABLE, **how)
    assert str(mcdoc.Sample(sample.table)) == str(sample)


def test_a_sample_is_safe_from_later_changes():
    x = TABLE["cost"].to_numpy(copy=True)
    sample = mcdoc.Sample(x)
    before, x[:], table = str(sample), 0, sample.table
    table.iloc[:] = 0
    assert str(sample) == before


def test_best_keeps_any_one_of_four_equals_and_drops_a_plain_loser():
    rng, kept = np.random.default_rng(1), []
    for _ in range(300):
        scores = dict(zip("abcd", rng.exponential(size=(4, 100)), strict=True))
        kept.append("a" in mcdoc.Sample(scores, correlated=False).best())
    assert np.mean(kept) > 0.95 - 2 * mcdoc.standard_error(0.95, 300)
    sample = mcdoc.Sample(scores | {"low": scores["a"] / 9, "high": scores["a"] * 9})
    assert (sample.best(), sample.best(lowest=True)) == (["high"], ["low"])


@pytest.mark.parametrize("draw", [stats.norm().rvs, stats.bernoulli(0.7).rvs])
def test_best_names_a_sole_winner_of_two_only_where_difference_does(draw):
    rng, winners = np.random.default_rng(1), []
    for _ in range(300):
        sample = mcdoc.Sample({k: draw(100, rng) for k in "ab"}, correlated=False)
        winners.append(len(sample.best()) == 1)
        assert winners[-1] == ("is higher" in str(sample.difference("a", "b")))
    assert np.mean(winners) < 0.05 + 2 * mcdoc.standard_error(0.05, 300)


def test_a_watched_leaderboard_keeps_each_of_three_equals_at_every_look():
    rng, kept = np.random.default_rng(1), {True: [], False: []}
    for _ in range(60):
        table = dict(zip("abc", rng.normal(size=(3, 1000)), strict=True))
        looks = [
            mcdoc.Sample({k: x[:n] for k, x in table.items()}, correlated=False)
            for n in np.geomspace(20, 1000, 15).astype(int)
        ]
        for anytime, found in kept.items():
            found.append(all("a" in x.best(anytime=anytime) for x in looks))
    assert np.mean(kept[True]) >= 0.95 > np.mean(kept[False])
    assert mcdoc.Sample(table | {"d": table["a"] + 1}).best(anytime=True) == ["d"]


def test_best_makes_few_comparisons_and_finds_those_that_decide(monkeypatch):
    rng, calls = np.random.default_rng(1), []
    table = dict(enumerate(rng.normal(size=(60, 200))))
    table["twin"] = table[7] - rng.normal(0.01, 0.001, 200)  # which 7 alone beats
    sample, difference = mcdoc.Sample(table, correlated=False), mcdoc.Sample.difference
    level = 1 - 0.05 / 60
    beaten = {
        b
        for b in table
        for a in table
        if a != b
        and sample.difference(a, b).interval(level, alternative="greater").low > 0
    }
    monkeypatch.setattr(
        mcdoc.Sample, "difference", lambda *x: calls.append(x) or difference(*x)
    )
    assert {*sample.best()} == {*table} - beaten and "twin" in beaten
    assert len(calls) <= 2 * len(table)


def test_a_ratio_whose_divisor_may_be_zero_has_no_limits():
    result = mcdoc.Sample(TABLE - TABLE.mean() + 0.02).ratio("cost", "days")
    assert result.interval() == (-np.inf, np.inf) and "told from 0" in str(result)


def test_the_print_has_the_digits_that_each_interval_supports():
    sample = mcdoc.Sample(
        {"<b>x": TABLE["cost"], "late": TABLE["days"] > 9, "k": [2] * 2000}
    )
    for result in (sample["<b>x"].sd(), sample["<b>x"].quantile(0.95)):
        estimate, *_, low, _, high = str(result).split(")")[0].split()
        assert f"{estimate}  {low} to {high}" in str(sample)
    assert "probability" in str(sample) and "all the values are equal" in str(sample)
    html = sample._repr_html_()
    assert "&lt;b&gt;x" in html and "<b>" not in html and html.count("<table>") == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mcdoc.Sample({}), "at least one column"),
        (lambda: mcdoc.Sample({"a": [1, 2], "b": [1, 2, 3]}), "one length"),
        (lambda: mcdoc.Sample({"a": [1, np.nan]}), "'a' has NaN"),
        (lambda: mcdoc.Sample(TABLE.assign(who="x")), "'who' holds text"),
        (lambda: mcdoc.Sample(TABLE.reset_index()), r"drop\(columns='index'\)"),
        (lambda: mcdoc.Sample(TABLE[["cost", "cost"]]), "same name"),
        (lambda: mcdoc.Sample(TABLE.to_numpy()), "cluster= or chain="),
        (lambda: mcdoc.Sample(TABLE, cluster=[1, 2]), "each of the 2,000 rows"),
        (lambda: mcdoc.Sample(TABLE, cluster="question"), "the columns 'cost'"),
        (lambda: mcdoc.Sample([1, 2], chain=["a", None]), "no label for row 1"),
        (lambda: mcdoc.Sample(TABLE, cluster=LABELS, chain=LABELS), "not both"),
        (
            lambda: mcdoc.Sample(TABLE, cluster=pd.Series(LABELS)[::-1]),
            "To pair them by label",
        ),
        (lambda: mcdoc.Sample(TABLE).mean(), r"sample\['cost'\]"),
        (lambda: mcdoc.Sample(TABLE)["Cost"], "Did you mean 'cost'"),
        (lambda: mcdoc.Sample(TABLE)["cost"].quantile(80), "write 0.8"),
        (lambda: mcdoc.Sample(TABLE)["cost"].probability(9), "function of the output"),
        (lambda: mcdoc.Sample(TABLE)["cost"].probability(abs), "True or False"),
        (lambda: mcdoc.Sample(TABLE)["cost"].best(), "has one"),
        (lambda: mcdoc.Sample(TABLE)["cost"].sensitivity(), "simulate"),
        (lambda: mcdoc.Sample([1, np.inf]).sd(), "infinite"),
    ],
)
def test_slips_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_true_and_false_stay_so_in_the_table_and_in_an_event():
    late = TABLE["days"] > 6
    sample = mcdoc.Sample({"late": late})
    assert sample.table["late"].equals(late.rename("late"))
    assert sample.probability(lambda x: ~x).estimate == (~late).mean()


@pytest.mark.parametrize("use", [np.median, pd.DataFrame, mcdoc.summarise])
def test_a_sample_used_as_an_array_points_to_its_table(use):
    with pytest.raises(TypeError, match=r"sample.table\['cost'\]"):
        use(mcdoc.Sample(TABLE)["cost"])


def test_thousands_are_grouped_and_decimals_are_not():
    x = TABLE["cost"]
    text = str(mcdoc.Sample({"big": 1e6 * x, "fine": 1 + 1e-6 * x}))
    assert f" {round(1e6 * x.mean(), -4):,.0f}  " in text
    assert f" {1 + 1e-6 * x.mean():.8f}  " in text


def test_a_long_table_is_told_to_pivot():
    long = pd.DataFrame({"model": ["a", "b"] * 3, "score": range(6)})
    with pytest.raises(TypeError, match=r"such as 'a'.*pivot_table.*columns='model'"):
        mcdoc.Sample(long)


@pytest.mark.parametrize("role", ["cluster", "chain"])
def test_labels_may_be_a_level_of_the_index(role):
    table = TABLE.assign(run=LABELS % 20, step=range(2000)).set_index(["run", "step"])
    expected = mcdoc.summarise(TABLE["cost"], **{role: LABELS % 20})
    for values in (table, table["cost"]):
        assert mcdoc.Sample(values, **{role: "run"})["cost"].mean() == expected


def test_two_columns_of_labels_are_told_how_to_join():
    with pytest.raises(ValueError, match=r"one column.*zip"):
        mcdoc.Sample(TABLE["cost"], cluster=TABLE.round())


def test_right_and_wrong_stacked_by_epoch_are_sent_to_cluster():
    rng = np.random.default_rng(1)
    right = rng.random((10, 200)) < rng.beta(0.35, 0.15, 200)
    with pytest.raises(ValueError, match=r"(?s)after 200.*question in cluster="):
        mcdoc.Sample(right.ravel())


def test_separate_sets_show_their_clusters():
    labels = (LABELS, LABELS % 50)
    result = mcdoc.compare(TABLE["cost"], TABLE["days"], paired=False, cluster=labels)
    assert "4,000 draws in 200 clusters and in 50 clusters" in str(result)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(*[st.integers(0, 3)] * 2, st.integers(0, 9)), min_size=2),
    st.sampled_from(["cluster", "chain"]),
)
def test_any_small_table_gives_intervals_that_hold_their_estimates(rows, role):
    cost, days, labels = np.transpose(rows)
    sample = mcdoc.Sample({"cost": cost, "days": days + 1}, **{role: labels})
    for result in [*statistics(sample), sample["cost"].probability(lambda x: x > 1)]:
        low, high = result.interval()
        assert low <= result.estimate <= high and "nan" not in str(result)
    assert "nan" not in str(sample)
