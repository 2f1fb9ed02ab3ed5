# %% [markdown]
# # Choose N
#
# There are three common reasons to want more repetitions: a margin to meet, a rare
# event to pin down, or a fault to catch. Each gives its own N. Put in your own numbers
# as you go. All three are for a probability. For a mean or a quantile, make a small
# run, and call its result's `draws_needed`.

# %%
import matplotlib.pyplot as plt
import numpy as np

import mcdoc

guess = 0.8  # a rough value of the probability, such as a test's power
seconds_each = 2.0  # the time that one repetition takes
hours = 1.0  # the time that you can spend

# %% [markdown]
# ## A margin to meet
#
# The margin is half the length of the 95% interval. Each halving of it costs about
# four times the work. The last column plans with no guess at all.


# %%
def duration(seconds):
    for unit, size in [("days", 86_400), ("hours", 3600), ("min", 60)]:
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.3g} s"


print("margin        N          time  no guess")
for margin in [0.04, 0.02, 0.01, 0.005]:
    n = mcdoc.draws_needed(guess, abs_error=margin)
    worst = mcdoc.draws_needed(abs_error=margin)
    print(f"{margin:6} {n:8,} {duration(n * seconds_each):>13} {worst:9,}")

# %% [markdown]
# Or start from the time that you have, and see what it buys. The dotted line marks
# that N, where the length is twice the margin.

# %%
affordable = int(hours * 3600 / seconds_each)
if affordable:
    margin = mcdoc.interval_length(guess, affordable) / 2
    print(f"{hours:g} h buys N = {affordable:,} and a margin of {margin:.2g}")
else:
    print(f"{hours:g} h is too short for one run of {duration(seconds_each)}")

most = max(3 * affordable, 100)
sizes = np.unique(np.linspace(most / 50, most, 100).round())
ax = mcdoc.plot.interval_length(sorted({0.5, guess, 0.95}), sizes)
ax.axvline(affordable, color="grey", linestyle=":")
plt.show()

# %% [markdown]
# ## A rare event
#
# For a small probability, ask for a margin that is a share of it. N grows tenfold each
# time the event gets ten times rarer, while the expected hits hardly move.

# %%
for p in [1e-2, 1e-3, 1e-4, 1e-5]:
    n = mcdoc.draws_needed(p, rel_error=0.1)
    print(f"p = {p:.0e}: N = {n:>10,} ({n * p:.0f} hits)")

# %% [markdown]
# ## A fault to catch
#
# A coverage study asks whether a method really covers 95%. Decide what shortfall would
# matter, and plan to catch it nine times in ten.

# %%
for actual in [0.90, 0.92, 0.93, 0.94]:
    n = mcdoc.draws_to_detect(0.95, actual)
    print(f"true coverage {actual:.0%}: N = {n:,}")

# %% [markdown]
# ## Check the plan
#
# We can simulate the study itself. If the true coverage is 93%, the number of intervals
# that cover is binomial. How often does the study's interval leave out 95%?

# %%
rng = np.random.default_rng(1)
for n in [250, 1000, mcdoc.draws_to_detect(0.95, 0.93)]:
    low, high = mcdoc.interval(rng.binomial(n, 0.93, size=2000), n)
    print(f"N = {n:5,}: caught in {np.mean(high < 0.95):.0%} of studies")
