# Like the index of a book: the words that people use, by the place that teaches them.
# Search finds a section by its heading, bold terms and text without any entry here.
# List what those leave out, and list a term to settle which of two places comes first.
# Question words and "Monte Carlo" count only where the whole of a term is typed.

# Single words, in lower case, that search takes as one, whatever their endings.
synonyms:
  - break, fail, pitfall, drawback, weakness, disadvantage, caveat, assumption
  - estimate, answer
  - each, every
  - bias, biased
  - quantile, percentile, centile
  - mean, average, avg
  - standard, std
  - zero, 0
  - probability, chance, prob
  - accuracy, accurate
  - converge, settle, stabilise
  - compute, calculate
  - reduce, smaller, shrink, decrease
  - core, cpu, processor
  - fast, faster, quicker
  - choose, pick, select
  - spreadsheet, excel, xlsx
  - many, enough, sufficient
  - no, none
  - dice, die
  - large, big, largest, biggest, larger, bigger, huge
  - discard, throw, remove
  - density, pdf
  - patient, participant, subject
  - noise, noisy

notes/estimating/: Monte Carlo, Monte Carlo method, Monte Carlo simulation, introduction, basics, tutorial
notes/estimating/#the-four-steps: algorithm, indicator function, indicator variable, empirical probability,
  relative frequency, crude Monte Carlo, naive Monte Carlo, hit or miss
notes/estimating/#buffons-needle: estimate pi
notes/estimating/#problems-that-are-hard-by-hand: worked example

notes/why-it-converges/: convergence, why it works
notes/why-it-converges/#the-theorem: LLN, WLLN, weak law of large numbers, strong law, consistency,
  consistent estimator, convergence in probability, proof, Bernoulli, sample mean converges
notes/why-it-converges/#how-far-off-is-it: SE, unbiased, Chebyshev's inequality, Monte Carlo error,
  Monte Carlo standard error, MCSE, simulation error, variance of the estimate, accuracy, uncertainty,
  how far to trust an estimate
notes/why-it-converges/#the-square-root-rate: CLT, central limit theorem, normal approximation, rate of convergence,
  convergence rate, square root law, sqrt n, slow convergence, error decreases slowly, asymptotic normality,
  halve the error, one more digit
notes/why-it-converges/#where-it-breaks: Cauchy, heavy tails, fat tails, infinite variance, does not converge,
  mean does not converge, mean does not settle down, running mean jumps, outliers dominate

notes/convergence-table/#one-run-to-a-billion: check a simulation, validate, verify, z-score,
  does not match the exact answer, more draws gave a worse answer
notes/convergence-table/#common-mistakes: significant digits, significant figures, decimal places
notes/convergence-table/#the-exact-value: analytic solution, closed form, CDF, erf, change of variables

notes/rare-events/: rare event, small probability, one in a million, unlikely event, low probability, tail probability
notes/rare-events/#absolute-and-relative-error: relative error, absolute error, coefficient of variation, percentage error
notes/rare-events/#what-no-hits-tells-you: rule of three, rule of 3, zero failures, no failures, zero events, zero hits,
  zero successes, upper bound, one-sided bound, success run, reliability demonstration, estimate is zero,
  probability is zero, event never happens, no runs failed, all tests passed, never observed

notes/beyond-probabilities/#mean-variance-and-quantile: mean, expected value, expectation, variance, standard deviation,
  quantile, percentile, median, P95, P99
notes/beyond-probabilities/#how-good-are-they: standard error of the mean, SEM, standard deviation versus standard error, SD versus SE,
  confidence interval for a mean,
  confidence interval for a quantile, error bars on a quantile, order statistics
notes/beyond-probabilities/#two-ranges: prediction interval, range of outcomes
notes/beyond-probabilities/#ratios: ratio estimator, delta method
notes/beyond-probabilities/#the-whole-density: histogram, hist, histogram shows counts, density estimate, plot the distribution of the output

notes/how-many/: how many simulations are enough, how many runs, how many samples, how many trials, how many draws,
  how many iterations, how many replications, how many repetitions, number of simulations, number of runs,
  number of samples, number of trials, number of iterations, number of replications, number of repetitions,
  replications, iterations, repetitions, replicates, reps, nsim
planner/: calculator, planner, sample size calculator, pilot run, paste my results, excel, xlsx, csv, stan, clean runs, compare two models
notes/how-many/#for-a-mean: sample size for a mean
notes/how-many/#for-a-quantile: sample size for a quantile
notes/how-many/#for-a-difference: sample size for a difference
notes/how-many/#precision-against-cost: Wald, margin of error, error bars, half-width, interval width, precision
notes/how-many/#from-a-target-to-n: sample size, sample size formula, sample size calculation, required sample size, choose N
notes/how-many/#the-usual-advice-and-its-limits: rule of thumb, is 1000 enough, diminishing returns,
  justify to a reviewer, referee

notes/intervals/: interval, confidence interval, 95% confidence interval, CI, binomial confidence interval, confidence interval for a proportion
notes/intervals/#how-wald-fails: negative lower limit, interval below zero, confidence interval above 1, interval outside 0 and 1
notes/intervals/#the-repairs: Wilson score interval, exact binomial interval, Clopper-Pearson, log odds, logit,
  credible interval, binom.test, prop.test
notes/intervals/#true-coverage: coverage, coverage probability, nominal coverage, undercoverage
notes/intervals/#which-to-use-when: which interval, best interval, Blaker, mid-p, arcsine, continuity correction

notes/seeds/#what-a-generator-is: RNG, PRNG, random number generator, pseudorandom, linear congruential generator
notes/seeds/#setting-the-seed: seed, random seed, set.seed, default_rng, random state, reproducible, reproducibility,
  different results each run, different estimate each time, answer changes every time, results change between runs,
  same random numbers again, same results, repeatable
notes/seeds/#many-workers: parallel random numbers, independent streams, spawn

notes/random-variables/: random variate generation, generate random variables, simulate from a distribution,
  sample from a distribution, custom distribution, draw from my own density, non-standard distribution
notes/random-variables/#the-inverse-transform: inverse transform sampling, inversion method, inverse CDF,
  quantile function, probability integral transform, generate from a uniform,
  exponential random variable
notes/random-variables/#a-discrete-distribution: categorical distribution, weighted choice, unequal probabilities, loaded dice
notes/random-variables/#rejection-sampling: accept-reject, acceptance-rejection, rejection method, acceptance rate,
  envelope, unnormalised density, truncated distribution
notes/random-variables/#correlated-normals: Cholesky, multivariate normal, covariance matrix, mvrnorm,
  generate correlated variables, correlation matrix

notes/integrals/: integral, integration, Monte Carlo integration, numerical integration, compute an integral,
  area under a curve, multiple integral, double integral
notes/integrals/#an-infinite-range: improper integral
notes/integrals/#against-a-grid: quadrature, curse of dimensionality, midpoint rule, trapezoid rule, high dimensions
notes/integrals/#where-it-breaks: volume of a ball, hypersphere, singularity

notes/fewer-draws/: variance reduction, variance reduction techniques, reduce variance, fewer samples,
  fewer simulations, reduce noise, narrower interval for the same cost, efficiency,
  reduce the error without more samples, better accuracy without more runs
notes/fewer-draws/#antithetic-pairs: antithetic variates, antithetic variables, antithetic sampling
notes/fewer-draws/#control-variates: control variate, control variable, regression estimator
notes/fewer-draws/#sobol-points: quasi-Monte Carlo, QMC, RQMC, randomised quasi-Monte Carlo, quasi-random,
  low-discrepancy sequence, Sobol sequence, Halton, stratified sampling
notes/fewer-draws/#order: Brownian bridge, principal components, PCA, effective dimension
notes/fewer-draws/#auto: design auto, automatic variance reduction, active subspace
notes/fewer-draws/#spike: bump and revalue, discontinuous payoff
notes/fewer-draws/#scrambling: digital shift, standard error for QMC
notes/fewer-draws/#making-sobol-points: van der Corput
notes/fewer-draws/#common-random-numbers: CRN, same random numbers for both models

notes/dependent-draws/: Markov chain, correlated samples, dependent samples, time series, AR(1), trace plot
notes/dependent-draws/#effective-sample-size: effective sample size, ESS, autocorrelation, serial correlation,
  integrated autocorrelation time
notes/dependent-draws/#batch-means: batching, blocking, steady-state simulation
notes/dependent-draws/#metropolis: MCMC, Markov chain Monte Carlo, Metropolis-Hastings, random walk Metropolis,
  detailed balance, posterior sampling, step size, tune the proposal, Bayesian
notes/dependent-draws/#burn-in: burn-in, burnin, warm-up, warmup, discard the start of an MCMC chain,
  first samples of a chain, how long a burn-in, initial transient
notes/dependent-draws/#several-chains: multiple chains, combine chains, walkers, emcee
notes/dependent-draws/#clusters: cluster, clustered data, clustered standard errors, design effect, repeated measures,
  grouped data, nested data, pseudoreplication
notes/dependent-draws/#where-it-breaks: R-hat, Rhat, Gelman-Rubin, multimodal, mixing, MCMC diagnostics,
  MCMC convergence, chain converged, stuck chain, Metropolis fails, thinning, ArviZ

notes/comparing-estimators/#three-measures: bias, biased estimator, MSE, RMSE, mean squared error, bias-variance trade-off
notes/comparing-estimators/#dividing-by-n-or-by-n-1: Bessel's correction, ddof, sample variance
notes/comparing-estimators/: which estimator is better, relative efficiency

notes/bootstrap/: bootstrap, resampling
notes/bootstrap/#by-hand: sampling with replacement, bootstrap confidence interval, bootstrap standard error
notes/bootstrap/#with-scipy: BCa, boot, boot.ci
notes/bootstrap/#a-regression-slope: bootstrap regression, regression coefficient, case resampling, pairs bootstrap
notes/bootstrap/#where-it-breaks: bootstrap a small sample, bootstrap assumptions, bootstrap the maximum
notes/bootstrap/#two-kinds-of-error: how many resamples, how many bootstrap samples, how many bootstrap replicates,
  choose B, how many bootstrap resamples

notes/permutation-tests/: randomisation test, hypothesis test, significance test, Monte Carlo test, nonparametric test
notes/permutation-tests/#shuffle-the-labels: p-value, pvalue, null hypothesis, null distribution
notes/permutation-tests/#why-add-one: p-value is zero, p-value of exactly zero, smallest p-value, plus one correction
notes/permutation-tests/#a-correlation: correlation test, permutation test for regression, test of independence
notes/permutation-tests/#where-it-breaks: permutation test assumptions, exchangeable
notes/permutation-tests/#the-p-value-has-an-error-of-its-own: how many permutations, how many shuffles

notes/power/: statistical power, power calculation, type II error
notes/power/#the-power-curve: power curve
notes/power/#simulate-test-count: size of a test
notes/power/#where-it-breaks: underpowered, sawtooth, effect size from a pilot

revise/sheet/: cheat sheet, formula sheet, summary of the notes
revise/mistakes/: pitfalls, common mistakes, gotchas
revise/cards/: flashcards, flash cards, quiz, test me, test myself, Anki
revise/exercises/: exam, exam questions, practice problems, past papers, worked solutions
revise/notation/#notation: symbols, glossary
revise/notation/#r-to-python: R code, R equivalents, R versus Python, translate R to NumPy, rnorm, runif, rpois

guides/risk/: risk analysis, project risk, schedule risk, cost risk, budget overrun, deadline, completion date,
  project delay, quantitative risk analysis, QRA, QSRA, QCRA, Primavera, joint confidence level, capital cost estimate
guides/risk/#schedule: chance of finishing on time, finish by the deadline, critical path
guides/risk/#project: PERT, three-point estimate, P50, P80, P90, S-curve, tornado, sensitivity, sensitivity analysis,
  which input matters, Sobol indices, risk register, best case and worst case,
  optimistic and pessimistic durations,
  input with the largest effect on the output, main drivers
guides/forecast/: fan chart, percentile bands, probability of ruin, retirement, pension, savings, cash flow forecast,
  demand forecast, projection, run out of money, safe withdrawal rate, financial plan, cash runway, revenue forecast,
  population viability, extinction risk, cone of uncertainty, simulated paths, run out of stock, month by month
guides/risk/#excel: Excel add-in, @RISK, Palisade, Crystal Ball, ModelRisk, Latin hypercube, LHS, copula
guides/risk/#losses: value at risk, VaR, CVaR, TVaR, expected shortfall, loss ratio, insurance, portfolio, percentile of losses, tail risk,
  aggregate claims, credit risk, operational risk, cyber risk, annual loss, loss exceedance curve, actuarial, solvency
guides/risk/#report: contingency, reserve, buffer
guides/measurement/: GUM, JCGM 101, propagation, uncertainty propagation, error propagation, coverage interval,
  measurement uncertainty, uncertainty budget, metrology, combine uncertainties, combined standard uncertainty,
  instrument, sensor, laboratory, ISO 17025, calibration certificate, NIST uncertainty machine
guides/measurement/#inputs: Type A, Type B, rectangular, expanded uncertainty
guides/measurement/#stack-up: tolerance stack-up
guides/measurement/#report: numerical tolerance, adaptive Monte Carlo
guides/trial/: power analysis, clinical trial, cluster randomised trial, ICC, protocol, simr, mlpwr, how many patients,
  randomised controlled trial, RCT, recruit, dropouts, attrition, loss to follow-up, G*Power, PASS software, nQuery,
  minimum detectable effect, probability of success of a trial, sample size justification
guides/trial/#other-designs: log-rank, Cox regression, multilevel model, lme4
guides/trial/#power-curves: patients per cluster
guides/trial/#report: grant application, ethics application, false positive rate
guides/evaluation/: LLM, LLM benchmark, eval, benchmark accuracy, language model, test set, classifier,
  machine learning, prompt, confidence interval for accuracy, MMLU, win rate, pass rate, eval harness,
  better than the baseline
guides/evaluation/#which-is-better: leaderboard, which model is better, significant difference between two models,
  compare two prompts, McNemar
guides/evaluation/#questions-or-samples: how many questions, samples per question, epochs,
  how many test examples, size of a test set
guides/evaluation/#blank-scores: missing score, timeout
guides/evaluation/#other-benchmarks: saturated benchmark
guides/evaluation/#stop-early: A/B test, peeking, online experiment, conversion rate
guides/plans/: discrete-event, discrete-event simulation, SimPy, queue, ranking and selection, compare configurations,
  what-if analysis, best policy, alternatives, inventory, call centre, Arena, AnyLogic, Simul8, Simio, agent-based model,
  simulation optimisation, compare scenarios, expensive simulation
guides/plans/#common-random-numbers: same seed for each scenario
guides/plans/#drop-losers: racing, successive elimination, OCBA, computing budget allocation, best arm
guides/plans/#replications: simulation budget
guides/options/: option pricing, Asian option, Asian call, barrier option, derivative pricing, Black-Scholes, finance,
  geometric Brownian motion, stock price, European call, exotic option, path-dependent payoff, fair value,
  valuation, structured product, autocallable, QuantLib
guides/options/#greeks: Greeks, delta, finite difference, hedge ratio
guides/options/#time-step: discretisation bias, time step, Euler scheme, knock-out, continuous monitoring
guides/options/#other-contracts: stochastic volatility, several assets, Longstaff-Schwartz

guides/start/: getting started, quick start
guides/start/#install: installation, pip install, download, set up, wheel, requirements
guides/start/#open-a-notebook: Jupyter, Colab, ipynb
guides/start/#describe-the-inputs: input distributions, correlated inputs, dependent variables, joint distribution
guides/start/#find-the-right-call: API, functions
guides/start/#copy-the-source: source code, GitHub, licence, license
guides/start/#ask-more-of-the-same-draws: conditional probability, multiple outputs

guides/stopping/: stopping rule, when to stop, stopping criterion, convergence criterion, sequential sampling,
  early stopping, optional stopping, keep running until accurate, run until converged, target precision,
  target half-width, fixed-width interval, stop automatically, auto stop, convergence tolerance, convergence check, Chow-Robbins
guides/importance/: importance sampling, failure probability, probability of failure, structural reliability,
  reliability index, FORM, SORM, OpenTURNS, UQLab, threshold exceedance, high-sigma yield, cross-entropy method,
  bit error rate, tiny probability
guides/importance/#how-the-search-works: subset simulation, design point, limit state
guides/importance/#a-shaft-in-a-bore: tolerance analysis
guides/importance/#choosing-a-proposal: weight degeneracy, importance distribution
guides/speed/: speed up, slow, too slow, simulation is too slow, vectorise, out of memory, MemoryError, millions of samples in memory, takes hours, run time
guides/speed/#use-every-core: parallel, joblib, multiprocessing, multicore, multiple cores, threads
guides/speed/#write-one-draw-as-a-loop: Numba, JIT, compile
guides/speed/#use-many-machines: Dask, computing cluster, HPC, Slurm, distributed
guides/studies/: study, simulation study, scenarios, parameter grid, SimDesign, simsum, data-generating mechanism,
  test an estimator on synthetic data
guides/studies/#keep-the-results: resume, continue after a crash, checkpoint, save results, interrupted, restart
guides/studies/#when-fits-fail: non-convergence, failed fits, missing results, model did not converge,
  replicate raised an error, NaN results
guides/studies/#the-measures: performance measures, type I error, empirical standard error, rsimsum
guides/studies/#write-one-replicate: export a table to LaTeX, table for a paper
guides/studies/#a-table-from-a-file: import results from R

guides/own-results/: existing results, summarize, error bars for simulation output, output in a CSV file,
  output of another program, MATLAB, standard error of an array, error bars for a column,
  simulation run elsewhere, pandas column
guides/own-results/#two-columns: paired comparison, before and after
guides/stopping/#anytime: anytime-valid, confidence sequence, always valid, sequential testing
guides/stopping/#stop-a-mean: sequential stopping for a mean
reference/promises/#unbounded: inf, infinite interval, no upper limit, no lower limit
reference/promises/#slips-that-are-refused: forgot axis, forgot size
reference/api/methods/: mcdoc.methods, copy a function
