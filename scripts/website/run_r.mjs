// Run R examples in one webR: node run_r.mjs FOLDER, with a JSON list of code as input.
// It writes a JSON list of { text, error, plots }.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const RUNNER = new URL("../../docs/assets/js/runner/", import.meta.url);
const folder = `${process.argv[2]}/`;
const { WebR } = await import(pathToFileURL(`${folder}webr.mjs`));
const { startR } = await import(new URL("r.mjs", RUNNER));

const examples = JSON.parse(readFileSync(0, "utf8"));
const { run } = await startR(WebR, folder, readFileSync(new URL("run.R", RUNNER), "utf8"));
const results = [];
for (const code of examples) {
  let text = "";
  const made = await run(code, (more) => (text += more));
  results.push({ text, ...made });
}
process.stdout.write(JSON.stringify(results), () => process.exit());
