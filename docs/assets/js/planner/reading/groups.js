// Ask before pooling rows that fall into groups: by a label, an empty row or a row counter.

import { tally } from "../lists.js";
import { Doubt } from "../pilot/doubt.js";
import { capitalised, counted, quoted, rowsNamed } from "../words.js";
import { roughly, TRUTH } from "./cells.js";
import { wordsFor } from "./layout.js";
import { looksLikeChains, SHORTEST_CHAIN } from "./likeness.js";
import { BIAS } from "./values.js";

const MOST_SCENARIOS = 12; // more groups than this may well be clusters
const MOST_OFFERED = 3; // groups that get a button each
const SAMPLED_ROWS = 5000; // enough to rank the answers

/** Give each [label, count] of a column, or null if it could not be a column of labels. */
function labelsIn({ rows, used }, j) {
  const sizes = tally(used.map((i) => rows[i][j] ?? ""));
  const isFew = sizes.length <= MOST_SCENARIOS && 2 * sizes.length <= used.length;
  // A setting such as 0.5 is a label, but many numbers with decimals are measurements.
  const areMeasured = !isFew && sizes.some(([label]) => /^\W*\d*[.,]\d+(e.\d+)?\W*$/.test(label));
  const repeatsEnough = sizes.length > 1 && sizes.length <= 0.9 * used.length; // not stray ties
  return repeatsEnough && !areMeasured ? sizes : null;
}

/** Give the reading its `labels`: the sizes of the groups in each column that could hold labels. */
export function findLabels(reading) {
  const { full, columns, repeats, results } = reading;
  // Beside several columns of results, any other column of numbers is a result too, such as a mean.
  const taken = [...columns, ...(columns.length > 1 ? results : repeats)];
  const others = full.filter((j) => !taken.includes(j));
  reading.labels = new Map(others.map((j) => [j, labelsIn(reading, j)]).filter(([, x]) => x));
}

/** Say whether groups could be clusters or chains. A true-or-false column labels neither. */
export function structuresBy(by, sizes) {
  const rows = sizes.reduce((total, [, size]) => total + size, 0);
  if (sizes.length < 2 || sizes.every(([label]) => TRUTH.test(label))) return [];
  const kinds = [sizes.length > 2 && "cluster", rows / sizes.length >= SHORTEST_CHAIN && "chain"];
  return kinds.filter(Boolean).map((kind) => ({ kind, by }));
}

/** Give the answers that make groups into clusters or chains, as [likely, unlikely]. */
function answersFor(reading, by, sizes, labelAt) {
  const { rows, used, columns, names, counters } = reading;
  const series = new Map(sizes.map(([label]) => [label, []]));
  used.slice(0, SAMPLED_ROWS).forEach((i, k) => {
    series.get(labelAt(i, k)).push(roughly(rows[i][columns[0]]));
  });
  const isLikely = {
    chain: looksLikeChains([...series.values()], names[by]),
    cluster: sizes.length > MOST_SCENARIOS && !counters.includes(by),
  };
  const answers = [[], []];
  for (const structure of structuresBy(by, sizes)) {
    answers[isLikely[structure.kind] ? 0 : 1].push([wordsFor(structure, reading), { structure }]);
  }
  return answers;
}

const isChainAnswer = ([, { structure }]) => structure.kind === "chain";
const chainsFirst = (a, b) => isChainAnswer(b) - isChainAnswer(a);

/** Ask before pooling rows that share a label in some other column. */
export function askAboutLabels(reading, { only = {}, structure }) {
  const { rows, used, titles, counters, labels } = reading;
  const isFew = (j) => labels.get(j).length <= MOST_SCENARIOS;
  const candidates = [...labels.keys()].filter(
    (j) => 2 * labels.get(j).length <= used.length && !(j in only) && j !== structure?.by,
  );
  // Once the layout is stated, ask only about a column that could label scenarios.
  const isOpen = (j) =>
    structure ? isFew(j) && !counters.includes(j) : isFew(j) || !counters.includes(j);
  const open = candidates.filter(isOpen);
  const j = open.find((k) => !counters.includes(k)) ?? open[0];
  if (j === undefined) return;

  const sizes = labels.get(j);
  const pick = (ks, x) => ({ only: { ...only, ...Object.fromEntries(ks.map((k) => [k, x])) } });
  const scenarios = sizes
    .slice(0, isFew(j) ? MOST_OFFERED : 1)
    .map(([x, size]) => [`Only ${quoted(x)} (${counted(size, "row")})`, pick([j], x)]);
  const all = ["Use all the rows together", pick(candidates, null)];
  const offers = structure
    ? []
    : [j, ...candidates.filter((k) => k !== j)]
        .slice(0, MOST_OFFERED)
        .map((k) => answersFor(reading, k, labels.get(k), (i) => rows[i][k] ?? ""));
  const likely = offers.flatMap(([answers]) => answers).sort(chainsFirst);
  // Scenarios usually have equal numbers of rows. Unequal groups are more often random outcomes.
  const isPlanned = sizes[0][1] === sizes.at(-1)[1];
  const plain = isPlanned ? [...scenarios, all] : [all, ...scenarios];
  const answers = [...likely, ...plain, ...(offers[0]?.[1] ?? [])];
  reading.grouping = j;
  const finding = `The rows fall into ${counted(sizes.length, "group")}, by ${titles[j]}.`;
  const advice = isFew(j) ? " If they are different scenarios, plan for one at a time." : "";
  const question = `${finding}${advice} How should they be read?`;
  throw new Doubt(question, Object.fromEntries(answers), `only ${j}`);
}

/** Cut the rows in use into stretches, each of which starts at a row that passes the test. */
function stretchesOf(used, startsOne) {
  const stretches = [];
  used.forEach((i, k) => {
    if (!k || startsOne(i, used[k - 1])) stretches.push([]);
    stretches.at(-1).push(i);
  });
  return stretches;
}

/** Ask about empty rows among the results, and about a count of the rows that starts again. */
export function askAboutBreaks(reading, choices) {
  const { rows, used, blanks, titles, columns, full } = reading;
  const { structure, only = {} } = choices;
  const counter = reading.counters.find((j) => !columns.includes(j));
  const isBlank = new Set(blanks);
  // Where the rows are counted, the count shows whether an empty row is a break.
  const stretches =
    counter === undefined
      ? stretchesOf(used, (i) => isBlank.has(i - 1))
      : stretchesOf(used, (i, above) => Number(rows[i][counter]) < Number(rows[above][counter]));
  const places = stretches.flatMap((stretch, n) => stretch.map(() => n));
  if (structure?.by === "stretch") reading.stretchOf = new Map(used.map((i, k) => [i, places[k]]));
  const isExplained = structure || Object.values(only).includes(null) || choices.ignoreBreaks;
  const isDoubleSpaced = stretches.length === used.length && used.length > 2;
  const hasBreaks = counter === undefined ? blanks.length > 0 : stretches.length > 1;
  if (!hasBreaks || isDoubleSpaced || isExplained) return;

  const sizes = stretches.map((stretch, n) => [n, stretch.length]);
  const [likely, unlikely] = answersFor(reading, "stretch", sizes, (_, k) => places[k]);
  const singles = stretches
    .filter((stretch) => stretch.length > 1)
    .slice(0, MOST_OFFERED)
    .map((stretch) => `${stretch[0] + 1}-${stretch.at(-1) + 1}`)
    .map((range) => [`Only rows ${range}`, { rows: range }]);
  const pooled = { ignoreBreaks: true };
  let [question, plain] = [];
  if (counter === undefined) {
    const finding = `${capitalised(rowsNamed(blanks))} ${blanks.length > 1 ? "are" : "is"} empty.`;
    question = `${finding} ${BIAS}`;
    plain = [[`Leave out ${counted(blanks.length, "empty row")}`, pooled]];
    if (full.length === 1) plain.push(["Empty means 0", { empty: "zero" }]);
    reading.noted = blanks;
  } else {
    reading.noted = stretches.slice(1).map(([first]) => first);
    const finding = `The numbering in ${titles[counter]} restarts at ${rowsNamed(reading.noted)}.`;
    question = `${finding} How should the stretches of rows be read?`;
    plain = [["Use all the rows together", pooled]];
  }
  // Failed runs split the rows at random places, so stretches of equal length suggest a design.
  const isPlanned = stretches[1] && stretches.every((x) => x.length === stretches[0].length);
  const answers = isPlanned
    ? [...likely, ...singles, ...plain, ...unlikely]
    : [...plain, ...likely, ...singles.slice(0, stretches[1] ? 1 : 0), ...unlikely];
  throw new Doubt(question, Object.fromEntries(answers));
}
