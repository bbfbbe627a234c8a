// The column: commit log, memtable and SSTables.

import { expect, test } from "../playground.ts";
import { insertPets, PETS, picture, press, startCluster } from "./helpers.ts";

test("a write travels through the commit log and the memtable into a file", async ({ lab, page }) => {
  const [log, memtable, files] = [page.getByTestId("commit-log"), page.getByTestId("memtable"), page.getByTestId("sstables")];
  const rex = ".chip[data-key=Rex]";
  await startCluster(lab, 1, PETS);
  // Each animation stays at its start.
  await (await page.context().newCDPSession(page)).send("Animation.setPlaybackRate", { playbackRate: 0 });

  await lab.begin(insertPets("dog", "Rex"));
  await lab.stepUntil(memtable.locator(rex));
  await expect(log.locator(rex)).toBeVisible();
  const places = async (chip: typeof log) => chip.evaluate((element) => element.getBoundingClientRect().top);
  // It waits on its commit log entry until that has arrived.
  expect(Math.abs((await places(memtable.locator(rex))) - (await places(log.locator(rex))))).toBeLessThan(2);
  await lab.skip();

  await lab.button("Flush").click();
  await lab.stepUntil(files.locator(`.flushing ${rex}`));
  await expect(memtable.locator(rex)).toHaveCount(0);
  await expect(log.locator(rex)).toHaveCount(1);

  await lab.stepUntil(files.locator(`[data-file=nb-1] ${rex}`));
  await expect(log.locator(rex)).toHaveCount(0);
  await expect(files.getByRole("img", { name: /^Bloom filter of \d+ bits: [1-9]/ })).toBeVisible();
  await expect(files).toContainText("size-tiered · 1 of 4 to compact");
  await expect(lab.last).toContainText("nodetool -h node1 flush ks pets");
});

test("chips say what is live, overwritten, deleted and expiring", async ({ lab, page }) => {
  const state = (place: string, key: string) => page.getByTestId(place).locator(`.chip[data-key=${key}]`);
  await startCluster(lab, 1, `${PETS} ${insertPets("dog", "Rex", "Tom", "Bo")} nodetool flush
    ${insertPets("cat", "Tom")} DELETE FROM pets WHERE name = 'Rex';
    INSERT INTO pets (name) VALUES ('May') USING TTL 100;`);
  await expect(state("sstables", "Bo")).toHaveAttribute("data-state", "live");
  await expect(state("sstables", "Tom")).toHaveAttribute("data-state", "hidden");
  await expect(state("sstables", "Rex")).toHaveAttribute("data-state", "hidden");
  await expect(state("memtable", "Rex")).toHaveAttribute("data-state", "tombstone");
  await expect(state("memtable", "May")).toHaveAttribute("data-state", "expiring");
  await lab.run("sim wait 2m");
  await expect(state("memtable", "May")).toHaveAttribute("data-state", "expired");
});

test("the buttons act on the chosen node, and are unavailable while it is down", async ({ lab, page }) => {
  const column = page.locator(".inspector");
  await page.getByLabel("Node to look inside").selectOption("Stay on node4");
  await press(lab, column, "Stop");
  await expect(lab.last).toContainText("sim stop node4");
  await expect(lab.button("Flush")).toBeDisabled();
  await press(lab, column, "Start");
  await expect(lab.button("Flush")).toBeEnabled();
});

test("a file of 100,000 rows is a density that opens down to one cell", async ({ lab, page }) => {
  test.slow();
  await startCluster(lab, 1, `${PETS} sim load pets --rows 100000\nnodetool flush\nnodetool compact`);
  const file = page.getByTestId("sstables").locator(".sstable");
  await expect(file).toContainText("100,000 partitions");
  await expect(file.getByRole("img", { name: "Partitions by token" })).toBeVisible();

  await file.getByRole("button", { name: /^nb-/ }).click();
  await file.getByRole("button", { name: "Next" }).click();
  await expect(file).toContainText("25–48 of 100,000");
  await file.locator(".chip").first().click();
  await picture(lab).locator("[data-cell=kind] summary").click();
  await expect(picture(lab).locator("[data-cell=kind] dd").first()).toHaveText(/^\d{16}$/);
});

test("markup in keys, values and tags stays text", async ({ lab, page }) => {
  const markup = "<img src=x><b>&amp;";
  await startCluster(lab, 1, `${PETS} ${insertPets(markup, markup)} nodetool snapshot -t '<b>"x' ks`);
  await expect(page.getByTestId("snapshots")).toContainText('<b>"x');
  await page.getByTestId("sstables").getByRole("button", { name: markup }).click();
  await expect(picture(lab).locator("[data-cell=kind] .version")).toHaveText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});
