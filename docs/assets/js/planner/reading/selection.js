// Choose a table's rows. Warm-up, totals and other scenarios are not results of one pilot.

import { most, tally } from "../lists.js";
import { askAboutGroups, Doubt, leaveOut } from "../pilot/doubt.js";
import { MISSING, patternOf } from "./cells.js";

function inRanges(text) {
  const ranges = text.split(",").map((range) => /^ *(\d*) *(-|–|:|to)? *(\d*) *$/.exec(range));
  if (ranges.includes(null)) throw new Doubt("Write rows as 2-101, or as 2-50, 60-", {}, "rows");
  return (i) => ranges.some(([, from, dash, to]) => i >= from && i <= (to || (dash ? i : from)));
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
  const isFirst = (i, k) => !k || !rows[i - 1].some(Boolean) || count(k) < count(k - 1);
  let n = 0;
  const blocks = used.map((i, k) => (n += isFirst(i, k)));
  if (n < 2 || 3 * n > used.length) return;
  used.forEach((i, k) => (rows[i] = rows[i].toSpliced(names.length, 0, `${blocks[k]}`)));
  counters.push(names.push("block") - 1);
}

export function selectRows(reading, choices) {
  const { rows, names, from, column } = reading;
  reading.ranges = choices.rows ?? (from ? `${from}-` : "");
  const isChosen = inRanges(reading.ranges.trim() || "-");
  const used = (reading.used = reading.used.filter((i) => isChosen(i + 1)));
  if (used.length < 2) return;
  // Merged cells, and pandas' nested index, give a label only in its group's first row.
  for (let j = 0; j < column; j++) {
    const isMerged = rows[used[0]][j] && most(used, (i) => rows[i][j] === "");
    if (isMerged) used.forEach((i, k) => (rows[i][j] ||= rows[used[k - 1]][j]));
  }
  const odd = [...names.keys()].flatMap((j) => (j === column ? [] : oddRows(reading, j)));
  leaveOut(reading, choices, odd, "breaks the pattern, as a total would", { canKeep: true });
  if (!reading.isChain) numberBlocks(reading);
  const only = Object.entries(choices.only ?? {}).filter(([j, x]) => x !== null && names[j]);
  reading.used = reading.used.filter((i) => only.every(([j, x]) => (rows[i][j] ?? "") === x));
  if (!reading.isChain) askAboutGroups(reading, choices); // Stan's other columns are no scenarios
}
