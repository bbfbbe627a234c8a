// `ringlab serve`, from a copy of the package that has a secret beside it.

import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import { expect, test } from "@playwright/test";

import { ringlab } from "./package.ts";

const servers: ChildProcess[] = [];
test.afterEach(() => {
  for (const server of servers.splice(0)) server.kill();
});

/** Gives the address that the server prints, which is the one that its socket has. */
async function serve(folder: string, ...options: string[]): Promise<URL> {
  const server = spawn(process.execPath, [join(folder, "cli.js"), "serve", "--port", "0", ...options]);
  servers.push(server);
  return new URL(/http:\S+/.exec(String(await once(server.stdout, "data")))?.[0] ?? "");
}

/** Unlike `fetch`, this sends the path exactly as it is. */
async function ask({ hostname, port }: URL, path: string): Promise<[number | undefined, string]> {
  const [response] = (await once(get({ hostname, port, path }), "response")) as [IncomingMessage];
  return [response.statusCode, await text(response)];
}

test("it listens on 127.0.0.1, or where --host says", async () => {
  expect((await serve("pkg")).hostname).toBe("127.0.0.1");
  test.skip(process.platform !== "linux", "Only Linux has more than one loopback address");
  const chosen = await serve("pkg", "--host", "127.0.0.2");
  expect([chosen.hostname, (await ask(chosen, "/"))[0]]).toEqual(["127.0.0.2", 200]);
  // To Node an empty host means every interface.
  expect(ringlab(["serve", "--host", ""]).stderr).toContain("--host takes an address");
});

test("it serves nothing outside its folder", async () => {
  const outside = test.info().outputPath();
  const folder = join(outside, "site");
  cpSync("pkg", folder, { recursive: true, dereference: true, filter: (file) => !file.endsWith(".wasm") });
  for (const name of ["site-private", "site/sub"]) mkdirSync(join(outside, name));
  for (const name of ["secret.txt", "site-private/index.html"]) writeFileSync(join(outside, name), "secret");
  writeFileSync(join(outside, "package.json"), '{"type": "module"}');
  writeFileSync(join(folder, "a b é.txt"), "public");
  symlinkSync("../secret.txt", join(folder, "link.txt"));
  symlinkSync("../site-private", join(folder, "linked"));
  symlinkSync("../../secret.txt", join(folder, "sub/index.html"));
  symlinkSync("a b é.txt", join(folder, "alias.txt"));

  const url = await serve(folder);
  const paths = [
    ...["/../secret.txt", "/sub/../../secret.txt", "/../site-private/", "/../site-private/index.html", "//../secret.txt"],
    ...["/%2e%2e/secret.txt", "/..%2fsecret.txt", "/%252e%252e/secret.txt", "/..%5csecret.txt", "/..\\secret.txt"],
    ...["/link.txt", "/link.txt/", "/linked/", "/linked/index.html", "/linked/../secret.txt", "/sub/", "/sub", "/sub/index"],
    ...[join(outside, "secret.txt"), "/index.html%00", "/%", "/%c0%ae%c0%ae/secret.txt"],
  ];
  for (const path of paths) expect([path, await ask(url, path)]).toEqual([path, [404, ""]]);
  for (const path of ["/a%20b%20%C3%A9.txt?x=/../y", "/alias.txt"]) expect(await ask(url, path)).toEqual([200, "public"]);
});
