// A pilot's Mean, Proportion and Quantile, as in mcdoc.results. Each has an `estimate`, an
// `interval(level)`, and the `marginAt` which a new run keeps within about 19 times in 20.

import { limits, margin } from "../../binomial.js";
import { binomialQuantile, gammaQuantile, tValue, zValue } from "./laws.js";
import { moments, sum } from "./moments.js";

/** A chain's time is itself an estimate, as good as one from this many batches. */
const unitsIn = (n, memory) => (memory ? n / Math.max(2 * memory.lags - 3, 1) : n);

/** Bound a new run's variance over a pilot's, from their degrees of freedom. */
function allowance(...degrees) {
  const both = Math.max(1 / sum(degrees.map((each) => 1 / Math.max(each, 1))), 1);
  return both / (2 * gammaQuantile(both / 2, 0.05));
}

/** `memory` is a chain's, from `memoryOf`. Independent values have none. */
export function meanOf(values, memory) {
  const { mean, sd, skewness, kurtosis } = moments(values);
  const [n, time] = [values.length, memory?.time ?? 1];
  const [se, units] = [sd * Math.sqrt(time / (n - 1)), unitsIn(n, memory)];

  /** Take in both Student's interval and Hall's, in standard errors from the mean. */
  function reach(count, level) {
    if (!se || count < 2) return [-Infinity, Infinity];
    const [t, a] = [tValue(level, count - 1), skewness / Math.sqrt(count)];
    const hall = (y) => (-3 * y) / (Math.cbrt(1 + a * y) ** 2 + Math.cbrt(1 + a * y) + 1);
    const [low, high] = [Math.min(-t, hall(t - a / 6)), Math.max(t, hall(-t - a / 6))];
    // Where a few values make most of the variance, their side of the interval stays open.
    if (kurtosis <= Math.max(25, count / 10)) return [low, high];
    return skewness > 0 ? [low, Infinity] : [-Infinity, high];
  }
  const interval = (level) => reach(units, level).map((x) => mean + (se || 1) * x);

  // A small pilot understates the kurtosis, and a skewed one most of all.
  const skewed = 6 * Math.sqrt(Math.min(100 / units, 1));
  const excess = 2 * Math.max(kurtosis - 3, 0) + skewed * skewness ** 2;
  const degrees = (count) => Math.min((2 * count) / (2 + excess), count - 1);
  function marginAt(draws, level) {
    const count = (units * draws) / n;
    const [low, high] = reach(count, level);
    const variance = (allowance(degrees(units), degrees(count)) * n) / draws;
    return (se * Math.sqrt(variance) * (high - low)) / 2;
  }

  const whyOpen = !se ? "equal" : units < 2 ? "short" : "heavy";
  return { estimate: mean, effective: n / time, interval, marginAt, whyOpen };
}

export function proportionOf(values, memory) {
  const [n, hits] = [values.length, sum(values)];
  let worth = 1; // of a draw, lowered to allow for the error in a chain's time
  if (memory) {
    const widening = tValue(0.95, Math.max(unitsIn(n, memory) - 1, 1)) / zValue(0.95);
    worth = Math.max(1 / memory.time / widening ** 2, 1 / n);
  }
  const interval = (level) => limits(hits / n, n * worth, level);

  /** Give the hardest share of hits that so many draws could well have. */
  function hardest(draws, isRelative) {
    const [low, high] = limits(hits / n, worth / (1 / n + 1 / draws), 0.9);
    return isRelative ? low : Math.min(Math.max(low, 0.5), high);
  }
  function marginAt(draws, level, isRelative) {
    const p = hardest(draws, isRelative);
    return margin(p, draws * worth, level) / (isRelative ? p : 1);
  }
  const effective = n / (memory?.time ?? 1);
  return { estimate: hits / n, hits, effective, worth, interval, hardest, marginAt };
}

export function quantileOf(values, q) {
  const [n, ordered] = [values.length, values.slice().sort()];
  const at = (rank) => (rank < 1 ? -Infinity : rank > n ? Infinity : ordered[rank - 1]);
  const ranks = (level) => [
    binomialQuantile((1 - level) / 2, n, q),
    binomialQuantile((1 + level) / 2, n, q) + 1,
  ];
  const interval = (level) => ranks(level).map(at);

  function marginAt(draws, level) {
    if (Math.max(q, 1 - q) ** draws > (1 - level) / 2) return Infinity;
    const [first, last] = ranks(0.95);
    // Each gap is about exponential, with mean 1 / (n * density).
    const sparsity = (n * (at(last) - at(first))) / (last - first);
    const gaps = 2 * zValue(level) * Math.sqrt(draws * q * (1 - q)) + 1;
    return (allowance(2 * (last - first), 2 * gaps) * sparsity * gaps) / (2 * draws);
  }

  // 0.07 * 100 is a hair over 7 in floating point, and must not go up to 8.
  const estimate = at(Math.max(Math.ceil((q * n).toFixed(6)), 1));
  return { estimate, effective: n, interval, marginAt, whyOpen: "sparse" };
}
