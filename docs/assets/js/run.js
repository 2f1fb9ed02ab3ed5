// Let readers edit and run the plain NumPy examples. Python runs in a worker, so that
// an endless loop cannot freeze the page.

let worker = null;
let stopRunning = null; // set while an example runs

function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** Run code, passing each message to `report`. Resolves with a closing remark. */
function execute(code, report) {
  worker ??= new Worker(new URL("runner/python-worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve) => {
    function finish(remark, { broken }) {
      if (broken) {
        worker.terminate();
        worker = null;
      }
      stopRunning = null;
      resolve(remark);
    }
    stopRunning = () => finish("Stopped.", { broken: true });
    worker.onerror = () => finish("Python could not be loaded.", { broken: true });
    worker.onmessage = ({ data }) => (data.done ? finish(data.done, data) : report(data));
    worker.postMessage(code);
  });
}

function enhance(block) {
  const listing = block.querySelector("pre");
  const source = listing.querySelector("code").textContent.trimEnd();
  let output = block.nextElementSibling;
  if (!output?.matches(".output")) {
    output = make("div", { className: "output highlight", innerHTML: "<pre><code></code></pre>" });
    block.after(output);
  }
  const printed = output.querySelector("code");
  const built = printed.textContent;

  const editor = make("textarea", { value: source, hidden: true, wrap: "off", spellcheck: false });
  Object.assign(editor, { ariaLabel: "Python code", autocapitalize: "off" });
  const [run, edit, stop, reset] = ["Run", "Edit", "Stop", "Reset"].map((name) =>
    make("button", { type: "button", textContent: name, className: "quiet" }),
  );
  const status = make("span", { role: "status" });
  const bar = make("div", { className: "buttons" });
  bar.append(run, edit, stop, reset, status);
  block.append(editor, bar);
  stop.hidden = reset.hidden = true;

  const fit = () => (editor.rows = editor.value.split("\n").length + 1);
  function showEditor(editing) {
    editor.hidden = !editing;
    listing.hidden = edit.hidden = editing;
    fit();
  }

  let turn = 0; // so that a run which was cut short cannot report over a later state
  async function start() {
    stopRunning?.();
    const mine = ++turn;
    printed.textContent = "";
    stop.hidden = reset.hidden = false;
    status.textContent = worker ? "Running…" : "Loading Python…";
    const remark = await execute(editor.value, ({ text, started }) => {
      if (started) status.textContent = "Running…";
      else printed.append(text);
    });
    if (mine !== turn) return;
    if (document.activeElement === stop) run.focus();
    [status.textContent, stop.hidden] = [remark, true];
  }

  run.addEventListener("click", start);
  stop.addEventListener("click", () => stopRunning?.());
  edit.addEventListener("click", () => {
    showEditor(true);
    reset.hidden = false;
    editor.focus();
  });
  reset.addEventListener("click", () => {
    if (!stop.hidden) stopRunning?.();
    turn += 1;
    [editor.value, printed.textContent, status.textContent] = [source, built, ""];
    showEditor(false);
    stop.hidden = reset.hidden = true;
    run.focus();
  });
  editor.addEventListener("input", fit);
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) start();
  });
}

document.querySelectorAll(".runnable").forEach(enhance);
