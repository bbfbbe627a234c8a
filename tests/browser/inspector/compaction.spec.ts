// The merge, the strategies' pictures and their comparison.

import { expect, test } from "../playground.ts";
import { insertPets, openPicture, PETS, picture, press, startCluster } from "./helpers.ts";

test("a compaction shows its inputs and why, then each cell's fate, then the swap", async ({ lab, page }) => {
  await startCluster(lab, 1, `${PETS} ${insertPets("dog", "Rex", "Tom", "Bo")} nodetool flush
    ${insertPets("cat", "Tom")} nodetool flush
    DELETE FROM pets WHERE name = 'Rex'; nodetool flush
    ${insertPets("fish", "Nemo")}`);
  const merge = picture(lab);
  const row = (key: string) => merge.locator(`.merge-row[data-key=${key}]`);
  await lab.pause();
  await lab.button("Flush").click();

  await lab.stepUntil(merge.locator("[aria-current]", { hasText: "Choose files" }));
  await expect(merge.getByTestId("compaction-reason")).toContainText("min_threshold is 4");
  await expect(merge.locator(".merge-file[data-file]")).toHaveCount(4);

  await lab.stepUntil(row("Tom"));
  await expect(row("Tom").locator(".merge-loser")).toContainText(/dog.*overwritten/);
  await expect(row("Tom").locator(".merge-output")).toContainText("cat");
  await expect(row("Rex").locator(".merge-loser")).toContainText(/dog.*hidden/);
  await expect(row("Rex").locator(".merge-output")).toContainText("Kept: gc_grace ends in 10 days");

  await lab.stepUntil(merge.locator("[data-finished=true]"));
  await expect(merge.locator(".merge-file[data-file]", { hasText: "deleted" })).toHaveCount(4);
  await expect(page.getByTestId("sstables").locator(".sstable")).toHaveAttribute("data-file", "nb-5");

  await lab.button("Back").click();
  await expect(page.getByTestId("sstables").locator(".sstable")).toHaveCount(4);
  await expect(merge.locator("[aria-current]")).toHaveText("Merge");
});

test("the last merge can be opened afterwards, with the tombstone that it purged", async ({ lab }) => {
  await startCluster(lab, 1, `${PETS} ${insertPets("dog", "Rex", "Tom")} nodetool flush
    DELETE FROM pets WHERE name = 'Rex'; nodetool flush
    sim wait 11d
    nodetool compact`);
  const merge = await openPicture(lab, "Compaction");
  await expect(merge.locator("[data-key=Rex] .merge-output")).toContainText("Purged: gc_grace has ended");
  await expect(merge.locator(".figures")).toContainText("1 tombstone purged");
});

const STRATEGIES = [
  { name: "size-tiered", options: "'SizeTieredCompactionStrategy'", shape: ".shelf .slab.vacant" },
  { name: "leveled", options: "'LeveledCompactionStrategy'", shape: ".group:has-text('L1') .lanes .slab" },
  { name: "time-window", options: "'TimeWindowCompactionStrategy'", shape: ".group + .group .shelf .slab" },
  { name: "unified", options: "'UnifiedCompactionStrategy'", shape: ".group:has-text('shards') .lanes .slab" },
];

for (const { name, options, shape } of STRATEGIES) {
  test(`the ${name} strategy has its own picture, and charts`, async ({ lab }) => {
    await startCluster(lab, 1, `sim set size_scale 40000
      CREATE TABLE t (k int PRIMARY KEY, v int) WITH compaction = {'class': ${options}};
      sim load t --rows 600
      sim wait 2d
      sim load t --rows 600 --workload overwrite`);
    const strategy = await openPicture(lab, "Compaction", "Strategy");
    await expect(strategy.locator(`[data-strategy=${name}]`).locator(shape).first()).toBeVisible();
    await expect(strategy.locator(".chart")).toHaveCount(3);
    expect(parseFloat(await strategy.locator("[data-measure=Write] .chart-value").innerText())).toBeGreaterThan(1);
  });
}

test("one workload runs under four strategies, and leveled writes more than size-tiered", async ({ lab }) => {
  test.slow();
  const comparison = await openPicture(lab, "Compaction", "Side by side");
  await comparison.getByLabel("Workload").selectOption("Append new rows");
  await press(lab, comparison, "Run under all four");
  await expect(lab.log.locator(".problem")).toHaveCount(0);
  await expect(comparison.locator(".rival h3")).toHaveText(["size-tiered", "leveled", "time-window", "unified"]);
  await expect(comparison.locator("[data-measure=Read] .series")).toHaveCount(4);
  const written = async (table: string) =>
    parseFloat(await comparison.locator(`[data-table=${table}] .rival-scores b`).nth(1).innerText());
  expect(await written("append_lcs")).toBeGreaterThan(await written("append_stcs"));
});
