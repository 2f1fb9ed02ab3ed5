// A mean or a bias, from a standard deviation.

import { parse, rounded } from "../../numbers.js";
import { confirmAbsolute, POSITIVE, read, SHARE, withinLimit } from "../fields.js";
import { zValue } from "../maths/distributions.js";
import { forMean, forStandardError } from "../maths/planning.js";
import { errorPicture } from "../pictures.js";
import { percent, typed, worked } from "../words.js";

const NOT_ZERO = [(x) => x !== 0, "other than 0. For a bias, choose an absolute error"];

export const cautionIfFew = (n) =>
  n < 30 &&
  "The normal approximation is unreliable with so few simulations, so run at least 30 if you can.";

export const formulaFor = (sd, error, z) => ({
  symbols: "N = (z σ / ε)²",
  numbers: worked`(${z} × ${sd} / ${error})²`,
  draws: (z * (sd / error)) ** 2,
  key:
    "Here σ is the standard deviation, ε is the margin of error, and z is the normal quantile for " +
    "the confidence level.",
});

/** Ask about an absolute error that has a % sign, or that one draw would already meet. */
export function checkAbsolute(field, kind, error, sd, of) {
  const reason = parse(field.value).isPercent
    ? `An absolute error is in the units of ${of.name}, but this one has a % sign.`
    : error > sd && `An absolute error of ${rounded(error)} is larger than the standard deviation.`;
  if (reason && error < 1) confirmAbsolute(kind, error, of, reason);
}

function byStandardError(field, sd, se) {
  const plan = withinLimit(forStandardError(sd, se), field);
  return {
    ...plan,
    meaning: [`That gives a standard error of ${typed(se)}.`, cautionIfFew(plan.n)],
    picture: errorPicture(plan.n, (n) => sd / Math.sqrt(n), se, "Standard error"),
    formula: {
      symbols: "N = (σ / SE)²",
      numbers: worked`(${sd} / ${se})²`,
      draws: (sd / se) ** 2,
      key: "Here σ is the standard deviation of one run’s result, and SE is the standard error.",
    },
    call: `mcdoc.draws_needed(sd=${sd}, se=${se})`,
    purpose:
      `so that the Monte Carlo standard error of the mean would be ${typed(se)}, ` +
      `assuming a standard deviation of ${typed(sd)}`,
  };
}

export function mean(fields, level) {
  const { mean_error: field, mean_kind: kind } = fields;
  const sd = read(fields.sd, POSITIVE);
  const error = read(field, kind.value === "rel" ? SHARE : POSITIVE);
  if (kind.value === "se") return byStandardError(field, sd, error);
  const rough = kind.value === "rel" ? read(fields.mean, NOT_ZERO) : null;
  if (!rough) checkAbsolute(field, kind, error, sd, { name: "the mean", key: sd });

  const [z, goal] = [zValue(level), error * Math.abs(rough ?? 1)];
  const plan = withinLimit(forMean(sd, goal, z), field);
  const target = rough ? `mean=${rough}, rel_error=${error}` : `abs_error=${error}`;
  const share = rough ? ` (${percent(error)} of a mean of ${typed(rough)})` : "";
  return {
    ...plan,
    meaning: [
      `That gives the mean to within ±${rounded(goal)}, with ${percent(level)} confidence.`,
      cautionIfFew(plan.n),
    ],
    picture: errorPicture(plan.n, (n) => (z * sd) / Math.sqrt(n), goal),
    formula: formulaFor(sd, goal, z),
    call: `mcdoc.draws_needed(sd=${sd}, ${target}, level=${level})`,
    purpose:
      `so that the ${percent(level)} confidence interval for the mean would have a half-width of ` +
      `${typed(goal)}${share}, assuming a standard deviation of ${typed(sd)}`,
  };
}
