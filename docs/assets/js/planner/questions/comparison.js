// Which of two methods is better: by their rates or their means, paired or not.

import { Problem } from "../../forms.js";
import { POSITIVE, POWER, RATE, read, withinLimit } from "../fields.js";
import { normalTest, roundUp, tTest } from "../maths/planning.js";
import { powerPicture } from "../pictures.js";
import { percent, risk, typed, withArticle, worked } from "../words.js";
import { cautionIfFew } from "./mean.js";

const SCORES = "The normal quantiles z and w are set by the confidence level and the power.";
const PAIRING = "Running both methods on the same cases often needs far fewer simulations.";

const aim = (power, level) => `power=${power}, level=${level}`;

function readDisagreement(field, a, b) {
  const [fewest, most] = [Math.abs(a - b), Math.min(a + b, 2 - a - b)];
  const isPossible = (x) => x <= 1 && x >= Math.max(fewest - 1e-12, 0) && x <= most + 1e-12;
  return read(field, [isPossible, `from ${typed(fewest)} to ${typed(most)} for these two rates`]);
}

function rates(fields, isPaired, power, level) {
  const [a, b] = [read(fields.a, RATE), read(fields.b, RATE)];
  if (a === b) {
    const advice = "Set them apart by the smallest difference that would matter.";
    throw new Problem(fields.b, `The two rates must differ. ${advice}`);
  }
  const gap = Math.abs(a - b);
  const disagree = isPaired ? readDisagreement(fields.disagree, a, b) : null;
  const [ifEqual, actual] = isPaired
    ? [disagree, Math.max(disagree - gap ** 2, 0)]
    : [(a + b) * (1 - (a + b) / 2), a * (1 - a) + b * (1 - b)];
  const test = normalTest({ gap, ifEqual, actual, power, level });
  const name = isPaired ? "McNemar test" : "z test of two proportions (chi-squared test)";
  const pairing = isPaired ? `disagree=${disagree}, ` : "";
  return {
    // The plan is for the uncorrected test. R corrects by default, which lowers the power.
    test: { ...test, name: `${name} without continuity correction` },
    plan: withinLimit(roundUp(test.draws), fields.b, "Move the two rates further apart."),
    difference: `rates of ${typed(a)} and ${typed(b)}`,
    assuming: isPaired ? `, assuming that they disagree on ${percent(disagree)} of cases` : "",
    formula: {
      symbols: "N = (z √v₀ + w √v)² / δ²",
      numbers: worked`(${test.z} × √${ifEqual} + ${test.zPower} × √${actual})² / ${gap}²`,
      key:
        (isPaired
          ? "Here δ is the difference between the rates, v₀ is the proportion of cases on which " +
            "the methods disagree, and v = v₀ − δ². "
          : "For rates a and b, δ is their difference, and v = a (1 − a) + b (1 − b). To get v₀, " +
            "replace both rates in v by their average. ") + SCORES,
    },
    call: `mcdoc.draws_to_compare(${a}, ${b}, ${pairing}${aim(power, level)})`,
  };
}

/** The package plans for separate cases only, so paired means take a search with SciPy. */
const pairedSearch = (effect, power, level) => ({
  imports: ["from bisect import bisect_left", "from scipy.stats import nct, t"],
  setUp: [
    "def power(n):",
    `    critical = t.isf((1 - ${level}) / 2, n - 1)`,
    `    return nct.sf(critical, n - 1, min(${typed(effect).replaceAll(",", "")} * n**0.5, 1e4))`,
    "",
  ],
  call: `bisect_left(range(10**15), ${power}, lo=2, key=power)`,
});

function means(fields, isPaired, power, level) {
  const gap = read(fields.gap, POSITIVE);
  const sds = (isPaired ? [fields.sd_gap] : [fields.sd_a, fields.sd_b]).map((field) =>
    read(field, POSITIVE),
  );
  const sd = Math.hypot(...sds);
  const test = normalTest({ gap, ifEqual: sd ** 2, actual: sd ** 2, power, level });
  const { powerAt, ...plan } = tTest({ gap, sds, power, level });
  const pair = sds[0] === sds[1] ? sds[0] : `(${sds.join(", ")})`;
  const variance = isPaired ? worked`${sd}²` : worked`(${sds[0]}² + ${sds[1]}²)`;
  return {
    test: { ...test, powerAt, name: isPaired ? "paired t test" : "Welch t test" },
    plan: withinLimit(plan, fields.gap, "Choose a larger difference to detect."),
    difference: `means that differ by ${typed(gap)}`,
    assuming: isPaired
      ? `, assuming a standard deviation of ${typed(sd)} for the paired differences`
      : `, assuming standard deviations of ${sds.map(typed).join(" and ")}`,
    formula: {
      symbols: `N ≈ (z + w)² ${isPaired ? "σ²" : "(σ₁² + σ₂²)"} / δ²`,
      numbers: `${worked`(${test.z} + ${test.zPower})²`} × ${variance} / ${worked`${gap}²`}`,
      key:
        `Here δ is the difference between the means, and σ is a standard deviation. ${SCORES} ` +
        "The planner’s N is larger than this formula gives, because it uses Student’s t " +
        "distribution to allow for estimating σ.",
    },
    ...(isPaired
      ? pairedSearch(gap / sd, power, level)
      : { call: `mcdoc.draws_to_compare(0, ${gap}, sd=${pair}, ${aim(power, level)})` }),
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
      `With ${difference}, you have about ${withArticle(percent(power))} chance of detecting the ` +
        `difference. If the methods are equal, you have ${withArticle(risk(level))} chance of a ` +
        "false alarm.",
      (by === rates && cautionIfFew(plan.n)) || (!isPaired && PAIRING),
    ],
    picture: powerPicture(plan.n, test.powerAt, power),
    formula: { ...formula, draws: test.draws },
    purpose:
      `which gives about ${percent(power)} power to distinguish ${difference}, by a two-sided ` +
      `${test.name} at the ${risk(level)} significance level${assuming}`,
  };
}
