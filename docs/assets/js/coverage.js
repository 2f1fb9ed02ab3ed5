// True coverage against the probability, from curves that the build computed.

import { draw, level } from "./chart.js";
import { make } from "./elements.js";
import { Problem, watch } from "./forms.js";

const MOST = 4; // more jagged curves than this cannot be told apart
const form = document.getElementById("coverage");
const percent = (proportion) => `${(100 * proportion).toFixed(2)}%`;

async function load(n) {
  try {
    return await (await fetch(`${form.dataset.folder}coverage-${n}.data.json`)).json();
  } catch {
    throw new Problem(null, "The curves could not be loaded. Check your connection.");
  }
}

function describe(name, { average, least }, i) {
  const textContent = `${name}: average ${percent(average)}, smallest ${percent(least)}`;
  return make("p", { className: `key series-${i}`, textContent });
}

const refresh = watch(form, async () => {
  const n = form.elements.n.value;
  const coverage = await load(n);
  if (n !== form.elements.n.value) return; // a later choice has overtaken this one
  const names = new FormData(form).getAll("method");
  for (const box of form.elements.method) box.disabled = !box.checked && names.length >= MOST;

  const x = { from: 0, to: 0.5, label: "True probability" };
  draw(form.querySelector(".chart"), x, { from: 0.8, to: 1.002, label: "True coverage" }, [
    ...names.map((name, i) => ({
      style: `series-${i} thin`,
      points: coverage[name].points,
    })),
    level(x, 0.95),
  ]);
  const lines = names.map((name, i) => describe(name, coverage[name], i));
  form.querySelector(".readout").replaceChildren(...(lines.length ? lines : ["Tick a method."]));
});

// Leaving the page cancels a fetch, and Back may bring the page back as it was then.
addEventListener("pageshow", (event) => event.persisted && refresh());
