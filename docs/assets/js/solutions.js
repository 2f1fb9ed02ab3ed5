// The theme opens every box for printing. Mark the solutions that the reader opened.

for (const summary of document.querySelectorAll("details.solution > summary")) {
  const box = summary.parentElement;
  summary.addEventListener("click", () => box.classList.toggle("wanted", !box.open));
}
