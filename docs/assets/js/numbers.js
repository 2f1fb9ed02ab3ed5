// Numbers as people write them and read them.

// A comma counts only between thousands, so that 0,05 is refused and not misread.
const DIGITS = String.raw`[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d*)?|\d+\.?\d*|\.\d+`;
const DECIMAL = new RegExp(String.raw`^([+-]?(?:${DIGITS}))(?:e([+-]?\d{1,3}))?$`);

/** Bring the many ways to type a digit, a sign or a power down to one each. */
function plain(text) {
  return text
    .replace(/[⁰¹²³⁴-⁹⁻⁺]+/g, (power) => `^${power.normalize("NFKC")}`)
    .replace(/[\uff01-\uff5e]|^\s*[¼-¾⅐-⅞]/g, (symbol) => symbol.normalize("NFKC"))
    .toLowerCase()
    .replace(/[−–]/g, "-")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^(±|\+\/-) ?/, "")
    .replace(/ ?(\^|\*\*) ?(?:[({]([+-]?\d+)[)}])?/g, "^$2")
    .replace(/ ?[×x*·] ?10\^/g, "e")
    .replace(/ ?[/⁄] ?| in /g, "/")
    .replace(/(^|\/)10\^/g, "$11e");
}

// Shifting the exponent keeps 0.7% exactly 0.007, where dividing by 100 would not.
function decimal(text, shift = 0) {
  const [, digits, exponent = 0] = DECIMAL.exec(text) ?? [];
  return Number(`${digits?.replace(/[, ]/g, "")}e${Number(exponent) + shift}`);
}

/** Read 0.05, 5%, 5e-2, 5 × 10⁻², 1/20 or 1 in 20. Anything else has the value NaN. */
export function parse(text) {
  const [, number, sign] = /^(.*?) ?(%?)$/.exec(plain(text));
  const [above, below = "1", extra] = number.split("/");
  const value = extra === undefined ? decimal(above, sign ? -2 : 0) / decimal(below) : NaN;
  return { value, isPercent: Boolean(sign) };
}

export const whole = (n) => n.toLocaleString("en-US");

/** Round to so many significant digits, with an exponent only if the number is tiny. */
export function rounded(x, digits = 3) {
  const near = Number(x.toPrecision(digits));
  if (near && Math.abs(near) < 1e-4) return near.toExponential();
  return near.toLocaleString("en-US", { maximumSignificantDigits: digits });
}
