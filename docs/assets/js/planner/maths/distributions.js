// The normal, Student's t and gamma distributions, each computed from the beta distribution.

import { atMost, betaTails, bisect, least } from "../../binomial.js";

/** Give both tails of Gamma(shape) at x. It is the limit of b times Beta(shape, b). */
export function gammaTails(shape, x) {
  const b = 1e24;
  return betaTails(shape, b, x / (b + x), b / (b + x));
}

export const gammaQuantile = (shape, p) =>
  bisect((x) => gammaTails(shape, x)[0] > p, 0, 2 * shape + 100);

export function normalAbove(z) {
  const tail = gammaTails(0.5, z ** 2 / 2)[1] / 2;
  return z > 0 ? tail : 1 - tail;
}

/** Find the z whose upper normal tail has probability `tail`, which must be at most 0.5. */
export const normalScore = (tail) =>
  tail >= 0.5 ? 0 : bisect((z) => normalAbove(z) < tail, 0, 40);

export const zValue = (level) => normalScore((1 - level) / 2);

export function tValue(level, df) {
  const outside = (t) => betaTails(df / 2, 0.5, df / (df + t * t), (t * t) / (df + t * t))[0];
  return bisect((t) => outside(t) < 1 - level, 0, 1e17);
}

/** Give the chance that a noncentral t is above `critical`, as a Poisson mixture of beta tails. */
export function noncentralAbove(critical, df, shift) {
  // Past this the series is long, and the normal part's own spread is too small to matter.
  if (shift > 50) return gammaTails(df / 2, (df * (shift / critical) ** 2) / 2)[0];
  const [mean, square] = [shift ** 2 / 2, critical ** 2];
  const reach = 9 * Math.sqrt(mean) + 20;
  const atLeast = (count) => (count ? gammaTails(count, mean)[0] : 1);
  let total = 0;
  for (let j = Math.max(Math.floor(mean - reach), 0); j < mean + reach; j += 0.5) {
    const [tail] = betaTails(df / 2, j + 0.5, df / (df + square), square / (df + square));
    total += ((atLeast(j) - atLeast(j + 1)) * tail) / 2;
  }
  return total;
}

export const binomialQuantile = (p, n, chance) => least((k) => atMost(k - 1, n, chance) >= p) - 1;
