// A small line chart in SVG. The stylesheet colours it, so it follows the theme.

import { rounded } from "./numbers.js";

const HEIGHT = 250;
const MARGIN = { left: 62, right: 26, top: 10, bottom: 42 };
const [Y_LABEL, DIGIT] = [24, 7.5]; // widths, in pixels

export function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** Give `count` numbers from `from` to `to`, evenly spaced on a log scale. */
export function logSpaced(from, to, count) {
  return Array.from({ length: count }, (_, i) => from * (to / from) ** (i / (count - 1)));
}

function ticks({ from, to, log }, most) {
  if (log) {
    const [first, last] = [Math.ceil(Math.log10(from)), Math.floor(Math.log10(to) + 1e-9)];
    const step = Math.ceil((last - first + 1) / most);
    const count = Math.floor((last - first) / step) + 1;
    return Array.from({ length: count }, (_, i) => 10 ** (first + i * step));
  }
  const least = (to - from) / most;
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * [1, 2, 5, 10].find((multiple) => multiple * unit >= least * 0.999);
  const first = Math.ceil(from / step - 1e-9);
  const count = Math.floor(to / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, i) => (first + i) * step + 0);
}

function scale({ from, to, log }, pixels) {
  const along = log ? Math.log : (x) => x;
  return (x) => (pixels * (along(x) - along(from))) / (along(to) - along(from));
}

/** Give an axis's ticks as [value, label]. On an even scale, all have an exponent or none has. */
function labelledTicks(axis, most) {
  const values = ticks(axis, most).map((tick) => Number(tick.toPrecision(12)));
  const isExtreme = (x) => Math.abs(x) >= 1e6 || (x && Math.abs(x) < 1e-4);
  const hasExponent = (x) => x && (axis.log ? [x] : values).some(isExtreme);
  const label = (x) => (hasExponent(x) ? x.toExponential().replace("+", "") : rounded(x, 12));
  return values.map((x) => [x, label(x)]);
}

// A chart is drawn again when its width changes, as it does on being hidden and shown.
const latest = new WeakMap();
const resizes = new ResizeObserver((changes) => {
  for (const { target } of changes) draw(target, ...latest.get(target));
});

/**
 * Draw axes `x` and `y`, each { from, to, label, log }, and then the marks. A mark is
 * { points, style }, where the style is a class: "band" is filled and "dot" is a dot.
 */
export function draw(svg, x, y, marks) {
  if (!latest.has(svg)) resizes.observe(svg);
  latest.set(svg, [x, y, marks]);
  svg.style.height = `${HEIGHT}px`;
  const width = Math.max(svg.clientWidth, 260);
  const yTicks = labelledTicks(y, 6);
  const left = Math.max(MARGIN.left, ...yTicks.map(([, label]) => Y_LABEL + DIGIT * label.length));
  const across = width - left - MARGIN.right;
  const up = HEIGHT - MARGIN.top - MARGIN.bottom;
  const toX = scale(x, across);
  const toY = (value) => up - scale(y, up)(value);
  svg.setAttribute("viewBox", `${-left} ${-MARGIN.top} ${width} ${HEIGHT}`);
  svg.replaceChildren();

  for (const [tick, label] of labelledTicks(x, width < 420 ? 4 : 6)) {
    add(svg, "path", { class: "grid", d: `M${toX(tick)} 0V${up}` });
    add(svg, "text", { x: toX(tick), y: up + 17 }, label);
  }
  for (const [tick, label] of yTicks) {
    add(svg, "path", { class: "grid", d: `M0 ${toY(tick)}H${across}` });
    add(svg, "text", { class: "end", x: -5, y: toY(tick) + 4 }, label);
  }
  add(svg, "text", { x: across / 2, y: up + 37 }, x.label);
  add(svg, "text", { transform: `translate(${12 - left} ${up / 2}) rotate(-90)` }, y.label);

  const inside = add(svg, "svg", { width: across, height: up }); // clips what strays out
  for (const { points, style } of marks.filter((mark) => mark.points.length)) {
    const path = points.map(([a, b]) => `${toX(a).toFixed(1)} ${toY(b).toFixed(1)}`);
    add(inside, "path", { class: `mark ${style}`, d: `M${path.join("L")}h0` });
  }
}

/** Make the dashed line at a value of y. */
export const level = (x, value) => ({ style: "dashed", points: [[x.from, value], [x.to, value]] });
