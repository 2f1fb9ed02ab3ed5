// A saved address of note 6 may contain a calculator's inputs. Send such a reader to the planner.

const saved = new URLSearchParams(location.search);
if (["p", "error", "kind", "level", "seconds"].some((name) => saved.has(name))) {
  location.replace(new URL(`../../../planner/${location.search}`, import.meta.url));
}
