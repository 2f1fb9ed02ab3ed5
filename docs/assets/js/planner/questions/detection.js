// Detect that a rate differs from a known value: a coverage from its nominal value, or a p-value
// from its threshold.

import { Problem } from "../../forms.js";
import { POWER, RATE, read, SHARE, withinLimit } from "../fields.js";
import { normalTest, powerToDetect, toDetect } from "../maths/planning.js";
import { powerPicture } from "../pictures.js";
import { percent, risk, typed, withArticle, worked } from "../words.js";

/** `say` puts the two rates and the power into words. */
function detect(knownField, trueField, level, say) {
  const [known, truth] = [read(knownField, SHARE), read(trueField, RATE)];
  const power = read(knownField.form.elements.power, POWER);
  if (known === truth) {
    const cause = "The two values are equal, so there is no difference to detect.";
    throw new Problem(trueField, `${cause} Change one of them.`);
  }
  const gap = Math.abs(known - truth);
  const [ifEqual, actual] = [known * (1 - known), truth * (1 - truth)];
  const { z, zPower, draws } = normalTest({ gap, ifEqual, actual, power, level });
  // Skip the exact search if the approximation is already over the limit, since it would be slow.
  const found = draws > 1e15 ? { n: Infinity } : toDetect(known, truth, power, level);
  const plan = withinLimit(found, trueField, "Move the two values further apart.");
  return {
    ...plan,
    ...say(typed(known), typed(truth), percent(power)),
    picture: powerPicture(plan.n, (n) => powerToDetect(known, truth, n, level), power),
    formula: {
      symbols: "N ≈ (z σ₀ + w σ)² / (θ − θ₀)²",
      numbers:
        worked`(${z} × √(${known} × ${1 - known}) + ` +
        worked`${zPower} × √(${truth} × ${1 - truth}))² / ${gap}²`,
      draws,
      key:
        "Here θ is the true value, and θ₀ is the value that it is compared with. Their variances " +
        "are σ² = θ (1 − θ) and σ₀² = θ₀ (1 − θ₀). The normal quantiles z and w are set by the " +
        "confidence level and the power. The planner’s N differs from this approximation, " +
        "because it uses the exact binomial test.",
    },
    call: `mcdoc.draws_to_detect(${known}, ${truth}, power=${power}, level=${level})`,
  };
}

export const nominal = (fields, level) =>
  detect(fields.nominal, fields.actual, level, (claimed, truth, power) => ({
    meaning: [
      `If the rate is really ${truth} and not ${claimed}, you have at least ` +
        `${withArticle(power)} chance of detecting the difference.`,
      `If the rate is ${claimed}, you have at most ${withArticle(risk(level))} chance of a ` +
        "false alarm.",
    ],
    purpose:
      `which gives at least ${power} power to distinguish a true rate of ${truth} from the nominal ` +
      `${claimed}, by a two-sided exact binomial test at the ${risk(level)} significance level`,
  }));

export const pvalue = (fields, level) =>
  detect(fields.threshold, fields.pvalue, level, (threshold, truth, power) => ({
    noun: "resample",
    meaning: [
      `If the exact p-value is ${truth}, you have at least ${withArticle(power)} chance of ` +
        `showing which side of ${threshold} it is on, with ${percent(level)} confidence.`,
      "A p-value closer to the threshold needs more resamples.",
    ],
    purpose:
      `so that, for an exact p-value of ${truth}, the ${percent(level)} Clopper-Pearson ` +
      `confidence interval for the p-value would exclude ${threshold} with probability at least ` +
      power,
  }));
