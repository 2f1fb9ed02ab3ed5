// Settle which columns hold the results: one, or several that are chains or clusters.

import { commonest } from "../lists.js";
import { Doubt } from "../pilot/doubt.js";
import { capitalised } from "../words.js";
import { patternOf, roughly } from "./cells.js";
import { looksLikeChains, overlap, SHORTEST_CHAIN } from "./likeness.js";

const MOST_BUTTONS = 8; // for single columns. The menu under the table has them all.

/**
 * A `structure` is { kind, by }. Its kind is "chain" or "cluster". Independent results have none.
 * It is by "column", "row" or "cell" of several columns, by "stretch" of rows, or by the labels in
 * the column of that number.
 */
export const isSeveral = (structure) => ["column", "row", "cell"].includes(structure?.by);

/** Put a structure into the reader's words. */
export function wordsFor({ kind, by }, { titles, columnNoun = "column" }) {
  if (by === "cell") return "Every cell is a separate run";
  if (by in titles) return `${capitalised(kind)}s: rows with the same ${titles[by]}`;
  const part = { column: columnNoun, row: "row", stretch: "stretch of rows" }[by];
  return `Each ${part} is a ${kind}`;
}

/** Give the results whose names differ only by a number, as chain1 and chain2 do. */
function familyOf({ results, names }) {
  const usual = commonest(results.map((j) => patternOf(names[j])));
  return results.filter((j) => patternOf(names[j]) === usual);
}

/** Give the values of several columns as series, each along the table's longer side. */
function seriesOf({ body }, columns) {
  return body.length >= columns.length
    ? columns.map((j) => body.map((row) => roughly(row[j])))
    : body.map((row) => columns.map((j) => roughly(row[j])));
}

/** Give the layouts of several columns that suit the table's shape, with the likeliest first. */
function layoutsFor(series, isTall, areChains) {
  const [long, short] = isTall ? ["column", "row"] : ["row", "column"];
  const chains = series[0].length >= SHORTEST_CHAIN ? [{ kind: "chain", by: long }] : [];
  // Clusters are more often rows than columns, whatever the shape.
  const clusters = [...new Set(["row", short])].map((by) => ({ kind: "cluster", by }));
  const grouped = areChains ? [...chains, ...clusters] : [...clusters, ...chains];
  return [...grouped, { by: "cell" }];
}

/** Give the reading its `columns`, or ask for them. */
export function chooseLayout(reading, choices) {
  const { results, names, titles, body, isChain, columnNoun = "column" } = reading;
  const family = familyOf(reading);
  const several = family.length > 1 ? family : results;
  const series = several.length > 1 && !isChain ? seriesOf(reading, several) : null;
  const areChains = series && looksLikeChains(series, names[several[0]]);
  // Chains that have not converged need not overlap.
  const areAlike = series && (areChains || overlap(series));
  // Columns that repeat one measurement are results, so they are never offered as labels.
  reading.repeats = areAlike && family.length > 1 ? family : [];

  if (isSeveral(choices.structure)) {
    reading.columns = (choices.columns ?? several).filter((j) => j in titles);
    if (!reading.columns.length) throw new Doubt("Tick the columns that contain your results.");
    return;
  }
  const open = results.filter((j) => j !== choices.structure?.by);
  if (choices.column in titles || open.length < 2) {
    reading.columns = [choices.column in titles ? choices.column : (open[0] ?? results[0])];
    return;
  }
  const example = (j) => body.find((row) => row[j])?.[j].slice(0, 12);
  const singles = open
    .slice(0, reading.repeats.length ? MOST_BUTTONS / 2 : MOST_BUTTONS)
    .map((j) => [`Only ${titles[j]} (${example(j)}, …)`, { column: j }]);
  const isTall = body.length >= several.length;
  const layouts = series && (areAlike || family[1]) ? layoutsFor(series, isTall, areChains) : [];
  const together = layouts.map((structure) => [wordsFor(structure, reading), { structure }]);
  const answers = reading.repeats.length ? [...together, ...singles] : [...singles, ...together];
  const question = together.length
    ? `Several ${columnNoun}s could contain your results. How should they be read?`
    : `Which ${columnNoun} contains your results?`;
  const isComplete = singles.length === open.length && together.length > 0;
  const others = isComplete ? "" : " The menus under the table have more choices.";
  throw new Doubt(question + others, Object.fromEntries(answers), "column");
}
