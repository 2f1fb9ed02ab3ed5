// The products of values at every lag, by the fast Fourier transform.

/** Give the Fourier transform of real values, whose number is a power of 2. */
function fourier(values) {
  const n = values.length;
  const blank = () => new Float64Array(n);
  let [re, im, nextRe, nextIm] = [values.slice(), blank(), blank(), blank()];
  // Stockham's order: each pass merges pairs of transforms, with no shuffle at the end.
  for (let stride = n / 2; stride >= 1; stride /= 2) {
    for (let start = 0; start < n / 2; start += stride) {
      const angle = (-2 * Math.PI * start) / n;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      for (let to = start; to < start + stride; to++) {
        const even = to + start;
        const oddRe = cos * re[even + stride] - sin * im[even + stride];
        const oddIm = sin * re[even + stride] + cos * im[even + stride];
        nextRe[to] = re[even] + oddRe;
        nextIm[to] = im[even] + oddIm;
        nextRe[to + n / 2] = re[even] - oddRe;
        nextIm[to + n / 2] = im[even] - oddIm;
      }
    }
    [re, im, nextRe, nextIm] = [nextRe, nextIm, re, im];
  }
  return [re, im];
}

/** Give the sum of x[i] * x[i + k], for each lag k from 0. */
export function laggedProducts(x) {
  const padded = new Float64Array(2 ** Math.ceil(Math.log2(2 * x.length))); // so none wraps round
  padded.set(x);
  const [re, im] = fourier(padded);
  // The spectrum is real and even, so its inverse transform is its transform, but for scale.
  const [products] = fourier(re.map((real, i) => real * real + im[i] * im[i]));
  return products.subarray(0, x.length).map((product) => product / padded.length);
}
