// Read values as R and Python print them: one list, wrapped over lines.

import { whole } from "../../numbers.js";
import { quoted } from "../words.js";
import { countsUp, isFraction, isValue, unquoted } from "./cells.js";
import { Unreadable } from "./doubts.js";

const R_INDEX = /^\[(\d+)\] +(?=[^\s,[])/;
const LIST = /^([\w.]+ *(=|<-) *)?([\w.]*\(\s*)?[[({]|^([\w.]+ *(=|<-) *)?c\(/;
const UNIT = /^[[(][a-zµ%/]{1,3}[\])]$/; // a header such as (ms), which is no list
const NUMPY_SCALAR = /\b(?:np|numpy)\.(?:(?:float|int)\d*\(([^()]*)\)|(True|False)_|(nan|inf))/g;
const TYPE_MARK = /, *(dtype=[\w.]+|shape=\([\d, ]*\))|(?<=\d)L\b/g; // NumPy's, and R's 1L

const wordsOf = (text) => text.trim().split(/\s+/);
const everyOther = (items, first) => items.filter((_, i) => i % 2 === first);

export const isRVector = ({ texts }) => texts.slice(0, 20).some((text) => R_INDEX.test(text));
export const isBracketed = ({ texts }) => LIST.test(texts[0]) && !UNIT.test(texts[0]);

/** R numbers the first value on each line, which shows whether any were lost in copying. */
export function rVector({ texts, lines }, dialogue) {
  let [next, prints] = [1, 0];
  const rows = texts.map((text, i) => {
    const [prefix = "", index] = R_INDEX.exec(text) ?? [];
    if (index === "1") [next, prints] = [1, prints + 1];
    if (Number(index) !== next) {
      const fault = `Line ${whole(lines[i])} should start with [${next}], but is ${quoted(text)}.`;
      throw new Unreadable(`${fault} Copy the whole of R’s output, and nothing else.`);
    }
    const cells = wordsOf(text.slice(prefix.length)).map(unquoted);
    next += cells.length;
    return cells;
  });
  const joined = prints > 1 ? `, and joined ${whole(prints)} printed results` : "";
  dialogue.tell(`Left out R’s positions, such as [1]${joined}.`);
  return { rows, lines, isList: true };
}

/** R prints a line of names above each line of values: words, 95% or 1, 2, 3. */
export function isNamedVector({ texts }) {
  const isName = (cell) => !isValue(cell) || cell.endsWith("%");
  if (texts.length % 2 || wordsOf(texts[0]).length < 3) return false;
  const rows = texts.map(wordsOf);
  if (rows.some((row, i) => i % 2 && row.length !== rows[i - 1].length)) return false;
  const [names, values] = [0, 1].map((first) => everyOther(rows, first).flat());
  const isNumbered = countsUp(names) && values.some(isFraction);
  return (isNumbered || names.every(isName)) && !values.some(isName);
}

export function namedVector({ texts, lines }, dialogue) {
  dialogue.tell(`Left out the names above the values, such as ${quoted(wordsOf(texts[0])[0])}.`);
  return { rows: everyOther(texts, 1).map(wordsOf), lines: everyOther(lines, 1), isList: true };
}

/** Read a list as Python, NumPy, R or JSON write it. A list of lists is a table. */
export function bracketed({ texts, lines }) {
  const text = texts
    .join("\n")
    .replace(NUMPY_SCALAR, "$1$2$3")
    .replace(TYPE_MARK, "")
    .replace(/,(?=\s*,)/g, ",NA"); // a gap is a missing value, to be asked about
  const innermost = /[[({]([^[\](){}]*)[\])}]/g;
  const outside = text.replace(innermost, "").replace(/^[\w.]+ *(=|<-)|[a-z][\w.]*\(|^c$/gi, "");
  const stray = /[^\s,;[\]()c].*/.exec(outside.replace(/\b(array|tensor)\b/g, ""));
  const [opened, closed] = [/[[({]/g, /[\])}]/g].map((x) => text.match(x)?.length);
  if (opened !== closed || stray) {
    const fault = opened === closed ? `${quoted(stray[0])} is outside it` : "a bracket is missing";
    throw new Unreadable(`This looks like a list, but ${fault}. Copy the whole list, alone.`);
  }
  const cellsOf = (part) =>
    part.split(part.includes(";") ? /[\s;]+/ : /[\s,]+/).filter(Boolean).map(unquoted);
  const lists = [...text.matchAll(innermost)];
  let [line, seen] = [0, 0];
  const starts = lists.map(({ index }) => {
    line += text.slice(seen, index).split("\n").length - 1;
    seen = index;
    return line;
  });
  if (lists.length > 1) {
    return { rows: lists.map((list) => cellsOf(list[1])), lines: starts.map((i) => lines[i]) };
  }
  return { rows: lists[0][1].split("\n").map(cellsOf), lines: lines.slice(line), isList: true };
}
