// Find the one column that the reader means, and read it. Nothing is left out unsaid.

import { whole } from "../../numbers.js";
import { counted, quoted } from "../words.js";
import { countsUp, isNumber, isValue, MISSING, toValues } from "./cells.js";
import { Dialogue, Unreadable } from "./doubts.js";
import { dropTotals, takeHeader } from "./headings.js";
import { toRows } from "./rows.js";

const MAX_BYTES = 50e6;
const MAX_VALUES = 2e6;
const MAX_COLUMNS = 60; // each one is a button
const MAX_GROUPS = 12; // and so is each of these

export function checkSize(bytes) {
  if (bytes <= MAX_BYTES) return;
  const advice = "Save just the column that you need, or use mcdoc.summarise.";
  throw new Unreadable(`That is over ${MAX_BYTES / 1e6} MB, which is the limit. ${advice}`);
}

function checkCount(count) {
  if (count <= MAX_VALUES) return;
  const advice = "Give the first part, or use mcdoc.summarise.";
  throw new Unreadable(`That is over ${whole(MAX_VALUES)} values, which is the limit. ${advice}`);
}

function rowByRow({ rows, lines }) {
  const filled = rows.map((row) => (row.at(-1) ? row : row.slice(0, -1))); // after a last comma
  return [filled.flat(), filled.flatMap((row, i) => row.map(() => lines[i]))];
}

/** Refuse a row whose cells cannot be matched to the columns. */
function checkWidths({ rows, lines, separator }, width) {
  const isOdd = (row) =>
    row.slice(width).some(Boolean) || (separator === " " && row.length < width);
  const odd = rows.findIndex(isOdd);
  if (odd < 0) return;
  throw new Unreadable(
    `Line ${whole(lines[odd])} has ${counted(rows[odd].length, "cell")} where ${whole(width)} ` +
      "would fit the columns. Mend it, or paste just the column that you need.",
  );
}

/** A few words that recur down a column name methods or units, which must not be pooled unasked. */
function chooseGroup(table, column, name, dialogue) {
  const labels = [...new Set(table.rows.map((row) => row[column] ?? ""))];
  const isFew = labels.length > 1 && labels.length <= Math.min(MAX_GROUPS, table.rows.length / 2);
  if (!isFew || labels.some((label) => !label || isValue(label))) return;
  const question = `The rows fall into ${labels.length} groups, by ${name}. Which is your pilot?`;
  const options = labels.map((label) => [`Only ${quoted(label)}`, label]);
  const answers = { ...Object.fromEntries(options), "All of them together": null };
  const label = dialogue.ask(`group ${column}`, question, answers);
  if (label === null) return;
  table.lines = table.lines.filter((_, i) => table.rows[i][column] === label);
  table.rows = table.rows.filter((row) => row[column] === label);
  dialogue.tell(`Kept the rows where ${name} is ${quoted(label)}.`);
}

/** Give the chosen column's cells, and their lines. */
function chooseColumn(table, dialogue) {
  const { rows, lines, separator, isSeries } = table;
  let header = takeHeader(table, dialogue);
  dropTotals(table, dialogue);
  if (rows.length === 1) {
    if (header) dialogue.tell(`Skipped ${quoted(header.join(" "))}.`);
    return rowByRow(table);
  }
  if (isSeries) {
    dialogue.tell("Left out the Series’ index.");
    return [rows.map((row) => (row.length > 1 ? row.at(-1) : "")), lines];
  }
  // R, pandas and Stata print no name above their row names.
  const isLabelled = rows.every(([first]) => !isNumber(first) || /^\d+\.?$/.test(first));
  const isShort = /[ \t|]/.test(separator) && header?.length === rows[0].length - 1;
  if (isLabelled && isShort) header = ["", ...header];
  const width = Math.max(header && separator === "," ? 0 : rows[0].length, header?.length ?? 0);
  if (width > MAX_COLUMNS) {
    throw new Unreadable(`That is over ${MAX_COLUMNS} columns. Paste just the one that you need.`);
  }
  const cellsOf = (i) => table.rows.map((row) => row[i] ?? "");
  const nameOf = (i) => (header?.[i] ? quoted(header[i]) : `column ${i + 1}`);
  const isUsable = (cell = "") => !MISSING.test(cell) && (/\d/.test(cell) || isValue(cell));
  const usable = [...Array(width).keys()].filter((i) => rows.some((row) => isUsable(row[i])));
  const isIndex = isLabelled && (header?.[0] === "" || (rows.length > 2 && countsUp(cellsOf(0))));
  const hasIndex = isIndex && usable.length > 1 && usable[0] === 0;
  if (hasIndex) dialogue.tell(`Left out ${nameOf(usable.shift())}, which labels the rows.`);

  let [chosen = 0] = usable;
  if (usable.length > 1) {
    const options = usable.map((i) => [`${nameOf(i)}: ${quoted(rows[0][i] ?? "")}, …`, i]);
    const labels = options.map(([label, i]) => [header?.[i] ? `${i + 1}. ${label}` : label, i]);
    if (!header && !hasIndex) labels.push(["All of them, row by row", "all"]);
    chosen = dialogue.ask("column", "Which column holds the results?", Object.fromEntries(labels));
  }
  if (chosen === "all") return rowByRow(table);
  checkWidths(table, width);
  if (width > 1) dialogue.tell(`Took ${nameOf(chosen)}, of ${counted(width, "column")}.`);
  else if (header) dialogue.tell(`The header is ${nameOf(0)}.`);
  for (let i = 0; i < width; i++) if (i !== chosen) chooseGroup(table, i, nameOf(i), dialogue);
  return [cellsOf(chosen), table.lines];
}

/** Give { values, notes }, or throw an Unreadable. `choices` answers earlier Questions. */
export function readColumn(text, choices = {}) {
  checkSize(text.length);
  checkCount(text.split("\n", MAX_VALUES + 100).length - 99); // a header is no value
  const dialogue = new Dialogue(choices);
  const table = toRows(text, dialogue);
  const [cells, lines] = table.isList ? rowByRow(table) : chooseColumn(table, dialogue);
  checkCount(cells.length);
  return { values: toValues(cells, lines, table.separator, dialogue), notes: dialogue.notes };
}
