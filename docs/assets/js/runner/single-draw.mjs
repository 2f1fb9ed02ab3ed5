// Recognise code that acts like a single draw, which more draws cannot help. This only explains
// a verdict that is not "Right.", since a method may be precise with very few random numbers.

import { summarise } from "./evidence.mjs";
import { numbersIn } from "./survey.mjs";
import { counted, figure, whole } from "./verdicts.mjs";

// Comparing two or three cases on the same seed is a sound habit. More repeats come from a loop.
const REPEATS = 5;
const STEADY = 1 / 20; // in no exercise does one draw vary by so small a fraction of its value
const FEW_DRAWS = 4; // runs that vary as much as a mean of this many draws act like one draw
const MANY_DRAWS = 1000; // even a wasteful method varies less than that, with this many draws
const LONE_NUMBERS = 2; // R's survey merges calls with identical text, so a row may be two calls

const SEED_IN_LOOP = `a seed that is set inside a loop, or in a function that is called many times.
  Every pass then gets the same random numbers. Set the seed once, at the top.`;
const CAUSES = [
  `One usual cause is ${SEED_IN_LOOP}`,
  `The other usual cause is a call that makes one value, where it should make a value for each draw.
  In NumPy, give it \`size=\`. In R, give it the number of values, as in \`runif(m)\`. If you use a
  loop, move the call inside the loop.`,
];
const LAST_DRAW_ONLY =
  "If neither applies, check that `estimate` uses every draw, and not only the last.";

// An undefined value counts too, since a single trial that fails leaves one.
const isHitOrMiss = (x) => x === 0 || x === 1 || !Number.isFinite(x);
const single = (text, cures = CAUSES) => ({ kind: "single", title: "Not yet.", text, cures });
const actsLikeOne = (evidence, cures) =>
  single(`Your code acts like a single draw: ${evidence}. More draws will not help.`, cures);

/** Give the verdict on code that draws the same random numbers again and again, if it does. */
export function repeatsItself({ numbersPerDraw }, estimates, calls) {
  const call = calls.find(({ times, differentTimes }) => times && times >= REPEATS * differentTimes);
  if (!call) return;
  const evidence = `${call.where} gave the same random numbers again and again`;
  const different = (call.numbers * call.differentTimes) / call.times;
  if (different <= numbersPerDraw || estimates.every(isHitOrMiss)) return actsLikeOne(evidence);
  const cure = `The usual cause is ${SEED_IN_LOOP}`;
  return single(`Your draws are not independent: ${evidence}. Repeating them adds nothing.`, [cure]);
}

/** Give the verdict on code whose estimates come from one draw, or vary as if they did. */
export function makesOneDraw({ numbersPerDraw, oneDrawSd }, estimates, calls) {
  const numbered = estimates.filter(Number.isFinite);
  const { centre, sd } = summarise(numbered);
  if (sd > 0 && sd < STEADY * Math.abs(centre)) return;
  const numbers = numbersIn(calls);
  if (numbers > 0 && numbers <= numbersPerDraw) {
    return actsLikeOne(`a whole run drew only ${counted(numbers, "random number")}`);
  }
  const cures = [...CAUSES, LAST_DRAW_ONLY];
  if (sd > 0 && numbered.every(isHitOrMiss)) {
    return actsLikeOne(`each of ${whole(numbered.length)} runs gave either 0 or 1`, cures);
  }
  if (numbers >= MANY_DRAWS * numbersPerDraw && sd >= (oneDrawSd ?? Infinity) / Math.sqrt(FEW_DRAWS)) {
    return actsLikeOne(`it draws many random numbers, but its estimate has a standard error of
      ${figure(sd, 2)}, and a single draw has a standard deviation of
      ${figure(oneDrawSd, 2)}`, cures);
  }
}

/**
 * Point to a call that gave one value to a run of many draws. Check cannot see whether the
 * estimate uses that value, so the advice covers both cases.
 */
export function loneCall({ numbersPerDraw }, calls) {
  const call = calls.find(({ times, numbers }) => times && numbers > 0 && numbers <= LONE_NUMBERS);
  if (!call || numbersIn(calls) <= FEW_DRAWS * numbersPerDraw) return;
  return `In a whole run, ${call.where} drew only ${counted(call.numbers, "random number")}. If
    \`estimate\` depends on that call, that part of your code acts like a single draw, and more draws
    will not help. Make a value for each draw, with NumPy's \`size=\` or as in R's \`runif(m)\`, or
    move the call inside your loop. If \`estimate\` does not depend on it, delete it and check again.`;
}
