// Mark a student's code by its runs, each with a fresh seed. Their mean shows any bias, and
// their standard deviation is the real standard error of one run.

import { tValue, zValue } from "../planner/maths/distributions.js";
import { TO_CLEAR, TO_FAIL, studentMargin, summarise } from "./evidence.mjs";
import { faultOfOneRun } from "./one-run.mjs";
import { mostDraws } from "./plan.mjs";
import { judgePrecision, tooFewDraws } from "./precision.mjs";
import { loneCall, makesOneDraw, repeatsItself } from "./single-draw.mjs";
import { numbersSpent } from "./survey.mjs";
import { average, figure, right, unmarked, whole, wrong } from "./verdicts.mjs";

const Z_TO_FAIL = zValue(1 - TO_FAIL);
const TO_FAIL_AT_LAST = 1 / 3000; // one t test of its bias, when the time is up

// Check starts no run that would end after SECONDS. There are three exceptions:
// - code that seems biased, but is too slow for FEW_RUNS in that time, gets OVERTIME seconds;
// - code that is nearer a known mistake than the answer gets LEAST_RUNS, to prove the mistake;
// - a question that states a precision gets the runs that precision.mjs needs.
const SECONDS = 10;
const OVERTIME = 30;
const LEAST_RUNS = 3;
const FEW_RUNS = 10; // fewer runs can be equal by chance, so a pass on fewer comes with a caveat
const MOST_RUNS = 1000;
const REPEATS = 32; // equal runs, after which the code is taken not to vary
const EXACT = 1e-6; // an answer with so small a relative error was calculated, and not simulated
const NOISY_BIAS = 2; // too few draws can bias a quantile or an SD by this many standard errors
const SURE_HITS = 7; // a simulation that expects this many hits sees none under once in 1,000

const ONE_VALUE = ["nan", "infinite", "logical"]; // what a single draw may leave, besides a number
const HEDGED = "Right, as far as Check can tell.";

const distance = (x, [low, high]) => Math.max(low - x, x - high, 0);

/**
 * Give the verdict on the runs so far, which took `seconds`, or nothing if it needs another.
 *
 * The exercise is what `Turn.marking` writes, in scripts/website/turns.py. The runs come from
 * `readRun`, and the `calls` for random numbers from `readSurvey`. See verdicts.mjs for the result.
 */
export function mark(exercise, runs, seconds, calls) {
  const last = runs.at(-1);
  const estimates = runs.map((run) => run.estimate);
  const verdict =
    faultOfOneRun(exercise, last, runs.length) ??
    overBudget(exercise, calls) ??
    markEstimates(exercise, runs, seconds, calls);
  // If the code raised an error or left no single value, the student must fix that first.
  const hasValue = Number.isFinite(last.estimate) || ONE_VALUE.includes(last.estimate);
  if (!hasValue) return verdict;

  // Slow code that repeats itself gets no overtime, and no pass on a few lucky runs.
  const repeats = repeatsItself(exercise, estimates, calls);
  if (!verdict) return seconds > SECONDS ? repeats : undefined;
  if (verdict.kind === "right") return (verdict.title === HEDGED && repeats) || verdict;

  const single = repeats ?? makesOneDraw(exercise, estimates, calls);
  if (single) return single;
  const lone = loneCall(exercise, calls);
  if (!lone) return verdict;
  const instead = verdict.kind === "noisy" ? { title: "Not yet.", topic: undefined, cures: [] } : {};
  return { ...verdict, ...instead, aside: lone };
}

function overBudget({ budget }, calls) {
  if (!budget || numbersSpent(calls) <= budget) return;
  return wrong(`Your code drew ${whole(numbersSpent(calls))} random numbers, and the budget is
    ${whole(budget)}. Use fewer draws, and reduce the variance of each draw instead.`);
}

function markEstimates(exercise, runs, seconds, calls) {
  const estimates = runs.map((run) => run.estimate);
  const seen = summarise(estimates);
  const { n, centre, sd } = seen;
  const gap = Math.abs(centre - exercise.answer);
  const allowed = allowedBias(exercise, estimates, sd);
  const hintsAtBias = sd > 0 && gap > allowed + (3 * sd) / Math.sqrt(n);
  const limit = hintsAtBias && n < FEW_RUNS ? OVERTIME : SECONDS;
  const precision = judgePrecision(exercise, runs, calls);
  const isLast = n >= MOST_RUNS || (seconds + seconds / n > limit && precision.mayHurry);

  if (!sd) {
    if (n < REPEATS && !isLast) return;
    const isCalculated = !calls.length && gap <= EXACT * Math.abs(exercise.answer);
    if (n >= FEW_RUNS || isCalculated) return unvarying(exercise, seen, calls);
  }

  const margin = Math.min(...margins(exercise, seen, isLast));
  if (gap > allowed + margin) {
    const canBeNamed = studentMargin(seen, TO_CLEAR) <= Math.max(sd, gap / 20);
    if (!canBeNamed && !isLast) return;
    return missedEveryHit(exercise, seen, calls) ?? biased(exercise, seen, allowed + margin);
  }

  const isNear = (value) => Math.abs(centre - value) < gap;
  if (n < LEAST_RUNS && exercise.mistakes.some((ends) => ends.every(isNear))) return;

  const mostBias = gap + studentMargin(seen, TO_CLEAR);
  const isUnbiased = mostBias <= allowed + Math.min(sd, exercise.se / 2);
  if ((!isUnbiased || precision.isOpen) && !isLast) return;
  if (precision.verdict) return precision.verdict;

  const { caveat = "" } = precision;
  const found = `${average(seen)}, and the exact value is ${figure(exercise.answer, 4)}. ${caveat}`;
  if (isUnbiased && !caveat) return right(`${found} One run has a standard error of ${figure(sd, 2)}.`);
  if (isUnbiased) return { ...right(found), title: HEDGED };
  const advice = hintsAtBias
    ? "These runs suggest that there is a bias. Make your code faster, and check again."
    : "With faster code, Check can make more runs and detect a smaller bias.";
  const hurried = right(`${found} There was no time for more runs, so a bias smaller than
    ${figure(allowed + margin, 1)} could have gone unseen. ${advice}`);
  return n < FEW_RUNS || hintsAtBias || caveat ? { ...hurried, title: HEDGED } : hurried;
}

/**
 * Give the bias that right code may have. A quantile, a fitted slope or (k + 1) / (m + 1) has a
 * bias of order 1 / m, which is proportional to its variance. Rounding the estimate can add a bias
 * of up to half a unit in its last digit.
 */
function allowedBias({ se }, estimates, sd) {
  const isMultipleOf = (unit) => (x) => Math.abs(x / unit - Math.round(x / unit)) < 1e-9;
  const unit = [0.1, 0.01, 0.001, 0.0001].find((u) => estimates.every(isMultipleOf(u))) ?? 0;
  return Math.max(se / 20, Math.min(sd ** 2 / se / 10, sd), Math.min(unit / 2, 2 * sd));
}

/**
 * Give two bounds on the error of the runs' mean. The first comes from the runs' standard deviation.
 * It can be narrower after the last run, because that test is made only once. Slow code leaves too
 * few runs to estimate a standard deviation, so the second bound uses the exercise's limit on the
 * standard error, which right code meets.
 */
function margins({ se }, { n, sd }, isLast) {
  const atAnyLook = studentMargin({ n, sd }, TO_FAIL);
  if (!isLast) return [atAnyLook, Infinity];
  const byExercise = (Z_TO_FAIL * Math.max(sd, se)) / Math.sqrt(n);
  if (!sd || n <= LEAST_RUNS) return [atAnyLook, byExercise];
  const atLast = (tValue(1 - TO_FAIL_AT_LAST, n - 1) * sd) / Math.sqrt(n);
  return [Math.min(atAnyLook, atLast), byExercise];
}

/** Give the verdict for the nearest known mistake, if one is within `margin` of a value. */
function knownMistake({ mistakes }, value, margin, found) {
  const distances = mistakes.map((ends) => distance(value, ends));
  const mistake = distances.indexOf(Math.min(...distances));
  if (!(distances[mistake] <= margin)) return;
  return { ...wrong(`${found}, which is what a common mistake gives.`), kind: "mistake", mistake };
}

/** Give the verdict on runs that saw no hit of a rare event, if too few draws explain that. */
function missedEveryHit(exercise, { n, centre }, calls) {
  if (!exercise.plan || centre !== 0) return;
  const draws = mostDraws(exercise, calls);
  if (draws && n * draws * exercise.answer < SURE_HITS) return tooFewDraws(draws, false);
}

function biased(exercise, seen, margin) {
  const { n, centre, sd } = seen;
  const gap = Math.abs(centre - exercise.answer);
  const isBeyondNoise = sd > 0 && gap > (tValue(1 - TO_CLEAR, n - 1) * sd) / Math.sqrt(n);
  let cause = "More draws will not fix that.";
  if (sd > exercise.se && gap < NOISY_BIAS * sd) {
    cause = "The runs also vary widely, so the cause may be a mistake or too few draws.";
  } else if (!isBeyondNoise) {
    cause = "There was no time for enough runs to tell whether that is a mistake or random error.";
  }
  return (
    knownMistake(exercise, centre, margin, average(seen)) ??
    wrong(`${average(seen)}, which is too ${centre > exercise.answer ? "high" : "low"}. ${cause}
      Print a few values and check each step by hand, or open the hint.`)
  );
}

function unvarying(exercise, seen, calls) {
  const { n, centre } = seen;
  const found = `${n > 1 ? `All ${n} runs with fresh seeds` : "One run"} gave ${figure(centre, 4)}`;
  const gap = Math.abs(centre - exercise.answer);
  if (gap <= EXACT * Math.abs(exercise.answer)) {
    const calculated = `${found}, which is the exact value. You calculated it`;
    if (exercise.mustSimulate) return wrong(`${calculated}, but the question asks for a simulation.`);
    return right(`${calculated}: can you simulate it too?`);
  }
  if (gap <= 3 * exercise.se) {
    return unmarked(`${found}. That is close, but Check cannot judge a result that never varies.
      Draw with NumPy's, Python's or R's own generator, and leave \`estimate\` unrounded.`);
  }
  return (
    missedEveryHit(exercise, seen, calls) ??
    knownMistake(exercise, centre, exercise.se / 2, found) ??
    wrong(`${found}, which is too ${centre > exercise.answer ? "high" : "low"}. A simulation's answer
      should change with the seed. Print a few values, or open the hint.`)
  );
}
