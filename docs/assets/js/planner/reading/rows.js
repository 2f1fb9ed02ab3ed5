// Cut pasted text into rows of cells: R's printed vector, a bracketed list, or a table.

import { whole } from "../../numbers.js";
import { counted, quoted } from "../words.js";
import { Unreadable } from "./doubts.js";
import { bracketed, isBracketed, isNamedVector, isRVector, namedVector, rVector } from "./lists.js";
import { cut, separatorOf } from "./separators.js";

// How NumPy, pandas, R and notebooks mark the values that they did not print.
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
const MATLAB_FACTOR = /^ *1\.0+e[+-]\d+ \*/m;
const R_MATRIX_LABEL = /\[(\d+),\](?= +\S)|\[,(\d+)\]/g;

function checkWhole(text) {
  if (text.includes("\0")) {
    throw new Unreadable("That is not plain text. Save it as CSV, or paste the column.");
  }
  if (MATLAB_FACTOR.test(text)) {
    const advice = "Save them with writematrix, and choose that file.";
    throw new Unreadable(`MATLAB has taken a common factor out of these values. ${advice}`);
  }
  const gap = CUT_SHORT.exec(text);
  if (!gap) return;
  const line = whole(text.slice(0, gap.index).split("\n").length);
  throw new Unreadable(
    `This output was cut short, at ${quoted(gap[0].trim())} on line ${line}, so values are ` +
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

/** Bring the many ways to write a digit, a sign or a space down to one each. */
const plain = (pasted) =>
  pasted
    .replace(/[\ufeff\u200b\u200e\u200f]/g, "") // invisible marks
    .replace(/\r\n?/g, "\n")
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))/g, "’") // between thousands
    .replace(/[\u00a0\u2009\u202f]/g, " ")
    .replace(/(?<=\d) (?=[%€](?!\w))/g, "")
    .replace(R_MATRIX_LABEL, (_, row, column) => row ?? `V${column}`);

/** Give { rows, lines }. With `isList`, the rows are only the wrapped lines of one list. */
export function toRows(pasted, dialogue) {
  const text = plain(pasted);
  checkWhole(text);
  const kept = keptLines(text, dialogue);
  if (isRVector(kept)) return rVector(kept, dialogue);
  if (isNamedVector(kept)) return namedVector(kept, dialogue);
  if (isBracketed(kept)) return bracketed(kept);
  const separator = separatorOf(kept.texts, dialogue);
  const rows = kept.texts.map((line) => cut(line, separator));
  return { ...kept, rows, separator, isList: rows.length === 1 };
}
