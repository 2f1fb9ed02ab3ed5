// The reader's own pilot: its estimate so far, and the N for a mean, a quantile or a share.

import { margin } from "../../binomial.js";
import { draw, logSpaced } from "../../chart.js";
import { Problem } from "../../forms.js";
import { rounded, whole } from "../../numbers.js";
import { ANY, POSITIVE, read, SHARE, withinLimit } from "../fields.js";
import { isPlainlyDependent, memoryOf } from "../maths/dependence.js";
import { meanOf, moments, proportionOf, quantileOf } from "../maths/estimators.js";
import { zValue } from "../maths/laws.js";
import { forMean, forProbability, roundUp } from "../maths/planning.js";
import { errorPicture, runningPicture } from "../pictures.js";
import { counted, percent, toMargin, typed, worked } from "../words.js";
import * as mean from "./mean.js";
import * as probability from "./probability.js";

const CAUSES = {
  equal: "all its values are equal, and rarer ones may exist. Make a larger pilot.",
  short: "too few of its draws are independent. Run the chain for longer.",
  heavy:
    "a few extreme values make most of the variance. Make a larger pilot. If that never helps, " +
    "the variance may be infinite: estimate a quantile instead.",
  sparse:
    "near the quantile its values are too few, or tied. Make a larger pilot; with ties, more " +
    "draws may well give the same value.",
};
const CORRELATED = { check: "", chain: ", correlated=True", independent: ", correlated=False" };
const ALLOWANCE = "N allows for the pilot’s own error, so about 19 such plans in 20 are enough.";
const summary = document.querySelector("#planner .summary");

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
  const draws = isPast ? values.map(isPast) : values;
  const isBinary = draws.every((x) => x === 0 || x === 1);
  return { draws, isBinary, isDependent: isPlainlyDependent(draws) };
});

/** Estimate from the first few draws, from more, and last from all. */
const follow = remembered((draws, isBinary, q, isChain) => {
  const memory = isChain ? memoryOf(draws, moments(draws)) : null;
  const estimator = (part) =>
    q ? quantileOf(part, q) : (isBinary ? proportionOf : meanOf)(part, memory);
  const n = draws.length;
  const sizes = logSpaced(n < 1000 ? 2 : 10, n, n < 1e5 ? 60 : 30).map(Math.round);
  return [...new Set(sizes)].map((size) => [size, estimator(draws.subarray(0, size))]);
});

function readTarget(fields) {
  const target = fields.target.value;
  if (target === "mean") return { target, name: "the mean" };
  if (target === "quantile") {
    const q = read(fields.quantile, SHARE);
    return { target, q, name: `the ${typed(q)} quantile` };
  }
  const mark = read(fields.mark, ANY);
  return { target, mark, name: `the share ${target} ${typed(mark)}` };
}

function checkOrder(order, isDependent, q) {
  if (isDependent && order.value === "check") {
    const question =
      "These values are plainly not independent: those near each other are far more alike than " +
      "chance allows. What are they?";
    throw new Problem(order, question, {
      "A chain or a time series": () => (order.value = "chain"),
      "Independent, but sorted or grouped": () => (order.value = "independent"),
    });
  }
  if (q && order.value === "chain") {
    const advice = "For a chain, choose the share above or below a threshold near it.";
    throw new Problem(order, `A quantile’s interval needs independent draws. ${advice}`);
  }
}

function showRun(run, name, level, aside) {
  const steps = run.map(([size, result]) => [size, result.estimate, ...result.interval(level)]);
  const [, estimate, low, high] = steps.at(-1);
  const margins = [high - estimate, estimate - low].filter((x) => x > 0);
  const [middle, from, to] = [estimate, low, high].map((x) => toMargin(x, Math.min(...margins)));
  summary.querySelector("p").textContent =
    `So far, ${name} is ${middle} (${percent(level)} interval ${from} to ${to}). ${aside}`;
  summary.hidden = false;
  draw(summary.querySelector(".chart"), ...runningPicture(steps));
}

function planShare(fields, result, size, error, level) {
  const { pilot_kind: kind, pilot_error: field } = fields;
  const [low, high] = result.plausible();
  if (kind.value === "rel" && !result.hits) {
    const advice = "Make a larger one, or choose an absolute error.";
    throw new Problem(kind, `A pilot with no hits cannot plan for a relative error. ${advice}`);
  }
  if (kind.value === "abs") probability.checkAbsolute(kind, error, result.estimate, "pilot");
  const p = kind.value === "rel" ? low : Math.min(Math.max(low, 0.5), high);
  const [goal, cost] = [kind.value === "rel" ? error * p : error, size / result.effective];
  const independent = forProbability(p, goal, level);
  const { n, isExact } = roundUp(independent.n * cost, { noise: cost > 1 ? 1e-9 : 0 });
  const formula = probability.formulaFor(p, goal, level);
  formula.key += ` The pilot leaves no harder p plausible than ${rounded(p)}.`;
  if (cost > 1) {
    formula.symbols += " × τ";
    formula.numbers += worked` × ${cost}`;
    formula.draws *= cost;
    formula.key += " It takes τ steps of the chain to match one independent draw.";
  }
  const worth = cost > 1 ? `, efficiency=${result.effective / size}` : "";
  return {
    ...withinLimit({ n, isExact: isExact && independent.isExact }, field),
    picture: errorPicture(n, (draws) => margin(p, draws / cost, level), goal),
    formula,
    callWith: (aim) => `mcdoc.Proportion(${result.hits}, ${size}${worth}).draws_needed(${aim})`,
  };
}

function planNumber(fields, result, name, error, level) {
  const { pilot_kind: kind, pilot_error: field } = fields;
  const [low, high] = result.plausible();
  if (!Number.isFinite(high - low) || low === high) {
    throw new Problem(fields.target, `This pilot cannot set N: ${CAUSES[result.whyOpen]}`);
  }
  if (kind.value === "rel" && low <= 0 && high >= 0) {
    const fault = `This pilot cannot tell ${name} from 0, so it cannot plan for a relative error.`;
    throw new Problem(kind, `${fault} Choose an absolute one, or make a larger pilot.`);
  }
  const short = (x) => Number(x.toPrecision(11));
  const [sd, smallest] = [short(result.largestSd()), short(low > 0 ? low : high)];
  if (kind.value === "abs") mean.checkAbsolute(field, kind, error, sd, { name, key: "pilot" });
  const [z, goal] = [zValue(level), kind.value === "rel" ? error * Math.abs(smallest) : error];
  const plan = withinLimit(forMean(sd, goal, z, 1e-9), field);
  const formula = mean.formulaFor(sd, goal, z);
  formula.key =
    "Here ε is the margin, z is the normal quantile for the level, and σ is the largest standard " +
    "error that the pilot leaves plausible, times the root of the pilot’s size.";
  const rough = kind.value === "rel" ? `mean=${smallest}, ` : "";
  return {
    ...plan,
    picture: errorPicture(plan.n, (n) => (z * sd) / Math.sqrt(n), goal),
    formula,
    callWith: (aim) => `mcdoc.draws_needed(sd=${sd}, ${rough}${aim})`,
  };
}

export function pilot(fields, level, values) {
  const { target, name, q, mark } = readTarget(fields);
  const { draws, isBinary, isDependent } = drawsFor(values, target, mark);
  const [order, size] = [fields.order.value, values.length];
  checkOrder(fields.order, isDependent, q);
  const run = follow(draws, isBinary, q, order === "chain");
  const [, result] = run.at(-1);
  const aside = {
    chain: `The chain is worth about ${rounded(result.effective, 2)} independent draws.`,
    independent: isDependent && "The values look dependent, so this rests on your word.",
  };
  showRun(run, name, level, aside[order] || "");

  const [isShare, kind] = [isBinary && !q, fields.pilot_kind.value];
  const error = read(fields.pilot_error, isShare || kind === "rel" ? SHARE : POSITIVE);
  const { callWith, ...plan } = isShare
    ? planShare(fields, result, size, error, level)
    : planNumber(fields, result, name, error, level);
  const goal = kind === "rel" ? `${percent(error)} of its value` : typed(error);
  const aim = `${kind}_error=${error}, level=${level}`;
  const test = { above: ` > ${mark}`, below: ` < ${mark}` }[target] ?? "";
  const source = q ? `Quantile(${q}, values)` : `summarise(values${test}${CORRELATED[order]})`;
  const more = plan.n - size;
  return {
    ...plan,
    each: "in all",
    runs: Math.max(more, 0),
    meaning: [
      `That gives ${name} to within ${goal}, with ${percent(level)} confidence.`,
      more > 0 ? `You need ${whole(more)} more.` : "You have enough already.",
      size < 30 ? "So small a pilot is a rough guide: plan again from 30 or more." : ALLOWANCE,
    ],
    setUp: ["# With the pilot in an array, this is:", `# mcdoc.${source}.draws_needed(${aim})`],
    call: callWith(aim),
    purpose:
      `chosen from a pilot of ${counted(size, "draw")}${order === "chain" ? " in a chain" : ""}, ` +
      `with allowance for its error, so that the ${percent(level)} interval for ${name} would ` +
      `have a half-width of at most ${goal}`,
  };
}
