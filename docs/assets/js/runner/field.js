// A field for code. It is a plain text area until someone enters it, and then CodeMirror,
// which is half as large as a whole note. What is typed while that loads is kept.

import { make } from "../elements.js";

let lastKey = null; // or null after a click or a tap
addEventListener("keydown", ({ key }) => (lastKey = key), true);
addEventListener("pointerdown", () => (lastKey = null), true);

/**
 * Give { box, read, write, focus }. The box sends "edit" when the reader changes the code,
 * and Ctrl+Enter calls `run`.
 */
export function codeField(language, label, run) {
  const area = make("textarea", { wrap: "off", spellcheck: false, autocomplete: "off" });
  Object.assign(area, { ariaLabel: label, autocapitalize: "off" });
  const box = make("div", { className: "editor" });
  box.append(area);
  const edited = () => box.dispatchEvent(new Event("edit"));
  const fit = () => (area.rows = area.value.split("\n").length);
  let field = {
    read: () => area.value,
    write: (code) => ((area.value = code), fit()),
    focus: () => area.focus(),
  };
  area.addEventListener("input", () => (fit(), edited()));

  async function upgrade() {
    // If it cannot be fetched, the text area still works.
    const loaded = await import("./codemirror.js").catch(() => null);
    await new Promise((resolve) => setTimeout(resolve)); // a click sets the caret after the focus
    if (loaded) field = loaded.replace(area, language, edited);
  }
  area.addEventListener("focus", upgrade, { once: true });

  // Tab indents, except straight after Escape, or for someone who is only tabbing past.
  let tabLeaves = false;
  box.addEventListener("focusin", () => (tabLeaves = ["Tab", "Escape"].includes(lastKey)));
  box.addEventListener("pointerdown", () => (tabLeaves = false));
  function onKey(event) {
    const { key, ctrlKey, metaKey } = event;
    if (key === "Enter" && (ctrlKey || metaKey)) {
      event.preventDefault();
      event.stopPropagation();
      run();
    }
    if (key === "Tab" && tabLeaves) event.stopPropagation();
    else if (key !== "Shift") tabLeaves = key === "Escape";
  }
  box.addEventListener("keydown", onKey, true);

  return {
    box,
    read: () => field.read(),
    write: (code) => field.write(code),
    focus: () => field.focus(),
  };
}
