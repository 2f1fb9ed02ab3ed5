// Look for signs that printed output has lost, rescaled or rearranged some of its values.
// A sign is no proof, so it only raises a question, which the reader can overrule.

import { wordsOf } from "./vectors.js";

const CUT_SHORT = /(?<![^\s,;|[])(\.{2,}|[…⋮]|^ *---$)(?![^\s,;|\]])|\[ reached |\d more rows/;
const COMMON_FACTOR = /^ *1\.0+e[+-]\d+ \*/; // as MATLAB prints above a vector
const WARM_UP_ENDS = /\d\n# Adaptation terminated/g;

/** R and pandas print a wide table in blocks. Each has a heading, and then the same row names. */
function isWrapped(lines) {
  const nameOfRow = (i) => wordsOf(lines[i])[0];
  if (lines.length < 3) return false;
  const [first, second] = [nameOfRow(1), nameOfRow(2)];
  const endOfName = lines[1].indexOf(first) + first.length;
  const isHeading = (line) => line.search(/\S/) > endOfName; // it has no row name
  const startsBlock = (line, i) =>
    i > 2 && isHeading(line) && nameOfRow(i + 1) === first && nameOfRow(i + 2) === second;
  return first !== second && lines.some(startsBlock);
}

/** Say what seems to be wrong with a text, if anything. */
export function flawIn(text, { separator, isVector }) {
  if (text.match(WARM_UP_ENDS)?.length > 1) {
    return "This seems to join several Stan runs, each with its warm-up.";
  }
  // The cells of a saved table may hold any text, so look only at its lines that have none.
  const isSaved = [",", ";", "\t", "|"].includes(separator);
  const lines = text
    .split("\n")
    .filter((line) => (isSaved ? !/[\p{L}\d]/u.test(line) : line))
    .map((line) => line.replace(/"[^"]*"/g, "text"));
  if (lines.some((line) => CUT_SHORT.test(line))) {
    return "This output seems to be cut short, so some of its values are missing.";
  }
  if (lines.some((line) => COMMON_FACTOR.test(line))) {
    return "This output seems to show its values divided by a common factor.";
  }
  if (separator === " " && !isVector && isWrapped(lines)) {
    return "This output seems to be a wide table whose columns were printed in blocks.";
  }
  return null;
}
