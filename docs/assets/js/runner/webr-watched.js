// webR's own worker, made to report a file that fails to load. Alone, it waits for ever.

onunhandledrejection = ({ reason }) => reportError(reason);
importScripts("../../webr/webr-worker.js");
