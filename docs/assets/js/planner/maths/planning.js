// How many draws are enough, as in mcdoc.planning. Each plan is { n, isExact }: it is not
// exact if rounding errors, here or in SciPy, could have moved n.

import { atMost, bisect, drawsNeeded, isClearCut, least, MAX_DRAWS } from "../../binomial.js";
import { noncentralAbove, normalAbove, normalScore, tValue, zValue } from "./distributions.js";

export function forProbability(p, error, level) {
  const n = drawsNeeded(p, error, level);
  return { n, isExact: n < Infinity && isClearCut(n, p, error, level) };
}

/** Round up a number of draws that is known to a relative error of `noise`. */
export function roundUp(draws, { atLeast = 1, noise = 1e-13 } = {}) {
  const [n, fewest, most] = [0, -noise, noise].map((shift) =>
    Math.max(Math.ceil(draws * (1 + shift)), atLeast),
  );
  return { n: n <= MAX_DRAWS ? n : Infinity, isExact: fewest === most };
}

export const forMean = (sd, error, z, noise) =>
  roundUp((z * (sd / error)) ** 2, { atLeast: 2, noise });

/** Give the numerator and denominator of the decimal that was typed. */
function fraction(x) {
  const [, first, rest, exponent] = /(\d)\.?(\d*)e(.*)/.exec(x.toExponential());
  const power = BigInt(exponent - rest.length);
  const digits = BigInt(first + rest);
  return power < 0 ? [digits, 10n ** -power] : [digits * 10n ** power, 1n];
}

/** Use exact integers, so that a rounding error cannot turn (0.2 / 0.005)² = 1,600 into 1,601. */
export function forStandardError(sd, se) {
  const [[a, b], [c, d]] = [fraction(sd), fraction(se)];
  const [above, below] = [(a * d) ** 2n, (b * c) ** 2n];
  return roundUp(Number((above + below - 1n) / below), { atLeast: 2, noise: 0 });
}

/** The exact binomial test's power zigzags as n grows. Give the smooth curve along its dips. */
export function powerToDetect(nominal, actual, n, level) {
  if (actual > nominal) [nominal, actual] = [1 - nominal, 1 - actual];
  const critical = bisect((k) => atMost(k, n, nominal) > (1 - level) / 2, -1, n);
  return atMost(critical - 1, n, actual);
}

export function toDetect(nominal, actual, power, level) {
  const surplus = (n) => powerToDetect(nominal, actual, n, level) - power;
  const n = least((size) => surplus(size) >= 0);
  const isExact = n < 1e9 && surplus(n) > 1e-10 && (n === 1 || surplus(n - 1) < -1e-10);
  return { n, isExact };
}

/** Plan Student's t test of paired differences, from one SD, or Welch's test from two. */
export function tTest({ gap, sds, power, level }) {
  const spread = Math.hypot(...sds);
  const shares = sds.reduce((total, sd) => total + (sd / spread) ** 4, 0);
  function powerAt(n) {
    const df = (Math.max(n, 2) - 1) / shares;
    return noncentralAbove(tValue(level, df), df, (gap / spread) * Math.sqrt(n));
  }
  const n = least((size) => size > 1 && powerAt(size) >= power);
  const isClear = (size) => size < 2 || Math.abs(powerAt(size) - power) > 1e-9;
  return { n, isExact: n < Infinity && isClear(n) && isClear(n - 1), powerAt };
}

/** Plan a normal test, from one draw's variance under the null hypothesis and the alternative. */
export function normalTest({ gap, ifEqual, actual, power, level }) {
  const [z, zPower] = [zValue(level), normalScore(1 - power)];
  const [sdIfEqual, sd] = [Math.sqrt(ifEqual), Math.sqrt(actual)];
  return {
    z,
    zPower,
    draws: ((z * sdIfEqual + zPower * sd) / gap) ** 2,
    powerAt: (n) => normalAbove(Math.min(Math.max((z * sdIfEqual - gap * n ** 0.5) / sd, -9), 9)),
  };
}
