// Buffon's needle. Lengths are in units of the spacing between the lines.

import { add, draw, level } from "./chart.js";
import { readSeed, watch } from "./forms.js";
import { whole } from "./numbers.js";
import { generator } from "./random.js";

const SHOWN = 400; // more needles than this would hide the floor
const form = document.getElementById("buffon");
const { needle, seed, shown, again } = form.elements;
let uniform, drops, crossings, latest, estimates;

/** Write the probability of a crossing as `times / π + plus`, which can be solved for π. */
function formula(length) {
  if (length <= 1) return { times: 2 * length, plus: 0 };
  // A long needle always crosses at steep angles.
  return { times: 2 * (length - Math.sqrt(length ** 2 - 1) - Math.asin(1 / length)), plus: 1 };
}

function estimatePi() {
  const { times, plus } = formula(needle.valueAsNumber);
  return times / (crossings / drops - plus);
}

function drop(count) {
  const half = needle.valueAsNumber / 2;
  for (let i = 0; i < count; i++) {
    const [x, y, angle] = [8 * uniform(), 4 * uniform(), Math.PI * uniform()];
    const [dx, dy] = [half * Math.cos(angle), half * Math.sin(angle)];
    const crosses = Math.floor(y - dy) !== Math.floor(y + dy);
    drops += 1;
    crossings += crosses;
    latest[drops % SHOWN] = { crosses, ends: [x - dx, y - dy, x + dx, y + dy] };
    const due = drops >= 1.02 * (estimates.at(-1)?.[0] ?? 0) || i === count - 1;
    if (due && Number.isFinite(estimatePi())) estimates.push([drops, estimatePi()]);
  }
  show();
}

function show() {
  const floor = form.querySelector(".floor");
  floor.replaceChildren();
  add(floor, "path", { class: "rule", d: "M0 0H80M0 10H80M0 20H80M0 30H80M0 40H80" });
  latest.forEach(({ crosses, ends }) => {
    const d = `M${ends.map((end) => (10 * end).toFixed(2)).join(" ")}`;
    add(floor, "path", { class: crosses ? "crosses" : "misses", d });
  });

  const { times, plus } = formula(needle.valueAsNumber);
  const exact = `The exact probability is ${(times / Math.PI + plus).toFixed(4)}.`;
  const pi = Number.isFinite(estimatePi())
    ? `The needles estimate π as ${estimatePi().toFixed(4)}; its true value is ${Math.PI.toFixed(4)}.`
    : "Drop more needles to get an estimate of π.";
  form.querySelector(".readout").textContent = drops
    ? `${whole(crossings)} of ${whole(drops)} needles cross a line, so the estimate is ` +
      `${(crossings / drops).toFixed(4)}. ${exact} ${pi}`
    : `The floor is empty. ${exact}`;

  const x = { from: 1, to: Math.max(drops, 100), log: true, label: "Number of draws" };
  draw(form.querySelector(".chart"), x, { from: 2, to: 4.5, label: "Estimate of π" }, [
    level(x, Math.PI),
    { style: "series-0", points: estimates },
  ]);
}

// Start from a random seed, because a fixed seed would show every reader the same needles.
seed.value = 1 + Math.floor(Math.random() * 999_999);
const restart = watch(form, () => {
  shown.value = needle.valueAsNumber.toFixed(1);
  uniform = generator(readSeed(seed));
  [drops, crossings, latest, estimates] = [0, 0, [], []];
  show();
});
again.addEventListener("click", restart);
for (const button of form.querySelectorAll("[data-drop]")) {
  button.addEventListener("click", () => {
    if (!form.classList.contains("stale")) drop(Number(button.dataset.drop));
  });
}
