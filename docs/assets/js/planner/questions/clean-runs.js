// How many runs with no failure show that a failure rate is below a limit.

import { rounded } from "../../numbers.js";
import { confirm, read, SHARE, withinLimit } from "../fields.js";
import { roundUp } from "../maths/planning.js";
import { errorPicture } from "../pictures.js";
import { percent, typed, worked } from "../words.js";

const ONE_SIDED = [(x) => x > 0.5, "above 50% for a one-sided bound"];

export function clean(fields, level) {
  const limit = read(fields.limit, SHARE);
  read(fields.level, ONE_SIDED);
  if (limit > 0.5) {
    const meant = `${rounded(100 * (1 - limit), 6)}%`;
    const question = `That lets ${percent(limit)} of runs fail. Did you mean a limit of ${meant}?`;
    const yes = [`Yes, ${meant}`, () => (fields.limit.value = meant)];
    confirm(fields.limit, `limit ${limit}`, question, yes, `No, ${percent(limit)}`);
  }
  const draws = Math.log(1 - level) / Math.log1p(-limit);
  const plan = withinLimit(roundUp(draws, { noise: 1e-11 }), fields.limit, "Raise the limit.");
  const boundAt = (n) => -Math.expm1(Math.log(1 - level) / n);
  return {
    ...plan,
    noun: "independent run",
    meaning: [
      `If none of them fails, the failure rate is below ${typed(limit)}, with ` +
        `${percent(level)} confidence. If a run fails, fix the cause, and count again from zero.`,
    ],
    picture: errorPicture(plan.n, boundAt, limit, "Upper bound"),
    formula: {
      symbols: "N = ln(α) / ln(1 − θ)",
      numbers: worked`ln(${1 - level}) / ln(1 − ${limit})`,
      draws,
      key:
        "Here θ is the limit on the failure rate, and α is 1 minus the confidence level. " +
        "At 95% confidence, N is about 3 / θ.",
    },
    setUp: [
      "# With no failures, a one-sided bound at level 1 - alpha is the whole",
      "# length of the two-sided confidence interval at level 1 - 2 * alpha.",
    ],
    call: `mcdoc.draws_needed(0, abs_error=${limit} / 2, level=2 * ${level} - 1)`,
    afterwards: `print(mcdoc.interval(0, N, level=${level}, alternative="less").high)`,
    purpose:
      `so that, if none failed, the one-sided ${percent(level)} Clopper-Pearson upper confidence ` +
      `bound on the failure rate would be at most ${typed(limit)}`,
  };
}
