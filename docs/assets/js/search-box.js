// What the theme's search box needs from the page. The searching is in search-worker.js.

const box = document.querySelector(".md-search__input");
const ask = () => box.dispatchEvent(new Event("keyup"));

// The theme listens only for keys, and would miss words that are pasted or dictated.
box.addEventListener("input", ask);

// The worker loads the index at its first query. A blank one lets it start before the first letter.
box.addEventListener("focus", () => {
  if (box.value) return;
  for (box.value of [" ", ""]) ask();
});

// On a phone the theme pins the page while search is open, and later scrolls it back to where
// it was, which would undo a jump within the page. So unpin it before the link is followed.
document.querySelector(".md-search-result").addEventListener("click", ({ target }) => {
  const { body } = document;
  if (!target.closest("a") || !body.style.top) return;
  const place = -parseFloat(body.style.top);
  body.removeAttribute("data-md-scrolllock");
  body.style.top = "";
  scrollTo(0, place); // for Back to return to
});
