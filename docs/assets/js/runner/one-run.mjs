// Read one run of a student's code, and find the faults that need no more runs to be seen.

import { unmarked } from "./verdicts.mjs";

const NOT_A_NUMBER = {
  missing: `has no value. Put your answer in it, in place of the starter's None or NULL. If you
    set it inside a function, it exists only in that function's scope. Return the value, and assign
    it to \`estimate\` outside the function.`,
  nan: "is NaN or NA, which means that some step had no numerical answer.",
  infinite: "is infinite.",
  text: "is text. Set it to the number itself, with no quotes or formatting.",
  logical: "is a single true or false. Average the true-or-false results of all your draws.",
  empty: "is empty. It should be one number.",
  many: "holds many values. It should be one number. Is a last step, such as a mean, missing?",
  other: "is not a number. If it is a function, call it and keep the result.",
};
const UNDEFINED = {
  topic: "nan",
  cures: [
    `One such value among your draws is enough to spoil their mean. Look for a division by 0, the
    log of 0, the root or log of a negative number, the mean of no values, or the standard
    deviation of one value.`,
  ],
};
// Arithmetic that gives NaN in an array raises one of these errors in a plain Python or R loop.
const UNDEFINED_ERROR =
  /ZeroDivisionError|math domain error|expected a (positive|nonnegative) input|missing value where/;

/**
 * Read what check.py or check.R found, as { estimate, se } or { error }. The first two are
 * numbers, or else keys of NOT_A_NUMBER.
 */
export function readRun(found) {
  if (found.length === 1) return { error: found[0] };
  const [estimate, se] = found.map((x) => (x in NOT_A_NUMBER ? x : Number(x)));
  return { estimate, se };
}

/** Give the verdict on code that stopped at an error. The page shows a first run's error. */
export function markError(error, text = "Your code stopped at the error shown below.") {
  return { ...unmarked(text), topic: UNDEFINED_ERROR.test(error) ? UNDEFINED.topic : undefined };
}

/** Give the verdict on the nth run, if it left nothing that can be marked. */
export function faultOfOneRun({ reportsSe }, { error, estimate, se }, n) {
  const your = n > 1 ? `In run ${n}, with another seed, your` : "Your";
  if (error !== undefined) return markError(error, `${your} code stopped at an error: \`${error}\``);
  if (estimate in NOT_A_NUMBER) {
    const verdict = unmarked(`${your} \`estimate\` ${NOT_A_NUMBER[estimate]}`);
    return ["nan", "infinite"].includes(estimate) ? { ...verdict, ...UNDEFINED } : verdict;
  }
  if (reportsSe && !(se >= 0)) {
    return unmarked(`${your} \`estimate_se\` should be one number, the standard error of your
      estimate. Set it outside any function.`);
  }
}
