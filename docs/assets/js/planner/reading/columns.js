// Find a table's heading, and the column that holds the results.

import { commonest, isCounter, most, tally } from "../lists.js";
import { ask } from "../pilot/doubt.js";
import { quoted } from "../words.js";
import { isValue, MISSING, partsOf, patternOf } from "./cells.js";

/** Find the heading, or give -1. It is above the first row that fits the columns of values. */
function placeOfHeading(rows) {
  const later = rows.slice(rows.length >> 2);
  const columns = [...Array(commonest(later.map((row) => row.length))).keys()];
  const usual = columns.map((j) => commonest(later.map((x) => patternOf(x[j])).reverse()));
  const numeric = columns.filter((j) => usual[j].startsWith("9"));
  if (!numeric.length) return rows.slice(1).some(([first]) => first === rows[0][0]) ? -1 : 0;
  // R and pandas print no name over their row names.
  if (!rows[0][0] && rows.slice(1).every(([first]) => first) && !/\.\d/.test(rows[0])) return 0;
  const fits = (row) => (j) => patternOf(row[j]) === usual[j] || MISSING.test(row[j]);
  const start = rows.findIndex((row) => numeric.every(fits(row)) && numeric.some((j) => row[j]));
  const words = rows.slice(0, Math.max(start, 0)).map((row) => row.filter((x) => x && !isValue(x)));
  return words.findLastIndex((x) => words.every((other) => x.length >= other.length));
}

/** Say whether a column starts with a name such as 0 or 2024, unlike the numbers below it. */
function startsOddly([top, ...cells]) {
  const rest = cells.map((cell) => parseFloat(cell.replace(",", "."))).filter(Number.isFinite);
  const [low, high] = [Math.min(...rest), Math.max(...rest)];
  const ranges = Math.max(low - top, top - high) / (high - low);
  if (top === "0" && !rest.some(Number.isInteger)) return rest.length > 0;
  return /^\d+$/.test(top) && low < high && ranges > (top === "0" ? 0 : 2) + 60 / rest.length;
}

/** Give the reading its `heading`, `names` and `column`. */
export function findColumn(reading, choices) {
  const top = reading.used.slice(0, 1000).map((i) => reading.rows[i]);
  const start = choices.heading === false ? 0 : placeOfHeading(top) + 1 || +(choices.heading ?? 0);
  reading.heading = reading.used.splice(0, start).at(-1);
  // Pandas prints the name of its index on a line of its own.
  const isName = (row) => row?.filter(Boolean).length === 1 && !row.some(isValue);
  if (start && top[start + 1]?.[1] && isName(top[start])) reading.used.shift();
  const [body, heading = []] = [top.slice(start), reading.rows[reading.heading]];
  const width = commonest(body.map((row) => row.length)) ?? 1;
  // A name short is R's way with row names, but in a plain CSV a decimal comma has split a cell.
  const isShort = start && heading.length === width - 1;
  const isSplit = isShort && reading.separator === "," && reading.point;
  const isTitle = reading.separator === " " && heading.length > width;
  const names = isTitle ? [] : isShort && !isSplit ? ["", ...heading] : heading;
  const columns = [...Array(isSplit ? names.length : Math.max(width, names.length)).keys()];
  const cells = columns.map((j) => body.map((row) => row[j] ?? ""));
  reading.names = columns.map((j) => names[j] || `column ${j + 1}`);
  reading.counters = columns.filter((j) => width > 1 && isCounter(cells[j]));

  const isIndex = (j) => reading.counters.includes(j) || (!j && width > 1 && names[0] === "");
  const free = reading.isSeries ? [width - 1] : columns.filter((j) => !isIndex(j));
  const numeric = free.filter((j) => most(cells[j].filter((x) => !MISSING.test(x)), isValue));
  const others = free.filter((j) => cells[j].some(partsOf) || tally(cells[j]).length === 2);
  const options = [numeric, others, [width - 1]].find((list) => list.length);
  const example = (j) => cells[j].find(Boolean)?.slice(0, 12);
  const answers = options.map((j) => [`${reading.names[j]} (${example(j)}, …)`, j]);
  if (!start) answers.push(["All of them, row by row", "all"]);
  const which = () => ask({}, "column", "Which column is your pilot?", Object.fromEntries(answers));
  reading.column = columns[choices.column] ?? (options.length > 1 ? which() : options[0]);

  const first = start ? names[reading.column] : cells[reading.column][0];
  const isOdd = startsOddly(cells[reading.column]) || /^0,1,2\b/.test(top[0]);
  if (start ? first && names.every((x) => x && isValue(x)) : isOdd) {
    const question = `Is ${quoted(first)}, at the top, a heading or a result?`;
    ask(choices, "heading", question, { "A heading": true, "A result": false });
  }
}
