// Put a pilot's plan into a formula, a picture and a call, or say why it has none.

import { margin } from "../../binomial.js";
import { Problem } from "../../forms.js";
import { rounded } from "../../numbers.js";
import { zValue } from "../maths/distributions.js";
import { errorPicture } from "../pictures.js";
import * as mean from "../questions/mean.js";
import * as probability from "../questions/probability.js";
import { percent, worked } from "../words.js";

const CAUSES = {
  equal: "all its values are equal, so it cannot show how much they vary. Run a larger pilot.",
  short: "it has too few independent clusters or draws. Run a larger pilot.",
  heavy:
    "a few extreme values account for most of its variance. Run a larger pilot. If that never " +
    "helps, the variance may be infinite, so estimate a quantile instead.",
  sparse: "it has too few values near the quantile. Run a larger pilot.",
  tied: "its values near the quantile are tied. Run a larger pilot.",
};

export function refusal(fields, whyNot, name) {
  if (whyNot in CAUSES) {
    return new Problem(fields.target, `N cannot be planned from this pilot: ${CAUSES[whyNot]}`);
  }
  const cause = whyNot === "zero" ? `cannot distinguish ${name} from 0` : "never saw the event";
  const fault = `This pilot ${cause}, so N cannot be planned for a relative error.`;
  return new Problem(fields.pilot_kind, `${fault} Choose an absolute error, or run a larger pilot.`);
}

export function explainShare({ n, p, hits, fraction }, size, { error, isRelative, level }) {
  const [goal, cost] = [isRelative ? error * p : error, 1 / fraction];
  const formula = probability.formulaFor(p, goal, level);
  formula.key +=
    ` Of the values of θ that are plausible given the pilot, ${rounded(p)} needs the largest N.`;
  if (cost > 1) {
    formula.symbols += " × deff";
    formula.numbers += worked` × ${cost}`;
    formula.draws *= cost;
    formula.key +=
      " The design effect, deff, is the number of your dependent draws that give the precision of " +
      "one independent draw.";
  }
  const efficiency = cost > 1 ? `, efficiency=${fraction}` : "";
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
    "Here z is the normal quantile for the confidence level, and σ / √N is the standard error. " +
    "The planner has increased σ to allow for sampling error in both the pilot and the new run. " +
    "The margin of error, ε, is " +
    (isRelative
      ? `${percent(error)} of the plausible value of ${name} that is closest to 0.`
      : "the error that you accept.");
  const rough = isRelative ? `mean=${smallest}, ` : "";
  return {
    picture: errorPicture(n, (draws) => (z * sd) / Math.sqrt(draws), goal),
    formula,
    callWith: (aim) => `mcdoc.draws_needed(sd=${sd}, ${rough}${aim})`,
  };
}
