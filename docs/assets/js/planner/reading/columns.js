// Find a table's heading, and the column that holds the results.

import { commonest, isCounter, most } from "../lists.js";
import { moments } from "../maths/moments.js";
import { ask } from "../pilot/doubt.js";
import { isValue, MISSING, patternOf } from "./cells.js";

/** Count the rows down to the heading: the last row above the values with no cell like theirs. */
function depthOfHeading(rows, numeric, hasHeading) {
  if (hasHeading === false) return 0;
  const start = rows.findIndex((row) => numeric.every((j) => isValue(row[j] ?? ""))) || 1;
  const isName = (x, j) => !x || rows.slice(start).every((y) => patternOf(y[j]) !== patternOf(x));
  const namesIndex = (row, i) => rows[i - 1]?.[0] === "" && row.length < rows[i - 1].length;
  const isHeading = (row, i) => row.every(isName) || namesIndex(row, i);
  const depth = rows.slice(0, start).findLastIndex(isHeading) + 1;
  const isNumbered = !rows[0][0] && !/\.\d/.test(rows[0]); // as pandas may number its columns
  return depth || (hasHeading || isNumbered ? 1 : 0);
}

/** Say whether a column starts with a whole number, such as 2024, unlike the numbers below it. */
function startsOddly([top, ...cells]) {
  const rest = cells.map((cell) => parseFloat(cell.replace(",", "."))).filter(Number.isFinite);
  const { mean, sd } = moments(rest);
  const isFar = Math.abs(top - mean) > (8 + 150 / rest.length) * sd;
  return /^\d+$/.test(top) && sd > 0 && (isFar || !most(rest, Number.isInteger));
}

/** Give the reading its `heading`, `names` and `column`. */
export function findColumn(reading, choices) {
  const top = reading.used.slice(0, 1000).map((i) => reading.rows[i]);
  const columns = [...Array(commonest(top.map((row) => row.length))).keys()];
  const cells = columns.map((j) => top.map((row) => row[j] ?? ""));
  const later = (j) => cells[j].slice(top.length >> 2).filter((x) => !MISSING.test(x));
  const numeric = columns.filter((j) => most(later(j), isValue));
  const depth = depthOfHeading(top, numeric, choices.heading);
  reading.heading = reading.used.splice(0, depth).at(-1);
  // Pandas names its index on the line below its columns' names.
  const [own = [], above = []] = [top[depth - 1], top[depth - 2]];
  const names = above.length === columns.length ? above.map((x, j) => own[j] || x) : [...own];
  // R has no name for its row names, but in a plain CSV a decimal comma has split a cell.
  const isShort = depth && names.length === columns.length - 1;
  if (isShort && reading.separator === "," && reading.point) columns.pop();
  else if (isShort) names.unshift("");
  reading.names = columns.map((j) => names[j] || `column ${j + 1}`);
  reading.counters = columns.filter((j) => columns[1] && isCounter(cells[j].slice(depth)));

  const isIndex = (j) => reading.counters.includes(j) || (!j && names[0] === "");
  const results = columns.filter((j) => numeric.includes(j) && !isIndex(j));
  const options = results.length ? results : columns;
  const example = (j) => cells[j].slice(depth).find(Boolean)?.slice(0, 12);
  const answers = options.map((j) => [`${reading.names[j]} (${example(j)}, …)`, j]);
  if (!depth) answers.push(["All of them, row by row", "all"]);
  const which = () => ask({}, "column", "Which column is your pilot?", Object.fromEntries(answers));
  const j = (reading.column = columns[choices.column] ?? (options[1] ? which() : options[0]));

  const first = depth ? names[j] : top[0][j];
  const isOdd = top[0].every((x, k) => x === `${k}`) || startsOddly(cells[j]); // pandas' 0, 1, 2
  if (depth ? names[0] && /\d/.test(first) && isValue(first) : isOdd && !reading.isVector) {
    const question = `Is “${first}”, at the top, a heading or a result?`;
    ask(choices, "heading", question, { "A heading": true, "A result": false });
  }
}
