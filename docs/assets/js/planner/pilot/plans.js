// Put a pilot's plan into a formula, a picture and a call, or say why it has none.

import { margin } from "../../binomial.js";
import { Problem } from "../../forms.js";
import { rounded } from "../../numbers.js";
import { zValue } from "../maths/laws.js";
import { errorPicture } from "../pictures.js";
import * as mean from "../questions/mean.js";
import * as probability from "../questions/probability.js";
import { percent, worked } from "../words.js";

const CAUSES = {
  equal: "all its values are equal, but rarer values may exist. Make a larger pilot.",
  short: "too few of its draws are independent. Make a larger pilot.",
  heavy:
    "a few extreme values make most of the variance. Make a larger pilot. If that never helps, " +
    "the variance may be infinite: estimate a quantile instead.",
  sparse: "it has too few values near the quantile. Make a larger pilot.",
  tied: "its values near the quantile are tied. Make a larger pilot.",
};

export function refusal(fields, whyNot, name) {
  if (whyNot in CAUSES) {
    return new Problem(fields.target, `This pilot cannot set N: ${CAUSES[whyNot]}`);
  }
  const cause = whyNot === "zero" ? `cannot tell ${name} from 0` : "never saw the event";
  const fault = `This pilot ${cause}, so it cannot plan for a relative error.`;
  return new Problem(fields.pilot_kind, `${fault} Choose an absolute one, or make a larger pilot.`);
}

export function explainShare({ n, p, hits, worth }, size, { error, isRelative, level }) {
  const [goal, cost] = [isRelative ? error * p : error, 1 / worth];
  const formula = probability.formulaFor(p, goal, level);
  formula.key += ` The hardest θ that the pilot leaves plausible is ${rounded(p)}.`;
  if (cost > 1) {
    formula.symbols += " × deff";
    formula.numbers += worked` × ${cost}`;
    formula.draws *= cost;
    formula.key += " The design effect, deff, is how many of these draws match one independent draw.";
  }
  const efficiency = cost > 1 ? `, efficiency=${worth}` : "";
  return {
    picture: errorPicture(n, (draws) => margin(p, draws / cost, level), goal),
    formula,
    callWith: (aim) => `mcdoc.Proportion(${hits}, ${size}${efficiency}).draws_needed(${aim})`,
  };
}

export function explainNumber({ n, smallest }, name, { error, isRelative, level }) {
  const [z, goal] = [zValue(level), error * Math.abs(smallest)];
  // The standard deviation for which the plain formula gives this N.
  const sd = (goal * Math.sqrt(n - 0.5)) / z;
  const formula = mean.formulaFor(sd, goal, z);
  formula.key =
    "Here z is the normal quantile for the level, and σ / √N is the standard error. That σ is " +
    "raised for the error of the pilot and of the new run. The margin is ε" +
    (isRelative ? `: ${percent(error)} of the smallest plausible size of ${name}.` : ".");
  const rough = isRelative ? `mean=${smallest}, ` : "";
  return {
    picture: errorPicture(n, (draws) => (z * sd) / Math.sqrt(draws), goal),
    formula,
    callWith: (aim) => `mcdoc.draws_needed(sd=${sd}, ${rough}${aim})`,
  };
}
