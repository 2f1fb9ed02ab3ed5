// Let a student solve each "Your turn" exercise in the page, and mark the answer.

import { make } from "./elements.js";
import { mark, variables } from "./marking.mjs";
import { addEditor } from "./runner/editor.js";

// In localStorage, "mcdoc.turn.1/<exercise>/<python or r>" holds the code, as plain text.
const STORED = "mcdoc.turn.1";
const PATIENCE = 10_000; // milliseconds
const ENDLESS = "Look for a loop that never ends, or try fewer draws.";
const UNFINISHED = {
  error: { title: "Nothing to mark yet.", text: "Your code stopped at the error shown below." },
  stopped: { title: "Stopped before it finished.", text: `Was it taking too long? ${ENDLESS}` },
  running: { title: "Still running.", text: `You can wait, or press Stop. ${ENDLESS}` },
};

/** Write a verdict, and after it the page's own words on the mistake that it names. */
function paragraphs({ title, text, mistake }, turn) {
  const first = make("p");
  const parts = text.split("`").map((x, i) => (i % 2 ? make("code", { textContent: x }) : x));
  first.append(make("strong", { textContent: title }), " ", ...parts);
  if (mistake === undefined) return [first];
  const reason = make("p");
  reason.append(turn.querySelectorAll(".slip")[mistake].cloneNode(true));
  return [first, reason];
}

function enhance(block) {
  const turn = block.closest(".turn");
  const exercise = JSON.parse(turn.dataset.exercise);
  const parts = addEditor(block, "Check", variables(exercise));
  const { language, source, editor, hint, run, reset, write } = parts;
  const key = `${STORED}/${exercise.name}/${language}`;
  const verdict = make("div", { className: "verdict", ariaLive: "polite" });
  const unsaved = make("p", { className: "hint", hidden: true });
  unsaved.textContent = "This browser is not keeping your code. Copy it before you leave.";
  block.append(verdict, unsaved);
  block.parentElement.append(hint); // so that the output comes straight after the verdict
  run.className = "";

  let timer;
  function say(said) {
    clearTimeout(timer);
    verdict.dataset.kind = said?.kind ?? "unmarked";
    verdict.replaceChildren(...(said ? paragraphs(said, turn) : []));
  }
  block.addEventListener("loading", () => say());
  block.addEventListener("running", () => (timer = setTimeout(say, PATIENCE, UNFINISHED.running)));
  block.addEventListener("ran", ({ detail: { state, found } }) =>
    say(state === "done" ? mark(exercise, found) : UNFINISHED[state]),
  );

  let beforeReset = null;
  function offerUndo(code) {
    beforeReset = code;
    reset.textContent = code === null ? "Reset" : "Undo reset";
  }
  function save() {
    try {
      if (editor.value === source) localStorage.removeItem(key);
      else localStorage.setItem(key, editor.value);
      unsaved.hidden = true;
    } catch {
      unsaved.hidden = false;
    }
  }
  function load() {
    try {
      if (unsaved.hidden) write(localStorage.getItem(key) ?? source);
    } catch {
      unsaved.hidden = false;
    }
  }
  editor.addEventListener("input", () => {
    offerUndo(null);
    save();
  });
  reset.addEventListener("click", () => {
    const code = editor.value;
    write(beforeReset ?? source);
    offerUndo(beforeReset === null && code !== source ? code : null);
    save();
    say();
  });

  // Follow the same page in another tab, so that stale code is never saved over newer.
  addEventListener("storage", (event) => event.key === key && load());
  addEventListener("pageshow", (event) => event.persisted && load());
  write(source);
  load();
}

document.querySelectorAll(".turn .starter").forEach(enhance);
