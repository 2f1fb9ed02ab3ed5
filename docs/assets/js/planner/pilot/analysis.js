// Compute a pilot's running estimate, and plan N from the pilot as mcdoc's `draws_needed` does.

import { least } from "../../binomial.js";
import { dependentLag, LONGEST, repeatingLag } from "../maths/dependence.js";
import { meanOf, proportionOf, quantileOf } from "../maths/estimators.js";
import { joined, split, structureOf } from "../maths/structures.js";

const [CAUTIOUS, BEST_GUESS] = [0.95, 0.5]; // the chances that a plan is enough

/** Keep a function's last result, so that a keystroke does not redo a million values. */
function remembered(work) {
  let last = null;
  return (...inputs) => {
    if (!last?.inputs.every((x, i) => x === inputs[i])) last = { inputs, result: work(...inputs) };
    return last.result;
  };
}

const drawsFor = remembered((values, target, mark) => {
  const isPast = { above: (x) => x > mark, below: (x) => x < mark }[target];
  return isPast ? values.map(isPast) : values;
});

/** Number the labels from 0, as they first appear. With none, all rows are in one chain. */
const codesFor = remembered((labels, size) => {
  const codes = new Map();
  const codeOf = (label) => codes.get(label) ?? codes.set(label, codes.size).size - 1;
  return new Float64Array(size).map((_, i) => codeOf(labels?.[i]));
});

/** Look for a `lag` that shows dependence, and for a `repeat`, as mcdoc.Sample does. */
const examine = remembered((draws, kind, codes) => {
  if (kind) return kind === "chain" ? { repeat: repeatingLag(joined(split(draws, codes))) } : {};
  const lag = dependentLag(draws);
  return { lag, repeat: repeatingLag(lag ? draws : draws.subarray(0, LONGEST)) };
});

/** Estimate from the first few draws, then from more and more, and finally from all of them. */
const follow = remembered((draws, values, q, kind, codes) => {
  const estimator = draws.every((x) => x === 0 || x === 1) ? proportionOf : meanOf;
  const n = draws.length;
  const [first, count] = [n < 1000 ? 2 : 10, n < 1e5 ? 60 : 20];
  const sizeAt = (_, i) => Math.round(first * (n / first) ** (i / count));
  return [...new Set(Array.from({ length: count + 1 }, sizeAt))].map((size) => {
    const part = draws.subarray(0, size);
    const structure = kind && structureOf(kind, codes.subarray(0, size));
    const output = values.subarray(0, size);
    return [size, q ? quantileOf(part, q, structure) : estimator(part, structure, output)];
  });
});

/** `kind` is "cluster" or "chain", if the rows are not independent. */
function analyse({ values, labels }, { target, mark, q, kind }) {
  const [draws, codes] = [drawsFor(values, target, mark), codesFor(labels, values.length)];
  const run = follow(draws, values, q, kind, codes);
  const findings = examine(kind === "chain" ? values : draws, kind, codes);
  return { run, size: values.length, result: run.at(-1)[1], findings };
}

/** Give the findings on dependence, and the `steps` [draws, estimate, low, high]. */
export function estimate(pilot, question) {
  const { run, size, result, findings } = analyse(pilot, question);
  const steps = run.map(([size, x]) => [size, x.estimate, ...x.interval(question.level)]);
  return { ...findings, steps, size, isShare: "hits" in result, effective: result.effective };
}

/** Find the smallest N that meets the goal. If the pilot missed the goal, N exceeds its size. */
function search(result, size, goal) {
  const { error, isRelative, level, assurance } = goal;
  const [low, high] = result.interval(level);
  const fewest = (high - low) / 2 > error * (isRelative ? Math.abs(result.estimate) : 1) ? size : 1;
  // A relative error depends on the true value, which is uncertain. A proportion's `marginAt` allows
  // for that already. For any other estimate, plan for the confidence limit that is closer to 0.
  const limits = isRelative && !result.hardest ? result.interval(2 * assurance - 1) : [1, 1];
  if (limits[0] <= 0 && limits[1] >= 0) return { whyNot: "zero" };
  const smallest = limits[0] > 0 ? limits[0] : limits[1];
  const excess = (draws) => result.marginAt(draws, goal) / Math.abs(smallest) / error - 1;
  const n = least((draws) => draws > fewest && excess(draws) <= 0);
  const isClear = (draws) => Math.abs(excess(draws)) > 1e-9;
  return { n, smallest, isExact: n < Infinity && isClear(n) && isClear(n - 1) };
}

/** Give the cautious plan, the `best` guess and the figures for their formula, or else `whyNot`. */
export function plan(pilot, question, { error, isRelative }) {
  const { result, size } = analyse(pilot, question);
  const { hits, fraction, hardest, whyUnbounded } = result;
  const [low, high] = result.interval(0.95);
  if (result.isQuantile && low === high) {
    const [from, to] = result.interval(question.level);
    return { whyNot: from === to ? "enough" : "tied" };
  }
  if (!hardest && !(low < high && high - low < Infinity)) return { whyNot: whyUnbounded };
  if (isRelative && hits === 0) return { whyNot: "no hits" };
  const goal = { error, isRelative, level: question.level, assurance: CAUTIOUS };
  const found = search(result, size, goal);
  if (found.whyNot) return found;
  const best = search(result, size, { ...goal, assurance: BEST_GUESS }).n;
  const margin = result.marginAt(1e6, goal);
  return { ...found, best, hits, fraction, p: hardest?.(found.n, goal), marginOfOne: 1e3 * margin };
}
