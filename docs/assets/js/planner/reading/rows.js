// Cut text into rows of cells. A comment becomes an empty row, so that rows keep their numbers.

import { commonest, most } from "../lists.js";
import { ask, Doubt } from "../pilot/doubt.js";
import { library } from "../pilot/libraries.js";
import { quoted } from "../words.js";
import { isValue, partsOf, patternOf } from "./cells.js";
import { vectorRows, wordsOf } from "./vectors.js";

// Prints that no longer show each value in its place.
const SPOILT = {
  "was cut short": /(?<![^\s,;|[])(\.{2,}|[…⋮]|^ *---$)(?![^\s,;|\]])|max\.print|\d more rows/m,
  "has had a common factor taken out": /^ *1\.0+e[+-]\d+ \*/m,
  "joins Stan runs with their warm-up": /(\d\n# Adaptation terminated[^]*){2}/,
  "is wrapped, with its columns in blocks": /.*\n( *\S+ ).*\n( *\S+ )[^]*\n +[a-z].*\n\1.*\n\2/iy,
};
// Comments, prompts and rules, and the types and sizes that R and pandas print around a table.
const COMMENT = /^(#(?![A-Z/]{3}|[\d,;\t])|>+( |$)|```|In \[|\[\[\d+\]\]$|sep=|[-=+|: ]{3,}$).*/gm;
const TYPES = /^( *<\w+>){2,}$|^(\w+: .*)?dtype: \w+$|^\[\d+ rows x .*/gm;

/** Say whether spaces part a line's values and commas do not, as in "1,5 2,5" or a log's line. */
function isSpaced(line) {
  const words = wordsOf(line);
  if (!line.split(/ *, */).some(isValue)) return words.some(isValue);
  return words.length > 1 && words.every(partsOf);
}

/** Find what separates the columns. A comma or a space may also be part of one number. */
function separatorOf(lines, choices) {
  const bare = lines.slice(0, 1000).map((line) => line.replace(/"[^"]*("|$)/g, "0"));
  const start = Math.max(bare.findIndex((line) => line.split(/[\s,;|]/).some(isValue)), 0);
  const [heading, body] = [bare[start - 1], bare.slice(start).map((x) => x.replace(/^ +/, ""))];
  const isCommon = (mark) => !most(body, (line) => !line.includes(mark));
  const commas = most(body, isSpaced) && !/\S,\S/.test(heading) ? [] : [", ", ","];
  const mark = ["\t", ";", "|", ...commas, " "].find(isCommon) ?? "none";
  const usual = commonest(body.map(patternOf));
  if (usual[0] !== "9" || !most(body, (line) => patternOf(line) === usual)) return mark;
  const widths = new Set([heading ?? body[0], ...body].map((line) => line.split(mark).length));
  if (mark === "none" || widths.size > 1 || (!heading && /[^\d.,+ -]/.test(body))) return "none";
  if (heading && !heading.includes(", ")) return mark;
  const question = `Is ${quoted(body[0])} one number, or a row of a table?`;
  return ask(choices, "separator", question, { "One number": "none", "A row of a table": mark });
}

/** Give a function that cuts a line at spaces. A printed table is cut where its columns end. */
function cutterFor(lines) {
  const width = lines[lines.length >> 1].length;
  const [first, ...body] = lines.filter((line) => line.length === width && !line.includes('"'));
  if (2 * body.length + 2 <= lines.length) return wordsOf;
  const isGap = (at) => body.every((line) => line[at] === " ");
  const cuts = [...Array(width).keys()].filter((at) => at && isGap(at) && !isGap(at - 1));
  const ends = cuts.filter((at) => first[at] === " ");
  return (line) => {
    const padded = line === lines[0] ? line.padStart(width) : line; // copying may lose its indent
    const cells = [0, ...ends].map((at, j) => padded.slice(at, ends[j]));
    const fits = ends[0] && ends.every((at) => padded[at] === " ") && padded.length === width;
    return fits && !cells.some((cell) => /\d +[-\d]/.test(cell)) ? cells : wordsOf(line);
  };
}

/** Give { rows, separator }, and what the format itself says of the decimal mark and the rows. */
export async function toRows(pasted, choices) {
  // Drop the marks of knitr and IPython, spaces and commas that end a line, and R's [1,] and [,1].
  const whole = pasted
    .replace(/^ *(## (?= *\[)|#> |Out\[\d+\]: *)|(?<! ) +$|,$(?<=, .*)/gm, "")
    .replace(/\[(\d+),\](?= )|\[,(\d+)\]/g, (x, row, j) => (row ?? `V${j}`).padStart(x.length));
  const fault = Object.keys(SPOILT).find((cause) => whole.search(SPOILT[cause]) >= 0);
  const cure = "Save the values with write.csv, to_csv or savetxt, and choose that file.";
  if (fault) throw new Doubt(`This print ${fault}. ${cure}`);
  const text = whole.replace(COMMENT, "").replace(TYPES, "");
  const filled = text.split("\n").filter((line) => line.trim());
  if (!filled.length) throw new Doubt("There are no values here.");
  const vector = !choices.separator && vectorRows(filled);
  if (vector) return { rows: vector, separator: " ", point: ".", isVector: true };

  const separator = choices.separator ?? separatorOf(filled, choices);
  const isDelimited = separator !== " " && separator !== "none";
  const cut = separator === " " ? cutterFor(filled) : (line) => [line.replace(/^"(.*)"$/, "$1")];
  const { data: rows, errors = [] } = isDelimited
    ? (await library("papaparse")).parse(text, { delimiter: separator })
    : { data: text.split("\n").map(cut) };
  if (errors[0]) throw new Doubt(`The quotation marks in row ${errors[0].row + 1} do not pair up.`);
  const stan = /(\d\n)?# Adaptation terminated/.exec(pasted);
  const from = stan?.[1] && pasted.slice(0, stan.index).split("\n").length + 1;
  const point = separator === "," && !text.includes('"') ? "." : null;
  return { rows, separator, point, from, isChain: Boolean(stan) };
}
