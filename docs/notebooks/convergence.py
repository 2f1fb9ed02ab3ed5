# %% [markdown]
# # Watch a run converge
#
# A run is one simulation that estimates a probability. Pick a problem with a known
# answer, follow one run, then many, and check that the error behaves as the theory
# says. Our problem is $P(\sqrt{|X_1|} + \sqrt{|X_2|} > 2)$, for independent standard
# normals $X_1$ and $X_2$. To try another, change the line that sets `problem`, and then
# run all the cells again.

# %%
import matplotlib.pyplot as plt
import numpy as np

import mcdoc

problem = mcdoc.problems.two_normals()  # or buffon(), two_poissons(4, 2), ...
print(f"exact answer: {problem.exact:.6f}")

# %% [markdown]
# ## One run
#
# `convergence` makes a single run, and reports its estimate at each checkpoint. A
# checkpoint is a number of draws, that is, of simulated outcomes. We space the
# checkpoints evenly on a log scale, because the error changes quickly at first and
# slowly later.

# %%
checkpoints = np.unique(np.geomspace(10, 10**5, 60).round())
run = mcdoc.convergence(problem.event, problem.inputs, draws=checkpoints, rng=1)
print(run[-1])

mcdoc.plot.running_estimate(run, exact=problem.exact)
plt.show()

# %% [markdown]
# The band shows the 95% confidence interval that the run would have reported if it had
# stopped at each checkpoint. Each interval contains the true value with a probability
# of at least 95%. The probability that all of them do is lower, so the band may well
# miss the true value for part of a long run.
#
# ## Many runs
#
# A run's error is its estimate minus the true value. One run's error is a matter of
# luck, so we make 100 runs to see how fast the error typically falls. The figure shows
# the absolute errors of the first 20 runs, with both axes on a log scale.

# %%
runs = [
    mcdoc.convergence(problem.event, problem.inputs, draws=checkpoints, rng=seed)
    for seed in range(100)
]
mcdoc.plot.error(runs[:20], problem.exact)
plt.show()

# %% [markdown]
# ## Measure the rate
#
# The theory says that the typical error after $m$ draws is proportional to
# $1/\sqrt{m}$. If so, a plot of log error against $\log m$ is a straight line with
# slope $-1/2$. We measure the typical error by the root mean square over the runs.

# %%
estimates = np.array([[step.estimate for step in run] for run in runs])
typical = np.sqrt(np.mean((estimates - problem.exact) ** 2, axis=0))
slope, _ = np.polyfit(np.log(checkpoints), np.log(typical), 1)
print(f"slope {slope:.2f}")

# %% [markdown]
# ## Check the intervals
#
# What proportion of the runs end with a confidence interval that contains the true
# value? This proportion estimates the coverage, which should be at least 0.95. It comes
# from only 100 runs, so it may fall below 0.95 by chance. So the cell also prints a
# confidence interval for the coverage itself. There is evidence of a fault only if that
# interval's upper limit is below 0.95.

# %%
limits = [run[-1].interval() for run in runs]
covered = sum(low <= problem.exact <= high for low, high in limits)
print(mcdoc.Proportion(hits=covered, draws=len(runs)))
