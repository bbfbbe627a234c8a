// A read file by file, and a row across its replicas.

import { expect, test } from "../playground.ts";
import { insertPets, openPicture, PETS, picture, startCluster } from "./helpers.ts";

test("a read says why it opened or skipped each file", async ({ lab, page }) => {
  await startCluster(lab, 1, `${PETS} ${insertPets("dog", "Rex")} nodetool flush
    ${insertPets("cat", "Rex")} nodetool flush
    ${insertPets("cat", "Tom", "Kit", "Bo", "Ace", "Pip", "Max", "Sky", "Jet", "Fay", "Gus")} nodetool flush`);
  await lab.begin("SELECT kind FROM pets WHERE name = 'Rex';");
  await lab.stepUntil(page.locator(".file-verdict"));
  await expect(page.locator(".sstable[data-file=nb-3]")).toContainText("Skipped: its Bloom filter says no");
  await lab.skip();

  const probes = (await openPicture(lab, "Last read")).locator(".probe[data-file]");
  await expect(probes).toHaveText([/nb-3.*Bloom filter says no/, /nb-2.*Read:/, /nb-1.*already answered/]);
  await expect(probes.first().locator(".tested")).toHaveAttribute("d", /^M/);
});

test("a read wades through deleted rows to reach a live one", async ({ lab }) => {
  const jobs = [1, 2, 3, 4].map((id) => `INSERT INTO queue (k, id) VALUES (1, ${id});`);
  const done = [1, 2, 3].map((id) => `DELETE FROM queue WHERE k = 1 AND id = ${id};`);
  await startCluster(lab, 1, `CREATE TABLE queue (k int, id int, PRIMARY KEY (k, id));
    ${jobs.join(" ")} nodetool flush
    ${done.join(" ")} SELECT * FROM queue WHERE k = 1 LIMIT 1;`);
  const read = await openPicture(lab, "Last read");
  await expect(read.locator(".wade")).toHaveText([/passed over/, /passed over/, /passed over/, /live$/]);
  await expect(read.locator(".figures")).toContainText("3 tombstones counted");
});

const NODE3_AWAY = `sim set hinted_handoff_enabled false
  ${PETS} ${insertPets("dog", "Rex")} nodetool -h all flush
  sim stop node3`;

test("replicas stand side by side, with the winner and the stale copy marked", async ({ lab, page }) => {
  await startCluster(lab, 3, `${NODE3_AWAY}
    UPDATE pets USING TTL 3600 SET kind = 'wolf' WHERE name = 'Rex'; sim start node3`);
  await page.getByTestId("sstables").getByRole("button", { name: "Rex" }).click();
  const kind = (node: string) => picture(lab).locator(`[data-cell=kind] [data-node=${node}]`);
  await expect(kind("node1").locator("[data-wins=true]")).toContainText("wolf");
  await expect(kind("node3")).toHaveAttribute("data-differs", "true");
  await kind("node3").locator("summary").click();
  await expect(kind("node3").locator("dd").last()).toHaveText(/a newer version is in the memtable on node[12]/);
  await kind("node1").locator("[data-wins=true] summary").click();
  await expect(kind("node1").getByText("1 hour", { exact: true })).toBeVisible();

  await lab.run("CONSISTENCY ALL\nSELECT * FROM pets WHERE name = 'Rex';");
  await expect(picture(lab).locator(".agreement")).toHaveAttribute("data-state", "agree");
});

test("a replica that missed a delete is named before the row comes back", async ({ lab }) => {
  await startCluster(lab, 3, `${NODE3_AWAY}\nDELETE FROM pets WHERE name = 'Rex'; nodetool -h node1 flush`);
  const replicas = await openPicture(lab, "Replicas");
  await replicas.getByRole("button", { name: "Rex" }).click();
  await expect(replicas.locator(".agreement")).toContainText("node3 missed a delete");

  await lab.run("sim start node3\nnodetool -h all flush\nsim wait 11d\nnodetool -h all compact");
  await expect(replicas.locator("[data-cell=kind] td[data-node=node3] [data-wins=true]")).toContainText("dog");
  await expect(replicas.locator("[data-cell=kind] td[data-node=node1]")).toHaveText("missing");
});
