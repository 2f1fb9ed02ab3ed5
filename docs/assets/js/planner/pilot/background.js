// Call the worker that holds the pilot, so that a million values do not freeze the page.

import { Problem } from "../../forms.js";

let worker = null;

/** Call one of worker.js's jobs. The planner makes one call at a time. */
export function inBackground(job, ...inputs) {
  worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    // Whatever goes wrong, an old answer must not stay on show.
    const fail = (cause) => reject(new Problem(null, `The planner failed on this pilot: ${cause}`));
    worker.onmessage = ({ data }) => (data.error ? fail(data.error) : resolve(data.result));
    worker.onerror = () => {
      worker = null;
      fail("its script did not load. Reload the page.");
    };
    worker.postMessage([job, inputs]);
  });
}
