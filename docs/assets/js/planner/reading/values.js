// Account for each chosen cell: it is a result, an empty cell, or a failed run.
// One decimal mark and one unit must fit all the results.

import { commonest, tally } from "../lists.js";
import { ask, Doubt, keyFor } from "../pilot/doubt.js";
import { capitalised, counted, quoted, rowsNamed } from "../words.js";
import { ELLIPSIS, FITS, isMissing, partsOf, stepOf, toNumber, TRUTH } from "./cells.js";
import { askAboutSummary, findSummary } from "./totals.js";

export const BIAS = "Leaving out runs that failed can bias the answer, so correct them if you can.";
const [EMPTY, RAGGED] = ["is empty", "does not fit the columns"];
const DASH = /^\P{L}? ?- ?\D?$/u;
const FLOAT_DIGITS = 18; // 17 digits and a point tell any float from the next
const MOST_SUMMARISED = 4; // columns that are searched for a summary
const LARGEST = 1e150; // whose square is still finite

function decimalMark(numbers, { point: known, separator }, choices) {
  const [points, commas] = [".", ","].map((x) => numbers.filter((n) => FITS[x].test(n.digits)));
  if (points.length !== commas.length) return points.length > commas.length ? "." : ",";
  const x = points.find(({ digits }) => /[.,]/.test(digits) && FITS[","].test(digits));
  // Among numbers such as 755, the mark in 1.214 more likely separates thousands, even in a CSV file.
  const hasWhole = numbers.some(({ digits }) => /^\d{2,3}$/.test(digits));
  if (!x || (known && !(hasWhole && separator === ","))) return ".";
  const [name, own, other] = x.digits.includes(",") ? ["comma", ",", "."] : ["point", ".", ","];
  const answers = [
    [`Decimals: ${toNumber(x, own)}`, own],
    [`Thousands: ${toNumber(x, other)}`, other],
  ];
  if (hasWhole || name === "comma") answers.reverse();
  const question = `What does the ${name} in ${x.digits} mean?`;
  return ask(choices, "point", question, Object.fromEntries(answers));
}

/** Read a column of two words, such as WAHR and FALSCH, in which a few runs may have failed. */
function fromWords(cells, filled, choices) {
  const [first, second, third] = tally(filled);
  if (!second || first[1] < 2 || third?.[1] >= second[1]) {
    throw new Doubt("There are no numbers in this column.", {}, "column");
  }
  const words = [first[0], second[0]];
  const hit = ask(choices, "hit", "Which word counts as 1? The other is 0.", words);
  return cells.map((x) => (words.includes(x) ? Number(x === hit) : "is neither of the two words"));
}

/** Give each cell's number, or the reason why it has none. */
function numbersIn(cells, reading, choices) {
  const filled = cells.filter((cell) => !isMissing(cell));
  const parts = cells.map(partsOf);
  const numbers = parts.filter(Boolean);
  if (filled.filter((cell) => TRUTH.test(cell)).length > Math.max(numbers.length, 1)) {
    return cells.map((x) => (TRUTH.test(x) ? Number(/^[ty]/i.test(x)) : "is not true or false"));
  }
  if (!numbers.length) return fromWords(cells, filled, choices);
  const point = (reading.point = choices.point ?? decimalMark(numbers, reading, choices));
  const unit = (reading.unit = commonest(numbers.map((x) => x.unit)));
  const dashes = { "Zero, as in accounts": 0, "A failed run": "is not a number" };
  return parts.map((x, k) => {
    if (DASH.test(cells[k])) return ask(choices, "dash", "What does a dash mean here?", dashes);
    if (!x) return "is not a finite number";
    if (!FITS[point].test(x.digits)) return "has a different decimal mark from the other values";
    if (x.unit !== unit && !/^\p{Sc}$/u.test(x.unit + unit)) {
      return "has a different unit from the other values";
    }
    const value = toNumber(x, point);
    return Math.abs(value) <= LARGEST ? value : "is too large to square";
  });
}

/** Give what each chosen cell holds, row by row: a number, a reason, or null for no cell at all. */
function account(reading, choices) {
  const { used, rows, columns, width, separator, heading, isVector } = reading;
  const cells = used.flatMap((i) => columns.map((j) => rows[i][j] ?? ""));
  // Vectors, and lines of bare values, may differ in length.
  const mayEndEarly = isVector || (columns.length > 1 && heading === undefined);
  const isShort = (row) => separator === " " && row.length < width && row[0] && !mayEndEarly;
  const isRagged = (row) => (row.length > width ? row.at(-1) : isShort(row));
  return numbersIn(cells, reading, choices).map((found, k) => {
    const [row, j] = [rows[used[Math.floor(k / columns.length)]], columns[k % columns.length]];
    if (choices.flaw && ELLIPSIS.test(cells[k])) return null; // the reader knows of this gap
    if (isRagged(row)) return RAGGED;
    if (cells[k] && cells[k] !== '""') return found;
    if (isVector || (mayEndEarly && j >= row.length)) return null;
    return choices.empty === "zero" ? 0 : EMPTY;
  });
}

/** Name the cells that hold no result, and ask before leaving them out. */
function askAboutGaps(reading, choices, found) {
  const { used, rows, columns } = reading;
  const rowAt = (k) => used[Math.floor(k / columns.length)];
  const gaps = [...found.keys()].filter((k) => typeof found[k] === "string");
  for (const isEmpty of [false, true]) {
    const places = gaps.filter((k) => (found[k] === EMPTY) === isEmpty);
    if (!places.length) continue;
    const [first] = places;
    const named = (reading.noted = [...new Set(places.map(rowAt))]);
    const what = counted(places.length, isEmpty ? "empty cell" : "failed run");
    const [row, rest] = [rows[named[0]], named.slice(1)];
    const text = found[first] === RAGGED ? row.join(" ") : row[columns[first % columns.length]];
    const others = named.length > 1 ? ` A result is also missing in ${rowsNamed(rest)}.` : "";
    const finding = isEmpty
      ? `${capitalised(rowsNamed(named))} ${named.length > 1 ? "have" : "has"} ${what}.`
      : `Row ${named[0] + 1}, ${quoted(text)}, ${found[first]}.${others}`;
    const key = keyFor(what, named);
    const answers = { [`Leave out ${what}`]: { [key]: true } };
    if (isEmpty) answers["Empty means 0"] = { empty: "zero" };
    if (!choices[key]) throw new Doubt(`${finding} ${BIAS}`, answers);
    reading.notes.push(`Left out ${what}, in ${rowsNamed(named)}. That can bias the answer.`);
  }
}

/** Give the `rows` at the ends of a column that summarise it, with an `example`; or null. */
function summaryIn({ rows, used, point, foundAt }, j) {
  const results = used.filter((i) => typeof foundAt(i, j) === "number");
  const values = Float64Array.from(results, (i) => foundAt(i, j));
  const stepAt = (k) => {
    const parts = partsOf(rows[results[k]][j] ?? "");
    // NumPy's savetxt writes more digits than a float has, and they say nothing of its rounding.
    if (parts?.digits.length > FLOAT_DIGITS) return stepOf(partsOf(String(values[k])), ".");
    return parts ? stepOf(parts, point) : 1;
  };
  const found = findSummary(values, stepAt);
  if (!found) return null;
  return { name: found.name, rows: found.places.map((k) => results[k]), example: results[found.k] };
}

/** Ask about a summary. Under several columns, a match in just one of them is chance. */
function askAboutEnds(reading, choices) {
  const columns = reading.columns.slice(0, MOST_SUMMARISED);
  const summaries = columns.map((j) => summaryIn(reading, j)).filter(Boolean);
  if (summaries.length < Math.min(columns.length, 2)) return;
  const [{ rows, name, example }] = summaries;
  askAboutSummary(reading, choices, rows, `equals the ${name} of the other rows`, example);
}

/** Give the reading `foundAt(row, column)`, and narrow `used` to the rows with a result. */
export function findValues(reading, choices) {
  const { used, rows, columns, names } = reading;
  const found = account(reading, choices);
  const starts = new Int32Array(rows.length).fill(-columns.length);
  used.forEach((i, k) => (starts[i] = k * columns.length));
  const offsets = new Map(columns.map((j, k) => [j, k]));
  reading.foundAt = (i, j) => found[starts[i] + offsets.get(j)];
  askAboutGaps(reading, choices, found);
  askAboutEnds(reading, choices);
  const hasResult = (i) => columns.some((j) => typeof reading.foundAt(i, j) === "number");
  reading.used = reading.used.filter(hasResult);

  // A summary has percentages for its names, or for the labels of its few rows.
  const labels = columns[0] && used.length < 25 ? used.map((i) => rows[i][0]) : [];
  if ([...names, ...labels].filter((x) => /^[\d.]+%$|^(1st|3rd) Q/.test(x))[1]) {
    const advice = "These look like summary statistics. Paste the individual results instead.";
    ask(choices, "results", advice, { "These are the results": true });
  }
}
