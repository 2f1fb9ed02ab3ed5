// Ask about the first and last rows if they look like summary statistics of the other rows.

import { ask, keyFor, strike } from "../pilot/doubt.js";
import { counted, quoted, rowsNamed } from "../words.js";

const MOST_FIGURES = 8; // rows of a summary, at each end
const FEWEST_RESULTS = 4;
const MOST_SAMPLED = 100;
// A true result can equal a figure: among zeros and ones, each is the minimum or the maximum.
// So a match raises a question only if a true result would match less often than this.
const COINCIDENCE = 0.005;
// A further row joins a summary only on evidence this strong, so true results are not swept in.
// A row between two that match need not match itself: it may be a median, or a count.
const EACH_FURTHER_ROW = 30;
const LEAST_CHANCE = 1e-9; // so that one sure match, such as a sum, cannot outweigh the other rows
const FLOAT_ERROR = 1e-12;

const range = (from, length) => Array.from({ length }, (_, i) => from + i);

/** Count the middle values that show how the results are rounded. */
const sampled = (n) => Math.min(Math.max(n - 2 * MOST_FIGURES, FEWEST_RESULTS), MOST_SAMPLED);

/** Add values to a running count, sum and sum of squares, which are taken about a `centre`. */
function including(totals, values) {
  let { n, sum, squares, least, greatest } = totals;
  for (const x of values) {
    n += 1;
    sum += x - totals.centre;
    squares += (x - totals.centre) ** 2;
    least = Math.min(least, x);
    greatest = Math.max(greatest, x);
  }
  return { ...totals, n, sum, squares, least, greatest };
}

/** Give the SD, and each figure as [name, value, how far the results' rounding could move it]. */
function figuresOf({ n, sum, squares, least, greatest, centre }, step) {
  const [mean, spread] = [centre + sum / n, Math.max(squares - sum ** 2 / n, 0)];
  const sd = Math.sqrt(spread / (n - 1));
  const slack = step / Math.sqrt(n); // 3.5 standard errors of a mean of n rounding errors
  const figures = [
    ["sum", n * mean, n * slack],
    ["mean", mean, slack],
    ["standard deviation", sd, slack],
    ["standard deviation", Math.sqrt(spread / n), slack],
    ["minimum", least, 0],
    ["maximum", greatest, 0],
  ];
  return { sd, figures };
}

/** Estimate the chance that a true result would match a figure as the value in place `k` does. */
function chanceOfMatch(values, k, { rounding, slack, sd, beyond, isFiner }) {
  let [equal, near, repeats] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const distance = Math.abs(values[i] - values[k]);
    if (distance <= rounding) equal++;
    if (distance <= sd / 2) near++;
    if (values[i] === values[i - 1]) repeats++;
  }
  // Discount two ties: the value itself, and the result that a minimum or maximum is copied from.
  const byTies = equal - 2;
  // Beyond the results' range, where a sum usually lies, take their tail to be exponential.
  const density = (near * Math.exp(-beyond / sd)) / sd;
  // Few results can have more decimals than all those that were looked at, as 4.03 among counts.
  const byDensity = density * 2 * (isFiner ? rounding / sampled(values.length) : rounding + slack);
  // A chain that stays where it is repeats a value, which may be its minimum or maximum.
  const byStaying = values[k] === values[k - 1] || values[k] === values[k + 1] ? repeats : 0;
  return Math.max(Math.max(byTies, byDensity, byStaying) / values.length, LEAST_CHANCE);
}

/** Give the chance that true results in some `places` would match the others' figures so well. */
function weigh(values, places, totals, steps, step) {
  const { sd, figures } = figuresOf(totals, step);
  const matches = new Map(); // by the figure's name, since a summary gives each figure once
  for (const k of places) {
    const rounding = steps.get(k) / 2 + FLOAT_ERROR * Math.abs(values[k]);
    const isMatch = ([name, x, slack]) =>
      !matches.has(name) && Math.abs(values[k] - x) <= rounding + slack;
    const [name, , slack] = figures.find(isMatch) ?? [];
    if (!name || !sd) continue;
    const beyond = Math.max(values[k] - totals.greatest, totals.least - values[k], 0);
    const room = { rounding, slack, sd, beyond, isFiner: steps.get(k) < step };
    matches.set(name, { name, k, chance: chanceOfMatch(values, k, room) });
  }
  const found = [...matches.values()].sort((a, b) => a.chance - b.chance);
  const jointly = found.reduce((product, { chance }) => product * Math.min(chance, 1), 1);
  return { ...found[0], places, chance: jointly * EACH_FURTHER_ROW ** (places.length - 1) };
}

/**
 * Find the `places` at the ends of `values` that summarise the rest, or give null. The value in
 * place `k` is the figure with this `name`. `stepAt` gives the rounding of a place's value.
 */
export function findSummary(values, stepAt) {
  const n = values.length;
  if (n <= FEWEST_RESULTS) return null;
  const ends = [...new Set([0, n - MOST_FIGURES].flatMap((from) => range(from, MOST_FIGURES)))];
  const edge = ends.filter((k) => k >= 0 && k < n);
  const steps = new Map(edge.map((k) => [k, stepAt(k)]));
  const none = { n: 0, sum: 0, squares: 0, least: Infinity, greatest: -Infinity };
  const middle = values.slice(MOST_FIGURES, -MOST_FIGURES);
  const core = including({ ...none, centre: values[n >> 1] }, middle);
  // A value may have lost its final zeros, so take the finest rounding of many.
  const step = Math.min(...range((n - sampled(n)) >> 1, sampled(n)).map(stepAt));
  let best = { chance: COINCIDENCE };
  for (const above of range(0, MOST_FIGURES + 1)) {
    for (const below of range(0, MOST_FIGURES + 1)) {
      if (n - above - below < FEWEST_RESULTS) continue;
      const places = [...range(0, above), ...range(n - below, below)];
      const rest = edge.filter((k) => !places.includes(k)).map((k) => values[k]);
      const found = weigh(values, places, including(core, rest), steps, step);
      if (found.chance < best.chance) best = found;
    }
  }
  return best.places ? best : null;
}

/** Strike out rows that look like a summary, and ask. The `reason` is said of the `example`. */
export function askAboutSummary(reading, choices, rows, reason, example = rows[0]) {
  const key = keyFor("summary", rows);
  if (!rows.length || choices[key] === false) return;
  strike(reading, rows);
  reading.noted = rows;
  // An empty row that sets a summary apart is no failed run.
  reading.blanks = reading.blanks.filter((i) => i > reading.used[0] && i < reading.used.at(-1));
  const cells = quoted(reading.rows[example].join(" ").trim());
  const finding = `Row ${example + 1}, ${cells}, ${reason}.`;
  const question = rows.length > 1 ? `Are ${rowsNamed(rows)} a summary?` : "Is it a summary?";
  const answers = { [`Leave out ${counted(rows.length, "row")}`]: true, "Keep as results": false };
  ask(choices, key, `${finding} ${question}`, answers);
  reading.notes.push(`Left out ${rowsNamed(rows)}, as a summary.`);
}
