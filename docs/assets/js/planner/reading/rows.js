// Cut pasted text into rows of cells: R's printed vector, a bracketed list, or a table.

import { whole } from "../../numbers.js";
import { counted, quoted } from "../words.js";
import { isNumber, isValue } from "./cells.js";
import { Unreadable } from "./doubts.js";

const CUT_SHORT = new RegExp(
  String.raw`(?<![^\s,;|[])(\.{2,}|…|⋮|⋯)(?![^\s,;|\]])|\d(\.{3}|…)|^ *--- *$|` +
    String.raw`reached .{0,20}getOption|\d more (rows|items)|output (is |was )?truncated`,
  "im",
);
// Comments and prompts; rules and types under a header; and what pandas prints below its values.
const ASIDE =
  /^([#>]+( |$)|```|In \[|\[\[\d+\]\]$|sep=.$|[-=+|: ]{3,}$|(<[a-z]{3,4}> *)+$|\[\d+ rows x)/;
const SERIES_END = /^(Name: .*|Freq: .*|Length: .*)?dtype: \w+$/;
const OUTPUT_MARK = /^ *(## +(?=\[)|#> +|Out\[\d+\]: *)?/; // of knitr, reprex and IPython
const R_INDEX = /^\[(\d+)\] +(?=[^\s,[])/;
const LIST = /^([\w.]+ *(=|<-) *)?([\w.]*\(\s*)?[[({]|^([\w.]+ *(=|<-) *)?c\(/;
const UNIT = /^[[(][a-zµ%/]{1,3}[\])]$/; // a header such as (ms), which is no list

const unquoted = (cell) =>
  /^["']/.test(cell) ? cell.replace(/^(["'])(.*)\1$/, "$2").trim() : cell;

function checkWhole(text) {
  if (text.includes("\0")) {
    throw new Unreadable("That is not plain text. Save it as CSV, or paste the column.");
  }
  const cut = CUT_SHORT.exec(text);
  if (!cut) return;
  const line = whole(text.slice(0, cut.index).split("\n").length);
  throw new Unreadable(
    `This output was cut short, at ${quoted(cut[0].trim())} on line ${line}, so values are ` +
      "missing. Save them all with write.csv, numpy.savetxt or to_csv, and choose that file.",
  );
}

/** Keep the lines that may hold values, with their numbers. */
function keptLines(text, dialogue) {
  const [texts, lines, asides, blanks] = [[], [], [], []];
  text.split("\n").forEach((raw, i) => {
    // Tabs at the ends are empty cells, so they stay.
    const line = raw.replace(OUTPUT_MARK, "").replace(/(?<! ) +$/, "");
    if (ASIDE.test(line) || SERIES_END.test(line)) asides.push(line);
    else if (/[^\s,;]/.test(line)) {
      texts.push(line);
      lines.push(i + 1);
    } else blanks.push(i + 1);
  });
  if (!texts.length) throw new Unreadable("There are no values here.");
  if (asides.length) {
    const more = asides.length > 1 ? `, and ${counted(asides.length - 1, "more such line")}` : "";
    dialogue.tell(`Skipped ${quoted(asides[0])}${more}.`);
  }
  const inside = blanks.filter((line) => line > lines[0] && line < lines.at(-1));
  if (inside.length) dialogue.tell(`Skipped ${counted(inside.length, "blank line")}.`);
  return { texts, lines, isSeries: asides.some((line) => SERIES_END.test(line)) };
}

/** R numbers the first value on each line, which shows whether any were lost in copying. */
function rVector({ texts, lines }, dialogue) {
  let [next, prints] = [1, 0];
  const rows = texts.map((text, i) => {
    const [prefix = "", index] = R_INDEX.exec(text) ?? [];
    if (index === "1") [next, prints] = [1, prints + 1];
    if (Number(index) !== next) {
      const fault = `Line ${whole(lines[i])} should start with [${next}], but is ${quoted(text)}.`;
      throw new Unreadable(`${fault} Copy the whole of R’s output, and nothing else.`);
    }
    const cells = text.slice(prefix.length).trim().split(/\s+/).map(unquoted);
    next += cells.length;
    return cells;
  });
  const joined = prints > 1 ? `, and joined ${whole(prints)} printed results` : "";
  dialogue.tell(`Left out R’s positions, such as [1]${joined}.`);
  return { rows, lines, isList: true };
}

/** Read a list as Python, NumPy, R or JSON write it. A list of lists is a table. */
function bracketed({ texts, lines }) {
  const text = texts
    .join("\n")
    .replace(/\b(?:np|numpy)\.(?:(?:float|int)\d*\(([^()]*)\)|(True|False)_|(nan|inf))/g, "$1$2$3")
    .replace(/,(?=\s*,)/g, ",NA")
    .replace(/, *(dtype=[\w.]+|shape=\([\d, ]*\))|(?<=\d)L\b/g, "");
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

function cut(text, separator) {
  if (!separator) return [unquoted(text.trim())];
  if (separator === " ") return text.match(/"[^"]*"|\S+/g).map(unquoted);
  const bare = separator === "|" ? text.replace(/^\||\|$/g, "") : text;
  if (!bare.includes('"')) return bare.split(separator).map((cell) => unquoted(cell.trim()));
  const cells = [];
  const isOpen = () => /^ *"[^"]*(""[^"]*)*$/.test(cells.at(-1) ?? "");
  for (const part of bare.split(separator)) {
    cells.push(isOpen() ? cells.pop() + separator + part : part);
  }
  if (isOpen()) {
    const advice = "Remove the line break from that cell, or paste just the column that you need.";
    throw new Unreadable(`The quotes in ${quoted(text)} do not close on that line. ${advice}`);
  }
  return cells.map((cell) => unquoted(cell.trim()));
}

/** Find what separates the columns, if anything does. A comma or a space may be in a number. */
function separatorOf(texts, dialogue) {
  const start = texts.slice(0, 100).findIndex((text) => /^\W*\d/.test(text));
  // A title or a header may hold anything, so judge by the later lines.
  const later = texts.slice(Math.max(Math.min((texts.length - 1) >> 1, 20), start));
  const sample = later.slice(0, 1000).map((text) => text.replace(/"[^"]*"/g, "0"));
  const isCommon = (form) => 2 * sample.filter((text) => form.test(text)).length >= sample.length;
  const plain = ["\t", ";", "|"].find((mark) => isCommon(new RegExp(`[${mark}]`)));
  if (plain) return plain;
  const joined = /, /.test(sample[0]) && /[\d.]+,\d[\d.]*/.exec(sample[0]);
  if (joined) {
    const question = `Is ${quoted(joined[0])} one number, or two?`;
    return dialogue.ask("separator", question, { "One number": ", ", "Two numbers": "," });
  }
  const isSpaced = sample.every((text) => / /.test(text) && text.split(/ +/).every(isValue));
  const mark = isCommon(/,/) && !isSpaced ? "," : isCommon(/ /) ? " " : "";
  const single = sample.filter(isValue);
  if (!mark || 2 * single.length <= sample.length || texts.length === 1) return mark;

  // Each line could be one number, or could be several.
  const heading = start > 0 && mark === "," ? texts[start - 1].replace(/"[^"]*"/g, "0") : null;
  if (heading !== null && !/, /.test(heading)) return heading.includes(",") ? "," : "";
  const widths = new Set(sample.map((text) => text.split(mark).length));
  const isPadded = sample.some((text) => /^0\d/.test(text.split(mark)[1]));
  if (mark === "," && (widths.size > 1 || isPadded)) return "";
  const question = `Is ${quoted(sample.find(isNumber))} one number, or a row of a table?`;
  return dialogue.ask("separator", question, { "One number": "", "A row of a table": mark });
}

/** Give { rows, lines }. With `isList`, the rows are only the wrapped lines of one list. */
export function toRows(pasted, dialogue) {
  const text = pasted
    .replace(/[\ufeff\u200b\u200e\u200f]/g, "")
    .replace(/\r\n?/g, "\n")
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))/g, "’")
    .replace(/[\u00a0\u2009\u202f]/g, " ")
    .replace(/(?<=\d) (?=[%€](?!\w))/g, "")
    .replace(/\[(\d+),\](?= +\S)|\[,(\d+)\]/g, (_, row, column) => row ?? `V${column}`);
  checkWhole(text);
  const kept = keptLines(text, dialogue);
  if (kept.texts.slice(0, 20).some((line) => R_INDEX.test(line))) return rVector(kept, dialogue);
  if (LIST.test(kept.texts[0]) && !UNIT.test(kept.texts[0])) return bracketed(kept);
  const separator = separatorOf(kept.texts, dialogue);
  const rows = kept.texts.map((line) => cut(line, separator));
  return { ...kept, rows, separator, isList: rows.length === 1 };
}
