// Choose a table's rows. Warm-up, totals and other scenarios are not results of one pilot.

import { most, tally } from "../lists.js";
import { Doubt } from "../pilot/doubt.js";
import { isMissing, patternOf } from "./cells.js";
import { askAboutLabels, findLabels } from "./groups.js";
import { askAboutSummary } from "./totals.js";

const HOW_TO_WRITE_ROWS = "Write the rows as a range, such as “2-101”, or as several: “2-50, 60-”.";
const LAST_ROWS = 200; // enough to show a column's pattern above its last rows

function inRanges(text) {
  const ranges = text.split(",").map((range) => /^ *(\d*) *(-|–|:|to)? *(\d*) *$/.exec(range));
  if (ranges.includes(null)) throw new Doubt(HOW_TO_WRITE_ROWS, {}, "rows");
  return (i) => ranges.some(([, from, dash, to]) => i >= from && i <= (to || (dash ? i : from)));
}

/** Find the rows whose label breaks its column's pattern, as "Total" does under 1, 2, 3. */
function oddRows({ rows, used, full }, j) {
  // A subtotal stands anywhere in a first column of numbered rows. Other totals come last.
  const isAnywhere = j === 0 && full.includes(j) && most(used, (i) => /\d/.test(rows[i][j]));
  const last = isAnywhere ? used : used.slice(-LAST_ROWS);
  const patterns = last.map((i) => patternOf(rows[i][j]));
  const counts = new Map(tally(patterns));
  const [[usual, count]] = counts;
  const isRare = (x) => counts.get(x) === 1 || (/^9|^$/.test(usual) && 5 * counts.get(x) < count);
  if (count < 4 || most(patterns, isRare)) return [];
  const isOrdinary = (x) => !isRare(x) || (x && isMissing(x));
  const isFreeText = usual.split(" ").length > 2; // sentences have no pattern to break
  const from = isAnywhere ? 0 : patterns.findLastIndex(isOrdinary) + 1;
  return isFreeText ? [] : last.filter((_, k) => k >= from && isRare(patterns[k]));
}

/** Merged cells, and pandas' nested index, give a label only in its group's first row. */
function fillMergedLabels(reading) {
  const { rows, used, columns } = reading;
  for (let j = 0; j < columns[0]; j++) {
    const isAlone = (i, k) => !rows[i][j] || (k + 1 < used.length && !rows[used[k + 1]][j]);
    if (!rows[used[0]][j] || !used.every(isAlone)) continue;
    used.forEach((i, k) => (rows[i][j] ||= rows[used[k - 1]][j]));
    reading.full = [...new Set([j, ...reading.full])].sort((a, b) => a - b);
  }
}

/** Narrow the rows in `used`, and find the `blanks`: the empty rows among them. */
export function selectRows(reading, choices) {
  const { rows, names, from, columns } = reading;
  reading.ranges = choices.rows ?? (from ? `${from}-` : "");
  const isChosen = inRanges(reading.ranges.trim() || "-");
  reading.used = reading.used.filter((i) => isChosen(i + 1));
  if (reading.used.length < 2) return;
  // A lone column's first cell may be empty too, unless its heading leads in, as "ans =" does.
  const isLone = reading.width === 1 && /[^=:]$/.test(names[0]);
  const [first, last] = [isLone ? reading.heading : reading.used[0], reading.used.at(-1)];
  const isBlank = (i) => i > first && i < last && rows[i].length && !rows[i].some(Boolean);
  reading.blanks = [...rows.keys()].filter((i) => isBlank(i) && isChosen(i + 1));
  if (choices.empty === "zero" && reading.full.length === 1) {
    reading.used = [...reading.used, ...reading.blanks.splice(0)].sort((a, b) => a - b);
  }

  if (!reading.isVector) fillMergedLabels(reading);
  const others = [...names.keys()].filter((j) => !columns.includes(j) && !reading.isVector);
  const odd = [...new Set(others.flatMap((j) => oddRows(reading, j)))].sort((a, b) => a - b);
  askAboutSummary(reading, choices, odd, "breaks the pattern of the other rows, as a total would");
  findLabels(reading);
  const only = Object.entries(choices.only ?? {}).filter(([j, x]) => x !== null && j in names);
  if (only.length) {
    reading.used = reading.used.filter((i) => only.every(([j, x]) => (rows[i][j] ?? "") === x));
    reading.blanks = []; // any empty row may have belonged to another group
    findLabels(reading);
  }
  if (!reading.isChain) askAboutLabels(reading, choices); // Stan's other columns are no scenarios
}
