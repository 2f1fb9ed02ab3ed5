# %% [markdown]
# # Choose N
#
# How many repetitions, N, does a simulation need? This notebook finds N for three
# common goals: to meet a margin of error, to estimate a rare event's probability, and
# to detect a fault in a method. Put in your own numbers as you go.
#
# In all three cases, the simulation estimates a probability. To plan for a mean or a
# quantile, first estimate it from a small pilot run. The estimate has a `draws_needed`
# method, as in `mcdoc.Sample(values).mean().draws_needed(abs_error=0.1)`.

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
# The margin of error is half the length of the 95% confidence interval. Halving it
# takes about four times as many repetitions. The last column is the N that you need if
# you have no guess at the probability, and so must plan for the worst case, which is
# a probability of 0.5.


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
# You can also start from the time that you have. The next cell finds how many
# repetitions fit into that time, and the margin of error that they give. The plot shows
# the interval's whole length, which is twice the margin. It has a curve for your guess,
# and for probabilities of 0.5 and 0.95. The dotted line marks your N.

# %%
affordable = int(hours * 3600 / seconds_each)
if affordable:
    margin = mcdoc.interval_length(guess, affordable) / 2
    print(f"{hours:g} h allows N = {affordable:,} and a margin of {margin:.2g}")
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
# For a small probability, set the margin of error relative to the probability: here,
# 10% of it. Each time the event gets ten times rarer, N grows tenfold. The expected
# number of hits (repetitions in which the event happens) hardly changes.

# %%
for p in [1e-2, 1e-3, 1e-4, 1e-5]:
    n = mcdoc.draws_needed(p, rel_error=0.1)
    print(f"p = {p:.0e}: N = {n:>10,} ({n * p:.0f} hits)")

# %% [markdown]
# ## A fault to catch
#
# A method's *coverage* is the probability that its confidence interval contains the
# true value. Suppose that a method claims 95%. A simulation study estimates the real
# coverage from N simulated data sets. The study *detects* a shortfall if its own
# confidence interval for the coverage lies wholly below 95%.
#
# Pick a true coverage that you would count as a fault, such as 93%. The next cell finds
# the N at which the study detects that shortfall with probability 90%.

# %%
for actual in [0.90, 0.92, 0.93, 0.94]:
    n = mcdoc.draws_to_detect(0.95, actual)
    print(f"true coverage {actual:.0%}: N = {n:,}")

# %% [markdown]
# ## Check the plan
#
# We can simulate the study itself. If the true coverage is 93%, the number of intervals
# that contain the true value is binomial. The next cell simulates 2,000 studies at the
# planned N, and at two smaller values. How often does a study detect the shortfall?

# %%
rng = np.random.default_rng(1)
for n in [250, 1000, mcdoc.draws_to_detect(0.95, 0.93)]:
    low, high = mcdoc.interval(rng.binomial(n, 0.93, size=2000), n)
    print(f"N = {n:5,}: caught in {np.mean(high < 0.95):.0%} of studies")
