// Keep an explorer in step with its form, and say what is wrong with a field.

import { make } from "./elements.js";

/** A fault in one field, to be shown to the reader. `answers` maps labels to actions. */
export class Problem extends Error {
  constructor(field, message, answers = {}) {
    super(message);
    Object.assign(this, { field, answers });
  }
}

export function readSeed(field) {
  if (/^\s*\d{1,15}\s*$/.test(field.value)) return Number(field.value);
  throw new Problem(field, "The seed must be a whole number of up to 15 digits.");
}

/** Make a button for each answer to a Problem. An answer counts as an edit. */
function offer(form, { field, answers }) {
  const row = make("span", { className: "buttons" });
  for (const [label, act] of Object.entries(answers)) {
    const button = make("button", { type: "button", textContent: label });
    row.append(button);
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
