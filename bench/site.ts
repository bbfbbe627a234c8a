/** Serves the contestants on loopback, gzipped as a static host would. */

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const FOLDERS = ["/pkg/", "/target/bench/", "/node_modules/sql.js/", "/node_modules/@electric-sql/pglite/"];
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

/** `/` is an empty page. `sent` holds the size of each file served since the caller last cleared it. */
export async function serve() {
  const gzipped = new Map([["/", gzipSync("")]]);
  const sent = new Map<string, number>();
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "/", "http://127.0.0.1").pathname.replace(/^\/pkg\/$/, "/pkg/index.html");
    if (!gzipped.has(path) && FOLDERS.some((folder) => path.startsWith(folder)) && existsSync(`.${path}`)) {
      gzipped.set(path, gzipSync(readFileSync(`.${path}`), { level: 9 }));
    }
    const body = gzipped.get(path);
    if (!body) return void response.writeHead(404).end();
    sent.set(path, body.length);
    const type = TYPES[extname(path) || ".html"] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip" });
    if (link.slow) void link.carry(body, response);
    else response.end(body);
  });
  const link = new Link();
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/`, sent, link };
}

const BYTES_PER_MILLISECOND = 1250;
const ROUND_TRIP_MILLISECONDS = 40;
const CHUNK_BYTES = 16_384;

/** 10 Mbit/s and 40 ms, shared by all responses. Slowing the server slows a worker's requests too. */
class Link {
  slow = false;
  private freeAt = 0;

  async carry(body: Buffer, response: ServerResponse): Promise<void> {
    await setTimeout(ROUND_TRIP_MILLISECONDS);
    let due = performance.now();
    for (let start = 0; start < body.length; start += CHUNK_BYTES) {
      const chunk = body.subarray(start, start + CHUNK_BYTES);
      due = this.freeAt = Math.max(this.freeAt, due) + chunk.length / BYTES_PER_MILLISECOND;
      await setTimeout(Math.max(0, due - performance.now()));
      response.write(chunk);
    }
    response.end();
  }
}
