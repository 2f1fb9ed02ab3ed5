// Show a question's answer: N, the time, the picture, the formula, the call and the sentence.

import { draw } from "../chart.js";
import { make } from "../elements.js";
import { rounded, whole } from "../numbers.js";
import { counted, duration } from "./words.js";

const results = document.querySelector("#planner .results");
const readout = document.querySelector("#planner .readout");
const part = (selector) => results.querySelector(selector);
const element = (tag, textContent) => make(tag, { textContent });

function script({ imports = ["import mcdoc"], setUp = [], call, afterwards }) {
  const lines = [...imports, "", ...setUp, `N = ${call}`, "print(N)", afterwards];
  return lines.filter((line) => line !== undefined).join("\n");
}

function showFinding(finding, reason) {
  const headline = make("div", { className: "headline" });
  headline.append(element("strong", finding));
  readout.replaceChildren(headline, element("p", reason));
  results.hidden = true;
}

/**
 * Show the answer to one of the planner's questions. An answer has:
 * - `n`, the number of simulations, and `isExact`, which is false if rounding could have moved it;
 * - the sentences of its `meaning`, a `picture`, a `formula`, and the parts of a Python script;
 * - its `purpose`, which ends the sentence for a methods section.
 *
 * It may also have the number of draws already `made`, the number of `runs` to time if that is not
 * n, and a text to show `beside` n. An answer with no N has only a `finding`: [headline, reason].
 */
export function show(answer, seconds) {
  if (answer.finding) return showFinding(...answer.finding);
  const { n, isExact, made = 0, noun = "simulation", each = "", formula, picture } = answer;
  const runs = answer.runs ?? Math.max(n - made, 0);
  const [sign, size] = isExact ? ["=", whole(n)] : ["≈", rounded(n, 6)];
  const time = seconds && runs && `The runs will take ${duration(runs * seconds)} on one core.`;
  const unit = `${noun}${n === 1 ? "" : "s"} ${each}`.trim();
  const headline = make("div", { className: "headline" });
  headline.append(element("strong", `N ${sign} ${size}`), " ", element("span", unit));
  if (answer.beside) headline.append(element("small", ` ${answer.beside}`));
  const meaning = [...answer.meaning, time].filter(Boolean).join(" ");
  readout.replaceChildren(headline, element("p", meaning));
  results.hidden = false;
  part(".chart").ariaLabel = `${picture[1].label} against N, with your answer marked`;
  draw(part(".chart"), ...picture);

  const value = rounded(formula.draws, Math.max(String(n).length + 1, 3));
  part(".symbols").textContent = formula.symbols;
  part(".numbers").textContent = `= ${formula.numbers} ≈\u00a0${value}`;
  part(".legend").textContent = formula.key;
  part(".call").textContent = script(answer);
  const count = `${isExact ? "" : "about "}${size} ${unit}`;
  // If the pilot is already large enough, it becomes the study, so report the pilot's size.
  const used = made > n ? `${counted(made, noun)}, more than the ${size} needed` : count;
  part(".methods").textContent = `We used ${used}, ${answer.purpose}.`;
  for (const button of results.querySelectorAll("[data-copy]")) button.textContent = "Copy";
}

results.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  // Select the text first, so that the reader can copy it by hand if the clipboard is blocked.
  getSelection().selectAllChildren(part(target.dataset.copy));
  await navigator.clipboard.writeText(part(target.dataset.copy).textContent);
  target.textContent = "Copied";
});
