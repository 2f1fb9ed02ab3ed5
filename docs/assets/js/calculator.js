// How many simulations do I need?

import { drawsNeeded, isClearCut, margin } from "./binomial.js";
import { draw, level as dashedAt, logSpaced } from "./chart.js";
import { keepInAddress, Problem, readNumber, readShare, watch } from "./forms.js";
import { rounded, whole } from "./numbers.js";

const PROBABILITY = { allowed: (x) => x >= 0 && x <= 1, rule: "from 0 to 1", optional: true };
const SHARE = { allowed: (x) => x > 0 && x < 1, rule: "above 0 and below 1, which is 100%" };
const LEVEL = {
  allowed: (x) => x >= 0.5 && x < 1,
  rule: "at least 50% and below 100%. For a 5% risk, write 95%",
};
const UNITS = [["year", 31557600], ["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
const form = document.getElementById("calculator");
const fields = form.elements;

/** An absolute error that dwarfs the probability is nearly always a slip, so ask. */
function checkKind(p, error) {
  const pair = `${p} ${error}`;
  if (!p || error <= p || fields.meant.value === pair) return;
  const question =
    `An absolute error of ${rounded(error)} is larger than the probability itself. ` +
    `Did you mean a relative error, ${rounded(100 * error)}% of the probability?`;
  throw new Problem(fields.kind, question, {
    "Yes, relative": () => (fields.kind.value = "rel"),
    "No, absolute": () => (fields.meant.value = pair),
  });
}

function read() {
  const p = readShare(fields.p, "The probability", PROBABILITY);
  const error = readShare(fields.error, "The error", SHARE);
  const level = readShare(fields.level, "The level", LEVEL);
  const seconds = readNumber(fields.seconds, "Seconds per run", { percent: false });
  const relative = fields.kind.value === "rel";
  if (relative && !p) {
    const advice = "Give the smallest that would matter, or choose an absolute error.";
    throw new Problem(fields.p, `A relative error needs a probability above 0. ${advice}`);
  }
  if (seconds !== null && !(seconds > 0 && seconds < Infinity)) {
    throw new Problem(fields.seconds, "Seconds per run must be above 0, or left empty.");
  }
  if (!relative) checkKind(p, error);
  return { p, error, level, seconds, relative };
}

function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? UNITS.at(-1);
  return `${rounded(seconds / size, 2)} ${unit}${seconds === 1 ? "" : "s"}`;
}

function explain(n, target, { p, level, seconds }) {
  const answer = document.createElement("strong");
  const isExact = isClearCut(n, p ?? 0.5, target, level);
  answer.textContent = isExact ? `N = ${whole(n)}` : `N ≈ ${rounded(n, 6)}`;
  const confidence = `${rounded(100 * level, 12)}% confidence`;
  const sentences = [
    p === 0 || p === 1
      ? `With no ${p ? "miss" : "hit"} in that many, the probability is within ` +
        `${rounded(2 * target)} of ${p}, with ${confidence}. The error is half that range.`
      : `That gives a margin of ±${rounded(target)} with ${confidence}` +
        (p === null ? ", whatever the probability." : `, and about ${rounded(n * p)} hits.`),
    seconds && `It will take ${duration(n * seconds)} on one core.`,
    p && target >= p && "That margin is as large as the probability, so try a relative error.",
  ];
  form.querySelector(".readout").replaceChildren(answer, sentences.filter(Boolean).join(" "));
}

function update() {
  const given = read();
  const { p, error, level, relative } = given;
  const [guess, target] = [p ?? 0.5, relative ? error * p : error];
  const n = drawsNeeded(guess, target, level);
  if (n === Infinity) {
    throw new Problem(fields.error, "That needs over 10¹⁵ simulations. Accept a larger error.");
  }
  explain(n, target, given);

  const sizes = logSpaced(Math.max(n / 20, 1), 4 * n, 40);
  const x = { from: 0, to: 4 * n, label: "Simulations, N" };
  draw(form.querySelector(".chart"), x, { from: 0, to: 3 * target, label: "Margin" }, [
    dashedAt(x, target),
    { style: "series-0", points: sizes.map((size) => [size, margin(guess, size, level)]) },
    { style: "series-1 dot", points: [[n, margin(guess, n, level)]] },
  ]);
  const call = [p, `${fields.kind.value}_error=${error}`, `level=${level}`];
  form.querySelector(".call code").textContent =
    `mcdoc.draws_needed(${call.filter((part) => part !== null).join(", ")})`;
}

keepInAddress(form, "work-out-your-own");
watch(form, update);
