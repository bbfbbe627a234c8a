// The snapshot picture.

import { readFile } from "node:fs/promises";

import { expect, test } from "../playground.ts";
import { insertPets, openPicture, PETS, picture, press, startCluster } from "./helpers.ts";

const TWO_FILES = `${PETS} ${insertPets("dog", "Rex")} nodetool flush\n${insertPets("cat", "Tom")} nodetool flush`;

test("a snapshot is free at first, costs after a compaction, and gives the space back", async ({ lab, page }) => {
  await startCluster(lab, 1, TWO_FILES);
  const links = picture(lab);
  const held = async () => Number(await links.getByTestId("disk").getAttribute("data-snapshot-only"));
  await lab.pause();
  await lab.button("Snapshot").click();
  await lab.stepUntil(links.locator(".directory[data-tag=snap1]"));
  await expect(links.locator(".inode[data-names='2']")).toHaveCount(2);
  await expect(links.locator(".wires path")).toHaveCount(4);
  expect(await held()).toBe(0);

  await lab.run("nodetool compact");
  await openPicture(lab, "Snapshots");
  await expect(links.locator(".inode[data-retired=true]")).toHaveCount(2);
  await expect(links.locator(".inode[data-retired=false]")).toHaveCount(1);
  expect(await held()).toBeGreaterThan(0);
  await expect(page.locator(".snapshot")).toHaveAttribute("data-true-bytes", String(await held()));

  await press(lab, links, "Clear");
  await expect(links.locator(".inode")).toHaveCount(1);
  expect(await held()).toBe(0);
});

test("the snapshot that TRUNCATE takes restores the rows", async ({ lab }) => {
  await startCluster(lab, 1, `${TWO_FILES}\nTRUNCATE pets;`);
  const links = await openPicture(lab, "Snapshots");
  await expect(links.locator(".directory[data-tag^=truncated-]")).toBeVisible();
  await expect(links.locator(".inode[data-retired=false]")).toHaveCount(0);
  await press(lab, links, "Restore");
  await expect(links.locator(".inode[data-retired=false]")).toHaveCount(2);
  await lab.run("SELECT kind FROM pets WHERE name = 'Tom';");
  await expect(lab.last).toContainText("cat");
});

test("a downloaded snapshot loads into a new cluster, and a damaged one is refused", async ({ lab, page }) => {
  await startCluster(lab, 1, `${TWO_FILES}\nnodetool snapshot -t keep ks`);
  const links = await openPicture(lab, "Snapshots");
  const download = page.waitForEvent("download");
  await press(lab, links, "Download");
  const buffer = await readFile(await (await download).path());
  const load = async (bytes: Buffer) => {
    const file = { name: "my pets; (1).snapshot", mimeType: "application/octet-stream", buffer: bytes };
    const before = await lab.log.locator(".entry").count();
    await links.getByLabel("Load a snapshot file").setInputFiles(file);
    await expect(lab.log.locator(".entry")).not.toHaveCount(before);
    await lab.skip();
  };

  await startCluster(lab, 1, PETS);
  await load(buffer.subarray(0, -5));
  await expect(lab.last.locator(".problem")).toBeVisible();
  await expect(links.locator(".inode")).toHaveCount(0);

  await load(buffer);
  await press(lab, links.locator("[data-tag=keep]"), "Restore");
  await lab.run("SELECT kind FROM pets WHERE name = 'Rex';");
  await expect(lab.last).toContainText("dog");
});
