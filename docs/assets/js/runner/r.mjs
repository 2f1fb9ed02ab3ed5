// Drive webR. The page and the site's build both use this, so they print alike.

const POST_MESSAGE = 3; // the one channel that needs no special headers from the server

/** Start R from the files at `baseUrl`, and give a `run` as serve.js describes it. */
export async function startR(WebR, baseUrl, harness) {
  const webR = new WebR({
    baseUrl,
    repoUrl: baseUrl,
    channelType: POST_MESSAGE,
    interactive: false,
    RArgs: ["--quiet"],
  });
  /** Pass on what R prints until a message of the given type. */
  async function readUntil(last, print) {
    for (let message; (message = await webR.read()).type !== last; ) {
      if (/^std(out|err)$/.test(message.type)) print(message.data, message.type);
    }
  }

  // When a file is missing, webR only prints a complaint, and waits for ever.
  const prompted = readUntil("prompt", (line, stream) => {
    if (stream === "stderr") throw new Error(line);
  });
  await Promise.all([webR.init(), prompted]);
  const runCode = await webR.evalR(`local({${harness}})`);

  return async (code, names = [], print) => {
    // R prints whole lines. The harness ends the last, so each break comes before a line.
    let lines = 0;
    const printed = readUntil("finished", (line) => print(lines++ ? `\n${line}` : line));
    const made = await webR.evalR("run(code, names)", {
      env: { run: runCode, code, names: names.join(" ") },
      captureStreams: false,
      captureConditions: false,
      captureGraphics: false,
    });
    await printed;
    const [error, plots, found] = await Promise.all(
      ["error", "plots", "found"].map(async (name) => (await made.get(name)).toArray()),
    );
    return { error: error[0], plots, found };
  };
}
