// Turn the chosen cells into numbers. One decimal mark and one unit must fit them all.

import { commonest, most } from "../lists.js";
import { moments } from "../maths/moments.js";
import { ask, Doubt, leaveOut } from "../pilot/doubt.js";
import { FITS, MISSING, partsOf, toNumber, TRUTH } from "./cells.js";

function decimalMark(numbers, known, choices) {
  const [points, commas] = [".", ","].map((x) => numbers.filter((n) => FITS[x].test(n.digits)));
  if (points.length !== commas.length) return points.length > commas.length ? "." : ",";
  const x = points.find(({ digits }) => /[.,]/.test(digits) && FITS[","].test(digits));
  if (!x || known) return ".";
  const [name, own, other] = x.digits.includes(",") ? ["comma", ",", "."] : ["point", ".", ","];
  const [small, large] = [`Decimals: ${toNumber(x, own)}`, `Thousands: ${toNumber(x, other)}`];
  const question = `What does the ${name} in ${x.digits} mean?`;
  return ask(choices, "point", question, { [small]: own, [large]: other });
}

/** Give each cell's number, or the reason why it has none. */
function numbersIn(cells, reading, choices) {
  const [parts, filled] = [cells.map(partsOf), cells.filter((cell) => !MISSING.test(cell))];
  const [numbers, words] = [parts.filter(Boolean), [...new Set(filled.slice(0, 1e5))]];
  if (most(filled, (cell) => TRUTH.test(cell))) {
    return cells.map((x) => (TRUTH.test(x) ? Number(/^[ty]/i.test(x)) : "is not true or false"));
  }
  if (!numbers.length && words.length === 2) {
    const hit = ask(choices, "hit", "Which word counts as 1? The other is 0.", words);
    return cells.map((x) => (words.includes(x) ? Number(x === hit) : "is neither word"));
  }
  if (!numbers.length) throw new Doubt("There are no numbers in this column.", {}, "column");
  const point = (reading.point = choices.point ?? decimalMark(numbers, reading.point, choices));
  const unit = (reading.unit = commonest(numbers.map((x) => x.unit)));
  const dashes = { "Zero, as in accounts": 0, "A missing value": "is a missing value" };
  return parts.map((x, k) => {
    if (/^\P{L}? ?- ?\D?$/u.test(cells[k])) return ask(choices, "dash", "What is a dash?", dashes);
    if (!x) return "has no finite number in this column";
    if (!FITS[point].test(x.digits)) return "has the other decimal mark";
    if (x.unit !== unit && !/^\p{Sc}$/u.test(x.unit + unit)) return "is not in the others’ unit";
    const value = toNumber(x, point);
    return Math.abs(value) <= 1e150 ? value : "is too large to square";
  });
}

/** Say whether a value near the end is the sum or the mean of those above, beyond chance. */
function isTotal(x, k, values) {
  if (k < Math.max(values.length - 8, 4)) return false;
  const { mean, sd, least, greatest } = moments(values.slice(0, k));
  const isSum = Math.abs(x - k * mean) < sd / 20 && Math.abs(x) > 2 * Math.max(greatest, -least);
  const isExact = [mean, k * mean].some((total) => Math.abs(x - total) < sd / 1e4);
  return isSum || (isExact && x % 1 && values.indexOf(x) === k);
}

export function findValues(reading, choices) {
  const { used, rows, column, names, separator } = reading;
  const isRagged = (row) =>
    row.length > names.length ? row.at(-1) : separator === " " && row.length < names.length;
  const numbers = numbersIn(used.map((i) => rows[i][column] ?? ""), reading, choices);
  const found = used.map((i, k) => (isRagged(rows[i]) ? "does not fit the columns" : numbers[k]));
  reading.foundIn = (i) => found[used.indexOf(i)];
  const unread = used.filter((_, k) => typeof found[k] === "string");
  leaveOut(reading, choices, unread, reading.foundIn(unread[0]));
  const values = found.filter((x) => typeof x === "number");
  const first = values.findIndex(isTotal);
  const totals = first < 0 ? [] : reading.used.slice(first);
  leaveOut(reading, choices, totals, "is the sum or the mean of those above", { canKeep: true });
  reading.values = Float64Array.from(values.slice(0, reading.used.length));

  // A summary has percentages for its names, or for the labels of its few rows.
  const labels = column && used.length < 25 ? used.map((i) => rows[i][0]) : [];
  if ([...names, ...labels].filter((x) => /^[\d.]+%$|^(1st|3rd) Q/.test(x))[1]) {
    const advice = "These look like a summary. A plan needs the results themselves: paste those.";
    ask(choices, "results", advice, { "These are the results": true });
  }
}
