// Where a pilot comes from: the box, or a file. It goes nowhere else, not even to the address.

import { Problem } from "../../forms.js";
import { rounded } from "../../numbers.js";
import { generator } from "../../random.js";
import { moments } from "../maths/moments.js";
import { checkSize, readColumn } from "../reading/column.js";
import { Question, Unreadable } from "../reading/doubts.js";
import { counted, quoted } from "../words.js";

// A browser takes many seconds to lay out more than this in a box, so it is held aside.
const MAX_SHOWN = 100_000;
const form = document.getElementById("planner");
const [box, picker, receipt, again] = ["textarea", "[type=file]", ".receipt", ".again"].map((x) =>
  form.querySelector(x),
);
const INVITATION = box.placeholder;

let held = null; // a file, or a long paste
let choices = {};
let latest = null;

function start(file, text = "") {
  [held, choices, box.value, picker.value] = [file, {}, text, ""];
  const name = file?.name ? quoted(file.name) : "your long paste";
  box.placeholder = file ? `Using ${name}.` : INVITATION;
  form.dispatchEvent(new Event("input"));
}

function textOf(file) {
  checkSize(file.size);
  return new Promise((resolve, reject) => {
    const reader = new FileReader(); // unlike file.text(), it heeds a UTF-16 byte-order mark
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Unreadable("That file did not open. Choose it again."));
    reader.readAsText(file);
  });
}

async function load(source, answers) {
  const { values, notes } = readColumn(held ? await textOf(source) : source, answers);
  const { least, greatest } = moments(values);
  const list = (numbers) => [...numbers].map((x) => rounded(x, 10));
  const ends = [...list(values.slice(0, 3)), "…", ...list(values.slice(-1))];
  const range = `They run from ${list([least, greatest]).join(" to ")}.`;
  const shown = (values.length > 4 ? ends : list(values)).join("; ");
  return { values, said: [`Read ${counted(values.length, "value")}: ${shown}.`, range, ...notes] };
}

function asProblem(error) {
  if (!(error instanceof Unreadable)) return error;
  const options = error instanceof Question ? Object.entries(error.options) : [];
  const answer = (value) => () => (choices = { ...choices, [error.key]: value });
  const answers = options.map(([label, value]) => [label, answer(value)]);
  return new Problem(box, error.message, Object.fromEntries(answers));
}

/** Give the pilot's { values } or its { problem }, or neither if it is empty. Say what was read. */
export async function readPilot() {
  const source = held ?? box.value;
  again.hidden = !Object.keys(choices).length;
  if (latest?.source !== source || latest.choices !== choices) {
    receipt.textContent = held ? "Reading…" : "";
    latest = { source, choices, reading: (held || source.trim()) && load(source, choices) };
  }
  const mine = latest;
  const [{ value: found, reason }] = await Promise.allSettled([mine.reading]);
  if (mine !== latest) return readPilot();
  receipt.textContent = found ? found.said.join(" ") : "";
  return { values: found?.values, problem: reason && asProblem(reason) };
}

box.addEventListener("input", ({ inputType }) => {
  // Answers about one pilot say nothing of the next, but they outlast a small correction.
  if (held || !/^(insertText|insertLineBreak|delete)/.test(inputType) || !box.value) choices = {};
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
