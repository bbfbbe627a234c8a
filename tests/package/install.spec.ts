import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { expect, test } from "@playwright/test";

import { Playground } from "../browser/playground.ts";

const TYPED = `
import "ringlab";
import { createCluster } from "ringlab/engine";
const [result] = await (await createCluster({ nodes: 1 })).run("SHOW VERSION");
const rows: (string | null)[][] | undefined = (await document.querySelector("ringlab-playground")!.run(result.text))[0].rows;
// @ts-expect-error: nodes is a number
await createCluster({ nodes: rows });
`;

test("installed from its tarball, the package serves the playground and has types", async ({ page }) => {
  const cwd = mkdtempSync(join(tmpdir(), "ringlab-"));
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, encoding: "utf8" }).trim();
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", run("npm", "pack", "--silent", resolve("pkg")));

  writeFileSync(join(cwd, "typed.ts"), TYPED);
  expect(run(resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "typed.ts")).toBe("");

  const server = spawn(join(cwd, "node_modules/.bin/ringlab"), ["serve", "--port", "0"], { cwd });
  try {
    const lab = new Playground(page);
    await lab.open(/http\S+/.exec(String(await once(server.stdout, "data")))?.[0]);
    await lab.run("DESCRIBE TABLES");
    await expect(lab.last).toContainText("users");
  } finally {
    server.kill();
    rmSync(cwd, { recursive: true });
  }
});
