// Addresses of note 6 that hold a calculator's inputs are answered by the planner.

const saved = new URLSearchParams(location.search);
if (["p", "error", "kind", "level", "seconds"].some((name) => saved.has(name))) {
  location.replace(new URL(`../../../planner/${location.search}`, import.meta.url));
}
