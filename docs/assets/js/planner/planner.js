// The planner: show the chosen question's fields, keep them in the address, and answer.

import { watch } from "../forms.js";
import { parse } from "../numbers.js";
import { show } from "./answer.js";
import { LEVEL, POSITIVE, read } from "./fields.js";
import { readPilot } from "./pilot/source.js";
import { clean } from "./questions/clean-runs.js";
import { comparison } from "./questions/comparison.js";
import { nominal, pvalue } from "./questions/detection.js";
import { mean } from "./questions/mean.js";
import { pilot } from "./questions/pilot.js";
import { probability } from "./questions/probability.js";

const QUESTIONS = { probability, mean, pilot, nominal, comparison, clean, pvalue };
const form = document.getElementById("planner");
const fields = form.elements;

/** Say whether the form meets a condition such as "ask=mean|pilot kind=rel", or one after "or". */
function meets(conditions) {
  const holds = ([name, values]) => values.split("|").includes(fields[name].value);
  return conditions.split(" or ").some((all) => all.split(" ").every((x) => holds(x.split("="))));
}

const isAsked = (field) => !field.closest("[data-when][hidden]");

function arrange() {
  for (const part of form.querySelectorAll("[data-when]")) part.hidden = !meets(part.dataset.when);
}

function readAddress() {
  const saved = new URLSearchParams(location.search);
  for (const [name, value] of saved) {
    const field = form.querySelector(`[name="${CSS.escape(name)}"]`);
    const isOffered = !field?.options || [...field.options].some((x) => x.value === value);
    if (field && isOffered) fields[name].value = value;
  }
  // An address saved from note 6 has no `ask`. Its reader has already seen the answer, so mark its
  // inputs as confirmed, and the planner will not ask whether they are a mistake.
  if (saved.has("ask")) return;
  fields.meant.value = [fields.p, fields.error].map((field) => parse(field.value).value).join(" ");
}

/** Keep the chosen question's fields, and any other that was edited. */
function writeAddress() {
  const isKept = ([name, value]) => {
    const field = form.querySelector(`[name="${name}"]`);
    return isAsked(field) || value !== (field.defaultValue ?? field.options[0].value);
  };
  history.replaceState(null, "", `?${new URLSearchParams([...new FormData(form)].filter(isKept))}`);
}

async function update() {
  const ask = fields.ask.value;
  form.classList.toggle("unread", ask === "pilot" && form.matches(".unread"));
  form.querySelector(".summary").classList.add("old"); // until a pilot's estimate is shown again
  const table = ask === "pilot" && (await readPilot());
  if (ask === "pilot" && !table) return;
  const level = isAsked(fields.level) ? read(fields.level, LEVEL) : null;
  const seconds = read(fields.seconds, POSITIVE, { optional: true, isTime: true });
  show(await QUESTIONS[ask](fields, level, table), seconds);
}

let [current, next] = [Promise.resolve(), null];

/** Compute one answer at a time, since a pilot is slow. Edits made meanwhile get one new answer. */
function answerInTurn() {
  arrange();
  form.classList.add("busy");
  next ??= current = current
    .catch(() => {}) // the previous answer's error has already been shown
    .then(() => ((next = null), update()))
    .finally(() => form.classList.toggle("busy", next !== null));
  return next;
}

/** A phone's keyboard covers the bottom of the window, where the answer is shown. */
function keepAboveKeyboard() {
  const { height, offsetTop, scale } = visualViewport;
  const covered = scale > 1 ? 0 : Math.max(innerHeight - height - offsetTop, 0);
  form.style.setProperty("--keyboard", `${covered}px`);
}

readAddress();
watch(form, answerInTurn);
form.addEventListener("input", writeAddress);
for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, keepAboveKeyboard);
