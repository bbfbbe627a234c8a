// A plain static host on loopback, for tests that need another origin, a sub-path or a new release.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import sirv from "sirv";

export interface StaticHost {
  /** With a slash at the end. */
  url: string;
  /** The path of each request so far. */
  requests: string[];
  close(): void;
}

export async function hostFolder(folder: string, headers: Record<string, string> = {}): Promise<StaticHost> {
  const [requests, files] = [[] as string[], sirv(folder, { dev: true })];
  const server = createServer((request, response) => {
    requests.push(request.url ?? "");
    response.setHeaders(new Headers(headers));
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
