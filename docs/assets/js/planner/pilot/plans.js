// The N that a pilot's result asks for, as its `draws_needed` in mcdoc does.

import { least, margin } from "../../binomial.js";
import { Problem } from "../../forms.js";
import { rounded } from "../../numbers.js";
import { withinLimit } from "../fields.js";
import { zValue } from "../maths/laws.js";
import { errorPicture } from "../pictures.js";
import * as mean from "../questions/mean.js";
import * as probability from "../questions/probability.js";
import { percent, worked } from "../words.js";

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

/** Find the least N whose margin meets the goal. A pilot that missed it needs more. */
function plan(result, size, marginAt, goal, level, allowed) {
  const [low, high] = result.interval(level);
  const fewest = (high - low) / 2 > allowed ? size : 1;
  const n = least((draws) => draws > fewest && marginAt(draws) <= goal);
  const isClear = (draws) => Math.abs(marginAt(draws) / goal - 1) > 1e-9;
  return { n, isExact: n < Infinity && isClear(n) && isClear(n - 1) };
}

export function planShare(fields, result, size, error, level) {
  const { pilot_kind: kind, pilot_error: field } = fields;
  const isRelative = kind.value === "rel";
  if (isRelative && !result.hits) {
    const advice = "Make a larger one, or choose an absolute error.";
    throw new Problem(kind, `A pilot with no hits cannot plan for a relative error. ${advice}`);
  }
  if (!isRelative) probability.checkAbsolute(kind, error, result.estimate, "pilot");
  const marginAt = (draws) => result.marginAt(draws, level, isRelative);
  const allowed = isRelative ? error * result.estimate : error;
  const found = withinLimit(plan(result, size, marginAt, error, level, allowed), field);
  const [p, cost] = [result.hardest(found.n, isRelative), 1 / result.worth];
  const goal = isRelative ? error * p : error;
  const formula = probability.formulaFor(p, goal, level);
  formula.key += ` The hardest p that the pilot leaves plausible is ${rounded(p)}.`;
  if (cost > 1) {
    formula.symbols += " × τ";
    formula.numbers += worked` × ${cost}`;
    formula.draws *= cost;
    formula.key += " It takes τ steps of the chain to match one independent draw.";
  }
  const worth = cost > 1 ? `, efficiency=${result.worth}` : "";
  return {
    ...found,
    picture: errorPicture(found.n, (draws) => margin(p, draws / cost, level), goal),
    formula,
    callWith: (aim) => `mcdoc.Proportion(${result.hits}, ${size}${worth}).draws_needed(${aim})`,
  };
}

export function planNumber(fields, result, size, name, error, level) {
  const { pilot_kind: kind, pilot_error: field } = fields;
  const isRelative = kind.value === "rel";
  const [lowest, highest] = result.interval(0.95);
  if (!Number.isFinite(highest - lowest) || lowest === highest) {
    throw new Problem(fields.target, `This pilot cannot set N: ${CAUSES[result.whyOpen]}`);
  }
  const [low, high] = result.interval(0.9);
  if (isRelative && low <= 0 && high >= 0) {
    const fault = `This pilot cannot tell ${name} from 0, so it cannot plan for a relative error.`;
    throw new Problem(kind, `${fault} Choose an absolute one, or make a larger pilot.`);
  }
  const smallest = low > 0 ? low : high;
  const [z, goal] = [zValue(level), isRelative ? error * Math.abs(smallest) : error];
  const marginAt = (draws) => result.marginAt(draws, level);
  if (!isRelative) {
    const spread = (marginAt(1e6) * 1e3) / z;
    mean.checkAbsolute(field, kind, error, spread, { name, key: "pilot" });
  }
  const allowed = isRelative ? error * Math.abs(result.estimate) : error;
  const found = withinLimit(plan(result, size, marginAt, goal, level, allowed), field);
  // The standard deviation for which the plain formula gives this N.
  const sd = (goal * Math.sqrt(found.n - 0.5)) / z;
  const formula = mean.formulaFor(sd, goal, z);
  formula.key =
    "Here z is the normal quantile for the level, and σ / √N is the standard error. That σ is " +
    "raised for the error of the pilot and of the new run. The margin is ε" +
    (isRelative ? `: ${percent(error)} of the smallest plausible size of ${name}.` : ".");
  const rough = isRelative ? `mean=${smallest}, ` : "";
  return {
    ...found,
    picture: errorPicture(found.n, (n) => (z * sd) / Math.sqrt(n), goal),
    formula,
    callWith: (aim) => `mcdoc.draws_needed(sd=${sd}, ${rough}${aim})`,
  };
}
