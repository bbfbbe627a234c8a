import { appendFileSync, copyFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { expect, test } from "@playwright/test";

import { hostFolder } from "./host.ts";
import { Playground } from "./playground.ts";

test.use({ serviceWorkers: "allow" });

/** DESCRIBE is in the half of the engine that loads on demand. */
async function expectWholeEngine(lab: Playground): Promise<void> {
  await lab.run("DESCRIBE TABLE demo.users");
  await expect(lab.last).toContainText("gc_grace_seconds = 864000");
}

test("the single file works from disk, alone, with the network off", async ({ page, context }, info) => {
  const copy = info.outputPath("my copy.html");
  copyFileSync("pkg/ringlab-offline.html", copy);
  await context.setOffline(true);
  const lab = new Playground(page);
  await lab.open(pathToFileURL(copy).href);
  await expectWholeEngine(lab);
});

test("the hosted page works offline after one visit, and picks up a new release", async ({ page }, info) => {
  const folder = info.outputPath("site/course/ringlab");
  cpSync("pkg", folder, { recursive: true });
  const host = await hostFolder(info.outputPath("site"));
  const lab = new Playground(page);
  const cachedRelease = () => page.evaluate(async () => navigator.serviceWorker.controller && (await caches.keys()).join());
  await lab.open(`${host.url}course/ringlab/`);
  await expect.poll(cachedRelease).toMatch(/ [0-9a-f]{8}$/);

  appendFileSync(`${folder}/main.js`, "\ndocument.title = 'The next release';");
  const script = readFileSync(`${folder}/service-worker.js`, "utf8");
  writeFileSync(`${folder}/service-worker.js`, script.replaceAll(/"[0-9a-f]{8}"/g, '"next"'));
  await page.reload();
  await expect(page).toHaveTitle("The next release");
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect.poll(cachedRelease).toMatch(/^[^,]* next$/);

  host.close();
  await page.reload();
  await lab.idle();
  await expect(page).toHaveTitle("The next release");
  await expectWholeEngine(lab);
});
