// Say what a plan asks for in the reader's own units: whole clusters, or steps of each chain.

import { rounded, whole } from "../../numbers.js";
import { counted } from "../words.js";

// A heading may be in any language, so only these are made plural. Others are called clusters.
const ANSWERED = /^(question|prompt|problem|task|item)/i;
const OBSERVED = /^(patient|subject|participant|student|school|clinic|hospital|site|user|group)/i;

/** Give the nouns for one result, and for the cluster or chain that it is in. */
export function nounsFor(kind, { structure, nameOfGroups = "" }) {
  if (kind === "chain") return { noun: "step", group: "chain" };
  if (kind !== "cluster") return { noun: "simulation" };
  const [answered, observed] = [ANSWERED, OBSERVED].map((x) => x.exec(nameOfGroups)?.[0]);
  const plain = structure.by === "row" ? "row" : "cluster";
  const group = (answered ?? observed ?? plain).toLowerCase();
  return { noun: answered ? "answer" : "result", group };
}

/** Say what is still to run, when `n` results are needed and `size` were made in `groups`. */
export function stillToRun(n, size, groups, { noun, group }) {
  const more = n - size;
  if (more <= 0) return "Your pilot is already large enough.";
  if (!group) return `You need ${counted(more, `more ${noun}`)}.`;
  if (group === "chain") {
    const steps = counted(Math.ceil(more / Math.max(groups, 1)), "more step");
    if (groups < 2) return `Run the chain for ${steps}.`;
    const length = `${size % groups ? "about " : ""}${whole(Math.ceil(n / groups))}`;
    return `Run each of your ${whole(groups)} chains for ${steps}, to ${length} steps each.`;
  }
  const each = size / groups;
  const clusters = counted(Math.ceil((more * groups) / size), `more ${group}`);
  const sizes = Number.isInteger(each) ? counted(each, noun) : `about ${rounded(each, 2)} ${noun}s`;
  const advice = `Add new ${group}s, and not more ${noun}s for the ${group}s that you have.`;
  return `You need about ${clusters} of ${sizes} each. ${advice}`;
}
