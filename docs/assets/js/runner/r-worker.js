// R, by webR.

import { WebR } from "../../webr/webr.js";
import { startR } from "./r.mjs";
import { serve } from "./serve.js";

// webR has no option for the script that its worker runs.
self.Worker = class extends Worker {
  constructor() {
    super(new URL("webr-watched.js", import.meta.url));
  }
};

serve(async () => {
  const reply = await fetch(new URL("run.R", import.meta.url));
  return startR(WebR, new URL("../../webr/", import.meta.url).href, await reply.text());
});
