// The home page's confidence intervals: a hundred runs at a time, and how many miss.

import { limits } from "./binomial.js";
import { draw, level } from "./chart.js";
import { whole } from "./numbers.js";

const DRAWS = 1000;
const EXACT = 1 / 6;
const form = document.getElementById("runs");
// The first picture is of the runs that the page's Python code makes.
const firstHits = form.dataset.hits.split(" ").map(Number);
const total = { runs: 0, misses: 0 };

const die = () => 1 + Math.floor(6 * Math.random());

function countHits() {
  let hits = 0;
  for (let i = 0; i < DRAWS; i++) hits += die() + die() >= 10;
  return hits;
}

function show(counts) {
  const intervals = counts.map((hits) => limits(hits / DRAWS, DRAWS, 0.95));
  const isMiss = ([low, high]) => low > EXACT || high < EXACT;
  const x = { from: 0, to: counts.length + 1, label: "Run" };
  const y = { from: 0.09, to: 0.25, label: "Probability" };
  const marks = intervals.map((interval, i) => ({
    // A miss is thicker too, so that it does not stand out by its colour alone.
    style: isMiss(interval) ? "series-1 thick" : "series-0 thin",
    points: interval.map((limit) => [i + 1, limit]),
  }));
  draw(form.querySelector(".chart"), x, y, [...marks, level(x, EXACT)]);

  const misses = intervals.filter(isMiss).length;
  total.runs += counts.length;
  total.misses += misses;
  const percent = ((100 * total.misses) / total.runs).toFixed(1);
  const soFar = ` So far ${whole(total.misses)} of ${whole(total.runs)} have missed, which is ${percent}%.`;
  form.querySelector(".readout").textContent =
    `${misses} of these ${counts.length} intervals ${misses === 1 ? "misses" : "miss"} the exact answer.` +
    (total.runs > counts.length ? soFar : "");
}

show(firstHits);
form.elements.again.addEventListener("click", () => show(firstHits.map(countHits)));
