// Turn a pilot into values, using the choices that the reader has made so far.

import { isValue } from "../reading/cells.js";
import { findColumns } from "../reading/columns.js";
import { askAboutBreaks } from "../reading/groups.js";
import { checkHeading } from "../reading/heading.js";
import { chooseLayout } from "../reading/layout.js";
import { selectRows } from "../reading/selection.js";
import { findValues } from "../reading/values.js";
import { ask, Doubt } from "./doubt.js";
import { open } from "./files.js";
import { describe } from "./view.js";

const TOO_FEW = "A pilot needs at least two values.";

/** Ask about problems found while splitting the text. Asking later lets the page show the table. */
function checkText({ flaw, unsure, rows, filled }, choices) {
  if (filled.length === 1) {
    const hasValue = rows[filled[0]].some(isValue);
    throw new Doubt(hasValue ? TOO_FEW : "There are no values here, only a heading.");
  }
  if (flaw) {
    const cure = "To be safe, save the values with write.csv, to_csv or savetxt, and use that file.";
    ask(choices, "flaw", `${flaw} ${cure}`, { "Use the values as they are shown": true });
  }
  if (unsure) ask(choices, "separator", unsure.question, unsure.answers);
}

function checkRows({ used }) {
  if (!used.length) throw new Doubt("There are no values in these rows.");
}

/** Gather the results, row by row, each with the label of its cluster or chain. */
function gather(reading, { structure }) {
  const { rows, used, columns, foundAt, stretchOf } = reading;
  const byPlace = { row: (i) => i, column: (_, j) => j, stretch: (i) => stretchOf.get(i) };
  const labelAt = byPlace[structure?.by] ?? ((i) => rows[i][structure.by]);
  const [values, labels] = [[], structure?.kind ? [] : undefined];
  for (const i of used) {
    for (const j of columns) {
      if (typeof foundAt(i, j) !== "number") continue;
      values.push(foundAt(i, j));
      labels?.push(labelAt(i, j));
    }
  }
  if (values.length < 2) throw new Doubt(TOO_FEW);
  reading.sample = { values: Float64Array.from(values), labels };
}

// Each step adds to the reading, or stops with a Doubt.
const STEPS = [
  findColumns,
  checkText,
  checkRows,
  chooseLayout,
  checkHeading,
  selectRows,
  checkRows,
  findValues,
  askAboutBreaks,
  gather,
];

/** Give the { view } to show, and either the { values, labels } or the { doubt } that remains. */
export async function read(source, choices) {
  let reading = null;
  try {
    const table = await open(source, choices);
    const filled = [...table.rows.keys()].filter((i) => table.rows[i].some(Boolean));
    if (!filled.length) throw new Doubt("There are no values here.");
    reading = { ...table, filled, used: [...filled], blanks: [], notes: [] };
    for (const step of STEPS) step(reading, choices);
    return { view: describe(reading, choices), ...reading.sample };
  } catch (error) {
    if (!(error instanceof Doubt)) throw error;
    const doubt = { ...error, message: error.message };
    return { view: reading && describe(reading, choices), doubt };
  }
}
