// Tests on a student's runs that stay valid when they are repeated after every new run.
//
// Each is a likelihood ratio, averaged over alternatives. For normal runs it is a martingale
// under its hypothesis, so by Ville's inequality it ever reaches 1 / risk with a chance of at
// most `risk`.

// The risk of each test that can fail right code. contributing.md adds the risks up.
export const TO_FAIL = 1 / 10_000;
export const TO_CLEAR = 1 / 100; // the risk of stopping early on a fault just past what is allowed

const PRIOR = 10; // the variance of the bias over the alternatives, in squared standard errors
export const ROUNDING = 1e-12; // a relative standard deviation this small is only rounding error
const RATIOS = [1.15, 1.3, 1.6, 2.5, 10]; // the alternatives for a standard deviation

export const mean = (values) => values.reduce((sum, x) => sum + x, 0) / values.length;

/** Give the number of values, their mean, and their standard deviation, which is 0 if they agree. */
export function summarise(values) {
  const [n, centre] = [values.length, mean(values)];
  const squares = n * mean(values.map((x) => (x - centre) ** 2));
  const sd = Math.sqrt(squares / Math.max(n - 1, 1));
  return { n, centre, sd: sd > ROUNDING * Math.abs(centre) ? sd : 0 };
}

/** Bound the error of the mean of n runs. Give Infinity if the runs are too few or all equal. */
export function studentMargin({ n, sd }, risk) {
  const k = 1 + n * PRIOR;
  const q = (k / risk ** 2) ** (1 / n);
  return sd && q < k ? sd * Math.sqrt((((n - 1) / n) * (q - 1)) / (1 - q / k)) : Infinity;
}

function favours(ratios, { n, sd }, limit, risk) {
  const logRatio = (c) => (n - 1) * (((sd / limit) ** 2 * (1 - 1 / c ** 2)) / 2 - Math.log(c));
  return mean(ratios.map((c) => Math.exp(logRatio(c)))) >= 1 / risk;
}

/** Say whether the runs show that their true standard deviation is above `limit`. */
export const sdAbove = (...given) => favours(RATIOS, ...given);

/** Say whether they show that it is below. */
export const sdBelow = (...given) => favours(RATIOS.map((c) => 1 / c), ...given);
