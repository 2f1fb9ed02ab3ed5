// Mark a student's estimate against an exact value, in standard errors.

const LIMIT = 4; // standard errors, which a right run passes 15,000 times for each miss
const EXACT = 1e-6; // a relative error this small was calculated, and needs no draws

const NOT_A_NUMBER = {
  missing: "has no value. Put your answer in it, in place of the starter's None or NULL.",
  nan: "is NaN or NA. Look for 0/0, the mean of nothing, or the root or log of a negative number.",
  infinite: "is infinite. Look for a division by 0, or the log of 0.",
  text: "is text. Leave the number itself in it, with no quotes or formatting.",
  logical: "is a single true or false. Average the checks of all your draws.",
  empty: "is empty. It should be one number.",
  many: "holds many values. It should be one number: is the last step missing?",
  other: "is not a number. If it is a function, call it and keep the result.",
};

const figure = (x, digits) => String(Number(x.toPrecision(digits))).replace("-", "−");
const whole = (n) => Math.ceil(n).toLocaleString("en-US");

/** List the variables that `mark` needs from the student's code. */
export const variables = (exercise) => ["estimate", exercise.count, "estimate_se"];

/**
 * Mark what the code left in those variables, as `execute` reports it.
 *
 * An exercise is { count, least, answer, mistakes }: the variable that counts the draws, the
 * fewest plain draws that can be marked, and a [value, sd] for the answer and each mistake.
 * A plain run of m draws has the standard error sd / √m.
 *
 * The verdict is { kind, title, text }, with code between backticks. Its kind is "right",
 * "mistake" (whose index is `mistake`), "wrong", "noisy" or "unmarked".
 */
export function mark({ count, least, answer, mistakes }, found) {
  const [estimate, draws, ownSe] = found.map(Number);
  const [exact, sd] = answer;
  const unmarked = (text) => ({ kind: "unmarked", title: "Nothing to mark yet.", text });
  const noisy = (text) => ({ kind: "noisy", title: "Draw more.", text });
  const right = (text) => ({ kind: "right", title: "Right.", text });

  if (found[0] in NOT_A_NUMBER) return unmarked(`Your \`estimate\` ${NOT_A_NUMBER[found[0]]}`);
  const yours = `Your estimate is ${figure(estimate, 4)}`;
  const error = Math.abs(estimate - exact);
  if (error <= EXACT * Math.abs(exact)) return right(`${yours}, which is the exact value.`);

  const hasOwnSe = found[2] !== "missing";
  if (hasOwnSe && !(ownSe >= 0)) return unmarked("`estimate_se` should be one number, 0 or more.");
  // A short run with no hits also reports an error of 0, so the draws are believed first.
  const usesDraws = draws >= 1 && !(ownSe > 0);
  if (!usesDraws && !hasOwnSe) {
    return unmarked(`${yours}. To judge it, Check needs the number of draws in \`${count}\`, or
      its standard error in \`estimate_se\`, which is 0 if you calculated it.`);
  }
  const se = usesDraws ? sd / Math.sqrt(draws) : ownSe;
  const largestSe = sd / Math.sqrt(least);
  if (se > largestSe) {
    const cure = usesDraws
      ? `Make \`${count}\` at least ${whole(least)}. If your method has less variance than the
        plain one, you can leave its standard error in \`estimate_se\` instead.`
      : `Bring \`estimate_se\` below ${figure(largestSe, 2)}.`;
    return noisy(`${yours}, but a standard error of about ${figure(se, 2)} is too large to tell a
      right method from a wrong one. ${cure}`);
  }

  // The tolerance stops shrinking, so that enough draws pass any right method, however noisy.
  const tolerance = (itsSd, itsSe) => Math.max(LIMIT * itsSe, itsSd / Math.sqrt(least));
  const gap = se ? `${figure(error / se, 2)} standard errors` : figure(error, 2);
  if (error <= tolerance(sd, se)) {
    const isOrdinary = error <= LIMIT * se;
    return right(`${yours}, and the exact value is ${figure(exact, 4)}. ${
      isOrdinary ? `The gap is ${gap}, and chance explains up to ${LIMIT}.` : "That is close enough."
    }`);
  }

  const mistake = mistakes.findIndex(([value, itsSd]) => {
    const itsSe = itsSd / Math.sqrt(usesDraws ? draws : least);
    return Math.abs(estimate - value) <= tolerance(itsSd, itsSe) + EXACT * Math.abs(exact);
  });
  if (mistake >= 0) {
    const text = `${yours}, which is what a common slip gives.`;
    return { kind: "mistake", title: "Not yet.", text, mistake };
  }
  if (se && error <= LIMIT * largestSe) {
    return noisy(`${yours}: close, but ${gap} from the exact value. If your method is a noisy
      one, more draws will close the gap. If the gap stays, look for a small fault.`);
  }
  const look = usesDraws ? `See that you made all ${whole(draws)} draws. Then print` : "Print";
  const text = `${yours}, which is ${gap} too ${estimate > exact ? "high" : "low"}: more than
    chance explains. ${look} a few values and follow them by hand, or open the hint.`;
  return { kind: "wrong", title: "Not yet.", text };
}
