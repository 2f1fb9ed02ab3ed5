// Find a table's heading, and the column that holds the results.

import { commonest, isCounter, most } from "../lists.js";
import { ask } from "../pilot/doubt.js";
import { quoted } from "../words.js";
import { isValue, MISSING, patternOf } from "./cells.js";

const isNumber = (cell) => isValue(cell) && /\d/.test(cell); // “t” may be a name

/** Count the rows down to the heading: the last row of words above the first row of values. */
function depthOfHeading(rows) {
  const later = rows.slice(rows.length >> 2).reverse();
  const columns = [...Array(commonest(later.map((row) => row.length))).keys()];
  const usual = columns.map((j) => commonest(later.map((row) => patternOf(row[j]))));
  const fits = (row) => (j) => patternOf(row[j]) === usual[j] || MISSING.test(row[j]);
  const numeric = columns.filter((j) => usual[j][0] === "9" && most(later, (row) => fits(row)(j)));
  if (!numeric.length) return rows.slice(1).some(([first]) => first === rows[0][0]) ? 0 : 1;
  const start = rows.findIndex((row) => numeric.every(fits(row)) && numeric.some((j) => row[j]));
  // A run that failed may have only words too, but they come again below.
  const isName = (x, j) => !x || !(isNumber(x) || rows.slice(start).some((row) => row[j] === x));
  const depth = rows.slice(0, Math.max(start, 0)).findLastIndex((row) => row.every(isName)) + 1;
  // R and pandas print no name over their row names.
  const hasCorner = !rows[0][0] && rows[1][0] && !/\.\d/.test(rows[0]);
  return depth || (hasCorner || start > 0 ? 1 : 0);
}

/** Say whether a column starts with a whole number, such as 2024, unlike the numbers below it. */
function startsOddly([top, ...cells]) {
  const rest = cells.map((cell) => parseFloat(cell.replace(",", "."))).filter(Number.isFinite);
  const [low, high] = [Math.min(...rest), Math.max(...rest)];
  const isFar = Math.max(low - top, top - high) > (high - low) * (2 + 60 / rest.length);
  return /^\d+$/.test(top) && low < high && (isFar || !most(rest, Number.isInteger));
}

/** Give the reading its `heading`, `names` and `column`. */
export function findColumn(reading, choices) {
  const top = reading.used.slice(0, 1000).map((i) => reading.rows[i]);
  const start = choices.heading === false ? 0 : depthOfHeading(top) || (choices.heading ? 1 : 0);
  const width = commonest(top.slice(start).map((row) => row.length)) ?? 1;
  reading.heading = reading.used.splice(0, start).at(-1);
  // Pandas names its index on the line below its columns' names.
  const heading = top[start - 1]?.map((name, j) => name || top[start - 2]?.[j] || "") ?? [];
  // A name short is R's way with row names, but in a plain CSV a decimal comma has split a cell.
  const isShort = start && heading.length === width - 1;
  const isSplit = isShort && reading.separator === "," && reading.point;
  const isTitle = reading.separator === " " && heading.length > width;
  const names = isTitle ? [] : isShort && !isSplit ? ["", ...heading] : heading;
  const columns = [...Array(isSplit ? names.length : Math.max(width, names.length)).keys()];
  const cells = columns.map((j) => top.slice(start).map((row) => row[j] ?? ""));
  reading.names = columns.map((j) => names[j] || `column ${j + 1}`);
  reading.counters = columns.filter((j) => width > 1 && isCounter(cells[j]));

  const isIndex = (j) => reading.counters.includes(j) || (!j && width > 1 && names[0] === "");
  const isNumeric = (j) => most(cells[j].filter((x) => !MISSING.test(x)), isValue);
  const numeric = columns.filter((j) => !isIndex(j) && isNumeric(j));
  const options = numeric.length ? numeric : columns;
  const example = (j) => cells[j].find(Boolean)?.slice(0, 12);
  const answers = options.map((j) => [`${reading.names[j]} (${example(j)}, …)`, j]);
  if (!start) answers.push(["All of them, row by row", "all"]);
  const which = () => ask({}, "column", "Which column is your pilot?", Object.fromEntries(answers));
  reading.column = columns[choices.column] ?? (options.length > 1 ? which() : options[0]);

  // Pandas heads columns that have no names with 0, 1, 2.
  const isOdd = top[0].every((x, j) => x === `${j}`) || startsOddly(cells[reading.column]);
  const first = start ? names.find(isNumber) : top[0][reading.column];
  if (start ? names[0] && first : isOdd && !reading.isVector) {
    const question = `Is ${quoted(first)}, at the top, a heading or a result?`;
    ask(choices, "heading", question, { "A heading": true, "A result": false });
  }
}
