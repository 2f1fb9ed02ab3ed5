// Keep the pilot's text or file, and the reader's choices about it. Neither is saved in the address.

import { Problem } from "../../forms.js";
import { generator } from "../../random.js";
import { quoted } from "../words.js";
import { inBackground } from "./background.js";
import { control, frame, showTable } from "./table.js";

// A browser takes many seconds to lay out more characters than this, so a longer paste is not shown.
const MAX_SHOWN = 100_000;
const form = document.getElementById("planner");
const [box, picker, receipt, again] = ["textarea", "[type=file]", ".receipt", ".again"].map((x) =>
  form.querySelector(x),
);
const INVITATION = box.placeholder;

let held = null; // a file, or a long paste
let choices = {};
let latest = {};

/**
 * Forget the reader's answers, which may not apply to other values. The answer "a chain" can be
 * kept, because treating independent values as a chain only makes the plan more cautious.
 */
function forgetAnswers({ keepChain = false } = {}) {
  const { order, meant } = form.elements;
  if (!keepChain || order.value !== "chain") order.value = "check";
  if (!keepChain) meant.value = "";
}

function startAfresh() {
  choices = {};
  forgetAnswers({ keepChain: !latest.source }); // a saved address may have chosen "a chain"
}

function start(file, text = "") {
  startAfresh();
  [held, box.value, picker.value] = [file, text, ""];
  const name = file?.name ? quoted(file.name) : "your long paste";
  box.placeholder = file ? `Using ${name}.` : INVITATION;
  form.dispatchEvent(new Event("input"));
}

function choose(changes) {
  const { sheet, separator, flaw, heading, rows, only = {}, structure } = choices;
  if ("sheet" in changes || "separator" in changes) choices = {};
  else if ("column" in changes) {
    const { [changes.column]: _, ...others } = only;
    const groups = structure?.by === changes.column ? undefined : structure;
    choices = { sheet, separator, flaw, heading, rows, only: others, structure: groups };
  }
  const isSet = ([, value]) => value !== undefined && value !== null;
  choices = Object.fromEntries(Object.entries({ ...choices, ...changes }).filter(isSet));
  forgetAnswers({ keepChain: true });
}

function asProblem({ message, answers, control: key }, view) {
  const actions = Object.entries(answers).map(([label, changes]) => [label, () => choose(changes)]);
  const field = !view ? box : actions.length ? frame : (control(key) ?? box);
  return new Problem(field, message, Object.fromEntries(actions));
}

/** Read the pilot if it has changed. Give what was read, or nothing; throw what is in doubt. */
export async function readPilot() {
  const source = held ?? (box.value.trim() && box.value);
  if (latest.source !== source || latest.choices !== choices) {
    const asked = { source, choices };
    if (held) receipt.textContent = "Reading…";
    const isNew = latest.source !== source;
    latest = { ...asked, ...(source && (await inBackground("read", source, choices))) };
    if (isNew && latest.view?.isChain) form.elements.order.value = "chain";
    showTable(latest.view, asked.choices);
    receipt.textContent = latest.view?.receipt ?? "";
  }
  again.hidden = !Object.keys(choices).length;
  form.classList.toggle("unread", !latest.view || Boolean(latest.doubt));
  form.classList.toggle("grouped", Boolean(choices.structure?.kind));
  if (latest.doubt) throw asProblem(latest.doubt, latest.view);
  return latest.view && { ...latest.view, structure: latest.choices.structure };
}

form.querySelector(".understood").addEventListener("input", ({ target }) => {
  const [key, j] = target.dataset.choice.split(" ");
  if (key === "columns") {
    const others = (choices.columns ?? latest.view.columns).filter((k) => k !== Number(j));
    const columns = target.checked ? [...others, Number(j)] : others;
    return choose({ columns: columns.sort((a, b) => a - b) });
  }
  const typed = { heading: target.checked, rows: target.value }[key];
  const value = typed ?? JSON.parse(target.value || null);
  if (key === "only") choose({ only: { ...choices.only, [j]: value } });
  else if (key === "filter") choose({ only: { [value]: null, ...choices.only } });
  else choose({ [key]: value });
});
box.addEventListener("input", ({ inputType, data }) => {
  // Keep the reader's answers if this edit is only a small correction to the pilot.
  const isKey = /^(insertText|insertLineBreak|delete)/.test(inputType) && !data?.[1];
  if (held || !isKey || 2 * box.value.length < latest.source?.length) startAfresh();
  [held, box.placeholder] = [null, INVITATION];
});
box.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (text.length <= MAX_SHOWN) return;
  event.preventDefault();
  const { value, selectionStart, selectionEnd } = box;
  start(new Blob([value.slice(0, selectionStart), text, value.slice(selectionEnd)]));
});
box.addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  start(file);
});
picker.addEventListener("change", () => picker.files.length && start(picker.files[0]));
form.querySelector(".choose").addEventListener("click", () => picker.click());
again.addEventListener("click", () => start(held, box.value));
form.querySelector(".example").addEventListener("click", () => {
  const uniform = generator(1);
  const waits = Array.from({ length: 300 }, () => (-5 * Math.log(1 - uniform())).toFixed(2));
  start(null, ["minutes waited", ...waits].join("\n"));
});
