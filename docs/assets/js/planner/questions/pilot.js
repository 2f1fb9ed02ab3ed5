// The reader's own pilot: its estimate so far, and the N for a mean, a quantile or a proportion.

import { Problem } from "../../forms.js";
import { rounded, whole } from "../../numbers.js";
import { ANY, confirmPercent, POSITIVE, read, SHARE, withinLimit } from "../fields.js";
import { zValue } from "../maths/distributions.js";
import { inBackground } from "../pilot/background.js";
import { explainNumber, explainShare, refusal } from "../pilot/plans.js";
import { showRun } from "../pilot/running.js";
import { nounsFor, stillToRun } from "../pilot/units.js";
import { counted, percent, typed } from "../words.js";
import * as mean from "./mean.js";
import * as probability from "./probability.js";

const CORRELATED = { check: "", chain: ", correlated=True", independent: ", correlated=False" };
const GROUPS = { cluster: "clusters", chain: "chains" };
const FINEST = 100; // an error under 1/100 of the SD is rarely what was meant
const TOO_SMALL = "This pilot is too small to plan from reliably. Plan again with 30 values or more.";
const ALLOWANCE =
  "N allows for the pilot’s own error, and is large enough about 19 times in 20. The best guess " +
  "is large enough about half the time.";

function readTarget(fields, written, { least, greatest }) {
  const target = fields.target.value;
  if (target === "mean") return { target, name: "the mean" };
  if (target === "quantile") {
    const q = read(fields.quantile, SHARE);
    return { target, q, name: `the ${typed(q)} quantile` };
  }
  const mark = read(fields.mark, ANY, written);
  if (written.unit === "%") confirmPercent(fields.mark, mark, (x) => x >= least && x <= greatest);
  return { target, mark, name: `the proportion ${target} ${typed(mark)}` };
}

function checkOrder({ order }, { lag, repeat }, { layouts, structure }) {
  if (order.value === "independent" && !structure?.kind) return;
  const cure = layouts.length ? "say so under “Layout”" : "add a column that labels the groups";
  if (repeat) {
    const cause = `The pilot repeats itself after ${counted(repeat, "value")}`;
    const cures =
      `If the same cases were run more than once, ${cure}. If several runs used the same seed, ` +
      "keep only one of those runs, and give each new run a different seed.";
    throw new Problem(order, `${cause}. ${cures}`);
  }
  if (!lag) return;
  const where = lag === 1 ? "near each other" : `about ${whole(lag)} rows apart`;
  const question =
    `These values are not independent: values ${where} are far more alike than chance would ` +
    `explain. If they come in groups, ${cure}. Otherwise, which are they?`;
  throw new Problem(order, question, {
    "A chain or a time series": () => (order.value = "chain"),
    "Independent, but sorted": () => (order.value = "independent"),
  });
}

const isEnough = (name, level) => [
  "No more draws are needed",
  `The values near ${name} are tied, so its ${percent(level)} confidence interval is one value.`,
];

export async function pilot(fields, level, table) {
  // The reader may type a threshold or an error with the pilot's decimal mark and unit.
  const written = { point: table.point, unit: table.unit };
  const { target, name, q, mark } = readTarget(fields, written, table);
  const structure = table.structure?.kind;
  const order = structure ?? fields.order.value;
  const question = { target, q, mark, level, kind: order in GROUPS ? order : null };
  const { steps, size, isShare, effective, ...findings } = await inBackground("estimate", question);
  checkOrder(fields, findings, table);
  const grouping = question.kind ? ` in ${structure ? GROUPS[order] : "a chain"}` : "";
  const effectiveSize = `their effective sample size is about ${rounded(effective, 2)}`;
  const aboutGroups = `Because the values are${grouping}, ${effectiveSize}.`;
  const caution = "The values look dependent, but this interval treats them as independent.";
  const looksDependent = findings.lag || findings.repeat;
  showRun(steps, name, level, grouping ? aboutGroups : looksDependent ? caution : "");

  const { pilot_error: field, pilot_kind: menu } = fields;
  const [kind, isRelative] = [menu.value, menu.value === "rel"];
  const error = read(field, isShare || isRelative ? SHARE : POSITIVE, written);
  const isInPercent = table.unit === "%" && !isShare && !isRelative;
  if (isInPercent) confirmPercent(field, error, (x) => x < table.sd && x > table.sd / FINEST);
  const wish = { error, isRelative, level };
  const plan = await inBackground("plan", question, wish);
  if (plan.whyNot === "enough") return { finding: isEnough(name, level) };
  if (plan.whyNot) throw refusal(fields, plan.whyNot, name);
  if (!isRelative && isShare) probability.checkAbsolute(menu, error, plan.hits / size, "pilot");
  else if (!isRelative && !isInPercent) {
    const sd = plan.marginOfOne / zValue(level);
    mean.checkAbsolute(field, menu, error, sd, { name, key: "pilot" });
  }
  withinLimit(plan, field);
  const { callWith, ...shown } = isShare
    ? explainShare(plan, size, wish)
    : explainNumber(plan, name, wish);
  const goal = kind === "rel" ? `${percent(error)} of its value` : typed(error);
  const aim = `${kind}_error=${error}, level=${level}`;
  const test = { above: ` > ${mark}`, below: ` < ${mark}` }[target] ?? "";
  const how = structure ? `, ${structure}=labels` : CORRELATED[order];
  // In a chain, a proportion's error also depends on the autocorrelation of the values themselves.
  // So the call passes the values, and not only their indicators.
  const source =
    test && order === "chain"
      ? `Sample(values${how}).probability(lambda x: x${test})`
      : `Sample(values${test}${how}).${q ? `quantile(${q})` : "mean()"}`;
  const more = plan.n - size;
  const nouns = nounsFor(question.kind, table);
  const basis = `a pilot of ${counted(size, "draw")}${grouping}`;
  return {
    ...plan,
    ...shown,
    beside: `Best guess: ${whole(plan.best)}. You have ${whole(size)}.`,
    noun: nouns.noun,
    each: "in all",
    made: size,
    meaning: [
      stillToRun(plan.n, size, table.groups, nouns),
      `That gives ${name} to within ${goal}, with ${percent(level)} confidence.`,
      size < 30 ? TOO_SMALL : ALLOWANCE,
    ],
    setUp: [
      "# With the pilot in an array named values, this gives the same N:",
      `# mcdoc.${source}.draws_needed(${aim})`,
    ],
    call: callWith(aim),
    purpose:
      (more > 0 ? `chosen from ${basis}, allowing for its sampling error, ` : "") +
      `so that the ${percent(level)} confidence interval for ${name} would have a half-width of ` +
      `at most ${goal}`,
  };
}
