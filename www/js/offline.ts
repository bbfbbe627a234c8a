// Starts the playground of `ringlab-offline.html`, which carries every file inside it.

import { Site } from "./site.ts";
import { startPage } from "./start.ts";

/** Each file's name and its bytes in base64. The build writes it into the page. */
declare const RINGLAB_FILES: Record<string, string>;

function url(file: string): string {
  const base64 = RINGLAB_FILES[file];
  return base64 === undefined ? new URL(file, location.href).href : `data:application/octet-stream;base64,${base64}`;
}

// A worker from a data URL would have another origin, and could not be handed the compiled engine.
const worker = new Blob([await (await fetch(url("worker.js"))).blob()], { type: "text/javascript" });
await startPage(new Site(url, URL.createObjectURL(worker)));
