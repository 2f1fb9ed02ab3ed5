// Find what separates a table's columns, and cut its lines there.

import { quoted } from "../words.js";
import { isNumber, isValue, unquoted } from "./cells.js";
import { Unreadable } from "./doubts.js";

export function cut(text, separator) {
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
export function separatorOf(texts, dialogue) {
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

  // Each line could be one number, or could be several. A header or the digits may settle it.
  const heading = start > 0 && mark === "," ? texts[start - 1].replace(/"[^"]*"/g, "0") : null;
  if (heading !== null && !/, /.test(heading)) return heading.includes(",") ? "," : "";
  const widths = new Set(sample.map((text) => text.split(mark).length));
  const isPadded = sample.some((text) => /^0\d/.test(text.split(mark)[1]));
  if (mark === "," && (widths.size > 1 || isPadded)) return "";
  const question = `Is ${quoted(sample.find(isNumber))} one number, or a row of a table?`;
  return dialogue.ask("separator", question, { "One number": "", "A row of a table": mark });
}
