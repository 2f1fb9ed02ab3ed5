"""Run the risk guide's programs and variations on models with exact answers."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import mcdoc
from scripts.outputs import Outputs
from scripts.topics import decisions
from scripts.website.examples import wrap_prose
from tests.site.guides import assert_near, edited, filled, numbers, run, snippet

HEADINGS = "item,chance,kind,low,likely,high"


def with_register(rows, correlations="{}"):
    text = "\n".join([HEADINGS, *rows])
    changes = f"FILE = io.StringIO({text!r})", f"CORRELATIONS = {correlations}"
    return run("risk", "project", *changes)


@pytest.fixture(scope="module")
def project():
    return run("risk", "project")[0]


@pytest.fixture(scope="module")
def quoted(project, tmp_path_factory):
    """Give the figures that the page quotes, and the register that it offers."""
    out = Outputs(tmp_path_factory.mktemp("topic"))
    return decisions.risk(project, out), out.folder / "register.csv"


@pytest.mark.parametrize("anchor", ["project", "schedule", "losses"])
def test_the_printed_sentences_wrap_on_a_phone(anchor):
    # An output that has a table in it scrolls instead, and cuts its sentences off.
    _, printed = run("risk", anchor)
    assert ".prose" in wrap_prose(f"```{{.text .output .no-copy}}\n{printed}```")


def test_a_register_with_a_certain_cost_and_a_risk():
    # PERT from 0 to 1 with its mode at the top has the distribution function x^5.
    rows = ["site work,1,PERT,0,1000,1000", "strike,0.3,PERT,1000,1000,1000"]
    names, printed = with_register(rows)
    exact = 1000 * (1 + (0.1 / 0.3) ** 0.2)
    assert_near(names["p80"], exact)
    draws, p80, low, high = numbers(printed)
    assert low < p80 == round(names["p80"].estimate) < high and draws == 10_000
    table = names["sample"].drivers(names["model"], lambda s: s.quantile(0.8))
    change, low, high = table.loc["strike"]
    assert abs(change - (exact - 1000 * 0.8**0.2)) < high - low


def test_a_likely_figure_between_two_percentiles_is_the_median():
    rows = ["a,1,P10-P90,80,100,200", "b,1,PERT,0,0,0"]
    names, _ = with_register(rows, "{}")
    assert_near(names["sample"].quantile(0.5), 100)


def test_perfectly_correlated_percentiles_add_up():
    rows = ["a,1,P10-P90,80,,200", "b,1,P10-P90,10,,90"]
    names, _ = with_register(rows, "{('a', 'b'): 1}")
    assert_near(names["sample"].quantile(0.9), 290)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b,30%,PERT,1,2,3", "'30%'"),
        ("b,30,PERT,1,2,3", "chance.*30"),
        ('b,0.3,PERT,1,2,"£1,200"', "'£1,200'"),
        ("b,0.3,PERT,1,,3", "mode.*nan"),
        ("b,0.3,P10-P90,1,2,", "0.9.*nan"),
        ("b,,PERT,1,2,3", "chance.*nan"),
        ("b,0.3,Pert,1,2,3", "'Pert'"),
        ("a,0.3,PERT,1,2,3", "unique"),
        ("not yet estimated,,,,,", "nan"),
        ("Total,,,1,2,3", "nan"),
    ],
)
def test_a_bad_line_of_a_register_is_refused(row, message):
    with pytest.raises((KeyError, ValueError), match=message):
        with_register(["a,1,PERT,1,2,3", row])


def test_a_correlation_left_over_from_the_example_is_refused():
    with pytest.raises(ValueError, match="labour"):
        with_register(["a,1,PERT,1,2,3", "b,1,PERT,1,2,3"], "{('a', 'labour'): 0.6}")


def test_the_download_gives_the_same_run_after_a_spreadsheet_has_saved_it(
    project, quoted, tmp_path, monkeypatch
):
    # Excel writes a byte-order mark, Windows line ends, and any rows and columns that
    # were once used.
    headings, *rows = quoted[1].read_text("utf-8-sig").splitlines()
    rows = [f'R{i},{row},"Zoë, £5 a day",' for i, row in enumerate(rows)]
    lines = [f"ID,{headings},Risk owner,", *rows[:3], "," * 8, *rows[3:], "," * 8]
    (tmp_path / "register.csv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    monkeypatch.chdir(tmp_path)
    for change in [snippet("risk", "FILE ="), f"FILE = {str(quoted[1])!r}"]:
        names, _ = run("risk", "project", change)
        assert names["p80"].estimate == project["p80"].estimate


def test_the_trap_quotes_the_runs_that_the_reader_makes(project, quoted):
    names, printed = run("risk", "project", snippet("risk", "CORRELATIONS ="))
    p80, apart = project["p80"], names["p80"]
    assert quoted[0]["apart"] == numbers(printed)[1]
    assert quoted[0]["p80"] == round(p80.estimate)
    assert p80.estimate - apart.estimate > 4 * np.hypot(p80.se, apart.se)


def test_the_planned_iterations_are_enough(project, quoted):
    draws = eval(filled(snippet("risk", "draws_needed"), r=quoted[0]), project)
    assert draws == quoted[0]["needed"]
    longer = mcdoc.simulate(project["model"], project["inputs"], draws=draws, rng=2)
    assert longer.quantile(0.8).within(quoted[0]["within"])


def test_the_flood_has_the_largest_share_of_the_variance(project):
    shares = eval(snippet("risk", "sensitivity()"), project)
    impact = mcdoc.pert(800, 1200, 2500)
    variance = 0.03 * impact.var() + 0.03 * 0.97 * impact.mean() ** 2
    share, low, high = shares.loc["flood"]
    assert shares.index[0] == "flood"
    assert abs(share - variance / project["sample"].sd().estimate ** 2) < high - low


def test_a_what_if_keeps_the_correlations_under_sobol_points(project):
    inputs = eval(snippet("risk", "inputs |"), project)
    design = eval(f"dict({snippet('risk', 'design=')})")
    sample = mcdoc.simulate(project["model"], inputs, draws=4096, rng=1, **design)
    table = sample.table
    assert table["labour"].max() < 1100 and "scramble" in table
    ranks = table["labour"].corr(table["materials"], "spearman")
    assert ranks == pytest.approx(0.6, abs=0.03)


@pytest.mark.parametrize(
    ("words", "mean"),
    [
        ("shape=", (20 + 4 * 30 + 60) / 6),
        (
            "from_quantiles",
            np.sqrt(80 * 200) * np.exp((np.log(2.5) / stats.norm.ppf(0.9)) ** 2 / 8),
        ),
        ("mcdoc.risk", 4),
        ("empirical", 58 / 3),
    ],
)
def test_each_distribution_of_an_add_in(words, mean):
    item = eval(snippet("risk", words))
    assert_near(mcdoc.simulate(lambda x: x, item, draws=10**5, rng=1).mean(), mean)


def test_a_half_filled_matrix_and_the_saved_iterations(project, tmp_path, monkeypatch):
    names = ["labour", "materials", "poor ground"]
    cells = [[1, None, None], [0.6, 1, None], [0.3, 0, 1]]
    matrix = f"pd.DataFrame({cells}, {names}, {names})"
    change = f"inputs = {snippet('risk', 'matrix)').replace('matrix', matrix)}"
    monkeypatch.chdir(tmp_path)
    run("risk", "project", change, then=snippet("risk", "to_csv"))
    costs = pd.read_csv("draws.csv")["cost"]
    assert costs.to_numpy() == pytest.approx(project["sample"].table["cost"])


def test_the_chance_of_meeting_a_date_and_a_budget_is_that_of_plain_numpy():
    names, printed = run("risk", "schedule")
    rng, size = np.random.default_rng(2), 100_000
    rho = 2 * np.sin(np.pi * 0.6 / 6)  # gives normals a rank correlation of 0.6
    z = rng.multivariate_normal(np.zeros(3), rho + (1 - rho) * np.eye(3), size)

    def pert(u, low, mode, high):
        a = 1 + 4 * (mode - low) / (high - low)
        return stats.beta.ppf(u, a, 6 - a, low, high - low)

    u, v, w = stats.norm.cdf(z.T)
    building = pert(v, 80, 100, 160) + 40 * (rng.random(size) < 0.1)
    days = pert(u, 20, 30, 60) + np.fmax(building, pert(rng.random(size), 70, 90, 150))
    cost = pert(w, 8e5, 9e5, 13e5) + 5000 * days
    both = names["sample"]["both"].mean()
    assert_near(both, np.mean((days < 160) & (cost < 1.8e6)))
    assert f"{both:.1%}" in printed

    table = names["sample"].drivers(names["model"], lambda s: s["cost"].quantile(0.8))
    assert table["high"]["design"] < table["low"]["materials"] / 2


@pytest.fixture(scope="module")
def insurer():
    """Run the insurer's program with gamma claims, whose totals have a formula."""
    years = edited("risk", "losses", "years", "lognormal(8, 1", "gamma(2, 90")
    return run("risk", "losses", years)


def test_the_losses_of_another_insurer_and_the_same_as_profits(insurer):
    # The sum of n such claims is gamma with the shape 2n.
    n = np.arange(1, 80)
    chances = stats.poisson.pmf(n, 20)
    var = optimize.brentq(
        lambda x: chances @ stats.gamma.sf(x / 90, 2 * n) - 0.01, 1, 1e5
    )
    shortfall = chances @ (180 * n * stats.gamma.sf(var / 90, 2 * n + 1)) / 0.01
    names, printed = insurer
    loss = names["loss"]
    assert_near(loss.quantile(0.99), var)
    assert_near(loss.shortfall(0.99), shortfall)
    estimate, low, high = numbers(printed.splitlines()[1])
    assert loss.reached and high - low <= 0.02 * estimate + 1

    profit = mcdoc.Sample(5000 - loss.table["value"])
    for words, exact in [("quantile(0.01", var), ("shortfall(0.01", shortfall)]:
        found = eval(f"profit.{snippet('risk', words)}", {"profit": profit})
        assert abs(found.estimate - (5000 - exact)) < 4 * found.se


def test_a_loss_ratio_is_a_ratio_of_means(insurer):
    def years(rng, size):
        return insurer[0]["years"](rng, size), rng.uniform(2000, 10_000, size)

    model = eval("lambda loss, premium: " + snippet("risk", '{"loss"'))
    sample = mcdoc.simulate(model, years, draws=10_000, rng=1)
    assert_near(eval(snippet("risk", ".ratio"), {"sample": sample}), 20 * 180 / 6000)
