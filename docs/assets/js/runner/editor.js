// The editor, buttons and output that examples and exercises share.

import { make } from "../elements.js";
import { codeField } from "./field.js";
import { execute } from "./runner.js";

const SLOW = 30_000; // milliseconds of loading, after which the reader is told how to retry
const LICENCE = new URL("../../webr/LICENSE.txt", import.meta.url);
const KEYS = "Ctrl+Enter runs the code. Tab indents; to leave the editor, press Escape and then Tab.";
const LANGUAGES = {
  python: {
    name: "Python",
    limits: `This Python has NumPy and the standard library, but no SciPy, pandas, matplotlib,
      mcdoc or <code>input()</code>. NumPy's integers are 32-bit here, so they overflow above
      2,147,483,647 unless you give <code>dtype=np.int64</code>.`,
  },
  r: {
    name: "R",
    limits: `This R has only its base packages, and no <code>readline()</code>. It is webR:
      see its <a href="${LICENCE}">licence and source</a>.`,
  },
};

/** Find the element after `previous` that has a class, or put `fallback` there. */
function following(previous, fallback) {
  const next = previous.nextElementSibling;
  if (next?.classList.contains(fallback.classList[0])) return next;
  previous.after(fallback);
  return fallback;
}

export const button = (label) =>
  make("button", { type: "button", textContent: label, className: "quiet" });

// As an image, whatever a reader's code draws stays a picture.
const picture = (svg) =>
  make("img", {
    src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    alt: "The figure that this code draws",
  });

/**
 * Put an editor and its buttons in a block of code, and give their parts. The first button
 * is labelled `action`. It runs the code, or checks it against an `exercise`. The block
 * then sends the events "loading", "running" as each run starts, and "ran", which has the
 * result of `execute` as its detail. It sends "reset" after Reset or Undo reset has changed
 * the code, with the detail { canUndo }.
 */
export function addEditor(block, action, exercise) {
  const language = block.matches(".language-r") ? "r" : "python";
  const { name, limits } = LANGUAGES[language];
  const listing = block.querySelector("pre");
  const source = listing.querySelector("code").textContent.trimEnd();
  const announce = (type, detail) => block.dispatchEvent(new CustomEvent(type, { detail }));

  const innerHTML = '<pre><code tabindex="0"></code></pre>';
  const output = following(block, make("div", { className: "output highlight", innerHTML }));
  const printed = output.querySelector("code");
  const plots = following(output, make("p", { className: "drawn" }));
  const built = { text: printed.textContent, plots: [...plots.children] };
  function show(made = { text: "", plots: [] }) {
    printed.textContent = made.text;
    plots.replaceChildren(...made.plots);
  }

  const editor = codeField(language, `${name} code`, start);
  const hint = make("p", { className: "hint", innerHTML: `${limits} ` });
  hint.append(make("span", { className: "keys", textContent: KEYS }));
  const [run, stop, reset] = [action, "Stop", "Reset"].map(button);
  const status = make("span", { role: "status" });
  const bar = make("div", { className: "buttons" });
  const count = make("span"); // apart from the status, which a screen reader reads out
  bar.append(run, stop, reset, status, count);
  block.append(editor.box, hint, bar);
  stop.hidden = true;

  let running = null;
  async function start() {
    show();
    [stop.hidden, count.textContent] = [false, ""];
    status.textContent = `Loading ${name}…`;
    announce("loading");
    const slow = setTimeout(() => {
      status.textContent = `Still loading ${name}. If the connection dropped, press ${action} again.`;
    }, SLOW);
    const mine = (running = execute(language, editor.read(), {
      exercise,
      onText: (text) => printed.append(text),
      onStart() {
        clearTimeout(slow);
        status.textContent = "Running…";
        announce("running");
      },
      onRuns(runs) {
        count.textContent = `${runs} so far`;
        announce("running");
      },
    }));
    const result = await mine.result;
    clearTimeout(slow);
    if (mine !== running) return; // a Reset or a later run has taken over
    if (document.activeElement === stop) run.focus();
    [stop.hidden, count.textContent] = [true, ""];
    status.textContent = {
      done: "Done.",
      error: "The code raised an error.",
      stopped: "Stopped.",
      unloaded: `${name} could not be loaded. Check your connection, then press ${action} again.`,
    }[result.state];
    plots.replaceChildren(...result.plots.map(picture));
    if (result.state === "error") printed.scrollTop = printed.scrollHeight;
    announce("ran", result);
  }

  /** Stop any run, without showing "Stopped." */
  function cancel() {
    running?.stop();
    [running, status.textContent, count.textContent, stop.hidden] = [null, "", "", true];
  }

  run.addEventListener("click", start);
  stop.addEventListener("click", () => running.stop());

  let beforeReset = null;
  function offerUndo(code) {
    beforeReset = code;
    reset.textContent = code === null ? "Reset" : "Undo reset";
  }
  editor.box.addEventListener("edit", () => offerUndo(null));
  reset.addEventListener("click", () => {
    const [code, isUndo] = [editor.read(), beforeReset !== null];
    cancel();
    show(isUndo ? undefined : built); // the built output belongs to the page's own code
    editor.write(beforeReset ?? source);
    offerUndo(isUndo || code === source ? null : code);
    announce("reset", { canUndo: beforeReset !== null });
  });

  return { language, source, listing, editor, hint, run, reset, cancel, show };
}
