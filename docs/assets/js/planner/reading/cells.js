// Turn one column's cells into numbers. One convention must fit them all.

import { whole } from "../../numbers.js";
import { counted, quoted } from "../words.js";
import { Unreadable } from "./doubts.js";

export const MISSING = /^(|na|[+-]?nan|n\/a|<na>|none|null|missing|#n\/a|#[a-z/0]+[!?]|\.|-)$/i;
const INFINITE = /^[+-]?(inf|infinity|∞)$/i;
const TRUE = /^(T|[Tt]rue|TRUE|[Yy]es|YES|WAHR|VRAI)$/;
const FALSE = /^(F|[Ff]alse|FALSE|[Nn]o|NO|FALSCH|FAUX)$/;

/** Match numbers with this decimal mark, and with any one of these marks between thousands. */
function numbersWith(point, groups) {
  const grouped = String.raw`[1-9]\d{0,2}(?<mark>[${groups} '’])(?:\d{2,3}\k<mark>)*\d{3}`;
  // "1." is a number, but "1," is one item of a list.
  const digits = String.raw`(?:\d+|${grouped})(?:[${point}]\d*)?(?<!,)|[${point}]\d+`;
  const sign = "[+-]?[$£€]? ?|[$£€]-";
  return new RegExp(String.raw`^(?:${sign})(?:${digits})(?:[ed][+-]?\d+)?[%€]?$`, "i");
}
const FORMS = { ".": numbersWith(".", ","), ",": numbersWith(",", ".") };

export const isNumber = (cell) => FORMS["."].test(cell) || FORMS[","].test(cell);
export const isTruth = (cell) => TRUE.test(cell) || FALSE.test(cell);
export const isValue = (cell) =>
  isNumber(cell) || isTruth(cell) || INFINITE.test(cell) || (cell !== "" && MISSING.test(cell));
export const isFraction = (cell) => /[.,]\d/.test(cell);
export const countsUp = (cells) =>
  /^[01]\.?$/.test(cells[0]) && cells.every((cell, i) => Number(cell) === Number(cells[0]) + i);
export const unquoted = (cell) =>
  /^["']/.test(cell) ? cell.replace(/^(["'])(.*)\1$/, "$2").trim() : cell;

function toNumber(cell, point) {
  if (point === "." && !Number.isNaN(Number(cell))) return Number(cell);
  const bare = cell.replace(point === "." ? /[, '’$£€%]/g : /[. '’$£€%]/g, "");
  const [digits, exponent = 0] = bare.replace(",", ".").split(/[ed]/i);
  // Shifting the exponent keeps 0.7% exactly 0.007, where dividing by 100 would not.
  return Number(`${digits}e${Number(exponent) - (cell.endsWith("%") ? 2 : 0)}`);
}

function decimalMark(cells, where, separator, dialogue) {
  const [notPoint, notComma] = [".", ","].map((x) => cells.findIndex((c) => !FORMS[x].test(c)));
  if (notPoint >= 0 && notComma >= 0) {
    const odd = cells.findIndex((cell) => !isNumber(cell));
    if (odd < 0) {
      const pair = `${where(notComma)} and ${where(notPoint)}`;
      throw new Unreadable(`Decimal points and commas are mixed: see ${pair}. Use just one.`);
    }
    const fault = INFINITE.test(cells[odd]) ? "is infinite" : "is not a number";
    throw new Unreadable(`The value ${where(odd)} ${fault}. Correct it, or remove it.`);
  }
  if (notPoint >= 0 || notComma >= 0) return notPoint >= 0 ? "," : ".";

  // Both fit. A point is a decimal point, unless it stands among what look like hundreds, or
  // between the semicolons that go with decimal commas.
  const doubtsPoints = separator === ";" || cells.some((cell) => /^-?\d{3}$/.test(cell));
  const doubtful = cells.findIndex((cell) => (doubtsPoints ? /[.,]/ : /,/).test(cell));
  if (doubtful < 0) return ".";
  const [own, other] = cells[doubtful].includes(",") ? [",", "."] : [".", ","];
  const name = own === "," ? "comma" : "point";
  return dialogue.ask("mark", `What is the ${name} in ${where(doubtful)}?`, {
    [`A decimal ${name}`]: own,
    "A thousands separator": other,
  });
}

/** Refuse a column in which only some cells pass a test. Say whether all do. */
function allOrNone(cells, test, where, what) {
  const first = test(cells[0]);
  const odd = cells.findIndex((cell) => test(cell) !== first);
  if (odd < 0) return first;
  const pair = `${where(0)} and ${where(odd)}`;
  throw new Unreadable(`Only some of the values ${what}: see ${pair}. Write them all one way.`);
}

/** Read cells, given the number of each one's line. */
export function toValues(allCells, allLines, separator, dialogue) {
  const isThere = allCells.map((cell) => !MISSING.test(cell));
  const [cells, lines] = [allCells, allLines].map((all) => all.filter((_, i) => isThere[i]));
  const where = (i) => `${quoted(cells[i])} on line ${whole(lines[i])}`;
  if (cells.length < 2) throw new Unreadable("A pilot needs at least two values.");

  let values;
  if (allOrNone(cells, isTruth, where, "are true or false")) {
    dialogue.tell("True is 1, and false is 0.");
    values = new Float64Array(cells.map((cell) => TRUE.test(cell)));
  } else {
    const point = decimalMark(cells, where, separator, dialogue);
    if (cells.some((cell) => cell.includes(","))) {
      dialogue.tell(point === "," ? "Commas mark decimals." : "Commas separate thousands.");
    }
    if (allOrNone(cells, (cell) => cell.endsWith("%"), where, "have a % sign")) {
      dialogue.tell("Percentages are read as shares: 5% is 0.05.");
    }
    values = new Float64Array(cells.map((cell) => toNumber(cell, point)));
  }
  const huge = values.findIndex((x) => !(Math.abs(x) <= 1e150));
  if (huge >= 0) throw new Unreadable(`The value ${where(huge)} is too large to square.`);

  if (cells.length < allCells.length) {
    const lost = counted(allCells.length - cells.length, "missing value");
    const question =
      `There is a gap on line ${whole(allLines[isThere.indexOf(false)])}: ${lost} in all. Find ` +
      "out why. If those runs failed for a reason, leaving them out will bias the answer.";
    dialogue.ask("missing", question, { [`Leave out ${lost}`]: lost });
    dialogue.tell(`Left out ${lost}.`);
  }
  return values;
}
