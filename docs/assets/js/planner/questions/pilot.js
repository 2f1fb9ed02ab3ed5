// The reader's own pilot: its estimate so far, and the N for a mean, a quantile or a share.

import { Problem } from "../../forms.js";
import { rounded, whole } from "../../numbers.js";
import { ANY, POSITIVE, read, SHARE } from "../fields.js";
import { planNumber, planShare } from "../pilot/plans.js";
import { drawsFor, follow, showRun } from "../pilot/running.js";
import { counted, percent, typed } from "../words.js";

const CORRELATED = { check: "", chain: ", correlated=True", independent: ", correlated=False" };
const ALLOWANCE = "N allows for the pilot’s own error, so about 19 such plans in 20 are enough.";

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

function checkOrder(order, { isDependent, repeat }, q) {
  if (repeat && order.value !== "independent") {
    const cause = `These values start again after the first ${whole(repeat)}`;
    const cure = "Keep one copy, and give each run a seed of its own.";
    throw new Problem(order, `${cause}, as when several runs are given one seed. ${cure}`);
  }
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

export function pilot(fields, level, values) {
  const { target, name, q, mark } = readTarget(fields);
  const { draws, isBinary, isDependent, repeat } = drawsFor(values, target, mark);
  const [order, size] = [fields.order.value, values.length];
  checkOrder(fields.order, { isDependent, repeat }, q);
  const run = follow(draws, isBinary, q, order === "chain");
  const [, result] = run.at(-1);
  const aside = {
    chain: `The chain is worth about ${rounded(result.effective, 2)} independent draws.`,
    independent: (isDependent || repeat) && "The values look dependent, so this rests on your word.",
  };
  showRun(run, name, level, aside[order] || "");

  const [isShare, kind] = [isBinary && !q, fields.pilot_kind.value];
  const error = read(fields.pilot_error, isShare || kind === "rel" ? SHARE : POSITIVE);
  const { callWith, ...plan } = isShare
    ? planShare(fields, result, size, error, level)
    : planNumber(fields, result, size, name, error, level);
  const goal = kind === "rel" ? `${percent(error)} of its value` : typed(error);
  const aim = `${kind}_error=${error}, level=${level}`;
  const test = { above: ` > ${mark}`, below: ` < ${mark}` }[target] ?? "";
  const given = order === "independent" ? "sorted(values)" : "values";
  const source = q ? `Quantile(${q}, ${given})` : `summarise(values${test}${CORRELATED[order]})`;
  const more = plan.n - size;
  const basis = `a pilot of ${counted(size, "draw")}${order === "chain" ? " in a chain" : ""}`;
  return {
    ...plan,
    each: "in all",
    made: size,
    meaning: [
      `That gives ${name} to within ${goal}, with ${percent(level)} confidence.`,
      size < 30 ? "So small a pilot is a rough guide: plan again from 30 or more." : ALLOWANCE,
      more > 0 ? `You need ${whole(more)} more.` : "You have enough already.",
    ],
    setUp: ["# With the pilot in an array, this is:", `# mcdoc.${source}.draws_needed(${aim})`],
    call: callWith(aim),
    purpose:
      (more > 0 ? `chosen from ${basis}, with allowance for its error, ` : "") +
      `so that the ${percent(level)} interval for ${name} would have a half-width of ` +
      `at most ${goal}`,
  };
}
