// A pilot's Mean, Proportion and Quantile, as in mcdoc.results. Each has an `estimate`, an
// `interval(level)` and a `marginAt(draws, goal)`. The last gives the margin of error that a new run
// of that many draws will stay within, with probability `goal.assurance`.

import { limits, margin } from "../../binomial.js";
import { binomialQuantile, gammaQuantile, tValue, zValue } from "./distributions.js";
import { moments, sum } from "./moments.js";

const mostKurtosis = (count) => Math.max(25, count / 10);

/** Give 1 or -1 if a few high or low values make most of the variance, or else 0. */
const heavySide = (count, { skewness, kurtosis }) =>
  kurtosis > mostKurtosis(count) ? (skewness > 0 ? 1 : -1) : 0;

/**
 * Give a mean's standard error, and the number and shape of the independent units behind it, such
 * as clusters. Independent values have no `structure`.
 */
function errorOf(values, structure) {
  const [own, n] = [moments(values), values.length];
  const plain = { ...own, se: own.sd / Math.sqrt(n - 1), number: n, efficiency: 1 };
  if (!structure || !own.sd) return plain;
  const units = structure.error(values, own);
  const efficiency = Math.min((plain.se / units.se) ** 2, 1);
  const kurtosis = Math.min(units.kurtosis, mostKurtosis(units.number));
  return { ...own, ...units, kurtosis, efficiency, openSide: heavySide(efficiency * n, own) };
}

/**
 * Give the effective sample size per draw of some indicators (`flags`). `efficiency` is its estimate,
 * and `fraction` is that estimate reduced to allow for its own error.
 *
 * In a chain, the indicators' effective sample size is at most that of the `output` that they came
 * from. If there is no other output (`flagsAlone`), the degrees of freedom are at most the effective
 * number of hits, or of misses.
 */
function efficiencyOf(flags, structure, output, flagsAlone = false) {
  if (!structure) return { efficiency: 1, fraction: 1 };
  const { sd, efficiency: own, number } = errorOf(flags, structure);
  if (!sd) return { efficiency: structure.minEfficiency, fraction: structure.minEfficiency };
  const efficiency = Math.min(own, structure.isChain ? errorOf(output, structure).efficiency : 1);
  const visits = Math.min(sum(flags), flags.length - sum(flags)) * efficiency;
  const degrees = Math.min(number - 1, structure.isChain && flagsAlone ? visits : Infinity);
  const widening = tValue(0.95, Math.max(degrees, 1)) / zValue(0.95);
  return { efficiency, fraction: Math.max(efficiency / widening ** 2, 1 / flags.length) };
}

/** Bound the ratio of a new run's variance to a pilot's, from their degrees of freedom. */
function allowance(assurance, ...degrees) {
  const both = Math.max(1 / sum(degrees.map((each) => 1 / Math.max(each, 1))), 1);
  return both / (2 * gammaQuantile(both / 2, 1 - assurance));
}

export function meanOf(values, structure) {
  const error = errorOf(values, structure);
  const { mean, se, number: units, skewness, kurtosis, efficiency, openSide } = error;
  const n = values.length;

  /** Give limits that contain both Student's and Hall's intervals, in standard errors. */
  function reach(count, level) {
    if (!se || count < 2) return [-Infinity, Infinity];
    const [t, a] = [tValue(level, count - 1), skewness / Math.sqrt(count)];
    const hall = (y) => (-3 * y) / (Math.cbrt(1 + a * y) ** 2 + Math.cbrt(1 + a * y) + 1);
    const [low, high] = [Math.min(-t, hall(t - a / 6)), Math.max(t, hall(-t - a / 6))];
    // If a few values account for most of the variance, the limit on their side is unbounded.
    const sides = [openSide, heavySide(count, error)];
    return [sides.includes(-1) ? -Infinity : low, sides.includes(1) ? Infinity : high];
  }
  const interval = (level) => reach(units, level).map((x) => mean + (se || 1) * x);

  // A small pilot understates the kurtosis, and a skewed one most of all.
  const skewed = 6 * Math.sqrt(Math.min(100 / units, 1));
  const excess = 2 * Math.max(kurtosis - 3, 0) + skewed * skewness ** 2;
  const degrees = (count) => Math.min((2 * count) / (2 + excess), count - 1);
  function marginAt(draws, { level, assurance }) {
    const count = (units * draws) / n;
    const [low, high] = reach(count, level);
    const variance = (allowance(assurance, degrees(units), degrees(count)) * n) / draws;
    return (se * Math.sqrt(variance) * (high - low)) / 2;
  }

  const whyUnbounded = !se ? "equal" : units < 2 ? "short" : "heavy";
  return { estimate: mean, effective: n * efficiency, interval, marginAt, whyUnbounded };
}

export function proportionOf(values, structure, output) {
  const [n, hits] = [values.length, sum(values)];
  const flagsAlone = output.every((x) => x === 0 || x === 1);
  const { efficiency, fraction } = efficiencyOf(values, structure, output, flagsAlone);
  const interval = (level) => limits(hits / n, n * fraction, level);

  /** Of the proportions that a run of `draws` could plausibly give, find the hardest to estimate. */
  function hardest(draws, { isRelative, assurance }) {
    const [low, high] = limits(hits / n, fraction / (1 / n + 1 / draws), 2 * assurance - 1);
    return isRelative ? low : Math.min(Math.max(low, 0.5), high);
  }
  function marginAt(draws, goal) {
    const p = hardest(draws, goal);
    return margin(p, draws * fraction, goal.level) / (goal.isRelative ? p : 1);
  }
  const effective = n * efficiency;
  return { estimate: hits / n, hits, effective, fraction, interval, hardest, marginAt };
}

export function quantileOf(values, q, structure) {
  const [n, ordered] = [values.length, values.toSorted()];
  const at = (rank) => (rank < 1 ? -Infinity : rank > n ? Infinity : ordered[rank - 1]);
  // 0.07 * 100 is a hair over 7 in floating point, and must not go up to 8.
  const estimate = at(Math.max(Math.ceil((q * n).toFixed(6)), 1));

  // A quantile has the effective sample size of the proportion of values below it. With ties, count
  // that proportion both with and without the tied values, and use the smaller size.
  const tests = structure ? [(x) => x <= estimate, (x) => x < estimate] : [];
  const sides = tests.map((test) => values.map(test)).filter((flags) => sum(flags) % n);
  const fractions = sides.map((flags) => efficiencyOf(flags, structure, values).fraction);
  const fraction = sides.length ? Math.min(...fractions) : (structure?.minEfficiency ?? 1);
  const m = Math.max(Math.floor(n * fraction), 1);
  const ranks = (level) => [
    Math.floor(((binomialQuantile((1 - level) / 2, m, q) - 0.5) * n) / m + 0.5),
    Math.ceil(((binomialQuantile((1 + level) / 2, m, q) + 0.5) * n) / m + 0.5),
  ];
  const interval = (level) => ranks(level).map(at);

  function marginAt(draws, { level, assurance }) {
    if (Math.max(q, 1 - q) ** (draws * fraction) > (1 - level) / 2) return Infinity;
    const [first, last] = ranks(0.95);
    // Each gap is about exponential, with mean 1 / (n * density).
    const sparsity = (n * (at(last) - at(first))) / (last - first);
    const gaps = 2 * zValue(level) * Math.sqrt((draws * q * (1 - q)) / fraction) + 1;
    const degrees = [last - first, gaps].map((count) => 2 * fraction * count);
    return (allowance(assurance, ...degrees) * sparsity * gaps) / (2 * draws);
  }

  return { estimate, effective: n * fraction, interval, marginAt, whyUnbounded: "sparse", isQuantile: true };
}
