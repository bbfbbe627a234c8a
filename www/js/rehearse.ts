// Part of the build. Plays a visit on an engine that notes each function it enters, and prints those.

import { readFileSync } from "node:fs";

import { initSync, Playground, rehearse } from "#wasm/worker";

const [wasm = ""] = process.argv.slice(2);
const exports = initSync({ module: readFileSync(wasm) });
rehearse(new Playground());
for (const [name, flag] of Object.entries(exports)) {
  if (flag instanceof WebAssembly.Global && name.startsWith("ran ") && flag.value) console.log(name.slice(4));
}
