// Search, behind the theme's own box. It matches stems and phrases, so that
// "bootstrapping" finds the bootstrap and "sample size" beats "sample" and "size".

const [READY, QUERY, RESULT] = [1, 2, 3]; // the theme's messages
const WORD = /[\p{L}\d_]+/gu;
// How many times a word counts, by where it stands. These are added before the count levels off
// (BM25F), so that to hold all the words of a question beats holding one of them everywhere.
const COUNTS = { title: 4, listed: 4, bold: 2, page: 1, text: 1 };
// What a pair of neighbours and a whole name count for, beside one word of the query.
// All are tuned on the questions in tests/site/test_search.py.
const [PAIR, WHOLE] = [0.4, 8];
// Lunr's own list drops words that matter here, such as "many", "no" and "not".
const FILLER = new Set(
  `a about am an and are as at be been by can could did do does explain for from get has have i if in
  is it its me much my of on or please s should so that the there this to too versus vs was we will
  with would you your also any anything but came come gave give got into just like our out really
  some something than their them then these they those try trying very want way were`.split(/\s+/),
);
// These say nothing of the topic, and nor does "Monte Carlo" on this site. So they count only
// as part of a whole name, such as "which interval" or "quasi-Monte Carlo".
const GENERAL = /\bmean(?<=^what does .*)\W*$|\b(?:whats?|how|why|when|where|which|who)\b|monte.?carlo/gi;
// What takes more than a synonym of one word, as listed in search-terms.yml.
const REWORDINGS = [
  [/montecarlo/g, "monte carlo"],
  [/\b(?:ca|wo|(\w+))n['’]t\b|\b(?:do|does|is)nt\b/g, "$1 not"],
  [/\bnot work\w*|\b(?:go|goes|went) wrong\b/g, "fail"],
  [/\b(?:good |right )?number of\b/g, "many"],
  [/\b[\d.]+(?:st|nd|rd|th)\b/g, ""], // the 99th percentile is found as any other is
  [/\b\d[\d,]*(?= (?:\w+ )?enough)/g, ""], // "is 5,000 runs enough" asks how many
  [/\bp\d\d\b/g, "$& percentile"],
];
const LONGEST = 30; // letters in the longest word whose spelling is corrected
const EXCERPT = 260; // characters, after which no more sentences are added

let sections, index, loading, latest;
const counts = new Map(); // how often each word occurs on the site
const stemmed = new Map(); // since stemming is slow, and words repeat
const synonyms = new Map(); // from a stem to the first of its group

function words(text) {
  const plain = REWORDINGS.reduce((sofar, [from, to]) => sofar.replace(from, to), text.toLowerCase());
  return (plain.match(WORD) ?? []).filter((word) => !FILLER.has(word));
}

const topic = (text) => words(text.replace(GENERAL, " "));
// American spelling first, which is what the stemmer knows.
const root = (word) => lunr.stemmer(new lunr.Token(word.replace(/(?<=\w{3}[iy])s(?=e|ing|ation)/, "z"))).str;

function stem(word) {
  if (!stemmed.has(word)) stemmed.set(word, synonyms.get(root(word)) ?? root(word));
  return stemmed.get(word);
}

const pairs = (stems) => stems.slice(1).map((second, i) => `+${stems[i]} ${second}`);
const whole = (stems) => `=${stems.join(" ")}`;

/** Index a phrase by its words, its neighbouring pairs, and perhaps as a whole. */
function tokens(phrase, isName) {
  const found = words(phrase);
  for (const word of found) counts.set(word, (counts.get(word) ?? 0) + 1);
  const stems = found.map(stem);
  return [...stems, ...pairs(topic(phrase).map(stem)), ...(isName ? [whole(stems)] : [])];
}

async function load() {
  const site = await (await fetch("../../search/search_index.json")).json();
  importScripts("lunr.js");
  sections = new Map(site.docs.map((section) => [section.location, section]));
  for (const group of site.synonyms) {
    for (const word of group) synonyms.set(root(word), root(group[0]));
  }
  index = build();
}

function build() {
  const names = (phrases) => [...new Set(phrases.flatMap((phrase) => tokens(phrase, true)))];
  return lunr(function () {
    this.pipeline.reset();
    this.searchPipeline.reset();
    this.ref("location");
    this.b(0.2); // a long section is seldom a worse answer
    this.k1(2); // a count levels off slowly, so that a heading beats a mention
    this.field("all");
    for (const { location, title, listed, bold, text, boost } of sections.values()) {
      const fields = {
        title: names([title.replace(/^\d+\. /, ""), title.replace(/^\d+\. |^mcdoc\.(?=\w+_)/, "")]),
        listed: names(listed),
        bold: names(bold),
        page: tokens(sections.get(pageOf(location)).title),
        text: tokens(text.replace(/\w+_\w+/g, (name) => `${name} ${name.replaceAll("_", " ")}`)), // to_latex
      };
      const all = Object.entries(COUNTS).flatMap(([field, times]) => Array(times).fill(fields[field]).flat());
      this.add({ location, all }, { boost });
    }
  });
}

const pageOf = (location) => location.split("#")[0];

const isKnown = (token) => token in index.invertedIndex;

/** Part the words that were run together, as in "pvalue", and join those of "boot strap". */
function respace(typed) {
  const found = [];
  for (const word of typed) {
    const halves = Array.from(word.slice(0, LONGEST), (_, i) => [word.slice(0, i), word.slice(i)]);
    if (isKnown(stem(word))) found.push(word);
    else if (found.length && isKnown(stem(found.at(-1) + word))) found.push(found.pop() + word);
    else found.push(...(halves.find((two) => isKnown(pairs(two.map(stem))[0])) ?? [word]));
  }
  return found;
}

/** Take a word that the site lacks as half typed, or failing that as misspelt. */
function understand(word) {
  if (isKnown(stem(word))) return stem(word);
  const known = [...counts.keys()];
  let guesses = known.filter((other) => other.startsWith(word));
  if (!guesses.length && word.length > 4 && word.length < LONGEST) {
    const near = lunr.TokenSet.fromFuzzyString(word, 1);
    guesses = lunr.TokenSet.fromArray(known.sort()).intersect(near).toArray();
  }
  return stem(guesses.sort((a, b) => counts.get(b) - counts.get(a))[0] ?? word);
}

/** Weigh words by how few sections hold them, so that to lack "simulation" costs a result little. */
function rarity(stems) {
  const telling = stems.filter((other) => isKnown(other) && !/^\d\d/.test(other)); // not a reader's own figures
  const weights = telling.map((known) => lunr.idf(index.invertedIndex[known], sections.size));
  return weights.reduce((sum, weight) => sum + weight, 1e-9);
}

/** Write text as HTML, with the query's words marked. */
function mark(text, stems) {
  return text.replace(/[<&]|[\p{L}\d_]+/gu, (part) =>
    stems.includes(stem(part.toLowerCase())) ? `<mark>${part}</mark>` : part.replace("&", "&amp;").replace("<", "&lt;"),
  );
}

/** Quote whole sentences, from the one that holds most of the query to its paragraph's end. */
function excerpt(text, stems) {
  const sentences = text.split(/(?=\n)|(?<=[.?!]) (?=\p{Lu})/u).filter((part) => /[.?!]”?$/.test(part));
  const held = sentences.map((sentence) => {
    const own = words(sentence).map(stem);
    return stems.filter((wanted) => own.includes(wanted)).length;
  });
  let quoted = "";
  for (const sentence of sentences.slice(held.indexOf(Math.max(...held)))) {
    if (quoted && (sentence[0] === "\n" || quoted.length + sentence.length > EXCERPT)) break;
    quoted += ` ${sentence}`;
  }
  return quoted && `<p>${mark(quoted.trim(), stems)}</p>`;
}

/** Find the API entries that a query names, such as "simulate", "plot.fan" or "mcdoc.Sample()". */
function entriesNamed(query) {
  const name = query.trim().replace(/\(\)?$/, "");
  const endsIn = (title, end) => title.startsWith("mcdoc.") && `.${title}`.endsWith(`.${end}`);
  const found = [...sections.values()].filter(({ title }) => endsIn(title.toLowerCase(), name.toLowerCase()));
  // So `quantile` finds mcdoc.quantile, then mcdoc.Sample.quantile, then mcdoc.Quantile.
  const order = (a, b) => endsIn(b.title, name) - endsIn(a.title, name) || a.title.length - b.title.length;
  return found.sort(order).map(({ location }) => location);
}

/**
 * Move the API entries that a query names up the ranked hits. A name that is typed as code
 * goes first. A plain word, such as "probability", leaves first place to the page that teaches it.
 */
function promoteEntries(hits, query) {
  const named = entriesNamed(query);
  const others = hits.filter(({ ref }) => !named.includes(ref));
  const teaches = /^[a-z]+$/i.test(query.trim()) && hits[0] && !hits[0].ref.startsWith("reference/api/");
  const top = hits[0]?.score ?? 1;
  // The theme shows every section that ties with its page's best, so no two may tie.
  const entries = named.map((ref, i) => ({ ref, score: top * (2 - i / named.length) }));
  return others.toSpliced(teaches ? 1 : 0, 0, ...entries);
}

/** List the pages, best first, each with its sections and then the page itself. */
function search(query) {
  const typed = respace(words(query));
  const asked = topic(query).length ? respace(topic(query)) : typed;
  const stems = asked.map(understand);
  const hits = index.query((clauses) => {
    clauses.term(stems);
    clauses.term(pairs(stems), { boost: PAIR });
    clauses.term([...new Set([whole(stems), whole(typed.map(understand))])], { boost: WHOLE });
  });
  for (const hit of hits) {
    const holds = (wanted) => wanted in hit.matchData.metadata;
    hit.missing = asked.filter((_, i) => !holds(stems[i]));
    hit.score *= (rarity(stems.filter(holds)) / rarity(stems)) ** 2;
  }
  hits.sort((a, b) => b.score - a.score);
  const item = ({ ref: location, score = 0, missing = [] }) => {
    const { title, text } = sections.get(location);
    const terms = Object.fromEntries(missing.map((word) => [word, false])); // shown struck out
    return { location, score, terms, title: mark(title, stems), text: excerpt(text, stems) };
  };
  const pages = new Map();
  for (const hit of promoteEntries(hits, query).slice(0, 40)) {
    pages.set(pageOf(hit.ref), [...(pages.get(pageOf(hit.ref)) ?? []), item(hit)]);
  }
  return [...pages].map(([page, items]) =>
    items.some(({ location }) => location === page) ? items : [...items, item({ ref: page })],
  );
}

async function answer(query) {
  if (!query) return [];
  try {
    await (loading ??= load()); // not before, since most visits never search
  } catch {
    loading = undefined;
    const text = "<p>Check your connection, and type again.</p>";
    return [[{ location: "", score: 0, terms: {}, title: "Search could not be loaded", text }]];
  }
  return query === latest && words(query).length ? search(query) : [];
}

onmessage = async ({ data: { type, data: query } }) => {
  if (type !== QUERY) return;
  latest = query;
  const items = await answer(query);
  if (query === latest) postMessage({ type: RESULT, data: { items } });
};

postMessage({ type: READY });
