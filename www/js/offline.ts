// Starts the playground of `ringlab-offline.html`, which carries every file inside it.

import { Site } from "./site.ts";
import { startPage } from "./start.ts";

/** Each file's name and its bytes in base64. The build writes it into the page. */
declare const RINGLAB_FILES: Record<string, string>;

const urls = new Map<string, string>();
for (const [file, base64] of Object.entries(RINGLAB_FILES)) {
  const blob = await (await fetch(`data:application/octet-stream;base64,${base64}`)).blob();
  urls.set(file, URL.createObjectURL(file.endsWith(".js") ? new Blob([blob], { type: "text/javascript" }) : blob));
}

await startPage(new Site((file) => urls.get(file) ?? new URL(file, location.href).href));
