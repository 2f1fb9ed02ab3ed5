// Python, by Pyodide, for run.js. It is loaded once, on the first run.

import { loadPyodide } from "../../pyodide/pyodide.mjs";

const MOST_PRINTED = 20000; // characters; an endless loop of prints would swamp the page
const RUNNER = `
import linecache, traceback

def run(code):
    linecache.cache["example.py"] = len(code), None, code.splitlines(True), "example.py"
    try:
        exec(compile(code, "example.py", "exec"), {"__name__": "__main__"})
    except BaseException as error:
        traceback.print_exception(error.with_traceback(error.__traceback__.tb_next))
        return "It raised an error."
    finally:
        print(end="", flush=True)
    return "Done."

run
`;
let room = 0;

function write(bytes) {
  if (room > 0) {
    const text = new TextDecoder().decode(bytes).slice(0, room);
    room -= text.length;
    postMessage({ text: room ? text : `${text}\n[No more output is shown.]\n` });
  }
  return bytes.length;
}

async function load() {
  const folder = new URL("../../pyodide/", import.meta.url);
  const numpy = fetch(new URL("numpy.zip", folder)).then((reply) => reply.arrayBuffer());
  const pyodide = await loadPyodide({ indexURL: folder.href });
  pyodide.unpackArchive(await numpy, "wheel", { extractDir: pyodide.sitePackages });
  pyodide.setStdout({ write, isatty: true });
  pyodide.setStderr({ write, isatty: true });
  return pyodide.runPython(RUNNER);
}

const ready = load();

onmessage = async ({ data: code }) => {
  try {
    const run = await ready;
    room = MOST_PRINTED;
    postMessage({ started: true });
    postMessage({ done: run(code) });
  } catch (error) {
    postMessage({ done: `Python could not run: ${error.message}`, broken: true });
  }
};
