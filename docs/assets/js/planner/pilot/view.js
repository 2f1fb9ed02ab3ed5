// Describe what was understood of a pilot, in a form that the worker can send to the page.

import { rounded } from "../../numbers.js";
import { moments } from "../maths/moments.js";
import { structuresBy } from "../reading/groups.js";
import { isSeveral, wordsFor } from "../reading/layout.js";
import { counted, listed, quoted, rowsNamed } from "../words.js";

const ENDS = 4; // rows shown at each end of the table
const MOST_NOTED = 3; // rows in doubt that are shown, with their neighbours
const MOST_LABELS = 1000; // in a menu
const OF_SEVERAL_COLUMNS = [
  { kind: "chain", by: "column" },
  { kind: "cluster", by: "row" },
  { kind: "chain", by: "row" },
  { kind: "cluster", by: "column" },
  { by: "cell" },
];

/** Give the first and last rows, and those where the rows in use start, stop or are in doubt. */
function excerpt({ rows, filled, used, heading, noted = [], foundAt }) {
  const inDoubt = noted.slice(0, MOST_NOTED);
  const empty = inDoubt.filter((i) => !rows[i].some(Boolean));
  const body = [...filled.filter((i) => i !== heading), ...empty].sort((a, b) => a - b);
  const marked = [used[0], used.at(-1), ...inDoubt].map((i) => body.indexOf(i));
  const isNear = (k) => marked.some((place) => place >= 0 && Math.abs(k - place) < 2);
  const places = [...body.keys()].filter((k) => k < ENDS || k >= body.length - ENDS || isNear(k));
  return places.map((k, n) => ({
    number: body[k] + 1,
    cells: rows[body[k]],
    found: rows[body[k]].map((_, j) => foundAt?.(body[k], j)),
    isUsed: used.includes(body[k]),
    isInDoubt: inDoubt.includes(body[k]),
    skipped: k - (places[n - 1] ?? -1) - 1,
  }));
}

function receipt(reading, choices, { least, greatest, mean, groups }) {
  const { sample, names, titles, columns, unit, blanks, notes, from, flaw } = reading;
  const { structure, only = {} } = choices;
  const source = names.length > 1 || names[0] ? ` of ${listed(columns.map((j) => titles[j]))}` : "";
  const range = `from ${rounded(least, 10)} to ${rounded(greatest, 10)}`;
  const skipped = structure?.by !== "stretch" && blanks.length > 0;
  return [
    `Read ${counted(sample.values.length, "value")}${source}, ${range}.`,
    `Their mean is ${rounded(mean, 5)}.`,
    unit === "%" && "5% is read as 0.05.",
    flaw,
    reading.hasHiddenRows && "The workbook hides some rows. All rows are read, hidden or not.",
    skipped && `Skipped ${counted(blanks.length, "empty row")}: ${rowsNamed(blanks)}.`,
    skipped && choices.ignoreBreaks && "If those runs failed, that can bias the answer.",
    choices.empty === "zero" && "An empty cell is read as 0.",
    from && !("rows" in choices) && `Left out Stan’s warm-up, up to row ${from - 1}.`,
    ...notes,
    ...titles.map((x, j) => only[j] && `Kept the rows whose ${x} is ${quoted(only[j])}.`),
    groups && `The values are in ${counted(groups, structure.kind)}.`,
  ].filter(Boolean).join(" ");
}

/** List the layouts that this table could have, each as [structure, words]. */
function layoutsOf(reading, { structure }) {
  const { results, labels = [] } = reading;
  const byLabels = [...labels].flatMap(([j, sizes]) => structuresBy(j, sizes));
  const offered = [...(results.length > 1 ? OF_SEVERAL_COLUMNS : []), ...byLabels];
  const isChosen = ({ kind, by }) => kind === structure.kind && by === structure.by;
  if (structure && !offered.some(isChosen)) offered.push(structure);
  return offered.map((each) => [each, wordsFor(each, reading)]);
}

/** Give the heading that says what a cluster is, such as "question", if the table has one. */
function nameOfGroups({ names, full, results }, { by } = {}) {
  return names[by === "row" ? full.find((j) => !results.includes(j)) : by];
}

export function describe(reading, choices) {
  const { rows, filled, names, titles, columns = [], heading = -1, grouping, sample } = reading;
  const { point, unit, ranges, separator, sheets, sheet, isChain, columnNoun } = reading;
  const body = filled.filter((i) => i > heading);
  const labelsOf = (j) => [...new Set(body.map((i) => rows[i][j] ?? ""))].slice(0, MOST_LABELS);
  const filters = [...names.keys()].filter((j) => j === grouping || j in (choices.only ?? {}));
  const facts = sample && { ...moments(sample.values), groups: new Set(sample.labels).size };
  return {
    ...{ columns, point, unit, ranges, separator, sheets, sheet, isChain, columnNoun },
    ...facts,
    titles,
    names: names.map((name, j) => name || titles[j]),
    hasHeading: heading >= 0,
    isSeveral: isSeveral(choices.structure),
    layouts: layoutsOf(reading, choices),
    nameOfGroups: nameOfGroups(reading, choices.structure),
    filters: filters.map((j) => [j, labelsOf(j)]),
    rows: excerpt(reading),
    receipt: sample ? receipt(reading, choices, facts) : "",
  };
}
