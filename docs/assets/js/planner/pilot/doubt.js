// A Doubt stops the reading of a pilot. It is either a refusal or a question for the reader.

import { quoted } from "../words.js";

/**
 * `answers` maps each label to the choices that it makes, with the likeliest first.
 * `control` names the control that is at fault.
 */
export class Doubt extends Error {
  constructor(message, answers = {}, control = null) {
    super(message);
    Object.assign(this, { answers, control });
  }
}

/** Give the reader's choice, or ask for it. `options` are its values, by label or as a list. */
export function ask(choices, key, question, options) {
  if (key in choices) return choices[key];
  const pairs = Array.isArray(options)
    ? options.map((x) => [quoted(x), x])
    : Object.entries(options);
  const answers = pairs.map(([label, value]) => [label, { [key]: value }]);
  throw new Doubt(question, Object.fromEntries(answers), key);
}

/** Take rows out of use, which strikes them out in the table. */
export function strike(reading, rows) {
  const struck = new Set(rows);
  reading.used = reading.used.filter((i) => !struck.has(i));
}

/** Make a key for a question about rows, so that its answer is not taken for other rows. */
export const keyFor = (topic, rows) => `${topic}: ${rows.length} from ${rows[0]}`;
