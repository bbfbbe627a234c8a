// The hosted page.

import { besideScript, Site } from "./site.ts";
import { startPage } from "./start.ts";

await startPage(new Site(besideScript));

// Browsers allow no service worker on plain HTTP, except from this computer.
if (isSecureContext) await navigator.serviceWorker.register(besideScript("service-worker.js"));
