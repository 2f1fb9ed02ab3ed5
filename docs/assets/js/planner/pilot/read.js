// Read a pilot by the reader's choices, and describe what was understood.

import { rounded } from "../../numbers.js";
import { moments } from "../maths/moments.js";
import { findColumn } from "../reading/columns.js";
import { selectRows } from "../reading/selection.js";
import { findValues } from "../reading/values.js";
import { counted, quoted } from "../words.js";
import { Doubt } from "./doubt.js";
import { open } from "./files.js";

const ENDS = 4; // rows shown at each end of the table
const MOST_LABELS = 1000; // in a menu

function checkCount({ used }) {
  if (used.length < 2) throw new Doubt("A pilot needs at least two values.");
}

/** Give the first and last rows, and those where the rows in use start, stop or are in doubt. */
function excerpt({ rows, filled, used, heading, noted, foundIn }) {
  const body = filled.filter((i) => i !== heading);
  const marked = [used[0], used.at(-1), noted].map((i) => body.indexOf(i)).filter((k) => k >= 0);
  const isNear = (k) => marked.some((place) => Math.abs(k - place) < 2);
  const places = [...body.keys()].filter((k) => k < ENDS || k >= body.length - ENDS || isNear(k));
  return places.map((k, n) => ({
    number: body[k] + 1,
    cells: rows[body[k]],
    value: foundIn?.(body[k]),
    isUsed: used.includes(body[k]),
    skipped: k - (places[n - 1] ?? -1) - 1,
  }));
}

function receipt({ values, used, rows, names, column, unit, notes, from }, choices) {
  const { structure, only = {} } = choices;
  const { mean, least, greatest } = moments(values);
  const range = `from ${rounded(least, 10)} to ${rounded(greatest, 10)}`;
  const blanks = rows.slice(used[0], used.at(-1)).filter((row) => !row.some(Boolean)).length;
  const groups = structure && new Set(used.map((i) => rows[i][structure.column])).size;
  return [
    `Read ${counted(values.length, "value")} of ${quoted(names[column])}, ${range}.`,
    `Their mean is ${rounded(mean, 5)}.`,
    unit === "%" && "5% is read as 0.05.",
    blanks && `Skipped ${counted(blanks, "blank line")}.`,
    from && !("rows" in choices) && `Left out Stan’s warm-up, up to row ${from - 1}.`,
    ...notes,
    ...names.map((x, j) => only[j] && `Kept the rows whose ${quoted(x)} is ${quoted(only[j])}.`),
    structure && `They are in ${counted(groups, structure.kind)}.`,
  ].filter(Boolean).join(" ");
}

function describe(reading, choices) {
  const { rows, filled, names, heading = -1, grouping } = reading;
  const { column, point, unit, ranges, separator, sheets, sheet, isChain } = reading;
  const body = filled.filter((i) => i > heading);
  const labelsOf = (j) => [...new Set(body.map((i) => rows[i][j] ?? ""))].slice(0, MOST_LABELS);
  const filters = [...names.keys()].filter((j) => j === grouping || j in (choices.only ?? {}));
  return {
    ...{ names, column, point, unit, ranges, separator, sheets, sheet, isChain },
    hasHeading: heading >= 0,
    filters: filters.map((j) => [j, labelsOf(j)]),
    rows: excerpt(reading),
    receipt: reading.values ? receipt(reading, choices) : "",
  };
}

/** Give the { view } to show, and either the { values, labels } or the { doubt } that remains. */
export async function read(source, choices) {
  let [reading, doubt] = [];
  try {
    const table = await open(source, choices);
    const filled = [...table.rows.keys()].filter((i) => table.rows[i].some(Boolean));
    reading = { ...table, filled, used: [...filled], names: [], notes: [] };
    for (const step of [findColumn, selectRows, findValues]) {
      checkCount(reading);
      step(reading, table.isList ? { ...choices, column: 0 } : choices);
    }
    checkCount(reading);
  } catch (error) {
    if (!(error instanceof Doubt)) throw error;
    doubt = { ...error, message: error.message };
    delete reading?.values;
  }
  const view = reading?.names.length ? describe(reading, choices) : null;
  if (doubt) return { view, doubt };
  const { structure } = choices;
  const labels = structure && reading.used.map((i) => reading.rows[i][structure.column]);
  return { view, values: reading.values, labels };
}
