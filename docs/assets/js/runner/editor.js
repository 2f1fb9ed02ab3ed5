// The editor, buttons and output that examples and exercises share.

import { make } from "../elements.js";
import { execute } from "./runner.js";

const SLOW = 30_000; // milliseconds of loading, after which the reader is told how to retry
const LICENCE = new URL("../../webr/LICENSE.txt", import.meta.url);
const LANGUAGES = {
  python: {
    name: "Python",
    limits: `This Python has NumPy and the standard library, but no SciPy, pandas, matplotlib,
      mcdoc or <code>input()</code>. NumPy's integers are 32-bit here, and wrap round past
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

/** Start a new line as far in as the last, since Tab must be left to move the focus. */
function keepIndent(editor, event) {
  const [indent] = /^ */.exec(editor.value.slice(0, editor.selectionStart).split("\n").at(-1));
  // Unlike setRangeText, this can be undone.
  if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
}

/**
 * Put an editor and its buttons in a block of code, and give their parts. The first button
 * is labelled `action`. It runs the code, and asks for the variables in `names`. The block
 * then sends the events "loading", "running" and "ran", the last with the result of
 * `execute` as its detail.
 */
export function addEditor(block, action, names) {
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

  const editor = make("textarea", { wrap: "off", spellcheck: false, autocomplete: "off" });
  Object.assign(editor, { ariaLabel: `${name} code`, autocapitalize: "off" });
  const hint = make("p", { className: "hint", innerHTML: limits });
  const [run, stop, reset] = [action, "Stop", "Reset"].map(button);
  const status = make("span", { role: "status" });
  const bar = make("div", { className: "buttons" });
  bar.append(run, stop, reset, status);
  block.append(editor, hint, bar);
  stop.hidden = true;

  const fit = () => (editor.rows = editor.value.split("\n").length + 1);
  function write(code) {
    editor.value = code;
    fit();
  }

  let running = null;
  async function start() {
    show();
    stop.hidden = false;
    status.textContent = `Loading ${name}…`;
    announce("loading");
    const slow = setTimeout(() => {
      status.textContent = `Still loading ${name}. If the connection dropped, press ${action} again.`;
    }, SLOW);
    const mine = (running = execute(language, editor.value, {
      names,
      onText: (text) => printed.append(text),
      onStart() {
        clearTimeout(slow);
        status.textContent = "Running…";
        announce("running");
      },
    }));
    const result = await mine.result;
    clearTimeout(slow);
    if (mine !== running) return; // a Reset or a later run has taken over
    if (document.activeElement === stop) run.focus();
    stop.hidden = true;
    status.textContent = {
      done: "Done.",
      error: "It raised an error.",
      stopped: "Stopped.",
      unloaded: `${name} could not be loaded. Check your connection, then press ${action} again.`,
    }[result.state];
    plots.replaceChildren(...result.plots.map(picture));
    if (result.state === "error") printed.scrollTop = printed.scrollHeight;
    announce("ran", result);
  }

  run.addEventListener("click", start);
  stop.addEventListener("click", () => running.stop());
  reset.addEventListener("click", () => {
    running?.stop();
    [running, status.textContent, stop.hidden] = [null, "", true];
    show(built);
  });
  editor.addEventListener("input", fit);
  editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.ctrlKey || event.metaKey) start();
    else keepIndent(editor, event);
  });

  return { language, source, listing, editor, hint, run, reset, write, show };
}
