// A probability, a coverage or a power.

import { margin } from "../../binomial.js";
import { Problem } from "../../forms.js";
import { rounded } from "../../numbers.js";
import { confirmAbsolute, RATE, read, SHARE, withinLimit } from "../fields.js";
import { zValue } from "../maths/distributions.js";
import { forProbability } from "../maths/planning.js";
import { errorPicture } from "../pictures.js";
import { percent, typed, worked } from "../words.js";

/** Give the textbook formula for a margin of error on p, and say why the planner's N differs. */
export function formulaFor(p, error, level) {
  if (p === 0 || p === 1) {
    const draws = Math.log((1 - level) / 2) / Math.log1p(-Math.min(2 * error, 1));
    return {
      symbols: "N = ln(α / 2) / ln(1 − 2ε)",
      numbers: worked`ln(${1 - level} / 2) / ln(1 − 2 × ${Math.min(error, 0.5)})`,
      draws,
      key: "Here ε is the margin of error, and α is 1 minus the confidence level.",
    };
  }
  const z = zValue(level);
  return {
    symbols: "N ≈ z² θ (1 − θ) / ε²",
    numbers: worked`${z}² × ${p} × ${1 - p} / ${error}²`,
    draws: (z / error) ** 2 * p * (1 - p),
    key:
      "Here θ is the probability, ε is the margin of error, and z is the normal quantile for the " +
      "confidence level. The planner’s N differs from this approximation, because it uses the " +
      "Clopper-Pearson interval, which stays valid near 0 and 1.",
  };
}

/** An absolute error larger than the probability is nearly always a mistake, so ask about it. */
export function checkAbsolute(kind, error, p, key = p) {
  if (!p || error <= p) return;
  const reason = `An absolute error of ${rounded(error)} is larger than the probability itself.`;
  confirmAbsolute(kind, error, { name: "the probability", key }, reason);
}

export function probability(fields, level) {
  const p = read(fields.p, RATE, { optional: true });
  const error = read(fields.error, SHARE);
  const isRelative = fields.kind.value === "rel";
  if (isRelative && !p) {
    const advice = "Give the smallest probability that would matter, or choose an absolute error.";
    throw new Problem(fields.p, `A relative error needs a probability above 0. ${advice}`);
  }
  if (!isRelative) checkAbsolute(fields.kind, error, p);

  const [guess, goal] = [p ?? 0.5, isRelative ? error * p : error];
  const plan = withinLimit(forProbability(guess, goal, level), fields.error);
  const confidence = `${percent(level)} confidence`;
  const call = [p, `${fields.kind.value}_error=${error}`, `level=${level}`];
  return {
    ...plan,
    meaning: [
      p === 0 || p === 1
        ? `If the event happens in ${p ? "all" : "none"} of them, the probability is within ` +
          `${rounded(2 * goal)} of ${p}, with ${confidence}. The margin of error is half that range.`
        : `That gives the probability to within ±${rounded(goal)}, with ${confidence}` +
          (p
            ? `. Expect the event in about ${rounded(plan.n * p)} of the simulations.`
            : ", whatever the probability is."),
      p && goal >= p && "That error is as large as the probability, so try a relative error.",
    ],
    picture: errorPicture(plan.n, (n) => margin(guess, n, level), goal),
    formula: formulaFor(guess, goal, level),
    call: `mcdoc.draws_needed(${call.filter((part) => part !== null).join(", ")})`,
    purpose:
      `so that the ${percent(level)} Clopper-Pearson confidence interval would have a ` +
      `half-width of ${typed(goal)} at a probability of ${typed(guess)}` +
      (p === null ? ", the worst case" : ""),
  };
}
