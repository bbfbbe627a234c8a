// Starts the playground in the page's body.

import init, { mount } from "#wasm/page";

import { Host } from "./host.ts";

// The host starts its worker at once, so the two wasm files load side by side.
const host = new Host(new URL("worker.js", import.meta.url));
await init({ module_or_path: new URL("page.wasm", import.meta.url) });
mount(document.body, host);
