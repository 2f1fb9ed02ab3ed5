// Read what people type into an explorer, and say what is wrong with it.

import { parse } from "./numbers.js";

/** A fault in one field, to be shown to the reader. `answers` maps labels to actions. */
export class Problem extends Error {
  constructor(field, message, answers = {}) {
    super(message);
    Object.assign(this, { field, answers });
  }
}

/** Read a number, in any form that `parse` knows. An empty field gives null. */
export function readNumber(field, name, { percent = true } = {}) {
  const text = field.value.trim();
  if (!text) return null;
  const { value, isPercent } = parse(text);
  if (!Number.isNaN(value) && (percent || !isPercent)) return value;
  const advice = text.includes(",")
    ? "Use a point for decimals, and commas only between thousands."
    : `Write a number such as ${percent ? "0.05, 5%, 1/20 or 1e-5" : "2.5 or 1e3"}.`;
  throw new Problem(field, `${name}: “${text}” cannot be read. ${advice}`);
}

/** Read a share, such as a probability. `rule` says in words which values are `allowed`. */
export function readShare(field, name, { allowed, rule, optional = false }) {
  const value = readNumber(field, name);
  if (value === null && !optional) throw new Problem(field, `${name} is missing.`);
  if (value === null || allowed(value)) return value;
  const lacksSign = !parse(field.value).isPercent && allowed(value / 100);
  const hint = lacksSign ? ` If you mean ${value}%, add the % sign.` : "";
  throw new Problem(field, `${name} must be ${rule}.${hint}`);
}

/** Fill a form from the page's address, and write each edit back to it. */
export function keepInAddress(form, anchor) {
  const saved = new URLSearchParams(location.search);
  for (const field of form.querySelectorAll("[name]")) {
    const value = saved.get(field.name);
    const isOffered = !field.options || [...field.options].some((x) => x.value === value);
    if (value !== null && isOffered) field.value = value;
  }
  form.addEventListener("input", () => {
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}#${anchor}`);
  });
}

export function readSeed(field) {
  if (/^\s*\d{1,15}\s*$/.test(field.value)) return Number(field.value);
  throw new Problem(field, "The seed must be a whole number of up to 15 digits.");
}

/** Make a button for each answer to a Problem. An answer counts as an edit. */
function offer(form, { field, answers }) {
  const row = Object.assign(document.createElement("span"), { className: "buttons" });
  for (const [label, act] of Object.entries(answers)) {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    row.appendChild(button).append(label);
    button.addEventListener("click", () => {
      act();
      field.focus();
      form.dispatchEvent(new Event("input"));
    });
  }
  return row.children.length ? [row] : [];
}

/** On Back, a browser may reload the page and refill its forms, with no input event. */
export function afterRefill(refresh) {
  addEventListener("pageshow", (event) => event.persisted || refresh());
}

/** Call `update` now and after every edit, and show any Problem that it throws. */
export function watch(form, update) {
  async function refresh() {
    let problem = null;
    try {
      await update();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      problem = error;
    }
    const said = problem ? [problem.message, ...offer(form, problem)] : [];
    form.querySelector(".problem").replaceChildren(...said);
    form.classList.toggle("stale", problem !== null);
    for (const field of form.elements) field.ariaInvalid = field === problem?.field ? "true" : null;
  }
  form.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => event.preventDefault());
  afterRefill(refresh);
  refresh();
  return refresh;
}
