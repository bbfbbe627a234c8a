/** A static server for one folder. */

import { realpathSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { join, sep } from "node:path";

import sirv from "sirv";

/** The file that a request names, if it really lies in `root` once every link is followed. */
function fileOf(root: string, url: string): string | undefined {
  try {
    const path = decodeURIComponent(url.split(/[?#]/)[0] ?? "");
    const file = realpathSync(join(root, path, path.endsWith("/") ? "index.html" : ""));
    return file.startsWith(root + sep) ? file : undefined;
  } catch {
    return undefined;
  }
}

export function folderServer(folder: string): Server {
  const root = realpathSync(folder);
  // `dev` looks for each file afresh, so that a rebuild shows on the next reload.
  const send = sirv(root, { dev: true, extensions: [] });
  return createServer((request, response) => {
    const file = fileOf(root, request.url ?? "/");
    if (file === undefined) {
      response.writeHead(404).end();
      return;
    }
    // What is sent is the file that was checked, however else the request could be read.
    request.url = encodeURI(file.slice(root.length).replaceAll(sep, "/"));
    // A tutorial on another origin may embed the playground.
    response.setHeader("Access-Control-Allow-Origin", "*");
    send(request, response);
  });
}
