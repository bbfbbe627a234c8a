import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { expect, test } from "@playwright/test";

import { Playground } from "../browser/playground.ts";

const BUDGET_BYTES = 900_000;

test("all that the page downloads to open, insert and read fits the budget, gzipped", async ({ page, context }) => {
  const files = new Set<string>();
  context.on("request", (request) => files.add(new URL(request.url()).pathname.slice(1) || "index.html"));
  const lab = new Playground(page);
  await lab.open();
  for (const button of ["Insert a row", "Read rows"]) {
    await lab.button(button).click();
    await lab.skip();
  }
  expect(files).toContain("worker.wasm");
  const sizes = [...files].map((file) => gzipSync(readFileSync(`pkg/${file}`), { level: 9 }).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(BUDGET_BYTES);

  await lab.run("DESCRIBE KEYSPACES");
  expect(files).toContain("worker-rest.wasm");
});
