import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { expect, test } from "@playwright/test";

import { Playground } from "../browser/playground.ts";

const BUDGET_BYTES = 900_000;

test("all that the page downloads to open fits the budget, gzipped", async ({ page, context }) => {
  const files = new Set<string>();
  context.on("request", (request) => files.add(new URL(request.url()).pathname.slice(1) || "index.html"));
  const lab = new Playground(page);
  await lab.open();
  expect(files).toContain("worker.wasm");
  const sizes = [...files].map((file) => gzipSync(readFileSync(`pkg/${file}`), { level: 9 }).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(BUDGET_BYTES);

  await lab.button("Insert a row").click();
  await lab.skip();
  expect(files).not.toContain("worker-rest.wasm");
});

for (const [outage, times, advice] of [
  ["once", 1, "A part of Ringlab did not load"],
  ["at all", undefined, "Reload the page"],
] as const) {
  test(`if the engine's second half fails to load ${outage}, the page says so and loses nothing`, async ({ page, context }) => {
    const lab = new Playground(page);
    await lab.open();
    await context.route("**/worker-rest.wasm", (route) => route.fulfill({ status: 503 }), { times });
    await lab.button("Insert a row").click();
    await lab.skip();
    // Text that ends in a word would ask for completions, which could meet the outage first.
    await lab.run("DESCRIBE KEYSPACES;");
    await expect(page.getByRole("alert")).toContainText(advice);

    await context.unrouteAll();
    if (times === undefined) await lab.open();
    await lab.run("SELECT JSON count(*) FROM users;");
    await expect(lab.last).toContainText('{"count": 13}');
  });
}
