// What stops a pilot short of an answer: a refusal, or a question for the reader.

import { tally } from "../lists.js";
import { TRUTH } from "../reading/cells.js";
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

/** Give the reader's choice, or ask for it. `options` are its values, by label or as a list. */
export function ask(choices, key, question, options) {
  if (key in choices) return choices[key];
  const pairs = Array.isArray(options)
    ? options.map((x) => [quoted(x), x])
    : Object.entries(options);
  const answers = pairs.map(([label, value]) => [label, { [key]: value }]);
  if (key === "column" && answers.length > MOST_BUTTONS) {
    const rest = Object.fromEntries(answers.filter(([, { column }]) => column === "all"));
    throw new Doubt(`${question} Choose it from the menu under the table.`, rest, key);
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

/** Ask before pooling rows that share a label in some other column. */
export function askAboutGroups(reading, { only = {}, structure }) {
  const { rows, used, names, counters, column } = reading;
  const labels = names.map((_, j) => [...new Set(used.map((i) => rows[i][j] ?? ""))]);
  // A count of the rows in each cluster or chain only repeats what has been said.
  const settled = structure ? [column, structure.column, ...counters] : [column];
  const isOpen = (x, j) => x.length > 1 && 2 * x.length <= used.length && !settled.includes(j);
  const rank = (j) => (counters.includes(j) ? labels[j].length : 0);
  const open = [...names.keys()].filter((j) => isOpen(labels[j], j) && !(j in only));
  const [j] = open.sort((a, b) => rank(a) - rank(b));
  if (j === undefined) return;
  const pick = (ks, x) => ({ only: { ...only, ...Object.fromEntries(ks.map((k) => [k, x])) } });
  const name = quoted(names[j]);
  const sizes = new Map(tally(used.map((i) => rows[i][j] ?? "")));
  const many = open.filter((k) => labels[k].length > MOST_SCENARIOS);
  const answers = {};
  for (const x of labels[j].slice(0, many[0] === j ? 1 : 4)) {
    answers[`Only ${quoted(x)} in ${name} (${counted(sizes.get(x), "row")})`] = pick([j], x);
  }
  for (const k of many.slice(0, 2)) {
    const label = `Related rows (clusters), by ${quoted(names[k])}`;
    answers[label] = { structure: { kind: "cluster", column: k } };
  }
  if (!structure && !labels[j].every((x) => TRUTH.test(x))) {
    answers[`MCMC chains, by ${name}`] = { structure: { kind: "chain", column: j } };
  }
  answers["Use all the rows, as one pilot"] = pick(open, null);
  reading.grouping = j;
  const by = new Intl.ListFormat("en-GB").format(open.map((k) => quoted(names[k])));
  const question = "Which are your pilot? Do not mix scenarios.";
  throw new Doubt(`The rows fall into groups, by ${by}. ${question}`, answers, `only ${j}`);
}
