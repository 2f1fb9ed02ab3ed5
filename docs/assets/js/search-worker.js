// Search, behind the theme's own box. It matches stems and phrases, so that
// "bootstrapping" finds the bootstrap and "sample size" beats "sample" and "size".

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3]; // the theme's messages
const WORD = /[\p{L}\d_]+/gu;
const FIELDS = { title: 8, listed: 8, bold: 4, page: 1.5, text: 1 };
// Lunr's own list drops words that matter here, such as "how", "no" and "which".
const FILLER = new Set(
  "a an and are be can do does for i in is it my of on or s should the to what with you".split(" "),
);
const EXCERPT = 260; // characters, after which no more sentences are added

let sections, index;
const counts = new Map(); // how often each word occurs on the site

const words = (text) => (text.toLowerCase().match(WORD) ?? []).filter((word) => !FILLER.has(word));
// American spelling first, which is what the stemmer knows.
const stem = (word) => lunr.stemmer(new lunr.Token(word.replace(/(?<=\w{3}[iy])s(?=e|ing|ation)/, "z"))).str;
const pairs = (stems) => stems.slice(1).map((second, i) => `+${stems[i]} ${second}`);
const whole = (stems) => `=${stems.join(" ")}`;

/** Index a phrase by its words, its neighbouring pairs, and perhaps as a whole. */
function tokens(phrase, isName) {
  const found = words(phrase);
  for (const word of found) counts.set(word, (counts.get(word) ?? 0) + 1);
  const stems = found.map(stem);
  return [...stems, ...pairs(stems), ...(isName ? [whole(stems)] : [])];
}

function build() {
  importScripts("lunr.js");
  const names = (phrases) => [...new Set(phrases.flatMap((phrase) => tokens(phrase, true)))];
  return lunr(function () {
    this.pipeline.reset();
    this.searchPipeline.reset();
    this.ref("location");
    this.b(0.2); // a long section is seldom a worse answer
    for (const [field, boost] of Object.entries(FIELDS)) this.field(field, { boost });
    for (const { location, title, listed, bold, text, boost } of sections.values()) {
      const fields = {
        title: names([title.replace(/^\d+\. /, "")]),
        listed: names(listed),
        bold: names(bold),
        page: tokens(sections.get(pageOf(location)).title),
        text: tokens(text),
      };
      this.add({ location, ...fields }, { boost });
    }
  });
}

const pageOf = (location) => location.split("#")[0];

/** Take a word that the site lacks as half typed, or failing that as misspelt. */
function understand(word) {
  if (stem(word) in index.invertedIndex) return stem(word);
  const known = [...counts.keys()];
  let guesses = known.filter((other) => other.startsWith(word));
  if (!guesses.length && word.length > 4 && word.length < 30) {
    const near = lunr.TokenSet.fromFuzzyString(word, 1);
    guesses = lunr.TokenSet.fromArray(known.sort()).intersect(near).toArray();
  }
  return stem(guesses.sort((a, b) => counts.get(b) - counts.get(a))[0] ?? word);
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

/** List the pages, best first, each with its sections and then the page itself. */
function search(query) {
  if (!words(query).length) return [];
  index ??= build(); // not before, since most visits never search
  // The whole site is about Monte Carlo, so those two words count only as part of a name.
  const topic = words(query.replace(/monte.carlo/gi, ""));
  const asked = topic.length ? topic : words(query);
  const stems = asked.map(understand);
  const hits = index.query((clauses) => {
    clauses.term([...stems, ...pairs(stems)]);
    clauses.term([...new Set([whole(stems), whole(words(query).map(understand))])], { boost: 2 });
  });
  for (const hit of hits) {
    hit.missing = asked.filter((_, i) => !(stems[i] in hit.matchData.metadata));
    hit.score *= (1 - hit.missing.length / asked.length) ** 2;
    if (sections.get(hit.ref).title === query.trim()) hit.score *= 2; // `quantile`, not `Quantile`
  }
  const item = ({ ref: location, score = 0, missing = [] }) => {
    const { title, text } = sections.get(location);
    const terms = Object.fromEntries(missing.map((word) => [word, false])); // shown struck out
    return { location, score, terms, title: mark(title, stems), text: excerpt(text, stems) };
  };
  const pages = new Map();
  for (const hit of hits.sort((a, b) => b.score - a.score).slice(0, 40)) {
    pages.set(pageOf(hit.ref), [...(pages.get(pageOf(hit.ref)) ?? []), item(hit)]);
  }
  return [...pages].map(([page, items]) =>
    items.some(({ location }) => location === page) ? items : [...items, item({ ref: page })],
  );
}

onmessage = ({ data: { type, data } }) => {
  if (type === SETUP) {
    sections = new Map(data.docs.map((section) => [section.location, section]));
    postMessage({ type: READY });
  } else if (type === QUERY) {
    postMessage({ type: RESULT, data: { items: search(data) } });
  }
};
