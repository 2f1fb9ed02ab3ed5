// Turn the chosen cells into numbers. One decimal mark and one unit must fit them all.

import { commonest, most } from "../lists.js";
import { moments } from "../maths/moments.js";
import { ask, Doubt, leaveOut } from "../pilot/doubt.js";
import { quoted } from "../words.js";
import { FITS, MISSING, partsOf, toNumber, TRUTH } from "./cells.js";

function decimalMark(numbers, known, choices) {
  const [points, commas] = [".", ","].map((x) => numbers.filter((n) => FITS[x].test(n.digits)));
  if (points.length !== commas.length) return points.length > commas.length ? "." : ",";
  const doubtful = points.find((x) => /[.,]/.test(x.digits) && FITS[","].test(x.digits));
  if (!doubtful || known) return ".";
  const [own, other] = doubtful.digits.includes(",") ? ",." : ".,";
  const question = `What does the ${own === "," ? "comma" : "point"} in ${doubtful.digits} mean?`;
  const meaning = (name, mark) => [`${name}: ${toNumber(doubtful, mark)}`, mark];
  const answers = [meaning("Decimals", own), meaning("Thousands", other)];
  return ask(choices, "point", question, Object.fromEntries(answers));
}

/** Give each cell's number, or the reason why it has none. */
function numbersIn(cells, reading, choices) {
  const [parts, filled] = [cells.map(partsOf), cells.filter((cell) => !MISSING.test(cell))];
  const [numbers, words] = [parts.filter(Boolean), [...new Set(filled.slice(0, 1e5))]];
  if (most(filled, (cell) => TRUTH.test(cell))) {
    return cells.map((x) => (TRUTH.test(x) ? Number(/^[ty]/i.test(x)) : "is not true or false"));
  }
  if (!numbers.length && words.length === 2 && cells[2]) {
    const options = Object.fromEntries(words.map((word) => [quoted(word), word]));
    const hit = ask(choices, "hit", "Which word counts as 1? The other is 0.", options);
    return cells.map((x) => (words.includes(x) ? Number(x === hit) : "is neither word"));
  }
  if (!numbers.length) throw new Doubt("There are no numbers in this column.", {}, "column");
  const point = (reading.point = choices.point ?? decimalMark(numbers, reading.point, choices));
  const unit = (reading.unit = commonest(numbers.map((x) => x.unit)));
  const isZero = (cell) =>
    /^\P{L}? ?- ?\D?$/u.test(cell) &&
    ask(choices, "dash", "What is a dash?", { "Zero, as in accounts": true, Missing: false });
  return parts.map((x, k) => {
    if (!x) return isZero(cells[k]) ? 0 : "has no finite number in this column";
    if (!FITS[point].test(x.digits)) return "has the other decimal mark";
    if (x.unit !== unit && !/^\p{Sc}$/u.test(x.unit + unit)) return "is not in the others’ unit";
    const value = toNumber(x, point);
    return Math.abs(value) <= 1e150 ? value : "is too large to square";
  });
}

/** Find a value near the end that is the sum or the mean of those above, beyond chance. */
function startOfTotals(values) {
  for (let k = Math.max(values.length - 8, 4); k < values.length; k++) {
    const [{ mean, sd, least, greatest }, x] = [moments(values.slice(0, k)), values[k]];
    const isSum = Math.abs(x - k * mean) < sd / 20 && Math.abs(x) > 2 * Math.max(greatest, -least);
    const isExact = [mean, k * mean].some((total) => Math.abs(x - total) < sd / 1e4);
    if (isSum || (isExact && x % 1 && values.indexOf(x) === k)) return k;
  }
  return values.length;
}

export function findValues(reading, choices) {
  const { used, rows, column, names, separator } = reading;
  const isRagged = (row) =>
    row.length > names.length ? row.at(-1) : separator === " " && row.length < names.length;
  const found = numbersIn(used.map((i) => rows[i][column] ?? ""), reading, choices);
  used.forEach((i, k) => isRagged(rows[i]) && (found[k] = "does not fit the columns"));
  reading.foundIn = (i) => found[used.indexOf(i)];
  const unread = used.filter((_, k) => typeof found[k] === "string");
  leaveOut(reading, choices, unread, reading.foundIn(unread[0]));
  const values = found.filter((x) => typeof x === "number");
  const totals = reading.used.slice(startOfTotals(values));
  leaveOut(reading, choices, totals, "is the sum or the mean of those above", { canKeep: true });
  reading.values = Float64Array.from(values.slice(0, reading.used.length));

  // A few values that rise under names, or stand by several percentages, are quantiles.
  const labels = column && used.length > 3 && used.length < 25 ? used.map((i) => rows[i][0]) : [];
  const isRising = labels.length > 4 && values.filter((x, k) => x < values[k - 1]).length < 2;
  const percentages = [...names, ...labels].filter((x) => /^[\d.]+%$/.test(x));
  if (percentages[1] || (isRising && !most(labels, partsOf))) {
    const advice = "These look like a summary. A plan needs the results themselves: paste those.";
    ask(choices, "results", advice, { "These are the results": true });
  }
}
