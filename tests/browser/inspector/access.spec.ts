// Every picture in both themes, on a phone, by keyboard and without motion.

import AxeBuilder from "@axe-core/playwright";
import type { Locator } from "@playwright/test";

import { expect, type Playground, test } from "../playground.ts";
import { insertPets, openPicture, PETS, picture, startCluster } from "./helpers.ts";

/** Leaves something to draw in every picture. */
const STORY = `CREATE TABLE other (k int PRIMARY KEY); INSERT INTO other (k) VALUES (1);
  ${PETS} ${insertPets("dog", "Rex", "Tom", "Bo")} nodetool -h all snapshot -t old ks
  ${insertPets("cat", "Tom")} DELETE FROM pets WHERE name = 'Rex'; nodetool -h all flush
  nodetool -h all compact
  ${insertPets("fish", "A name that is far too long to fit in any chip or column")}
  CONSISTENCY ALL
  SELECT * FROM pets WHERE name = 'Tom';`;

async function inEachPicture(lab: Playground, check: (open: Locator) => Promise<void>): Promise<void> {
  await startCluster(lab, 3, STORY);
  await lab.page.getByTestId("sstables").getByRole("button", { name: /^nb-/ }).click();
  await lab.page.getByTestId("sstables").getByRole("button", { name: "Tom", exact: true }).click();
  await picture(lab).locator("summary").first().click();
  await check(picture(lab));
  for (const title of ["Tombstones", "Snapshots", "Last read", "Compaction"]) await check(await openPicture(lab, title));
  for (const view of ["Strategy", "Side by side"]) {
    await picture(lab).getByRole("button", { name: view }).click();
    await expect(picture(lab).locator(".chart")).toHaveCount(3);
    await check(picture(lab));
  }
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in any picture in the ${colorScheme} theme`, async ({ lab, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await inEachPicture(lab, async () => {
      const axe = new AxeBuilder({ page }).include(".inspector").include(".picture");
      const { violations } = await axe.options({ rules: { "target-size": { enabled: true } } }).analyze();
      expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
    });
  });
}

test("on a phone each picture comes into view, and nothing sticks out", async ({ lab, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await inEachPicture(lab, async (open) => {
    await expect(open).toBeInViewport();
    for (const part of [open.locator(".picture-body"), page.locator(".inspector")]) {
      expect(await part.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
    }
  });
});

test("the keyboard opens a picture, and Escape returns to where it was", async ({ lab, page }) => {
  await lab.button("Snapshots").focus();
  await page.keyboard.press("Enter");
  await expect(picture(lab)).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(lab.button("Back to the ring")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(picture(lab)).toHaveCount(0);
  await expect(lab.button("Snapshots")).toBeFocused();
});

test("with reduced motion a merge stands still, and keeps every fact", async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await startCluster(lab, 1, `${PETS} ${insertPets("dog", "Tom")} nodetool flush\n${insertPets("cat", "Tom")} nodetool flush`);
  await lab.pause();
  await lab.button("Compact").click();
  await lab.stepUntil(picture(lab).locator(".merge-loser"));
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
  await expect(picture(lab).locator(".merge-row[data-key=Tom]")).toHaveText(/dog.*overwritten.*cat/);
});
