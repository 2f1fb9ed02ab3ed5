// The N that a pilot's result asks for, as its `draws_needed` in mcdoc does.

import { margin } from "../../binomial.js";
import { Problem } from "../../forms.js";
import { rounded } from "../../numbers.js";
import { withinLimit } from "../fields.js";
import { zValue } from "../maths/laws.js";
import { forMean, forProbability, roundUp } from "../maths/planning.js";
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

export function planShare(fields, result, size, error, level) {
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
  formula.key += ` The hardest p that the pilot leaves plausible is ${rounded(p)}.`;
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

export function planNumber(fields, result, name, error, level) {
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
    "Here z is the normal quantile for the level, and σ / √N is the standard error, with σ as " +
    "large as the pilot leaves plausible. The margin is ε" +
    (kind.value === "rel" ? `: ${percent(error)} of the smallest plausible size of ${name}.` : ".");
  const rough = kind.value === "rel" ? `mean=${smallest}, ` : "";
  return {
    ...plan,
    picture: errorPicture(plan.n, (n) => (z * sd) / Math.sqrt(n), goal),
    formula,
    callWith: (aim) => `mcdoc.draws_needed(sd=${sd}, ${rough}${aim})`,
  };
}
