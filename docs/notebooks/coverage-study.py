# %% [markdown]
# # A whole coverage study
#
# A trial compares two groups on a yes-or-no outcome. Its data are four counts: `a` yes
# and `b` no in the treated group, and `c` yes and `d` no in the control group. The
# effect is measured by the log odds ratio, usually estimated by `log((a/b) / (c/d))`.
# The usual 95% confidence interval is that estimate ± 1.96 standard errors.
#
# How often does this interval contain the true value when the trial is small? That
# proportion is the interval's **coverage**. Does it help to add 0.5 to each count?
#
# This notebook takes a simulation study of those questions from its plan to the
# paragraph that describes it in a paper. The plan has five parts, known by their
# initials as ADEMP:
#
# - Aims: to answer the two questions.
# - Data-generating mechanism: a binomial count for each group.
# - Estimand, the quantity to estimate: the log odds ratio.
# - Methods: "usual", and "add half", which corrects each count by adding 0.5.
# - Performance measures: bias, mean squared error (MSE) and coverage.

# %% [markdown]
# ## One replicate
#
# A replicate is one simulated trial and its analysis. Each group has `n` people, and
# `risk` is the probability of the outcome in the control group. A scenario is one
# combination of `n` and `risk`.
#
# A fit is one method applied to one trial. It gives an estimate and a standard error,
# from which `mcdoc` later computes the confidence interval.
#
# The usual estimate does not exist when one of the four counts is 0. We then return
# `None` for the usual method, which records a failure for that method alone. If nobody
# in either group has the outcome, there is nothing to compare. The function then raises
# an exception, which records a failure for both methods.

# %%
import tempfile
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit, logit

import mcdoc

TRUTH = 1.0  # the log odds ratio
SEED = 1


def fit(cells):
    a, b, c, d = cells
    return {"estimate": np.log(a * d / (b * c)), "se": np.sqrt(np.sum(1 / cells))}


def replicate(rng, n, risk):
    treated = rng.binomial(n, expit(logit(risk) + TRUTH))
    control = rng.binomial(n, risk)
    if treated + control == 0:
        raise ValueError("no outcomes in either group")
    cells = np.array([treated, n - treated, control, n - control])
    usual = fit(cells) if cells.all() else {"estimate": None}
    corrected = fit(cells + 0.5)
    return [{"method": "usual", **usual}, {"method": "add half", **corrected}]


scenarios = {"n": [15, 50], "risk": [0.1, 0.3]}

# %% [markdown]
# ## Choose N
#
# N is the number of replicates in each scenario. We want to notice if a "95%" interval
# has a coverage of only 93%, and `draws_to_detect` gives an N that has a 90% chance of
# detecting that shortfall.
#
# `study` runs the replicates of every scenario, and returns a table with a row for each
# fit. We time a short pilot study, to see whether we can afford N replicates. If we
# could not, we would settle for detecting a larger shortfall, and say so in the paper.
#
# By default, `study` runs some replicates twice, to check that they are reproducible.
# That would inflate the time, so the pilot passes `check=False`.

# %%
worth_detecting = 0.93
repeats = mcdoc.draws_to_detect(0.95, worth_detecting)

mcdoc.study(replicate, scenarios, repeats=1, rng=SEED)  # a warm-up, not timed
start = time.perf_counter()
pilot = mcdoc.study(replicate, scenarios, repeats=20, rng=SEED, check=False)
minutes = (time.perf_counter() - start) / 20 * repeats / 60

print(f"N = {repeats:,} in each scenario")
print(f"by the pilot's timing, that takes under {np.ceil(minutes):.0f} min")

# %% [markdown]
# ## Run, and resume
#
# A store is a file that saves each result as it arrives. This store goes in a temporary
# folder, but you should give yours a permanent place. To imitate a crash, we stop after
# 500 replicates of each scenario, and then ask for all N. The second call runs only the
# missing replicates, and gives the same table as an uninterrupted run.
#
# Each call to `study` reports how many replicates raised an exception. The count
# leaves out the replicates in which only the usual method failed.

# %%
folder = tempfile.TemporaryDirectory()  # removed when Python ends
store = Path(folder.name, "odds-ratio.sqlite")

mcdoc.study(replicate, scenarios, repeats=500, rng=SEED, store=store)
print(f"{len(mcdoc.read_study(store)):,} rows are stored, two for each replicate")

# %%
table = mcdoc.study(
    replicate, scenarios, repeats=repeats, rng=SEED, store=store, workers=2
)

uninterrupted = mcdoc.study(replicate, scenarios, repeats=repeats, rng=SEED)
print("same as an uninterrupted run:", table.equals(uninterrupted))

# %% [markdown]
# ## Look at a failure
#
# `replay` runs any one replicate again with the same random numbers, so you can study a
# failure in a debugger. Here we replay the first replicate that raised an exception.

# %%
raised = table[table["error"].notna()]
if raised.empty:
    print("no replicate raised an exception")
else:
    first = raised.iloc[0]
    try:
        mcdoc.replay(replicate, first[list(scenarios)], first["replicate"], rng=SEED)
    except Exception as error:
        print(f"replicate {first['replicate']} of n = {first['n']}: {error}")

# %% [markdown]
# ## Extend
#
# A reviewer asks about a larger trial. We add its size to the scenarios, and `study`
# runs only the new scenarios.

# %%
extended = scenarios | {"n": sorted({*scenarios["n"], 200})}
table = mcdoc.study(replicate, extended, repeats=repeats, rng=SEED, store=store)

# %% [markdown]
# ## Summarise
#
# `performance` computes the measures, and `report` lays them out for the paper. Each
# value has its Monte Carlo standard error in brackets. "Failed" counts the fits
# that gave no estimate. To export the table, call its `to_latex` method.
#
# `reference="usual"` also compares "add half" with "usual", for the next section.

# %%
summary = mcdoc.performance(table, truth=TRUTH, reference="usual")
chosen = summary[summary["measure"].isin(["bias", "coverage"])]
print(mcdoc.report(chosen).to_string(index=False))

mcdoc.plot.performance(summary, "coverage", nominal=0.95)
plt.show()

# %% [markdown]
# Each dot is the coverage among the fits that worked. Each bar is a 95% confidence
# interval for the coverage, widened to allow for the failed fits. Its left end assumes
# that every failed fit would have missed the true value, and its right end assumes that
# none would.
#
# Look at the scenario with the smallest groups and the lowest risk. The usual method's
# dot is above 95%, which seems safe. But its bar is long, because the method often gave
# no interval at all.
#
# ## Does adding half help?
#
# Both methods analysed the same data sets, so we compare them data set by data set,
# wherever both worked. Each difference is "add half" minus "usual". It need not match
# the difference between the methods' rows in the previous table, because each of those
# rows uses every data set on which its own method worked.

# %%
differences = summary[
    summary["measure"].isin(["mse_difference", "coverage_difference"])
]
print(mcdoc.report(differences.query("method != 'usual'")).to_string(index=False))

# %% [markdown]
# We can answer both questions. With a rare outcome and small groups, both methods have
# a coverage above 95% when they work. Adding half helps mainly because it nearly always
# gives an interval, and it also lowers the MSE. In the larger trials there is little to
# choose between the methods.
#
# ## How intervals miss
#
# A zip plot draws each replicate's confidence interval as a horizontal line. The lines
# are sorted by how many standard errors the estimate is from the true value, so the
# intervals that miss are at the top. Look at whether they miss equally often on each
# side of the true value, which the coverage alone does not show. This plot shows the
# usual method in the scenario with the smallest groups and the highest risk.

# %%
n, risk = min(extended["n"]), max(extended["risk"])
rows = table.query("n == @n and risk == @risk and method == 'usual'")
mcdoc.plot.zip_plot(rows, truth=TRUTH)
plt.show()

# %% [markdown]
# ## Some scenarios look off by chance
#
# Each bar in the coverage plot is a 95% confidence interval. So even if a method's
# coverage is exactly 0.95, up to one bar in twenty will exclude 0.95 by chance. The
# more bars you draw, the more likely it is that at least one bar misses 0.95. Trust a
# pattern across neighbouring scenarios, and not a single odd result.

# %%
coverage = summary[summary["measure"] == "coverage"]
for bars in [len(coverage), 50]:
    chance = 1 - 0.95**bars
    print(f"{bars} independent bars: up to a {chance:.0%} chance of a miss")

# %% [markdown]
# ## The methods paragraph
#
# The code fills in the paragraph's numbers from the study, so they stay correct if you
# change the study and run it again.

# %%
failed = coverage.groupby("method")["failed"].sum()
total = len(coverage) // len(failed) * repeats
largest_mcse = np.ceil(10_000 * coverage["mcse"].max()) / 100  # rounded up
paragraph = f"""
We simulated two groups of equal size ({", ".join(map(str, extended["n"]))}),
with control risks of {" and ".join(map(str, extended["risk"]))} and a log odds
ratio of {TRUTH:g}. Each scenario was repeated {repeats:,} times. When no fit
fails, that gives at least 90% power to distinguish a coverage of
{worth_detecting:.0%} from the nominal 95%, by an exact two-sided test at the
5% level. The Monte Carlo standard error of a reported coverage was at most
{largest_mcse:.2f} percentage points. Of {total:,} data sets, the usual method gave no
interval for {failed["usual"]:,} and the corrected method
for {failed["add half"]:,}. These data sets were not replaced. Coverage is
reported among the fits that worked, with exact confidence limits. The lower limit
counts each failed fit as missing the true value, and the upper limit counts it as
containing the true value.
We used mcdoc {mcdoc.__version__} and NumPy {np.__version__}, with seed
{table.attrs["seed"]}.
"""
print(" ".join(paragraph.split()))
