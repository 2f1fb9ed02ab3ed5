// Choose a table's rows. Warm-up, totals and other scenarios are not results of one pilot.

import { most, tally } from "../lists.js";
import { askAboutGroups, Doubt, leaveOut } from "../pilot/doubt.js";
import { quoted } from "../words.js";
import { isValue, MISSING, patternOf, TRUTH } from "./cells.js";

function keepRanges(reading, text) {
  const ranges = text.split(",").map((range) => /^ *(\d*) *(-|–|:|to)? *(\d*) *$/.exec(range));
  if (ranges.includes(null)) throw new Doubt("Write rows as 2-101, or as 2-50, 60-", {}, "rows");
  const holds = (row) => ([, from, dash, to]) => row >= from && row <= (to || (dash ? row : from));
  if (text.trim()) reading.used = reading.used.filter((i) => ranges.some(holds(i + 1)));
}

/** Find the rows whose label breaks its column's pattern, as "Total" does under 1, 2, 3. */
function oddRows({ rows, used }, j) {
  const last = j ? used.slice(-200) : used; // only a first column has labels such as "Subtotal"
  const patterns = last.map((i) => patternOf(rows[i][j]));
  const counts = new Map(tally(patterns));
  const [[usual, count]] = counts;
  const isRare = (x) => counts.get(x) === 1 || (/^9|^$/.test(usual) && 5 * counts.get(x) < count);
  const from = j ? patterns.findLastIndex((x) => !isRare(x) || (x && MISSING.test(x))) + 1 : 0;
  if (count < 4 || most(patterns, isRare)) return [];
  return last.filter((_, k) => k >= from && isRare(patterns[k]));
}

/** Count a column's labels if they group the rows: words, or numbers that were set by design. */
function countGroups(labels) {
  const counts = tally(labels);
  const isFlag = counts.every(([x]) => TRUTH.test(x) || /^[01]$/.test(x));
  const isEven = counts[0][1] <= 2 * counts.at(-1)[1] && !isFlag;
  const inTurn = labels.every((x, k) => x === labels[k % counts.length]);
  const inBlocks = labels.filter((x, k) => x !== labels[k - 1]).length === counts.length;
  const areWords = most(labels.slice(0, 999), (x) => !isValue(x) && !MISSING.test(x));
  const isGrouping = isEven || inTurn || areWords || (inBlocks && most(counts, ([, n]) => n > 1));
  return isGrouping && 2 * counts.length <= labels.length ? counts.length : 0;
}

/** JAGS stacks its parameters with no names, but its count starts again. Add a column for that. */
function numberBlocks({ rows, used, names, counters: [j] }) {
  const restarts = used.map((i, k) => k > 0 && Number(rows[i][j]) < Number(rows[used[k - 1]][j]));
  let n = 1;
  if (!restarts.includes(true)) return;
  used.forEach((i, k) => (rows[i] = rows[i].toSpliced(names.length, 0, `${(n += restarts[k])}`)));
  names.push(`restarts of ${names[j]}`);
}

export function selectRows(reading, choices) {
  const { rows, names, notes, from, column } = reading;
  if (from && !("rows" in choices)) notes.push(`Left out Stan’s warm-up, up to row ${from - 1}.`);
  keepRanges(reading, (reading.ranges = choices.rows ?? (from ? `${from}-` : "")));
  if (reading.used.length < 2) return;
  const odd = [...names.keys()].flatMap((j) => (j === column ? [] : oddRows(reading, j)));
  leaveOut(reading, choices, odd, "breaks the pattern, as a total would", { canKeep: true });
  numberBlocks(reading);
  for (const [j, label] of Object.entries(choices.only ?? {})) {
    if (label === null || !names[j]) continue;
    reading.used = reading.used.filter((i) => (rows[i][j] ?? "") === label);
    notes.push(`Kept the rows whose ${quoted(names[j])} is ${quoted(label)}.`);
  }
  const sizeOf = (_, j) => j !== column && countGroups(reading.used.map((i) => rows[i][j] ?? ""));
  if (reading.used.length > 1) askAboutGroups(reading, choices, names.map(sizeOf));
}
