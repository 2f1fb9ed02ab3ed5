// Rough checks of the values. They only order a question's answers, and the reader still chooses.

import { moments, sum } from "../maths/moments.js";

export const SHORTEST_CHAIN = 10; // fewer steps cannot show a chain's autocorrelation
// Independent values give a ratio of 1, and a chain gives 1 minus its autocorrelation.
const CHAIN_RATIO = 0.6;

/** Say whether neighbours in each series are closer than its other values, or the name says so. */
export function looksLikeChains(series, name) {
  const squaredSteps = (x) => sum(x.slice(1).map((value, i) => (value - x[i]) ** 2));
  const ifIndependent = (x) => 2 * x.length * moments(x).sd ** 2;
  const lists = series.map((x) => x.filter(Number.isFinite)).filter((x) => x.length > 1);
  const ratio = sum(lists.map(squaredSteps)) / sum(lists.map(ifIndependent));
  return ratio < CHAIN_RATIO || /chain|walker/i.test(name);
}

/** Say whether several series could measure one thing: their ranges overlap. */
export function overlap(series) {
  const ranges = series.map((x) => moments(x.filter(Number.isFinite)));
  const highestStart = ranges.reduce((most, { least }) => Math.max(most, least), -Infinity);
  return ranges.every(({ greatest }) => greatest >= highestStart);
}
