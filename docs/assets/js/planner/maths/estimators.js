// A pilot's Mean, Proportion and Quantile, as in mcdoc.estimators. Each has an `estimate` and
// an `interval(level)`, and says what to plan for so that about 19 plans in 20 are enough.

import { limits } from "../../binomial.js";
import { binomialQuantile, gammaQuantile, tValue, zValue } from "./laws.js";
import { moments, sum } from "./moments.js";

/** A chain's time is itself an estimate, as good as one from this many batches. */
const unitsIn = (n, memory) => (memory ? n / Math.max(2 * memory.lags - 3, 1) : n);

/** `memory` is a chain's, from `memoryOf`. Independent values have none. */
export function meanOf(values, memory) {
  const { mean, sd, skewness, kurtosis } = moments(values);
  const [n, time] = [values.length, memory?.time ?? 1];
  const [se, units] = [sd * Math.sqrt(time / (n - 1)), unitsIn(n, memory)];

  /** Take in both Student's interval and Hall's, which corrects it for skewness. */
  function interval(level) {
    if (!se || units < 2) return [-Infinity, Infinity];
    const [t, a] = [tValue(level, units - 1), skewness / Math.sqrt(units)];
    const hall = (y) => (-3 * y) / (Math.cbrt(1 + a * y) ** 2 + Math.cbrt(1 + a * y) + 1);
    const low = mean + se * Math.min(-t, hall(t - a / 6));
    const high = mean + se * Math.max(t, hall(-t - a / 6));
    // Where a few values make most of the variance, their side of the interval stays open.
    if (kurtosis <= Math.max(25, units / 10)) return [low, high];
    return skewness > 0 ? [low, Infinity] : [-Infinity, high];
  }

  /** Bound the spread by a chi-squared law, with fewer degrees of freedom for heavy tails. */
  function largestSd() {
    const df = Math.max(Math.min((2 * units) / (Math.max(2 * kurtosis - 3, 3) - 1), units - 1), 1);
    return se * Math.sqrt((n * df) / (2 * gammaQuantile(df / 2, 0.05)));
  }

  const whyOpen = !se ? "equal" : units < 2 ? "short" : "heavy";
  const plausible = () => interval(0.9);
  return { estimate: mean, effective: n / time, interval, plausible, largestSd, whyOpen };
}

export function proportionOf(values, memory) {
  const [n, hits] = [values.length, sum(values)];
  let effective = n;
  if (memory) {
    const widening = tValue(0.95, Math.max(unitsIn(n, memory) - 1, 1)) / zValue(0.95);
    effective = Math.max(n / memory.time / widening ** 2, 1);
  }
  const interval = (level) => limits(hits / n, effective, level);
  return { estimate: hits / n, hits, effective, interval, plausible: () => interval(0.9) };
}

export function quantileOf(values, q) {
  const [n, ordered] = [values.length, values.slice().sort()];
  const at = (rank) => (rank < 1 ? -Infinity : rank > n ? Infinity : ordered[rank - 1]);
  const ranks = (level) => [
    binomialQuantile((1 - level) / 2, n, q),
    binomialQuantile((1 + level) / 2, n, q) + 1,
  ];
  const interval = (level) => ranks(level).map(at);

  function largestSd() {
    const [first, last] = ranks(0.95);
    // Each gap is about exponential, with mean 1 / (n * density).
    const sparsity = (n * (at(last) - at(first))) / gammaQuantile(last - first, 0.05);
    return sparsity * Math.sqrt(q * (1 - q));
  }

  // 0.07 * 100 is a hair over 7 in floating point, and must not go up to 8.
  const estimate = at(Math.max(Math.ceil((q * n).toFixed(6)), 1));
  const plausible = () => interval(0.95);
  return { estimate, effective: n, interval, plausible, largestSd, whyOpen: "sparse" };
}
