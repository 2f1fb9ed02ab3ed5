// Show a pilot's table as it was understood, with the controls that correct it.

import { make } from "../../elements.js";
import { counted, quoted } from "../words.js";

const NEAR = 12; // columns shown on each side of the chosen one
const panel = document.querySelector("#planner .understood");
export const frame = panel.querySelector(".frame");
export const control = (key) => panel.querySelector(`[data-choice="${key}"]`);

// A menu's values are JSON, but for null, which is empty.
const encoded = (value) => (value === null ? "" : JSON.stringify(value));

function fill(menu, options, value) {
  menu.replaceChildren(...options.map(([key, text]) => new Option(text, encoded(key))));
  menu.value = encoded(value);
}

function showFilters({ names, filters }, { only = {} }) {
  const focused = document.activeElement.dataset.choice;
  const menus = filters.map(([j, labels]) => {
    const menu = make("select");
    menu.dataset.choice = `only ${j}`;
    fill(menu, [null, ...labels].map((x) => [x, x ?? "anything"]), only[j]);
    const label = make("label", { textContent: `Rows whose ${quoted(names[j])} is` });
    label.append(menu);
    return label;
  });
  panel.querySelector(".filters").replaceChildren(...menus);
  if (focused?.startsWith("only")) control(focused)?.focus();
}

function showControls(view, choices) {
  const { names, column, sheets = [] } = view;
  const others = [...names.entries()].filter(([j]) => j !== column);
  const by = (kind) => others.map(([j, name]) => [{ kind, column: j }, `${kind}s, by ${name}`]);
  const structures = [[null, "none"], ...by("cluster"), ...by("chain")];
  fill(control("sheet"), sheets.map((sheet) => [sheet, sheet]), view.sheet);
  fill(control("column"), [...names.entries()], column);
  fill(control("filter"), [[null, "no column"], ...others], null);
  fill(control("structure"), structures, choices.structure ?? null);
  control("separator").value = encoded(view.separator);
  control("point").value = encoded(choices.point ?? view.point ?? null);
  control("heading").checked = view.hasHeading;
  const rows = control("rows");
  if (document.activeElement !== rows) rows.value = choices.rows ?? view.ranges ?? "";
  const [other] = others;
  const isOffered = { sheet: sheets[1], separator: !sheets[0], filter: other, structure: other };
  for (const key in isOffered) control(key).parentNode.hidden = !isOffered[key];
  showFilters(view, choices);
}

function showRows({ names, column, rows }) {
  const shown = [...names.keys()].filter((j) => !j || Math.abs(j - (column ?? NEAR)) <= NEAR);
  const cell = (tag, textContent, j) =>
    make(tag, { textContent, className: j === column ? "lit" : "" });
  const table = make("table", { className: "pilot" });
  const titles = shown.map((j) => cell("th", names[j], j));
  table.createTHead().insertRow().append(cell("th", "Row", -1), ...titles);
  const body = table.createTBody();
  for (const { number, cells, value, isUsed, skipped } of rows) {
    const gap = [cell("th", "⋮", -1), make("td", { textContent: counted(skipped, "more row") })];
    Object.assign(gap[1], { colSpan: shown.length, className: "gap" });
    if (skipped) body.insertRow().append(...gap);
    const row = body.insertRow();
    row.append(make("th", { textContent: number, scope: "row" }));
    for (const j of shown) {
      const text = cells[j]?.length > 30 ? `${cells[j].slice(0, 30)}…` : (cells[j] ?? "");
      const isChanged = isUsed && j === column && value !== undefined && value !== Number(cells[j]);
      const td = row.appendChild(cell("td", isUsed ? text : "", j));
      if (!isUsed) td.append(make("del", { textContent: text }));
      if (isChanged) td.append(make("b", { textContent: ` → ${value}` }));
    }
  }
  frame.replaceChildren(table);
  const lit = table.querySelector(".lit");
  frame.scrollLeft = lit ? lit.offsetLeft + lit.offsetWidth - frame.clientWidth : 0;
}

export function showTable(view, choices) {
  panel.hidden = !view;
  if (!view) return;
  showControls(view, choices);
  showRows(view);
}
