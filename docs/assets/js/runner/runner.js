// Run a reader's Python or R. Each run has a worker of its own, so that it starts clean
// and an endless loop cannot freeze the page.

const spares = new Map(); // by language, a worker that loads while the reader edits
let stopLatest = null;

/** Start a worker. Its `ready` says whether its language loaded. */
function launch(language) {
  const worker = new Worker(new URL(`${language}-worker.js`, import.meta.url), { type: "module" });
  const ready = new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data.loaded);
    worker.onerror = () => resolve(false);
  });
  ready.then((loaded) => {
    if (loaded) return;
    worker.terminate();
    if (spares.get(language)?.worker === worker) spares.delete(language);
  });
  return { worker, ready };
}

/**
 * Run `code` in "python" or "r", and stop any earlier run. Returns { stop, result }.
 *
 * The result is a promise of { state, plots, verdict }. The state is "done", "error",
 * "stopped" or "unloaded". The plots are SVG texts. All that is printed goes to `onText`,
 * errors too. Given an `exercise`, the code is run until marking.mjs has a verdict, and
 * `onRuns` hears how many runs it has had.
 */
export function execute(language, code, { exercise, onStart, onText, onRuns }) {
  stopLatest?.();
  const { worker, ready } = spares.get(language) ?? launch(language);
  spares.delete(language);
  let finish;
  let finished = false;
  const result = new Promise((resolve) => {
    finish = (outcome) => {
      if (finished) return;
      finished = true;
      worker.terminate();
      resolve({ plots: [], ...outcome });
    };
  });

  ready.then((loaded) => {
    if (finished) return;
    if (!loaded) return finish({ state: "unloaded" });
    worker.onerror = () => finish({ state: "error" });
    worker.onmessage = ({ data }) => {
      if (finished) return;
      if (data.runs) return onRuns(data.runs);
      if (data.text) return onText(data.text);
      finish(data);
      spares.set(language, launch(language));
    };
    onStart();
    worker.postMessage({ code, exercise });
  });
  stopLatest = () => finish({ state: "stopped" });
  return { stop: stopLatest, result };
}
