// Starts the playground in the page's body.

import { mount } from "#wasm/page";

import { Host } from "./host.ts";
import { besideScript, Site } from "./site.ts";

const site = new Site(besideScript);
const host = new Host(site);
await site.page;
mount(document.body, host);
