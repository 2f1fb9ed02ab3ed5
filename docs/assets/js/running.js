// Many running estimates of one probability.

import { atMost, least } from "./binomial.js";
import { draw, level, logSpaced } from "./chart.js";
import { readSeed, watch } from "./forms.js";
import { rounded } from "./numbers.js";
import { generator } from "./random.js";

const RUNS = 40;
const form = document.getElementById("running");

function run(uniform, p, stops) {
  let [hits, draws] = [0, 0];
  return stops.map((stop) => {
    for (; draws < stop; draws++) hits += uniform() < p;
    return [stop, hits / stop];
  });
}

/** Give a quantile of the estimate after m draws, from the binomial distribution. */
const quantile = (q, m, p) => (least((k) => k > m || atMost(k - 1, m, p) >= q) - 1) / m;

const refresh = watch(form, () => {
  const [p, m] = [Number(form.elements.p.value), Number(form.elements.m.value)];
  const uniform = generator(readSeed(form.elements.seed));
  const stops = [...new Set(logSpaced(10, m, 120).map(Math.round))];
  const runs = Array.from({ length: RUNS }, () => run(uniform, p, stops));
  const low = stops.map((stop) => [stop, quantile(0.025, stop, p)]);
  const high = stops.map((stop) => [stop, quantile(0.975, stop, p)]);

  const x = { from: 10, to: m, log: true, label: "Number of draws" };
  const top = Math.min(1, Math.max(2.5 * p, 3 * high.at(-1)[1], 3 / m));
  draw(form.querySelector(".chart"), x, { from: -0.02 * top, to: top, label: "Estimate" }, [
    { style: "band", points: [...low, ...high.toReversed()] },
    ...runs.map((points) => ({ style: "series-0 faint", points })),
    level(x, p),
  ]);

  const finals = runs.map((points) => points.at(-1)[1]);
  const inside = finals.filter((end) => low.at(-1)[1] <= end && end <= high.at(-1)[1]);
  const [empty, expected] = [finals.filter((end) => end === 0).length, RUNS * (1 - p) ** m];
  const noHit = ` Runs with no hits: ${empty}, where theory expects ${expected.toFixed(1)}.`;
  form.querySelector(".readout").textContent =
    `The final estimates range from ${rounded(Math.min(...finals))} ` +
    `to ${rounded(Math.max(...finals))}, ` +
    `and ${inside.length} of the ${RUNS} runs end in the shaded 95% band.` +
    (expected >= 0.05 ? noHit : "");
});

form.elements.again.addEventListener("click", () => {
  form.elements.seed.value = (Number.parseInt(form.elements.seed.value, 10) || 0) + 1;
  refresh();
});
