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

/** Merged cells, and pandas' nested index, give a label only in its group's first row. */
function fillDown({ rows, used }, j) {
  if (!rows[used[0]][j] || !most(used, (i) => rows[i][j] === "")) return;
  used.forEach((i, k) => (rows[i][j] ||= rows[used[k - 1]][j]));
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

/** Number the blocks, in a new column. One starts after a blank line, or where a count restarts. */
function numberBlocks({ rows, used, names, counters }) {
  const count = (k) => Number(rows[used[k]][counters[0]]);
  const starts = used.map((i, k) => !k || !rows[i - 1].some(Boolean) || count(k) < count(k - 1));
  const blocks = starts.filter(Boolean).length;
  if (blocks < 2 || 3 * blocks > used.length) return;
  let n = 0;
  used.forEach((i, k) => (rows[i] = rows[i].toSpliced(names.length, 0, `${(n += starts[k])}`)));
  counters.push(names.push("block") - 1);
}

/** Count a column's labels if they group the rows. An outcome has rare values, or is a flag. */
function countGroups({ rows, used, column }, j) {
  const labels = used.map((i) => rows[i][j] ?? "");
  const counts = tally(labels);
  if (j === column || 2 * counts.length > labels.length) return 0;
  const runs = labels.filter((x, k) => x !== labels[k - 1]).length;
  const [largest, smallest] = [counts[0][1], counts.at(-1)[1]];
  const hasRare = largest > (smallest < 5 ? 2 : 10) * smallest;
  const isBinary = counts.every(([x]) => TRUTH.test(x) || /^[01]$/.test(x));
  const isFlag = isBinary && j > column && runs < labels.length;
  const areWords = most(labels.slice(0, 999), (x) => !isValue(x) && !MISSING.test(x));
  return areWords || runs === counts.length || !(hasRare || isFlag) ? counts.length : 0;
}

export function selectRows(reading, choices) {
  const { rows, names, notes, from, column } = reading;
  if (from && !("rows" in choices)) notes.push(`Left out Stan’s warm-up, up to row ${from - 1}.`);
  keepRanges(reading, (reading.ranges = choices.rows ?? (from ? `${from}-` : "")));
  if (reading.used.length < 2) return;
  for (let j = 0; j < column; j++) fillDown(reading, j);
  const odd = [...names.keys()].flatMap((j) => (j === column ? [] : oddRows(reading, j)));
  leaveOut(reading, choices, odd, "breaks the pattern, as a total would", { canKeep: true });
  if (!reading.isChain) numberBlocks(reading);
  for (const [j, label] of Object.entries(choices.only ?? {})) {
    if (label === null || !names[j]) continue;
    reading.used = reading.used.filter((i) => (rows[i][j] ?? "") === label);
    notes.push(`Kept the rows whose ${quoted(names[j])} is ${quoted(label)}.`);
  }
  if (reading.used.length < 2 || reading.isChain) return; // Stan's other columns are no scenarios
  askAboutGroups(reading, choices, names.map((_, j) => countGroups(reading, j)));
}
