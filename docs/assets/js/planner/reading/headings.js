// Take off a table the rows that are not draws: titles and a header above, totals below.

import { whole } from "../../numbers.js";
import { counted, quoted } from "../words.js";
import { countsUp, isFraction, isNumber, isTruth, isValue } from "./cells.js";
import { Unreadable } from "./doubts.js";

const TOTAL = /^(grand )?(totals?|sum|mean|average|median|sd|std|min|max|count)\b/i;

const isNumeric = (cell) => isValue(cell) || /^\W*\d/.test(cell);

/** Take any title and header off the top of the table, and give the header's cells. */
export function takeHeader({ rows, lines }, dialogue) {
  const sample = rows.slice(rows.length >> 1, (rows.length >> 1) + 50);
  const holds = (test, j) => 2 * sample.filter((row) => test(row[j] ?? "")).length > sample.length;
  const isWord = (cell, j) =>
    isTruth(cell) ? holds(isNumber, j) : cell && !isValue(cell) && holds(isValue, j);
  // A column may be named by a year or a sample size, far above the fractions under it.
  const isYearLike = (cell, j) =>
    /^\d+$/.test(cell) &&
    holds((x) => isFraction(x) && 50 * Math.abs(parseFloat(x.replace(",", "."))) < cell, j);

  function isHeading(row, i) {
    // Under a header, "about 12" is more likely a spoilt value than a second header.
    const mayBeValue = i > 0 && rows[i + 1]?.some(isValue) && row.some((x) => /\s\d/.test(x));
    if (!row.some(isNumeric) && !mayBeValue) return true;
    const hasWord = row.some(isWord);
    // Pandas names its columns 0, 1, 2, and leaves a gap above the index.
    const isNumbered = i === 0 && row.find(Boolean) === "0" && countsUp(row.filter(Boolean));
    if (isNumbered && (!row[0] || row.length === sample[0].length - 1)) return true;
    const standsOut = isNumbered
      ? sample.every(([first]) => isFraction(first))
      : i === 0 && row.some(isYearLike);
    if (!hasWord && !standsOut) return false;
    const question = `Is line ${whole(lines[i])}, ${quoted(row.join(" "))}, a heading?`;
    return dialogue.ask(`heading ${i}`, question, { "A heading": true, "It is data": false });
  }

  const count = rows.findIndex((row, i) => !isHeading(row, i));
  if (count < 0) {
    const advice = "Give each value a cell of its own, with no label or unit joined to it.";
    throw new Unreadable(`There are no numbers on their own here, and no TRUE or FALSE. ${advice}`);
  }
  const headings = rows.splice(0, count);
  lines.splice(0, count);
  if (count > 1) {
    const title = quoted(headings[0].join(" ").trim());
    dialogue.tell(`Skipped ${counted(count - 1, "line")} above the header, from ${title}.`);
  }
  return headings.at(-1);
}

/** A spreadsheet often ends in a total, which is no draw. */
export function dropTotals({ rows, lines }, dialogue) {
  const labelOf = (row) => row.find((cell) => TOTAL.test(cell));
  const last = rows.findLastIndex((row) => !labelOf(row));
  if (last < 0 || last === rows.length - 1 || rows.slice(0, last).some(labelOf)) return;
  const [label, line] = [quoted(labelOf(rows[last + 1])), whole(lines[last + 1])];
  const rest = `the rows from ${label}, on line ${line}`;
  const options = { "A summary: leave them out": true, "They are data": false };
  if (!dialogue.ask("totals", `What are ${rest}?`, options)) return;
  rows.length = lines.length = last + 1;
  dialogue.tell(`Left out ${rest}.`);
}
