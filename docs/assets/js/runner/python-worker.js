// Python and NumPy, by Pyodide.

import { loadPyodide } from "../../pyodide/pyodide.mjs";
import { serve } from "./serve.js";

const FOLDER = new URL("../../pyodide/", import.meta.url);
const RUN = `
import builtins, linecache, sys, traceback
import numpy as np, numpy.random

def no_input(prompt=""):
    raise OSError("input() cannot ask in this page. Put the value in the code.")

builtins.input = no_input

def describe(value):
    if value is None or value is ...:
        return "missing"
    try:
        if np.size(value) != 1:
            return "many" if np.size(value) else "empty"
        value = np.asarray(value).item()
        if isinstance(value, (str, bool)):
            return "text" if isinstance(value, str) else "logical"
        return "infinite" if np.isinf(float(value)) else repr(float(value))
    except (TypeError, ValueError, OverflowError):
        return "other"

def run(code, names):
    linecache.cache["example.py"] = len(code), None, code.splitlines(True), "example.py"
    variables, made = sys.modules["__main__"].__dict__, {}
    try:
        try:
            exec(compile(code, "example.py", "exec"), variables)
        except SystemExit as leaving:
            if leaving.code:
                raise
        made["found"] = [describe(variables.get(name)) for name in names]
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError):
            error.__notes__ = ["This page has only NumPy and the standard library."]
        error.__traceback__ = error.__traceback__.tb_next
        made["error"] = "".join(traceback.format_exception(error))
    sys.__stdout__.flush()
    sys.__stderr__.flush()
    return made

run
`;

serve(async (fail) => {
  console.warn = fail; // when a file is missing, Pyodide only warns, and waits for ever
  const [pyodide, numpy] = await Promise.all([
    loadPyodide({ indexURL: FOLDER.href }),
    fetch(new URL("numpy.zip", FOLDER)).then((reply) => reply.arrayBuffer()),
  ]);
  pyodide.unpackArchive(numpy, "wheel", { extractDir: pyodide.sitePackages });
  const run = pyodide.runPython(RUN, { globals: pyodide.toPy({}) });
  console.warn = console.log;

  return async (code, names, print) => {
    const decoder = new TextDecoder();
    function write(bytes) {
      print(decoder.decode(bytes, { stream: true }));
      return bytes.length;
    }
    pyodide.setStdout({ write, isatty: true });
    pyodide.setStderr({ write, isatty: true });
    return run(code, names).toJs({ dict_converter: Object.fromEntries });
  };
});
