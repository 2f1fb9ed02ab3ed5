// Questions about a list of items.

export const most = (items, test) => 2 * items.filter(test).length > items.length;

/** Give each [item, count], with the commonest first. */
export function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export const commonest = (items) => tally(items)[0]?.[0];

/** Say whether items mostly rise by one whole step, as row numbers do. They may start again. */
export function isCounter(items) {
  const steps = items.slice(1).map((item, i) => item - items[i]);
  const [step, count] = tally(steps)[0] ?? [];
  return Number.isInteger(step) && step > 0 && count > Math.max(steps.length / 2, 1);
}
