// Count a run's draws, in an exercise that asks the student to choose how many to make.
//
// The spread of a few slow runs cannot distinguish 16,000 draws from 38,000, so Check counts the
// draws in two other ways:
// - A proportion of N draws is a fraction whose denominator divides N.
// - A draw uses a known number of random numbers, if it is made just as the question describes.

import { numbersIn } from "./survey.mjs";

// The hits and N may share a factor, which hides it from the denominator. The likeliest factor,
// 2, is shared in every one of this many runs less than once in 10,000 checks.
export const RUNS_TO_COUNT = 14;
const NEARLY_WHOLE = 1e-8; // allows for the rounding of a sum, and seldom passes a non-fraction
const MOST_DECIMALS = 8; // that a student would round to

/** Use continued fractions to find the smallest q ≤ `most` that makes q x whole, or Infinity. */
function denominator(x, most) {
  let [previous, q, rest] = [0, 1, x];
  while (q <= most) {
    if (Math.abs(q * x - Math.round(q * x)) < NEARLY_WHOLE) return q;
    rest = 1 / (rest - Math.floor(rest));
    [previous, q] = [q, Math.floor(rest) * q + previous];
  }
  return Infinity;
}

const gcd = (a, b) => (b ? gcd(b, a % b) : a);

function commonDenominator(estimates, most) {
  let common = 1;
  for (const x of estimates) {
    const q = denominator(x, most);
    if (q <= most) common *= q / gcd(common, q);
    if (q > most || common > most) return Infinity;
  }
  return common;
}

const isDirect = ({ plan }, calls) => calls.every(({ name }) => name.match(plan.functions));

/** Give the most draws that a run can have made. A shortcut may make a draw from one number. */
export function mostDraws(exercise, calls) {
  const each = isDirect(exercise, calls) ? exercise.numbersPerDraw : 1;
  return Math.floor(numbersIn(calls) / each);
}

/**
 * Count the draws of a run. The result is one of these:
 * - { draws, isExact }. An inexact `draws` is enough for the plan only if the true count is.
 * - { isPending: true }, while more runs may reveal the count.
 * - { isRounded: true }, if rounding hides the count.
 * - {}, if the estimates are not proportions of the draws, as in importance sampling.
 */
export function countDraws(exercise, estimates, calls) {
  const needed = exercise.plan.draws;
  const most = mostDraws(exercise, calls);
  const least = commonDenominator(estimates, most);
  const isProportion = least <= most;
  const hasFewDecimals = estimates.every((x) => x === Number(x.toFixed(MOST_DECIMALS)));

  if (isProportion && least >= needed) return { draws: least, isExact: least === most };
  if (isProportion && isDirect(exercise, calls)) {
    if (least === most) return { draws: most, isExact: true };
    if (most < needed && !hasFewDecimals) return { draws: most, isExact: false };
  }
  if (!isProportion && !hasFewDecimals) return {};
  if (estimates.length < RUNS_TO_COUNT) return { isPending: true };

  const isPowerOfTen = Number.isInteger(Math.log10(least));
  if (isProportion && !(isPowerOfTen && least < most)) return { draws: least, isExact: true };
  if (isDirect(exercise, calls) && most >= needed) return { draws: most, isExact: false };
  return { isRounded: true };
}
