// Detect dependence and repetition from the order of the values, as in mcdoc.methods.dependence.

import { laggedProducts } from "./lags.js";
import { moments, sum } from "./moments.js";

export const LONGEST = 2 ** 17; // values or batches tested at one scale
const [FEWEST, COARSER] = [16, 4]; // each scale averages COARSER values of the previous scale
const SAME_STEP = 1e-3; // of the typical step, which leaves room for a file's rounding
const FALSE_ALARM = 1e-4;

const placeOfGreatest = (x) => x.reduce((best, value, i) => (value > x[best] ? i : best), 0);

/** Rank values. Those that tie share the mean of their ranks. */
function ranksOf(values) {
  const [ordered, ranks] = [values.toSorted(), new Map()];
  for (let first = 0, last = 0; first < ordered.length; first = ++last) {
    while (ordered[last + 1] === ordered[first]) last++;
    ranks.set(ordered[first], (first + last) / 2);
  }
  return values.map((x) => ranks.get(x));
}

/** Give the lag whose rank autocorrelation is furthest beyond Bennett's bound, or 0 if none is. */
function lagAtOneScale(values, alpha) {
  const ranks = ranksOf(values);
  const { mean, sd, least, greatest } = moments(ranks);
  if (!sd) return 0;
  const products = laggedProducts(ranks.map((rank) => (rank - mean) / sd));
  const bound = (Math.max(greatest - mean, mean - least) / sd) ** 2;
  const harmonic = sum(products.map((_, lag) => lag && 1 / lag));
  const excess = products.map((product, lag) => {
    const count = values.length - lag;
    const u = Math.max((bound * product) / count, 0);
    const logTail = (-count * ((1 + u) * Math.log1p(u) - u)) / bound ** 2;
    return lag && Math.log(alpha / (lag * harmonic)) - logTail;
  });
  return placeOfGreatest(excess);
}

/** Give a lag at which values, or the means of their batches, are too alike for chance; or 0. */
export function dependentLag(values) {
  for (let [x, batch] = [values, 1]; x.length >= FEWEST; batch *= COARSER) {
    const lag = lagAtOneScale(x.subarray(0, LONGEST), FALSE_ALARM / (2 * batch));
    if (lag) return batch * lag;
    const meanOfBatch = (_, i) => sum(x.subarray(COARSER * i, COARSER * (i + 1))) / COARSER;
    x = new Float64Array(Math.floor(x.length / COARSER)).map(meanOfBatch);
  }
  return 0;
}

/** Give a lag at which over a quarter of the steps recur, as when a seed is reused; or else 0. */
export function repeatingLag(values) {
  const steps = values.subarray(1).map((x, i) => x - values[i]);
  const sizes = steps.filter(Boolean).map(Math.abs).sort();
  const moves = sizes.length;
  if (moves < FEWEST) return 0;
  const agreements = laggedProducts(steps.map(Math.sign)).map(Math.round);
  const lag = 2 + placeOfGreatest(agreements.subarray(2, -1));
  const close = (SAME_STEP * (sizes[(moves - 1) >> 1] + sizes[moves >> 1])) / 2;
  // Values that often tie recur by chance, and as often at the next lag.
  const [found, byChance] = [lag, lag + 1].map((k) =>
    sum(steps.subarray(k).map((step, i) => step && Math.abs(step - steps[i]) <= close)),
  );
  return found - byChance > Math.max(moves / 4, 6 * Math.sqrt(found + byChance)) ? lag : 0;
}
