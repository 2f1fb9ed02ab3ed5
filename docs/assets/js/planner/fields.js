// Read the planner's fields, and say what is wrong with one.

import { Problem } from "../forms.js";
import { parse } from "../numbers.js";
import { percent } from "./words.js";

// Each rule says which values are allowed, and then says it in words.
export const ANY = [() => true];
export const POSITIVE = [(x) => x > 0, "above 0"];
export const RATE = [(x) => x >= 0 && x <= 1, "from 0 to 1"];
export const SHARE = [(x) => x > 0 && x < 1, "above 0 and below 1, which is 100%"];
export const LEVEL = [
  (x) => x >= 0.5 && x < 1,
  "at least 50% and below 100%. For a 5% risk, write 95%",
];
export const POWER = [(x) => x >= 0.5 && x < 1, "at least 50% and below 100%"];

/** Read a number, in any form that `parse` knows. An empty optional field gives null. */
export function read(field, [allowed, rule], { optional = false, percents = true } = {}) {
  const [text, name] = [field.value.trim(), field.labels[0].firstChild.data.trim()];
  const fault = (message) => new Problem(field, `${name}: ${message}`);
  if (!text && optional) return null;
  if (!text) throw fault("this is missing.");
  const { value, isPercent } = parse(text);
  if (Number.isNaN(value) || (isPercent && !percents)) {
    const advice = text.includes(",")
      ? "Use a point for decimals, and commas only between thousands."
      : `Write a number such as ${percents ? "0.05, 5%, 1/20 or 1e-5" : "2.5 or 1e3"}.`;
    throw fault(`“${text}” cannot be read. ${advice}`);
  }
  if (Math.abs(value) > 1e150 || (value && Math.abs(value) < 1e-150)) {
    throw fault("its size must be from 1e-150 to 1e150, so that it can be squared.");
  }
  if (allowed(value)) return value;
  const lacksSign = !isPercent && allowed(value / 100);
  throw fault(`this must be ${rule}.${lacksSign ? ` If you mean ${value}%, add the % sign.` : ""}`);
}

/**
 * Ask before taking as absolute an error that looks relative. A "no" stands until the error or
 * `of.key` changes. It is kept in the address, so the key must not come from a pilot's values.
 */
export function confirmAbsolute(kind, error, of, reason) {
  const { meant } = kind.form.elements;
  const pair = `${of.key} ${error}`;
  if (meant.value === pair) return;
  const question = `${reason} Did you mean a relative error, ${percent(error)} of ${of.name}?`;
  throw new Problem(kind, question, {
    "Yes, relative": () => (kind.value = "rel"),
    "No, absolute": () => (meant.value = pair),
  });
}

/** Pass a plan on, unless it is past the limit. Then `field` is the one to change. */
export function withinLimit(plan, field, cure = "Accept a larger error.") {
  if (plan.n === Infinity) throw new Problem(field, `That needs over 10¹⁵ simulations. ${cure}`);
  return plan;
}
