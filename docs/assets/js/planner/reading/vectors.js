// Read a vector as R, Python or NumPy prints it. Several of one length are the rows of a table.

import { isCounter } from "../lists.js";
import { Doubt } from "../pilot/doubt.js";

const POSITION = /^ *\[(\d+)\] +([^\s,[].*)/;
const OPENING = /^(?![[(]\D*[\])]\n) *([\w.]+ *(=|<-) *)?([\w.]+\( *\[|c\(|[[{]|\(.*, )/;
const LOG = /^\[.*\] +\w.*\n\[/; // lines that start with a tag, such as [run 1]
const KEYS = /("[^"]*"|'[^']*'|\w+) *:/g;
const TYPES = /\b(np|numpy)\.\w+\((?!\[)(.*?)\)|np\.|_\b|[,\n]\s*\w+=(\(.*?\)|[^,)]+)|(?<=\d)L\b/g;

export const wordsOf = (line = "") =>
  (line.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));

/** R numbers the first value on each line, which shows whether any were lost in copying. */
function numbered(lines) {
  const vectors = [];
  for (const line of lines) {
    // Any other line, such as a warning, is kept as one cell, so that it is asked about.
    const [, position, cells] = POSITION.exec(line) ?? [line, "1", `"${line.replaceAll('"', "")}"`];
    if (position === "1") vectors.push([]);
    const next = (vectors.at(-1)?.length ?? 0) + 1;
    if (+position !== next) throw new Doubt(`R’s line [${next}] is missing. Copy the whole print.`);
    vectors.at(-1).push(...wordsOf(cells));
  }
  return vectors;
}

function bracketed(text) {
  const bare = text.replace(TYPES, "$2").replace(KEYS, "");
  const innermost = /[[({]([^[\](){}]*)[\])}]/g;
  const hasStrays = /\d/.test(bare.replace(innermost, "").replace(/^.*?(=|<-)/, ""));
  if (hasStrays) throw new Doubt("A bracket is missing. Copy the whole list, and nothing else.");
  const cellsOf = ([, list]) => wordsOf(list.replace(/,(?=\s*,)/g, ",NA").replace(/[,;]/g, " "));
  return [...bare.matchAll(innermost)].map(cellsOf);
}

/** R prints a line of names over each line of values, and ends each name where its value ends. */
function named(lines) {
  const nameOf = (i, x) => lines[i - 1].padStart(lines[i].length).substr(x.index, x[0].length);
  const pairsIn = (i) => [...lines[i].matchAll(/ *(\S+)/g)].map((x) => [nameOf(i, x).trim(), x[1]]);
  const rows = lines.flatMap((_, i) => (i % 2 ? pairsIn(i) : []));
  const [names, isName] = [rows.map(([x]) => x), (x) => !/^([-+.\de]*|NA|NaN|TRUE|FALSE)$/.test(x)];
  const isNamed = (names.every(isName) || isCounter(names)) && !rows.some(([, x]) => isName(x));
  return isNamed ? [["", "value"], ...rows] : null;
}

/** Give the rows, or null if these lines are no vector. */
export function vectorRows(lines) {
  const first = lines.slice(0, 20).findIndex((line) => POSITION.test(line));
  const mayBeNamed = lines.length % 2 === 0 && lines.length < 1e5 && wordsOf(lines[1]).length > 2;
  const top = lines.slice(0, 2).join("\n");
  const isBracketed = OPENING.test(top) && !LOG.test(top);
  if (first < 0 && !isBracketed) return mayBeNamed ? named(lines) : null;
  const vectors = first < 0 ? bracketed(lines.join("\n")) : numbered(lines.slice(first));
  if (vectors.length > 1 && vectors.every((x) => x.length === vectors[0].length)) return vectors;
  return vectors.flatMap((x) => [...x, ""]).map((cell) => [cell]); // a blank row ends a block
}
