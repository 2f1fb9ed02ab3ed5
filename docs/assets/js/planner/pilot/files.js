// Open a pilot, which is text, a file of text or a workbook, as rows of cells.

import { whole } from "../../numbers.js";
import { isValue } from "../reading/cells.js";
import { toRows } from "../reading/rows.js";
import { ask, Doubt } from "./doubt.js";
import { library } from "./libraries.js";

const [MAX_BYTES, MAX_ROWS] = [50e6, 2e6];
const HEADINGS = 99; // rows that do not count towards the limit
const NO_WORKBOOK = "No values could be read from that file as an .xlsx workbook. Save it as CSV.";

function checkSize(isOver, limit) {
  const cure = "Give just the part that you need, or use mcdoc.summarise.";
  if (isOver) throw new Doubt(`That is over ${limit}, which is the limit. ${cure}`);
}

const checkRows = (rows) => checkSize(rows.length > MAX_ROWS + HEADINGS, `${whole(MAX_ROWS)} rows`);

/** Replace the variant forms of digits, minus signs, spaces and line endings by the plain forms. */
const plain = (text) =>
  text
    .replace(/[\ufeff\u200b\u200e\u200f]/g, "") // invisible marks
    .replace(/[\uff01-\uff5e\uffe5\u00a0\u2009\u202f]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–—]/g, "-")
    .replace(/\r\n?/g, "\n");

async function fromWorkbook(file, choices) {
  const readWorkbook = await library("read-excel-file");
  const { sheets: all = [], hasHiddenRows } = await readWorkbook(file).catch(() => ({}));
  const filled = all.filter(({ data }) => data.length);
  if (!filled.length) throw new Doubt(NO_WORKBOOK);
  const sheets = filled.map(({ sheet }) => sheet);
  const question = "Which sheet has your results?";
  const sheet = sheets[1] ? ask(choices, "sheet", question, sheets) : sheets[0];
  const { data } = filled[sheets.indexOf(sheet)];
  // A number that is stored as text may have either decimal mark.
  const hasText = data.some((row) => row.some((x) => x?.match?.(/^\W*\d+[.,]\d/)));
  const textOf = (x) => x?.toJSON?.().replace("T00:00:00.000Z", "") ?? plain(String(x ?? ""));
  const rows = data.map((row) => row.map(textOf));
  return { rows, sheets, sheet, hasHiddenRows, point: hasText ? null : "." };
}

function fromText(file, choices) {
  const text = new FileReaderSync().readAsText(file); // unlike file.text(), it heeds UTF-16's mark
  if (text.includes("\0")) {
    throw new Doubt("That file is neither text nor an .xlsx workbook. Save it as .xlsx or CSV.");
  }
  checkRows(text.split("\n", MAX_ROWS + HEADINGS + 1));
  return toRows(plain(text), choices);
}

export async function open(source, choices) {
  const file = new Blob([source]);
  checkSize(file.size > MAX_BYTES, `${MAX_BYTES / 1e6} MB`);
  const start = await file.slice(0, 4).text().catch(() => null);
  if (start === null) throw new Doubt("That file did not open. Choose it again.");
  const table = await (start === "PK\x03\x04" ? fromWorkbook : fromText)(file, choices);
  const tidy = (cell) => (/\s/.test(cell) ? cell.trim().replace(/\s+/g, " ") : cell);
  let rows = table.rows.map((row) => row.map(tidy));
  // One line of values, under a heading or not, is a list.
  const [last, ...above] = rows.filter((row) => row.some(Boolean)).slice(-3).reverse();
  const isRepeat = (cell, k) => cell && last.indexOf(cell) < k; // as names in a heading are not
  const hasValues = last?.some((cell, k) => k > 0 && (isValue(cell) || isRepeat(cell, k)));
  const isList = hasValues && !above[1] && !above[0]?.[1];
  if (isList) rows = [above[0]?.[0], ...last].filter((x, k) => x || k > 1).map((cell) => [cell]);
  checkRows(rows);
  return { ...table, rows, isList };
}
