// The tombstone picture.

import { expect, test } from "../playground.ts";
import { insertPets, openPicture, PETS, picture, press, startCluster } from "./helpers.ts";

test("each kind of tombstone stands over what it hides", async ({ lab }) => {
  const rows = [1, 2, 3, 4, 5].map((day) => `INSERT INTO log (k, day, v) VALUES ('a', ${day}, 'v${day}');`);
  await startCluster(lab, 1, `CREATE TABLE log (k text, day int, v text, tags set<text>, PRIMARY KEY (k, day));
    ${rows.join(" ")}
    UPDATE log SET tags = tags + {'t2'} WHERE k = 'a' AND day = 2;
    INSERT INTO log (k, day, v) VALUES ('b', 1, 'whole');
    nodetool flush
    DELETE v FROM log WHERE k = 'a' AND day = 1;
    DELETE tags FROM log WHERE k = 'a' AND day = 2;
    DELETE FROM log WHERE k = 'a' AND day = 3;
    DELETE FROM log WHERE k = 'a' AND day >= 4;
    DELETE FROM log WHERE k = 'b';`);
  const graves = (await openPicture(lab, "Tombstones")).locator(".grave", { hasText: "in the memtable" });
  const hidden = { cell: ["v1"], collection: ["t2"], row: ["v3"], range: ["v4", "v5"], partition: ["whole"] };
  for (const [kind, values] of Object.entries(hidden)) {
    const buried = graves.and(lab.page.locator(`[data-kind=${kind}]`)).locator(".buried");
    for (const value of values) await expect(buried).toContainText(value);
  }
});

test("a tombstone counts down, is blocked by an older file, and goes when both are merged", async ({ lab }) => {
  await startCluster(lab, 1, `${PETS} nodetool disableautocompaction
    ${insertPets("dog", "Rex", "Tom")} nodetool flush
    DELETE FROM pets WHERE name = 'Rex';`);
  const open = await openPicture(lab, "Tombstones");
  const grave = open.locator(".grave[data-key=Rex]");
  await press(lab, open, "Flush it to disk");
  await lab.run("sim wait 6d");
  await expect(grave).toContainText("gc_grace ends in 4 days");
  await expect(grave.locator(".grave-clock")).toHaveText(/^3d 23:59:\d\d$/);

  await press(lab, open, "Wait out gc_grace");
  await expect(grave).toHaveAttribute("data-stage", "blocked");
  await expect(grave).toContainText("nb-1 may hold older data for this key");

  await press(lab, open, "Merge all files");
  await expect(grave).toHaveCount(0);
  await expect(open.getByTestId("purged")).toContainText("Rex");
});

test("a clock jump opens the countdown, and the next request brings the ring back", async ({ lab, page }) => {
  await startCluster(lab, 1, `${PETS} DELETE FROM pets WHERE name = 'Rex';`);
  await lab.begin("sim wait 3d");
  await lab.stepUntil(picture(lab).locator(".grave", { hasText: "gc_grace ends in 7 days" }));
  await lab.submit(insertPets("cat", "Tom"));
  await expect(picture(lab)).toHaveCount(0);
  await expect(page.locator(".ring-picture")).toBeVisible();
});
