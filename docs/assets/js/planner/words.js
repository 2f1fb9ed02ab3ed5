// Numbers as they stand in the planner's sentences and formulas.

import { rounded, whole } from "../numbers.js";

const UNITS = [["year", 31557600], ["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

/** Show a number that the reader typed, with all its digits. */
export const typed = (x) => rounded(x, 12);
export const percent = (x) => `${typed(100 * x)}%`;
/** Write "a 90%" or "an 80%", as each is spoken. */
export const withArticle = (text) => `${/^(8|1[18](?!\d))/.test(text) ? "an" : "a"} ${text}`;
export const risk = (level) => `${rounded(100 * (1 - level), 6)}%`;
export const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
export const quoted = (text) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

const MOST_LISTED = 4; // a longer list would push a question's answers off a phone's screen

/** Join items as "a, b and c", or as "a, b, c and 9 more". */
export function listed(items) {
  const rest = items.length - (MOST_LISTED - 1);
  const shown = rest > 1 ? [...items.slice(0, MOST_LISTED - 1), `${whole(rest)} more`] : items;
  return new Intl.ListFormat("en-GB").format(shown.map(String));
}

/** Name rows as the table numbers them, from 1. */
export const rowsNamed = (rows) =>
  `row${rows.length > 1 ? "s" : ""} ${listed(rows.map((i) => i + 1))}`;
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** Round x at the second significant digit of its margin of error, if that margin is finite. */
export function toMargin(x, margin) {
  if (margin === Infinity) return rounded(x, 6);
  const places = 1 - Math.floor(Math.log10(margin));
  if (places > 8) {
    const digits = Math.floor(Math.log10(Math.abs(x))) + 1 + places;
    return rounded(x, Math.min(Math.max(digits, 1), 15));
  }
  const fixed = Math.max(places, 0);
  return x.toLocaleString("en-US", { minimumFractionDigits: fixed, maximumFractionDigits: fixed });
}

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? UNITS.at(-1);
  return `${rounded(seconds / size, 2)} ${unit}${seconds === 1 ? "" : "s"}`;
}

/** Fill a formula with numbers. Numbers such as -2 and 1e-9 get brackets, so a square is clear. */
export function worked(parts, ...numbers) {
  const shown = numbers.map((x) => rounded(x, 5)).map((x) => (/[e-]/.test(x) ? `(${x})` : x));
  return String.raw({ raw: parts }, ...shown);
}
