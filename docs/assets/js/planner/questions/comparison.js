// Which of two methods is better: by their rates or their means, paired or not.

import { Problem } from "../../forms.js";
import { POSITIVE, POWER, RATE, read, withinLimit } from "../fields.js";
import { normalTest, roundUp } from "../maths/planning.js";
import { powerPicture } from "../pictures.js";
import { percent, risk, typed, worked } from "../words.js";
import { cautionIfFew } from "./mean.js";

const SCORES = "z and w are the normal quantiles for the level and the power.";
const PAIRING = "Running both on the same cases often needs far fewer.";

function readDisagreement(field, a, b) {
  const [fewest, most] = [Math.abs(a - b), Math.min(a + b, 2 - a - b)];
  const isPossible = (x) => x <= 1 && x >= Math.max(fewest - 1e-12, 0) && x <= most + 1e-12;
  return read(field, [isPossible, `from ${typed(fewest)} to ${typed(most)} for these two rates`]);
}

function rates(fields, isPaired, power, level) {
  const [a, b] = [read(fields.a, RATE), read(fields.b, RATE)];
  if (a === b) throw new Problem(fields.b, "The two rates must differ, by the least that matters.");
  const gap = Math.abs(a - b);
  const disagree = isPaired ? readDisagreement(fields.disagree, a, b) : null;
  const [ifEqual, actual] = isPaired
    ? [disagree, Math.max(disagree - gap ** 2, 0)]
    : [(a + b) * (1 - (a + b) / 2), a * (1 - a) + b * (1 - b)];
  const test = normalTest({ gap, ifEqual, actual, power, level });
  const pairing = isPaired ? `disagree=${disagree}, ` : "";
  return {
    test,
    plan: withinLimit(roundUp(test.draws), fields.b, "Move the two rates further apart."),
    difference: `rates of ${typed(a)} and ${typed(b)}`,
    assuming: isPaired ? `, assuming that they disagree on ${percent(disagree)} of cases` : "",
    formula: {
      symbols: "N = (z √v₀ + w √v)² / d²",
      numbers: worked`(${test.z} × √${ifEqual} + ${test.zPower} × √${actual})² / ${gap}²`,
      key:
        (isPaired
          ? "Here d is the difference, v₀ the share of disagreements, and v = v₀ − d²; "
          : "For rates a and b, d is their difference, v = a (1 − a) + b (1 − b), and v₀ is v " +
            "with both at their average; ") + SCORES,
    },
    call: `mcdoc.draws_to_compare(${a}, ${b}, ${pairing}power=${power}, level=${level})`,
  };
}

function means(fields, isPaired, power, level) {
  const gap = read(fields.gap, POSITIVE);
  const sds = (isPaired ? [fields.sd_gap] : [fields.sd_a, fields.sd_b]).map((field) =>
    read(field, POSITIVE),
  );
  const sd = Math.hypot(...sds);
  const test = normalTest({ gap, ifEqual: sd ** 2, actual: sd ** 2, power, level });
  const variance = isPaired ? worked`${sd}²` : worked`(${sds[0]}² + ${sds[1]}²)`;
  return {
    test,
    plan: withinLimit(roundUp(test.draws, { atLeast: 2 }), fields.gap, "Seek a larger difference."),
    difference: `means that differ by ${typed(gap)}`,
    assuming: isPaired
      ? `, assuming a standard deviation of ${typed(sd)} for the paired differences`
      : `, assuming standard deviations of ${sds.map(typed).join(" and ")}`,
    formula: {
      symbols: `N = (z + w)² ${isPaired ? "σ²" : "(σ₁² + σ₂²)"} / d²`,
      numbers: `${worked`(${test.z} + ${test.zPower})²`} × ${variance} / ${worked`${gap}²`}`,
      key: `Here d is the difference and σ a standard deviation; ${SCORES}`,
    },
    imports: "from scipy.stats import norm",
    setUp: [
      `z = norm.isf((1 - ${level}) / 2) + norm.ppf(${power})`,
      `sd = ${isPaired ? sds[0] : `(${sds[0]}**2 + ${sds[1]}**2) ** 0.5`}  # of one difference`,
    ],
    call: `mcdoc.draws_needed(sd=sd, se=${gap} / z)`,
  };
}

export function comparison(fields, level) {
  const [isPaired, power] = [fields.paired.value === "yes", read(fields.power, POWER)];
  const by = fields.by.value === "rates" ? rates : means;
  const { test, plan, difference, assuming, formula, ...code } = by(fields, isPaired, power, level);
  return {
    ...plan,
    ...code,
    each: `of each method${isPaired ? ", on the same cases" : ""}`,
    runs: 2 * plan.n,
    meaning: [
      `With ${difference}, the ${percent(level)} interval for the difference will leave out 0 ` +
        `in about ${percent(power)} of studies.`,
      cautionIfFew(plan.n) || (!isPaired && PAIRING),
    ],
    picture: powerPicture(plan.n, test.powerAt, power),
    formula: { ...formula, draws: test.draws },
    purpose:
      `which gives about ${percent(power)} power to tell apart ${difference}, by a two-sided ` +
      `test at the ${risk(level)} level${assuming}`,
  };
}
