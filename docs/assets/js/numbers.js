// Numbers as people write them and read them.

// A comma counts only between thousands, so that 0,05 is refused and not misread.
const DIGITS = String.raw`[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d*)?|\d+\.?\d*|\.\d+`;
const DECIMAL = new RegExp(String.raw`^([+-]?(?:${DIGITS}))(?:e([+-]?\d{1,3}))?$`);

const COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const POWERS = { hundred: 2, thousand: 3, k: 3, million: 6, billion: 9, bn: 9 };
const SCALED = new RegExp(String.raw`([\d.]*) ?(${Object.keys(POWERS).join("|")})\b`, "g");
const SHARES = { "%": -2, "‰": -3, ppm: -6, ppb: -9 };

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
    .replace(/ ?per ?cent$/, "%")
    .replace(/ ?[/⁄] ?| (in|per|out of) (every )?/g, "/")
    .replace(/\b[a-z]+/g, (word) => (word === "a" ? 1 : COUNTS.indexOf(word) + 1 || word))
    .replace(/(\/[\d.]+) ?m$/, "$1e6") // elsewhere, m may be metres or minutes
    .replace(SCALED, (_, digits, word) => `${digits || 1}e${POWERS[word]}`)
    .replace(/(^|\/)10\^/g, "$11e");
}

// Shifting the exponent keeps 0.7% exactly 0.007, where dividing by 100 would not.
function decimal(text, shift = 0) {
  const [, digits, exponent = 0] = DECIMAL.exec(text) ?? [];
  return Number(`${digits?.replace(/[, ]/g, "")}e${Number(exponent) + shift}`);
}

/** Read 0.05, 5%, 5e-2, 5 × 10⁻², 1/20, 1 in 10k, one per million or 5 ppm. Else give NaN. */
export function parse(text) {
  const [, number, sign] = /^(.*?) ?(%|‰|ppm|ppb)?$/.exec(plain(text));
  const [above, below = "1", extra] = number.split("/");
  const value = extra === undefined ? decimal(above, SHARES[sign]) / decimal(below) : NaN;
  return { value, isPercent: Boolean(sign) };
}

export const whole = (n) => n.toLocaleString("en-US");

/** Round to so many significant digits, with an exponent only if the number is tiny. */
export function rounded(x, digits = 3) {
  const near = Number(x.toPrecision(digits));
  if (near && Math.abs(near) < 1e-4) return near.toExponential();
  return near.toLocaleString("en-US", { maximumSignificantDigits: digits });
}
