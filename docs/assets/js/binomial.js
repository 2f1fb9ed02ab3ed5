// Binomial tails and Clopper-Pearson planning, as in mcdoc. Counts need not be whole.

export const MAX_DRAWS = 1e15;

/** Give what Stirling's formula leaves out of log(x!). */
function stirlingError(x) {
  if (x < 15) return stirlingError(x + 1) + (x + 0.5) * Math.log1p(1 / x) - 1;
  const r = 1 / x ** 2;
  return (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / x;
}

/** Give log(ratio) - (ratio - 1). The caller knows both accurately. */
function logLessLinear(ratio, t) {
  if (Math.abs(t) > 0.01) return Math.log(ratio) - t;
  let sum = 0;
  for (let power = 9; power >= 2; power--) sum = 1 / power - t * sum;
  return -t * t * sum;
}

/** Give both tails of Beta(a, b) at x. Passing y = 1 - x as well keeps its digits. */
export function betaTails(a, b, x, y) {
  const gap = a * y - b * x; // how far x is below the mean, times a + b
  const n = a + b;
  if (x === 0 || y === 0) return [x, y];
  // The continued fraction converges quickly only on one side.
  if (gap + y - x < 0) return betaTails(b, a, y, x).reverse();
  const exponent =
    a * logLessLinear((n * x) / a, -gap / a) + b * logLessLinear((n * y) / b, gap / b);
  const stirling = stirlingError(n) - stirlingError(a) - stirlingError(b);
  const front = Math.sqrt((a * b) / (2 * Math.PI * n)) * Math.exp(exponent + stirling);

  // Lentz's method: each further term multiplies the fraction by c * d, which tends to 1.
  let fraction = (a * (gap + 1)) / (a + 1);
  for (let m = 1, c = fraction, d = 0; Math.abs(c * d - 1) > 1e-15 && m < 1e6; m++) {
    const share = (m * (b - m) * x) / (a + 2 * m - 1);
    const above = (share * (a + m - 1) * (n + m - 1) * x) / (a + 2 * m - 1);
    const below = m + share + ((a + m) * (gap + 1 + m * (1 + y))) / (a + 2 * m + 1);
    d = 1 / (below + above * d);
    c = below + above / c;
    fraction *= c * d;
  }
  return [front / fraction, 1 - front / fraction];
}

export const atLeast = (k, n, p) => (k <= 0 ? 1 : betaTails(k, n - k + 1, p, 1 - p)[0]);
export const atMost = (k, n, p) =>
  k <= -1 ? 0 : k >= n ? 1 : betaTails(k + 1, n - k, p, 1 - p)[1];

/** Find the point between low and high at which `past` turns true. */
export function bisect(past, low, high, middleOf = (a, b) => (a + b) / 2) {
  for (let i = 0; i < 200; i++) {
    const middle = middleOf(low, high);
    if (middle === low || middle === high) break;
    if (past(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** Find the first whole number that is enough, or Infinity if it is past the limit. */
export function least(enough) {
  let high = 1;
  while (!enough(high)) {
    if (high === MAX_DRAWS) return Infinity;
    high = Math.min(2 * high, MAX_DRAWS);
  }
  return bisect(enough, Math.floor(high / 2), high, (a, b) => Math.floor((a + b) / 2));
}

/** Give the Clopper-Pearson interval when a share p of n draws are hits. */
export function limits(p, n, level) {
  const [k, tail] = [p * n, (1 - level) / 2];
  const low = k === 0 ? 0 : bisect((x) => atLeast(k, n, x) > tail, 0, p);
  const high = k === n ? 1 : bisect((x) => atMost(k, n, x) < tail, p, 1);
  return [low, high];
}

/** Give half the length of that interval. */
export function margin(p, n, level) {
  const [low, high] = limits(p, n, level);
  return (high - low) / 2;
}

export const drawsNeeded = (p, error, level) => least((n) => margin(p, n, level) <= error);

/** Say whether rounding errors, here or in SciPy, are too small to have moved the answer n. */
export function isClearCut(n, p, error, level) {
  const noise = 1e-14 * p + 1e-11 * error;
  const misses = n === 1 || margin(p, n - 1, level) > error + noise;
  return misses && margin(p, n, level) < error - noise;
}
