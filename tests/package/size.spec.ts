import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { expect, test } from "@playwright/test";

const BUDGET_BYTES = 900_000;

test("all that the page downloads fits the budget, gzipped", async ({ page, context }) => {
  const files = new Set<string>();
  context.on("request", (request) => files.add(new URL(request.url()).pathname.slice(1) || "index.html"));
  await page.goto("./");
  await expect(page.locator(".ringlab")).toHaveAttribute("data-busy", "false");
  expect(files).toContain("worker.wasm");
  const sizes = [...files].map((file) => gzipSync(readFileSync(`pkg/${file}`), { level: 9 }).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(BUDGET_BYTES);
});
