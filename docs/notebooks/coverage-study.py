# %% [markdown]
# # A whole coverage study
#
# Two groups are compared on a yes-or-no outcome, and the effect is the log of the odds
# ratio. How well does its usual 95% interval cover in small trials? Does it help to add
# half a count to each cell of the table? We go from a plan to a methods paragraph.

# %% [markdown]
# ## One replicate
#
# Each group has `n` people, and `risk` is the outcome's chance in the control group.
# The usual estimate does not exist when a cell is empty, so some fits will fail. We
# record that against the usual method alone. If nobody in either group has the
# outcome, there is nothing to compare, and the whole replicate raises.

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
# We would want to know if a "95%" interval covered only 93%. That sets N. A short pilot
# then tells us whether we can afford it. If not, the honest course is to aim at a
# larger shortfall, and say so. The pilot skips the checks, whose extra calls would
# inflate its time.

# %%
worth_detecting = 0.93
repeats = mcdoc.draws_to_detect(0.95, worth_detecting)

mcdoc.study(replicate, scenarios, repeats=1, rng=SEED)  # a warm-up, not timed
start = time.perf_counter()
pilot = mcdoc.study(replicate, scenarios, repeats=20, rng=SEED, check=False)
minutes = (time.perf_counter() - start) / 20 * repeats / 60

print(f"N = {repeats:,} in each scenario")
print(f"the pilot says that takes under {np.ceil(minutes):.0f} min")

# %% [markdown]
# ## Run, and resume
#
# The store keeps results as they arrive. Ours goes in a temporary folder; give yours a
# lasting name. To play out a crash, we stop at 500 replicates and then make the full
# call. It runs only what is missing, and gives what an unbroken run would have.

# %%
folder = tempfile.TemporaryDirectory()  # removed when Python ends
store = Path(folder.name, "odds-ratio.sqlite")

mcdoc.study(replicate, scenarios, repeats=500, rng=SEED, store=store)
print(f"{len(mcdoc.read_study(store)):,} rows are stored, two for each replicate")

# %%
table = mcdoc.study(
    replicate, scenarios, repeats=repeats, rng=SEED, store=store, workers=2
)

unbroken = mcdoc.study(replicate, scenarios, repeats=repeats, rng=SEED)
print("same as an unbroken run:", table.equals(unbroken))

# %% [markdown]
# ## Look at a failure
#
# Any replicate can be run again by itself, for instance under a debugger.

# %%
raised = table[table["error"].notna()]
if raised.empty:
    print("no replicate raised")
else:
    first = raised.iloc[0]
    try:
        mcdoc.replay(replicate, first[list(scenarios)], first["replicate"], rng=SEED)
    except Exception as error:
        print(f"replicate {first['replicate']} of n = {first['n']}: {error}")

# %% [markdown]
# ## Extend
#
# A reviewer asks for a larger trial. We add it to the grid, and only the new scenarios
# are run.

# %%
extended = scenarios | {"n": sorted({*scenarios["n"], 200})}
table = mcdoc.study(replicate, extended, repeats=repeats, rng=SEED, store=store)

# %% [markdown]
# ## Summarise
#
# `report` gives the table for the paper: each value, with its Monte Carlo standard
# error in brackets. Its `to_latex` method writes it out.

# %%
summary = mcdoc.performance(table, truth=TRUTH, reference="usual")
chosen = summary[summary["measure"].isin(["bias", "coverage"])]
print(mcdoc.report(chosen).to_string(index=False))

mcdoc.plot.performance(summary, "coverage", nominal=0.95)
plt.show()

# %% [markdown]
# The dots are the coverage among the fits that worked. The bars allow for the fits that
# did not, counting them as misses at the left end and as hits at the right. In the
# smallest, rarest scenario, the usual method's dot looks safe, but its long bar shows
# how often it gave no interval at all.
#
# ## Does adding half help?
#
# Both methods saw the same data sets, so we compare them in pairs, on those where both
# worked. Each difference is "add half" less "usual".

# %%
differences = summary[
    summary["measure"].isin(["mse_difference", "coverage_difference"])
]
print(mcdoc.report(differences.query("method != 'usual'")).to_string(index=False))

# %% [markdown]
# That answers our questions. With a rare outcome and small groups, both methods cover
# more than 95% when they work. Adding half helps mainly by nearly always giving an
# interval, and it lowers the MSE. In the larger trials there is little to choose
# between them.
#
# ## How intervals miss
#
# A zip plot stacks the intervals. Here are the usual method's, in one scenario,
# with the misses at the top. If they lean to one side, the intervals are off centre.

# %%
n, risk = min(extended["n"]), max(extended["risk"])
rows = table.query("n == @n and risk == @risk and method == 'usual'")
mcdoc.plot.zip_plot(rows, truth=TRUTH)
plt.show()

# %% [markdown]
# ## Some scenarios look off by chance
#
# Each bar is a 95% interval, so even a perfect method will now and then have one that
# leaves out 0.95. The more bars, the likelier that is. Trust a pattern across
# neighbouring scenarios, not a lone straggler.

# %%
coverage = summary[summary["measure"] == "coverage"]
for bars in [len(coverage), 50]:
    chance = 1 - 0.95**bars
    print(f"{bars} independent bars: up to a {chance:.0%} chance of a straggler")

# %% [markdown]
# ## The methods paragraph
#
# Its figures are filled in from the study, so they cannot drift out of date.

# %%
failed = coverage.groupby("method")["failed"].sum()
total = len(coverage) // len(failed) * repeats
largest_mcse = np.ceil(10_000 * coverage["mcse"].max()) / 100  # rounded up
paragraph = f"""
We simulated two groups of equal size ({", ".join(map(str, extended["n"]))}),
with control risks of {" and ".join(map(str, extended["risk"]))} and a log odds
ratio of {TRUTH:g}. Each scenario was repeated {repeats:,} times. When no fit
fails, that gives at least 90% power to tell a coverage of {worth_detecting:.0%}
from the nominal 95%, by an exact two-sided test at the 5% level. The Monte Carlo
standard error of a reported coverage was at most {largest_mcse:.2f}
percentage points. Of {total:,} data sets, the usual method gave no
interval for {failed["usual"]:,} and the corrected method
for {failed["add half"]:,}. These were not redrawn. Coverage is reported among the
fits that worked, with exact limits that count the others as misses and as hits.
We used mcdoc {mcdoc.__version__} and NumPy {np.__version__}, with seed
{table.attrs["seed"]}.
"""
print(" ".join(paragraph.split()))
