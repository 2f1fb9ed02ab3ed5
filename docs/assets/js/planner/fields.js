// Read the planner's fields, and say what is wrong with one.

import { Problem } from "../forms.js";
import { parse } from "../numbers.js";
import { percent } from "./words.js";

// Each rule is a test of a value, and the words that complete "this must be ..." if the test fails.
export const ANY = [() => true];
export const POSITIVE = [(x) => x > 0, "above 0"];
export const RATE = [(x) => x >= 0 && x <= 1, "from 0 to 1"];
export const SHARE = [(x) => x > 0 && x < 1, "above 0 and below 1, which is 100%"];
export const LEVEL = [
  (x) => x >= 0.5 && x < 1,
  "at least 50% and below 100%. For a 5% risk, write 95%",
];
export const POWER = [(x) => x >= 0.5 && x < 1, "at least 50% and below 100%"];

const TIMES = { ns: 1e-9, us: 1e-6, ms: 1e-3, s: 1, min: 60, h: 3600, d: 86400 };

/** Give a number and the `unit` after it. A currency symbol is ignored. */
function withUnit(text) {
  const bare = text.replace(/ ?\p{Sc} ?/u, "");
  const [, number, unit] = /^(.*?) ?([\p{L}°]*)$/u.exec(bare);
  const whole = parse(bare); // "k" and "ppm" are part of a number, and are not units
  return Number.isNaN(whole.value) ? { ...parse(number), unit } : whole;
}

/** Give the seconds in a unit of time. The unit is recognised by its first letters. */
function inSeconds(unit) {
  const short = unit.toLowerCase().replace(/^milli/, "m").replace(/^(micro|µ|μ)/, "u") || "s";
  return TIMES[Object.keys(TIMES).find((start) => short.startsWith(start))];
}

/**
 * Say whether all the fields use this unit, since the planner does not convert between units.
 * Without a pilot, "M" and "B" are refused, because they could mean a million or a billion.
 */
function isSharedUnit(field, unit, ofPilot) {
  const inputs = field.form.querySelectorAll("[data-when]:not([hidden]) > input[name]");
  const units = new Set([ofPilot, ...[...inputs].map((x) => withUnit(x.value.trim()).unit)]);
  return [...units].every((x) => !x || x === unit) && (ofPilot || !/^[mb]$/i.test(unit));
}

/** Read with either decimal mark. Where both are likely, as in "1 in 10.000", ask. */
function withMarks(field, name, allowed, point) {
  const text = field.value.trim();
  const swapped = text.replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
  const [asPoint, asComma] = [text, swapped].map(withUnit);
  if (Number.isNaN(asPoint.value)) return asComma;
  const isLikely = point === "," || /\.\d00\b|(\/|[a-z] ).*\.\d{3}\b/i.test(text);
  const values = [asPoint.value, asComma.value];
  if (!isLikely || values[0] === values[1] || !values.every((x) => x >= -Infinity && allowed(x))) {
    return asPoint;
  }
  const [digits] = /\d+[.,]\d{3}/.exec(text);
  const decimal = String(Number(digits.replace(",", "."))).replace(/\.\d{3}$/, "$&0");
  const rewrite = (number) => [number, () => (field.value = text.replace(digits, number))];
  const answers = [decimal, digits.replace(/[.,]/, "")].map(rewrite);
  throw new Problem(field, `${name}: which number is ${digits}?`, Object.fromEntries(answers));
}

/** Read a number, in any form that `parse` knows. An empty optional field gives null. */
export function read(field, [allowed, rule], options = {}) {
  const { optional = false, isTime = false, point = ".", unit: ofPilot } = options;
  const [text, name] = [field.value.trim(), field.labels[0].firstChild.data.trim()];
  const fault = (message) => new Problem(field, `${name}: ${message}`);
  if (!text && optional) return null;
  if (!text) throw fault("this is missing.");
  const { value: number, isPercent, unit = "" } = withMarks(field, name, allowed, point);
  const value = isTime ? number * inSeconds(unit) : number;
  if (Number.isNaN(value) || (isTime && isPercent) || (unit && !allowed(1e9))) {
    const examples = isTime ? "2.5 s, 40 ms or 3 min" : "0.05, 5%, 1/20 or 1e-5";
    throw fault(`“${text}” cannot be read. Write a number such as ${examples}.`);
  }
  if (unit && !isTime && !isSharedUnit(field, unit, ofPilot)) {
    throw fault(`write this without “${unit}”, in the same unit as the other numbers.`);
  }
  if (Math.abs(value) > 1e150 || (value && Math.abs(value) < 1e-150)) {
    throw fault("its size must be from 1e-150 to 1e150, so that it can be squared.");
  }
  if (allowed(value)) return value;
  const lacksSign = !isPercent && allowed(value / 100);
  throw fault(`this must be ${rule}.${lacksSign ? ` If you mean ${value}%, add the % sign.` : ""}`);
}

/**
 * Ask before using an input that looks like a mistake. A "no" is remembered until the `key` changes.
 * The key is saved in the address, so it must not contain any of a pilot's values.
 */
export function confirm(field, key, question, [yes, correct], no) {
  const { meant } = field.form.elements;
  if (meant.value === key) return;
  throw new Problem(field, question, { [yes]: correct, [no]: () => (meant.value = key) });
}

export function confirmAbsolute(kind, error, of, reason) {
  const question = `${reason} Did you mean a relative error, ${percent(error)} of ${of.name}?`;
  const yes = ["Yes, relative", () => (kind.value = "rel")];
  confirm(kind, `${of.key} ${error}`, question, yes, "No, absolute");
}

/** Beside results such as 4.8%, a bare 5 may mean 5% or 500%. Ask, unless only one makes sense. */
export function confirmPercent(field, value, makesSense) {
  const isClear = makesSense(value) && !makesSense(value / 100);
  if (!value || isClear || parse(field.value).isPercent) return;
  const name = field.labels[0].firstChild.data.trim();
  const meanings = [percent(value / 100), percent(value)];
  const answers = meanings.map((text) => [text, () => (field.value = text)]);
  const question = `your results are percentages. Do you mean ${meanings.join(" or ")}?`;
  throw new Problem(field, `${name}: ${question}`, Object.fromEntries(answers));
}

/** Return the plan, unless it needs over 10¹⁵ simulations. In that case, blame `field`. */
export function withinLimit(plan, field, cure = "Accept a larger error.") {
  if (plan.n === Infinity) throw new Problem(field, `That needs over 10¹⁵ simulations. ${cure}`);
  return plan;
}
