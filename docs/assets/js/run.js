// Give each runnable example its Run, Edit, Stop and Reset buttons.

import { execute } from "./runner/runner.js";

const SLOW = 30_000; // milliseconds of loading, after which the reader is told how to retry
const LICENCE = new URL("../webr/LICENSE.txt", import.meta.url);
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

function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** Find the element after `previous` that has a class, or put `fallback` there. */
function following(previous, fallback) {
  const next = previous.nextElementSibling;
  if (next?.classList.contains(fallback.classList[0])) return next;
  previous.after(fallback);
  return fallback;
}

/** Keep an edit while the tab is open, so that Back finds it. Storage may be off. */
function draft(key, text) {
  try {
    if (text !== undefined) sessionStorage.setItem(key, text);
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

// As an image, whatever a reader's code draws stays a picture.
const picture = (svg) =>
  make("img", {
    src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    alt: "The figure that this code draws",
  });

/**
 * Add the buttons to a block of code. After each run the block sends a "ran" event, whose
 * detail is the result of `execute`. Its `data-question`, if any, is asked of each run.
 */
function enhance(block) {
  const language = block.matches(".language-r") ? "r" : "python";
  const { name, limits } = LANGUAGES[language];
  const listing = block.querySelector("pre");
  const source = listing.querySelector("code").textContent.trimEnd();
  const key = `mcdoc.edit ${location.pathname} ${source}`;

  const innerHTML = '<pre><code tabindex="0"></code></pre>';
  const output = following(block, make("div", { className: "output highlight", innerHTML }));
  const printed = output.querySelector("code");
  const plots = following(output, make("p", { className: "drawn" }));
  const built = { text: printed.textContent, plots: [...plots.children] };
  function show(made) {
    printed.textContent = made.text;
    plots.replaceChildren(...made.plots);
  }

  const editor = make("textarea", { wrap: "off", spellcheck: false, autocomplete: "off" });
  Object.assign(editor, { ariaLabel: `${name} code`, autocapitalize: "off" });
  const hint = make("p", { className: "hint", innerHTML: limits });
  const [run, edit, stop, reset] = ["Run", "Edit", "Stop", "Reset"].map((label) =>
    make("button", { type: "button", textContent: label, className: "quiet" }),
  );
  const status = make("span", { role: "status" });
  const bar = make("div", { className: "buttons" });
  bar.append(run, edit, stop, reset, status);
  block.append(editor, hint, bar);

  const fit = () => (editor.rows = editor.value.split("\n").length + 1);
  /** Show the editor with some code in it, or else the listing. */
  function open(code) {
    const editing = code !== undefined;
    editor.value = code ?? source;
    editor.hidden = hint.hidden = reset.hidden = !editing;
    listing.hidden = edit.hidden = editing;
    fit();
  }

  let running = null;
  async function start() {
    show({ text: "", plots: [] });
    stop.hidden = reset.hidden = false;
    status.textContent = `Loading ${name}…`;
    const slow = setTimeout(() => {
      status.textContent = `Still loading ${name}. If the connection dropped, press Run again.`;
    }, SLOW);
    const mine = (running = execute(language, editor.hidden ? source : editor.value, {
      question: block.dataset.question,
      onText: (text) => printed.append(text),
      onStart() {
        clearTimeout(slow);
        status.textContent = "Running…";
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
      unloaded: `${name} could not be loaded. Check your connection, then press Run again.`,
    }[result.state];
    plots.replaceChildren(...result.plots.map(picture));
    if (result.state === "error") printed.scrollTop = printed.scrollHeight;
    block.dispatchEvent(new CustomEvent("ran", { detail: result, bubbles: true }));
  }

  run.addEventListener("click", start);
  stop.addEventListener("click", () => running.stop());
  edit.addEventListener("click", () => {
    open(source);
    editor.focus();
  });
  reset.addEventListener("click", () => {
    running?.stop();
    [running, status.textContent, stop.hidden] = [null, "", true];
    draft(key, source);
    show(built);
    open();
    run.focus();
  });
  editor.addEventListener("input", () => {
    draft(key, editor.value);
    fit();
  });
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) start();
  });

  stop.hidden = true;
  const kept = draft(key) ?? source;
  open(kept === source ? undefined : kept);
  if (kept !== source) show({ text: "", plots: [] }); // the built output is not this code's
}

document.querySelectorAll(".runnable").forEach(enhance);
