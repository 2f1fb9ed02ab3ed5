// Whether draws are independent, and what a chain is worth, as in mcdoc.summarise.

import { atLeast, atMost } from "../../binomial.js";
import { gammaTails, normalScore } from "./laws.js";
import { sum } from "./moments.js";

const FALSE_ALARM = 1e-7;

/** Give the chance of so few runs, if the ones are placed at random. It is hypergeometric. */
function chanceOfRuns(runs, ones, n) {
  let [chance, logTerm] = [0, Math.log(n - ones + 1)];
  for (let k = 1; k <= ones; k++) logTerm -= Math.log((n - ones + k) / k);
  for (let k = 1; k <= runs; k++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log(((ones - k) * (n - ones + 1 - k)) / (k * (k + 1)));
  }
  return chance;
}

/** Bound the chance that independent draws give batches as unlike as these. */
function chanceOfBatches(above, share) {
  const count = Math.min(32, above.length);
  const start = (i) => i * Math.floor(above.length / count) + Math.min(i, above.length % count);
  let squares = 0;
  for (let i = 0; i < count; i++) {
    const batch = above.subarray(start(i), start(i + 1));
    const counts = [sum(batch), batch.length, share];
    squares += normalScore(Math.min(atMost(...counts), atLeast(...counts))) ** 2;
  }
  return gammaTails(count / 2, squares / 2)[1];
}

/** Test values in their order: by runs for short memory, by batches for long. */
export function isPlainlyDependent(values) {
  const [n, ordered] = [values.length, values.slice().sort()];
  const middle = (ordered[(n - 1) >> 1] + ordered[n >> 1]) / 2;
  const above = values.map(ordered[n - 1] > middle ? (x) => x > middle : (x) => x === middle);
  const ones = sum(above);
  if (ones === n) return false;
  const runs = sum(above.map((x, i) => x && !above[i - 1]));
  return Math.min(chanceOfRuns(runs, ones, n), chanceOfBatches(above, ones / n)) < FALSE_ALARM;
}

/** Find where the first 16 values come round again, if they are too varied for chance. */
export function startsAgain(values) {
  const first = values.subarray(0, 16);
  if (new Set(first).size < 12 || values.length < 32) return 0;
  const place = values.findIndex((_, i) => i > 0 && first.every((x, j) => values[i + j] === x));
  return Math.max(place, 0);
}

/** Give the Fourier transform of real values, whose number is a power of 2. */
function fourier(values) {
  const n = values.length;
  const blank = () => new Float64Array(n);
  let [re, im, nextRe, nextIm] = [values.slice(), blank(), blank(), blank()];
  // Stockham's order: each pass merges pairs of transforms, with no shuffle at the end.
  for (let stride = n / 2; stride >= 1; stride /= 2) {
    for (let start = 0; start < n / 2; start += stride) {
      const angle = (-2 * Math.PI * start) / n;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      for (let to = start; to < start + stride; to++) {
        const even = to + start;
        const oddRe = cos * re[even + stride] - sin * im[even + stride];
        const oddIm = sin * re[even + stride] + cos * im[even + stride];
        nextRe[to] = re[even] + oddRe;
        nextIm[to] = im[even] + oddIm;
        nextRe[to + n / 2] = re[even] - oddRe;
        nextIm[to + n / 2] = im[even] - oddIm;
      }
    }
    [re, im, nextRe, nextIm] = [nextRe, nextIm, re, im];
  }
  return [re, im];
}

/** Give a chain's autocorrelation time by Geyer's sequence, and the lags that it adds up. */
export function memoryOf(chain, { mean, sd }) {
  const n = chain.length;
  if (!sd) return { time: n, lags: n };
  const padded = new Float64Array(2 ** Math.ceil(Math.log2(2 * n)));
  padded.set(chain.map((x) => (x - mean) / sd));
  const [re, im] = fourier(padded);
  // The spectrum is real and even, so its inverse transform is its transform, but for scale.
  const [covariances] = fourier(re.map((x, i) => x * x + im[i] * im[i]));
  let [time, lags, pair] = [-1, 0, Infinity];
  for (; lags + 1 < n; lags += 2) {
    pair = Math.min(pair, (covariances[lags] + covariances[lags + 1]) / covariances[0]);
    if (pair <= 0) break;
    time += 2 * pair;
  }
  return { time: Math.min(Math.max(time, 1), n), lags };
}
