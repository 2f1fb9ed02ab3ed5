// Judge the standard error of a student's estimate. Most exercises only need it small enough to
// tell the answer from a mistake. Those with a `plan` or `reportsSe` state a target in the
// question, and there "Right." must wait until the target is shown to be met.

import { ROUNDING, TO_CLEAR, TO_FAIL } from "./evidence.mjs";
import { mean, sdAbove, sdBelow, studentMargin, summarise } from "./evidence.mjs";
import { RUNS_TO_COUNT, countDraws } from "./plan.mjs";
import { numbersIn, numbersSpent } from "./survey.mjs";
import { average, counted, figure, unmarked, whole, wrong } from "./verdicts.mjs";

const TOO_NOISY = 1.3; // with no stated target, up to this multiple of the exercise's SE may pass
// Between these two ratios of the reported error to the real, the verdict may go either way.
const REPORT = { allowed: 1.05, refused: 1.18 };
const JUST_OVER = 1.25; // a standard error below this multiple of the target is "just over" it
const FEW_NUMBERS = 1000; // every starter draws more, so a run with fewer may not be using its `m`
const SPARE_DRAWS = 1.5; // advise extra draws, since the runs' standard deviation is an estimate

/**
 * Give { verdict, isOpen, caveat, mayHurry }, each of which may be absent:
 * - `verdict`, if the runs are too noisy or misreport their standard error;
 * - `isOpen`, if more runs could change the judgement;
 * - `caveat`, which tells a student who passes what was left unconfirmed;
 * - `mayHurry`, if Check may stop when the time is up. Otherwise more runs are due, however slow.
 */
export function judgePrecision(exercise, runs, calls) {
  const estimates = runs.map((run) => run.estimate);
  const seen = summarise(estimates);
  if (exercise.plan) return judgePlan(exercise, seen, calls, countDraws(exercise, estimates, calls));
  if (exercise.reportsSe) return judgeReport(exercise, seen, calls, runs.map((run) => run.se));
  if (sdAbove(seen, exercise.se, TO_FAIL)) return settled(tooNoisy(exercise, seen, calls));
  return { isOpen: !sdBelow(seen, TOO_NOISY * exercise.se, TO_CLEAR), mayHurry: true };
}

const settled = (verdict) => ({ verdict, mayHurry: true });

// Runs that are rounded to the same value have no spread, which shows nothing.
const isShownBelow = (seen, limit, risk) => seen.sd > 0 && sdBelow(seen, limit, risk);

function judgePlan(exercise, seen, calls, { draws, isExact, isPending, isRounded }) {
  if (isPending) return { isOpen: true };
  if (draws >= exercise.plan.draws) {
    // Draws that depend on each other can be enough in number, and still too noisy.
    return settled(sdAbove(seen, exercise.se, TO_FAIL) ? dependent(seen) : undefined);
  }
  // Stratified draws can be too few for the plan, and still precise enough.
  if (draws && !isShownBelow(seen, exercise.se, TO_FAIL)) return settled(tooFewDraws(draws, isExact));
  const judged = judgeSpread(exercise, seen, () => tooNoisy(exercise, seen, calls));
  if (!judged.isOpen || !isRounded) return judged;
  const verdict = unmarked(`${average(seen)}, but \`estimate\` looks rounded, so Check cannot count
    your draws. Leave it unrounded, and round only what you print.`);
  return { ...judged, verdict };
}

/** Judge a stated target by the runs' spread alone. `missed` gives the verdict on a miss. */
function judgeSpread({ se }, seen, missed) {
  if (sdAbove(seen, se, TO_FAIL)) return settled(missed());
  if (isShownBelow(seen, se, TO_CLEAR)) return settled();
  const caveat = `One run has a standard error of about ${figure(seen.sd, 2)}, but the runs were too
    few to confirm that it meets the question's target.`;
  return { isOpen: true, caveat, mayHurry: seen.n >= RUNS_TO_COUNT };
}

function judgeReport(exercise, seen, calls, reports) {
  const reported = Math.sqrt(mean(reports.map((se) => se ** 2)));
  const { allowed, refused } = REPORT;
  if (sdAbove(seen, reported * allowed, TO_FAIL) || sdBelow(seen, reported / allowed, TO_FAIL)) {
    return settled(misreported(seen, reported));
  }

  // The reports vary far less than the estimates do, so a few runs can show a narrow miss.
  const ofReports = summarise(reports);
  const margin = ofReports.sd ? studentMargin(ofReports, TO_FAIL) : ROUNDING * reported;
  const missed = (name, se) => overTarget(exercise, seen, name, se, numbersSpent(calls));
  const judged =
    seen.n > 1 && ofReports.centre - margin > exercise.se
      ? settled(missed("Your `estimate_se`", reported))
      : judgeSpread(exercise, seen, () => missed("The standard error of one run", seen.sd));

  const isConfirmed =
    sdBelow(seen, reported * refused, TO_CLEAR) && sdAbove(seen, reported / refused, TO_CLEAR);
  if (isConfirmed) return judged;
  return { caveat: "The runs were too few to confirm `estimate_se`.", ...judged, isOpen: true };
}

const noisy = (title, text, cure) => ({ kind: "noisy", topic: "noisy", title, text, cures: [cure] });

function tooNoisy({ se }, seen, calls) {
  const times = Number((SPARE_DRAWS * (seen.sd / se) ** 2).toPrecision(1));
  const numbers = numbersIn(calls);
  // Raising `m` cannot help a call that does not use it, such as R's sample(6).
  const ifItFails =
    numbers > 0 && numbers < FEW_NUMBERS
      ? `A whole run drew only ${counted(numbers, "random number")}. If you meant to draw more, check
        that each call for random numbers is told how many values to make.`
      : "If the standard error does not fall, check whether draws reuse the same random numbers.";
  return noisy(
    "Draw more.",
    `${average(seen)}. One run has a standard error of ${figure(seen.sd, 2)}, which is too large.`,
    `Try about ${whole(times)} times as many draws. ${ifItFails}`,
  );
}

export const tooFewDraws = (draws, isExact) =>
  noisy(
    "Draw more.",
    `Your estimate comes from ${isExact ? "" : "at most "}${counted(draws, "draw")}, which is too few
    for the precision that the question asks for.`,
    "Work out how many draws that precision needs.",
  );

function dependent({ sd }) {
  return wrong(`You make enough draws, but one run has a standard error of ${figure(sd, 2)}.
    Independent draws would give a smaller error, so check whether your draws reuse the same random
    numbers.`);
}

function overTarget({ se: target, budget }, seen, name, se, spent) {
  const over = se < JUST_OVER * target ? "just over" : "over";
  const digits = figure(se, 2) === figure(target, 2) ? 3 : 2;
  const text = `${average(seen)}. ${name} is ${figure(se, digits)}, which is ${over} the
    ${figure(target, 2)} that the question allows.`;
  const cure = "Reduce the variance further. The budget does not allow enough draws for this method.";
  const verdict = noisy("Not precise enough yet.", text, cure);
  const fitsTheBudget = spent * (se / target) ** 2 < budget;
  if (!fitsTheBudget) return verdict;
  const spendIt = `You drew ${whole(spent)} random numbers. Use all ${whole(budget)} of the budget.`;
  return { ...verdict, topic: undefined, cures: [spendIt] };
}

function misreported({ n, sd }, reported) {
  return wrong(`Your \`estimate\` shows no bias, but \`estimate_se\` is too
    ${reported < sd ? "small" : "large"}. It is ${figure(reported, 2)}, but ${whole(n)} runs with
    fresh seeds show a real standard error of ${figure(sd, 2)}. Take the standard deviation of
    independent values, and divide it by the square root of their number. An antithetic pair counts
    as one value.`);
}
