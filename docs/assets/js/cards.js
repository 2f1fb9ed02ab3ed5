// Deal the page's recall questions one at a time, and bring the missed ones back.

import { make } from "./elements.js";
import { afterRefill } from "./forms.js";

const STORED = "mcdoc.recall.1"; // { question: "known" | "missed" }
// A reworded question, and the words that its progress is stored under.
const FIRST_WORDED = {
  "What are the expectation and variance of the proportion of hits in m draws?":
    "What are the expectation and variance of the share of hits in m draws?",
  "What is the coverage of a confidence interval, and how is it simulated?":
    "What is the coverage of an interval method, and how is it simulated?",
  "Which true probability needs the most repetitions for a given margin of error?":
    "Which true probability needs the most repetitions for a given margin?",
  "What does going from 250 repetitions to 1,000 do to a confidence interval?":
    "What does going from 250 repetitions to 1,000 do to the interval?",
  "Why does the coverage of a confidence interval for a proportion jump as the true probability changes?":
    "Why is true coverage jagged?",
  "Why is a simulated p-value (k+1)/(m+1), for k extreme shuffles in m?":
    "Why is a simulated p-value (b+1)/(m+1), for b extreme shuffles in m?",
  "In rejection sampling under an envelope Mg, what proportion of proposals is kept?":
    "In rejection sampling under an envelope Mg, what share of proposals is kept?",
};
const BACK_AFTER = 4; // cards before a missed one returns
const STAY = { preventScroll: true };
const form = document.getElementById("deck");
const { note, reveal, knew, missed, again } = form.elements;
const [question, answer] = [form.querySelector(".question"), form.querySelector(".answer")];

const cards = [];
for (const element of document.querySelectorAll("#all-cards > :is(h2, details)")) {
  if (element.matches("h2")) {
    note.add(new Option(element.firstChild.textContent));
  } else {
    const [front, ...back] = element.children;
    const from = note.options[note.length - 1].value;
    // Keyed by its text, a card keeps its progress when others are added or moved.
    const key = FIRST_WORDED[front.textContent] ?? front.textContent;
    cards.push({ key, front, back, from });
  }
}

let progress = {};
let queue = [];

/** Merge changes with what is stored, which another tab may have added to. */
function sync(changes = {}) {
  try {
    progress = { ...JSON.parse(localStorage.getItem(STORED)), ...changes };
    localStorage.setItem(STORED, JSON.stringify(progress));
  } catch {
    Object.assign(progress, changes); // storage is off, so it lasts for this visit
  }
}

const chosen = () => cards.filter((card) => !note.value || card.from === note.value);
const copies = (nodes) => [...nodes].map((node) => node.cloneNode(true));

function deal() {
  const having = (state) => chosen().filter((card) => progress[card.key] === state);
  queue = [...having("missed"), ...having(undefined)];
  show(false);
}

function show(revealed) {
  const [card] = queue;
  const [total, known] = [chosen().length, chosen().length - queue.length];
  Object.assign(form.querySelector("progress"), { max: total, value: known });
  form.querySelector(".hint").textContent =
    `${known} of ${total} known. Your progress stays in this browser.`;
  question.replaceChildren(...(card ? copies(card.front.childNodes) : ["You know them all."]));
  answer.replaceChildren(...(revealed ? copies(card.back) : []));
  // Each button keeps its place, so the second of two quick taps lands on a disabled one.
  reveal.disabled = !card || revealed;
  knew.disabled = missed.disabled = !revealed;
  again.disabled = !known;
}

function mark(state) {
  const card = queue.shift();
  sync({ [card.key]: state });
  if (state === "missed") queue.splice(BACK_AFTER, 0, card);
  show(false);
  question.focus(STAY);
}

reveal.addEventListener("click", () => {
  show(true);
  answer.focus(STAY);
});
knew.addEventListener("click", () => mark("known"));
missed.addEventListener("click", () => mark("missed"));
note.addEventListener("change", deal);
afterRefill(deal);
again.addEventListener("click", () => {
  if (!confirm("Forget which of these cards you know?")) return;
  sync(Object.fromEntries(chosen().map((card) => [card.key, undefined])));
  deal();
  question.focus(STAY);
});

// Unseen copies lie under the card, so that the buttons stay below the tallest.
for (const { front, back } of cards) {
  const unseen = make("div", { className: "unseen" });
  const title = make("p", { className: "front" });
  title.append(...copies(front.childNodes));
  unseen.append(title, ...copies(back));
  form.querySelector(".stack").append(unseen);
}

sync();
deal();
