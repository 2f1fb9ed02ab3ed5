// Show a pilot's running estimate.

import { draw } from "../../chart.js";
import { runningPicture } from "../pictures.js";
import { percent, toMargin } from "../words.js";

const summary = document.querySelector("#planner .summary");

export function showRun(steps, name, level, aside) {
  const [, estimate, low, high] = steps.at(-1);
  const margins = [high - estimate, estimate - low].filter((x) => x > 0);
  const [middle, from, to] = [estimate, low, high].map((x) => toMargin(x, Math.min(...margins)));
  summary.querySelector("p").textContent =
    `So far, ${name} is ${middle} (${percent(level)} confidence interval ${from} to ${to}). ${aside}`;
  summary.classList.remove("old");
  draw(summary.querySelector(".chart"), ...runningPicture(steps));
}
