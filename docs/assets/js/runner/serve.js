// The worker's side of runner.js, which is the same for each language.

// In characters. An endless loop of prints would swamp the page, but the end of a long
// output often holds the answer.
const [HEAD, TAIL] = [20000, 4000];

/**
 * Load a language, and run one piece of code. `load` is given a function to call if it
 * cannot go on, and resolves with `run(code, names, print)`. That in turn resolves with
 * { error, plots, found }, where the error is a message.
 */
export async function serve(load) {
  const fail = () => postMessage({ loaded: false });
  let [room, held, last] = [HEAD, "", "\n"];

  function send(text) {
    if (text) postMessage({ text });
    last = text.at(-1) ?? last;
  }
  const sendLine = (text) => send(`${last === "\n" ? "" : "\n"}${text}\n`);

  function print(text) {
    send(text.slice(0, room));
    const wasCut = held.length > TAIL;
    held = (held + text.slice(room)).slice(-TAIL - 1);
    room = Math.max(room - text.length, 0);
    if (held.length > TAIL && !wasCut) sendLine("[The middle of this output is left out.]");
  }

  const run = await load(fail).catch(fail);
  if (!run) return;
  onmessage = async ({ data: { code, names } }) => {
    const { error, ...made } = await run(code, names, print).catch((crash) => ({
      error: `The interpreter stopped: ${crash.message}`,
    }));
    send(held.length > TAIL ? held.slice(held.indexOf("\n") + 1) : held);
    if (error) sendLine(error.trimEnd());
    postMessage({ state: error ? "error" : "done", ...made });
  };
  postMessage({ loaded: true });
}
