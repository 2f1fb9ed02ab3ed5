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
  // An address from note 6 names no question, and its reader has seen the answer before.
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
  arrange();
  const ask = fields.ask.value;
  const { values, problem } = ask === "pilot" ? await readPilot() : {};
  if (ask !== fields.ask.value) return update(); // the reader moved on while a file was read
  form.classList.toggle("unread", ask === "pilot" && !values);
  form.querySelector(".summary").hidden = true;
  if (problem) throw problem;
  if (ask === "pilot" && !values) return;
  const level = isAsked(fields.level) ? read(fields.level, LEVEL) : null;
  const seconds = read(fields.seconds, POSITIVE, { optional: true, percents: false });
  show(QUESTIONS[ask](fields, level, values), seconds);
}

readAddress();
watch(form, update);
form.addEventListener("input", writeAddress);
