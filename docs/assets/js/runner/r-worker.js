// R, by webR.

import { WebR } from "../../webr/webr.js";
import { startR } from "./r.mjs";
import { serve } from "./serve.js";

serve(async () => {
  const reply = await fetch(new URL("run.R", import.meta.url));
  return startR(WebR, new URL("../../webr/", import.meta.url).href, await reply.text());
});
