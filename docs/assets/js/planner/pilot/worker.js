// Hold a pilot, and do all the work on it that grows with its size.

import { estimate, plan } from "./analysis.js";
import { read } from "./read.js";

let pilot = null;

const JOBS = {
  async read(source, choices) {
    const { view, doubt, ...sample } = await read(source, choices);
    pilot = sample;
    return { view, doubt };
  },
  estimate: (question) => estimate(pilot, question),
  plan: (question, goal) => plan(pilot, question, goal),
};

onmessage = async ({ data: [job, inputs] }) => {
  try {
    postMessage({ result: await JOBS[job](...inputs) });
  } catch (error) {
    postMessage({ error: error.message });
  }
};
