// Load a library when a pilot first needs it.

import { Doubt } from "./doubt.js";

const JOBS = { papaparse: "splits a table into columns", "read-excel-file": "opens workbooks" };

export async function library(name) {
  try {
    return (await import(`../../../libraries/${name}.js`)).default;
  } catch {
    throw new Doubt(
      `The library that ${JOBS[name]} (${name}) did not load: you are offline, or this site was ` +
        "built without npm. Paste just the column that you need.",
    );
  }
}
