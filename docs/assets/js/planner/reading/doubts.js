// The two ways in which reading stops short of values: a refusal, and a question.

export class Unreadable extends Error {}

/** `options` maps each label to the value that the reader's `choices[key]` would then take. */
export class Question extends Unreadable {
  constructor(key, message, options) {
    super(message);
    Object.assign(this, { key, options });
  }
}

/** What the reader has answered so far, and what they are to be told. */
export class Dialogue {
  notes = [];

  constructor(choices) {
    this.choices = choices;
  }

  ask(key, message, options) {
    if (Object.values(options).includes(this.choices[key])) return this.choices[key];
    throw new Question(key, message, options);
  }

  tell(note) {
    this.notes.push(note);
  }
}
