// The sum, range and moments of an array of values.

export function sum(values) {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function moments(values) {
  const n = values.length;
  let [least, greatest, total] = [Infinity, -Infinity, 0];
  for (let i = 0; i < n; i++) {
    least = Math.min(least, values[i]);
    greatest = Math.max(greatest, values[i]);
    total += values[i] - values[0]; // subtracting keeps precision for values far from 0
  }
  const [mean, range] = [values[0] + total / n, greatest - least];
  let [m2, m3, m4] = [0, 0, 0];
  for (let i = 0; range && i < n; i++) {
    const z = (values[i] - mean) / range;
    m2 += (z * z) / n;
    m3 += (z * z * z) / n;
    m4 += (z * z * z * z) / n;
  }
  const shape = { skewness: m3 / m2 ** 1.5, kurtosis: m4 / m2 ** 2 };
  return { mean, sd: Math.sqrt(m2) * range, least, greatest, ...shape };
}
