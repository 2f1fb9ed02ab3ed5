// The error of a mean of clusters or chains, as in mcdoc.methods.chains and its structures.
// Each gives the `se`, and the `number`, `skewness` and `kurtosis` of the units behind it.

import { laggedProducts } from "./lags.js";
import { gammaQuantile } from "./distributions.js";
import { moments, sum } from "./moments.js";

const [SHORT_BATCHES, LONG_BATCHES] = [100, 20];
const BY_CHANCE = 0.1; // how often a noisier estimate of the error may wrongly replace a better one

const squares = (x) => sum(x.map((value) => value * value));

export function joined(parts) {
  const all = new Float64Array(sum(parts.map((part) => part.length)));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

/** Split values by their labels, which count from 0. */
export function split(values, labels) {
  const parts = [];
  values.forEach((x, i) => (parts[labels[i]] ??= []).push(x));
  return parts.map((part) => Float64Array.from(part));
}

/** Give the standard error and the effective number of clusters, from each one's [sum, size]. */
function clusterError(clusters, n) {
  if (clusters.some(([, size]) => size === n)) return [Infinity, 1];
  const sums = clusters.map(([total, size]) => total / Math.sqrt(1 - size / n));
  return [Math.sqrt(squares(sums)) / n, n ** 2 / squares(clusters.map(([, size]) => size))];
}

const asClusters = (parts) => parts.map((part) => [sum(part), part.length]);

/** Give Geyer's autocorrelation time of chains, and the lags that it adds up. */
function autocorrelationTime(chains, mean) {
  const longest = chains.reduce((most, chain) => Math.max(most, chain.length), 0);
  const sums = new Float64Array(longest + (longest % 2));
  for (const chain of chains) {
    laggedProducts(chain.map((x) => x - mean)).forEach((product, k) => (sums[k] += product));
  }
  let [time, lags, pair] = [-1, 0, Infinity];
  for (; lags < sums.length; lags += 2) {
    pair = Math.min(pair, (sums[lags] + sums[lags + 1]) / sums[0]);
    if (pair <= 0) break;
    time += 2 * pair;
  }
  return [time, lags];
}

function errorByTime(chains, n) {
  const pooled = joined(chains);
  const { mean, sd } = moments(pooled);
  if (!sd) return [0, 1];
  const [time, lags] = autocorrelationTime(chains, mean);
  const number = Math.max(pooled.length / Math.max(2 * lags - 3, 1), chains.length);
  const centring = number / Math.max(number - 1, 1); // since the mean was fitted to them
  return [Math.sqrt(squares(pooled) * Math.max(time, 1) * centring) / n, number];
}

/** Take Geyer's error, or that of batches or whole chains if it is larger than chance allows. */
function chainError(chains, n) {
  const step = Math.ceil(n / Math.max(SHORT_BATCHES, 4 * chains.length));
  const batch = (x) => (_, k) => sum(x.subarray(k * step, (k + 1) * step));
  const batchesOf = (x) => new Float64Array(Math.ceil(x.length / step)).map(batch(x));
  const periodsOf = (x) => x.map((_, i) => Math.floor((i * LONG_BATCHES) / x.length));
  const periods = split(joined(chains), joined(chains.map(periodsOf))).filter(Boolean);
  const rougher = [errorByTime(chains.map(batchesOf), n), clusterError(asClusters(periods), n)];
  if (chains.length > 1) rougher.push(clusterError(asClusters(chains), n));
  return rougher.reduce(([se, number], [other, fewer]) => {
    const degrees = Math.max(fewer - 1, 1);
    const chance = Math.sqrt((2 * gammaQuantile(degrees / 2, 1 - BY_CHANCE)) / degrees);
    return other > se * chance && other < Infinity ? [other, fewer] : [se, number];
  }, errorByTime(chains, n));
}

/** Give the skewness and kurtosis of `number` units that are made from `size` independent parts. */
function units(se, number, { skewness, kurtosis }, size) {
  const share = number / Math.max(size, number);
  return { se, number, skewness: skewness * share ** 0.5, kurtosis: 3 + (kurtosis - 3) * share };
}

/**
 * Give a function for the `error` of a mean, and `minEfficiency`: the effective sample size per row if
 * each cluster or chain were perfectly correlated. The `labels` count from 0.
 */
export function structureOf(kind, labels) {
  const n = labels.length;
  const sizes = split(labels, labels).map((part) => part.length);
  function error(values, own) {
    const parts = split(values.map((x) => (x - own.mean) / own.sd), labels);
    if (kind === "chain") {
      const [se, number] = chainError(parts, n);
      return units(se * own.sd, number, own, se ** -2);
    }
    const [se, number] = clusterError(asClusters(parts), n);
    // One cluster, or clusters with equal means, cannot show the error. Count them as one draw.
    if (number < 2 || se < 1e-9 / Math.sqrt(n - 1)) return units(own.sd, 1, own, Infinity);
    const found = units(se * own.sd, number, moments(parts.map(sum)), parts.length);
    // A few cluster sums often understate their skewness. So also estimate it from the rows, scaled
    // by the share of the variance that is due to the clusters, and use the larger estimate.
    const ofRows = (1 - Math.min(1 / (n - 1) / se ** 2, 1)) ** 1.5 * own.skewness;
    return Math.abs(ofRows) > Math.abs(found.skewness) ? { ...found, skewness: ofRows } : found;
  }
  const isChain = kind === "chain";
  return { error, isChain, minEfficiency: isChain ? sizes.length / n : n / squares(sizes) };
}
