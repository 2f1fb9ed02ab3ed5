// Give each runnable example its Run, Edit, Stop and Reset buttons.

import { addEditor, button } from "./runner/editor.js";

/** Keep an edit while the tab is open, so that Back finds it. Storage may be off. */
function draft(key, text) {
  try {
    if (text !== undefined) sessionStorage.setItem(key, text);
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

function enhance(block) {
  const { source, listing, editor, hint, run, reset, show } = addEditor(block, "Run");
  const key = `mcdoc.edit ${location.pathname} ${source}`;
  const edit = button("Edit");
  run.after(edit);

  /** Show the editor with some code in it, or else the listing. */
  function open(code) {
    const editing = code !== undefined;
    editor.write(code ?? source);
    editor.box.hidden = hint.hidden = reset.hidden = !editing;
    listing.hidden = edit.hidden = editing;
  }

  block.addEventListener("loading", () => (reset.hidden = false));
  editor.box.addEventListener("edit", () => draft(key, editor.read()));
  edit.addEventListener("click", () => {
    open(source);
    editor.focus();
  });
  reset.addEventListener("click", () => {
    draft(key, source);
    open();
    run.focus();
  });

  const kept = draft(key) ?? source;
  open(kept === source ? undefined : kept);
  if (kept !== source) show(); // the built output is not this code's
}

document.querySelectorAll(".runnable:not(.starter)").forEach(enhance);
