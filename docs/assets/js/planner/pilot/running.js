// A pilot's running estimate: work it out, and show it.

import { draw, logSpaced } from "../../chart.js";
import { isPlainlyDependent, memoryOf, startsAgain } from "../maths/dependence.js";
import { meanOf, proportionOf, quantileOf } from "../maths/estimators.js";
import { moments } from "../maths/moments.js";
import { runningPicture } from "../pictures.js";
import { percent, toMargin } from "../words.js";

const summary = document.querySelector("#planner .summary");

/** Keep a function's last result, so that a keystroke does not redo a million values. */
function remembered(work) {
  let last = null;
  return (...inputs) => {
    if (!last?.inputs.every((x, i) => x === inputs[i])) last = { inputs, result: work(...inputs) };
    return last.result;
  };
}

export const drawsFor = remembered((values, target, mark) => {
  const isPast = { above: (x) => x > mark, below: (x) => x < mark }[target];
  const draws = isPast ? values.map(isPast) : values;
  const isBinary = draws.every((x) => x === 0 || x === 1);
  return { draws, isBinary, isDependent: isPlainlyDependent(draws), repeat: startsAgain(draws) };
});

/** Estimate from the first few draws, from more, and last from all. */
export const follow = remembered((draws, isBinary, q, isChain) => {
  const memory = isChain ? memoryOf(draws, moments(draws)) : null;
  const estimator = (part) =>
    q ? quantileOf(part, q) : (isBinary ? proportionOf : meanOf)(part, memory);
  const n = draws.length;
  const sizes = logSpaced(n < 1000 ? 2 : 10, n, n < 1e5 ? 60 : 30).map(Math.round);
  return [...new Set(sizes)].map((size) => [size, estimator(draws.subarray(0, size))]);
});

export function showRun(run, name, level, aside) {
  const steps = run.map(([size, result]) => [size, result.estimate, ...result.interval(level)]);
  const [, estimate, low, high] = steps.at(-1);
  const margins = [high - estimate, estimate - low].filter((x) => x > 0);
  const [middle, from, to] = [estimate, low, high].map((x) => toMargin(x, Math.min(...margins)));
  summary.querySelector("p").textContent =
    `So far, ${name} is ${middle} (${percent(level)} interval ${from} to ${to}). ${aside}`;
  summary.hidden = false;
  draw(summary.querySelector(".chart"), ...runningPicture(steps));
}
