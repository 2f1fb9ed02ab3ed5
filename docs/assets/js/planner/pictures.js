// The planner's charts, each as the arguments of `draw` after the first.

import { level as dashedAt, logSpaced } from "../chart.js";

/** Show how `curve` changes with N, with the answer marked where it meets its goal. */
function against(n, curve, goal, y, reach) {
  const x = { from: 0, to: reach * n, label: "Number of draws" };
  const sizes = logSpaced(Math.max(n / 50, 1), x.to, 40);
  const marks = [
    dashedAt(x, goal),
    { style: "series-0", points: sizes.map((size) => [size, curve(size)]) },
    { style: "series-1 dot", points: [[n, curve(n)]] },
  ];
  return [x, y, marks];
}

export const errorPicture = (n, errorAt, goal, label = "Margin of error") =>
  against(n, errorAt, goal, { from: 0, to: 3 * goal, label }, 4);

export const powerPicture = (n, powerAt, goal) =>
  against(n, powerAt, goal, { from: 0, to: 1.02, label: "Power" }, 2);

/** Show a running estimate in its interval. Each step is [draws, estimate, low, high]. */
export function runningPicture(steps) {
  const later = steps.slice(Math.floor(steps.length / 2)).flatMap((step) => step.slice(1));
  const finite = later.filter(Number.isFinite);
  const [least, most] = [Math.min(...finite), Math.max(...finite)];
  const room = (most - least || Math.abs(most) || 1) / 4;
  const y = { from: least - room, to: most + room, label: "Estimate" };
  const [from, to] = [steps[0][0], steps.at(-1)[0]];
  const x = { from: Math.min(from, to - 1), to, log: to >= 1000, label: "Number of draws" };
  // An unbounded limit cannot be drawn, so it is moved to a finite value far outside the chart.
  const near = (value) => Math.min(Math.max(value, y.from - 50 * room), y.to + 50 * room);
  const line = (i) => steps.map((step) => [step[0], near(step[i])]);
  const marks = [
    { style: "band", points: [...line(2), ...line(3).reverse()] },
    { style: "series-0", points: line(1) },
  ];
  return [x, y, marks];
}
