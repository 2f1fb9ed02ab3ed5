# %% [markdown]
# # Watch a run converge
#
# Pick a problem with a known answer, follow one run, then many, and check that the
# error behaves as the theory says. To try another problem, change the first cell and
# run them all again.

# %%
import matplotlib.pyplot as plt
import numpy as np

import mcdoc

problem = mcdoc.problems.two_normals()  # or buffon(), two_poissons(4, 2), ...
print(f"exact answer: {problem.exact:.6f}")

# %% [markdown]
# ## One run
#
# `convergence` makes a single run, and reports on it at each checkpoint. We space the
# checkpoints evenly on a log scale, since that is how the error changes.

# %%
checkpoints = np.unique(np.geomspace(10, 10**5, 60).round())
run = mcdoc.convergence(problem.event, problem.inputs, draws=checkpoints, rng=1)
print(run[-1])

mcdoc.plot.running_estimate(run, exact=problem.exact)
plt.show()

# %% [markdown]
# The band is the 95% interval that the run would have reported, had it stopped there.
# Each one has a 95% chance or better of holding the truth. That does not promise that
# all of them do, so a long run may well stray for a while.
#
# ## Many runs
#
# One run's error is a matter of luck. The pattern shows when we make many.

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
# If the typical error is proportional to $1/\sqrt{m}$, then its log falls in a straight
# line against the log of $m$, with slope $-1/2$.

# %%
estimates = np.array([[step.estimate for step in run] for run in runs])
typical = np.sqrt(np.mean((estimates - problem.exact) ** 2, axis=0))
slope, _ = np.polyfit(np.log(checkpoints), np.log(typical), 1)
print(f"slope {slope:.2f}")

# %% [markdown]
# ## Check the intervals
#
# How many of the final intervals hold the truth? That share is an estimated
# probability too, so it gets an interval of its own. It is that interval, and not the
# share itself, that should reach 0.95.

# %%
limits = [run[-1].interval() for run in runs]
covered = sum(low <= problem.exact <= high for low, high in limits)
print(mcdoc.Proportion(hits=covered, draws=len(runs)))
