// What stops a pilot short of an answer: a refusal, or a question for the reader.

import { counted, quoted } from "../words.js";

const MOST_BUTTONS = 12;
const MOST_SCENARIOS = 12; // more groups than this may well be clusters

/** `answers` maps each label to the choices that it makes. `control` names the one at fault. */
export class Doubt extends Error {
  constructor(message, answers = {}, control = null) {
    super(message);
    Object.assign(this, { answers, control });
  }
}

/** Give the reader's choice, or ask for it. `options` maps labels to its values. */
export function ask(choices, key, question, options) {
  if (key in choices) return choices[key];
  const answers = Object.entries(options).map(([label, value]) => [label, { [key]: value }]);
  if (key === "column" && answers.length > MOST_BUTTONS) {
    throw new Doubt(`${question} Choose it from the menu under the table.`, {}, key);
  }
  throw new Doubt(question, Object.fromEntries(answers), key);
}

/** Strike out rows, and ask whether they should go. `reason` is said of the first. */
export function leaveOut(reading, choices, rows, reason, { canKeep = false } = {}) {
  if (!rows.length) return;
  const odd = new Set(rows);
  const [first, count] = [reading.used.find((i) => odd.has(i)), counted(odd.size, "row")];
  const key = `${count} from ${first} ${reason}`; // so that an answer is not taken for other rows
  if (choices[key] === false) return;
  [reading.used, reading.noted] = [reading.used.filter((i) => !odd.has(i)), first];
  const row = `Row ${first + 1}, ${quoted(reading.rows[first].join(" ").trim())}, ${reason}.`;
  const risk = "Correct it if you can: leaving out runs that failed or differ biases the answer.";
  const answers = { [`Leave out ${count}`]: true, ...(canKeep && { "Keep as results": false }) };
  ask(choices, key, canKeep ? row : `${row} ${risk}`, answers);
  reading.notes.push(`Left out ${count}, from row ${first + 1}.`);
}

/** Ask before pooling groups of rows. `sizes` counts the groups that each column makes. */
export function askAboutGroups(reading, { only = {}, structure }, sizes) {
  const { rows, used, names, counters } = reading;
  const isSettled = (j) => j in only || j === structure?.column;
  // A count of the rows in each group, or of the blocks, only repeats what has been said.
  const matchesOne = (j) => sizes.some((size, k) => size === sizes[j] && isSettled(k));
  const isEcho = (j) => counters.includes(j) && (structure || matchesOne(j));
  const open = [...sizes.keys()].filter((j) => sizes[j] > 1 && !isSettled(j) && !isEcho(j));
  const [j] = open.sort((a, b) => sizes[a] - sizes[b]);
  if (j === undefined) return;
  const pick = (label) => ({ only: { ...only, [j]: label } });
  const labels = [...new Set(used.map((i) => rows[i][j] ?? ""))];
  const isMany = labels.length > MOST_SCENARIOS;
  const kinds = [isMany && "cluster", !structure && "chain"].filter(Boolean);
  const answers = [
    ...labels.slice(0, isMany ? 1 : 4).map((label) => [`Only ${quoted(label)}`, pick(label)]),
    ...kinds.map((kind) => [`Each is a ${kind}`, { structure: { kind, column: j } }]),
    ["Pool them all", pick(null)],
  ];
  reading.grouping = j;
  const groups = `The rows fall into ${counted(labels.length, "group")}, by ${quoted(names[j])}.`;
  throw new Doubt(`${groups} Which is your pilot?`, Object.fromEntries(answers), `only ${j}`);
}
