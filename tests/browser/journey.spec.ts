// What a newcomer does first, checked by what is drawn.

import { expect, test } from "./playground.ts";

test("a tombstone is purged after eleven days, while a snapshot keeps the old files", async ({ lab, page }) => {
  const files = page.getByTestId("sstables").locator(".sstable");
  const tombstone = files.locator(".chip[data-key=Rex][data-state=tombstone]");
  const snapshot = page.getByTestId("snapshots").locator(".snapshot");
  const press = async (name: string) => {
    await lab.button(name).click();
    await lab.skip();
  };

  await lab.run("CREATE TABLE pets (name text PRIMARY KEY, kind text);");
  await expect(page.getByLabel("Table to watch")).toHaveValue(/^demo\.pets/);
  const names = ["Rex", "Tom", "Kit", "Bo", "Ace", "Pip", "Max", "Sky", "Jet", "Fay", "Gus", "Ivy", "Leo", "Mo"];
  await lab.run(names.map((name) => `INSERT INTO pets (name, kind) VALUES ('${name}', 'dog');`).join("\n"));
  await expect(page.locator(".partition")).toHaveCount(names.length);

  await lab.begin("DELETE FROM pets WHERE name = 'Rex';");
  await lab.stepUntil(page.locator(".role", { hasText: "replica 3" }));
  const [replica = ""] = await lab.replicas();
  await lab.skip();
  await lab.node(replica).click();
  await expect(page.locator(".partition.dead")).toHaveAttribute("data-key", "Rex");
  await expect(page.getByTestId("memtable").locator(".chip[data-key=Rex]")).toHaveAttribute("data-state", "tombstone");

  await press("Flush");
  await expect(tombstone).toHaveCount(1);
  const oldFiles = await files.evaluateAll((all) => all.map((file) => file.getAttribute("data-file")));

  await press("Snapshot");
  await expect(snapshot).toHaveAttribute("data-true-bytes", "0");

  await press("+11 days");
  await expect(page.getByRole("timer")).toContainText("day 11");
  await expect(tombstone).toHaveCount(1);

  await press("Compact");
  await expect(files).toHaveCount(1);
  await expect(files.locator(".chip[data-state=live]").first()).toBeVisible();
  await expect(files.locator(".chip[data-key=Rex]")).toHaveCount(0);
  for (const file of oldFiles) {
    await expect(files.and(page.locator(`[data-file="${file}"]`))).toHaveCount(0);
    await expect(snapshot.locator(`[data-file="${file}"]`)).toHaveAttribute("data-retired", "true");
  }
  expect(Number(await snapshot.getAttribute("data-true-bytes"))).toBeGreaterThan(0);
});

test("an insert travels from key to token to replicas, with a sentence for each step", async ({ lab, page }) => {
  await expect(page.locator(".ring-picture .node")).toHaveCount(6);
  await lab.begin("INSERT INTO users (name) VALUES ('Jürgen');");

  await lab.stepUntil(page.locator(".token"));
  await expect(page.locator(".token-whole .token-value")).toHaveText("-4493672690435502724");
  await expect(lab.caption).toContainText("Jürgen");

  await lab.stepUntil(page.locator(".hop"));
  expect(await lab.replicas()).toEqual(["node3", "node4", "node5"]);
  await expect(page.locator(".hop")).toHaveCount(3);
  await lab.button("Why?").click();
  await expect(page.locator(".caption-why")).toContainText("clockwise");

  await lab.stepUntil(page.getByRole("button", { name: /^Drop the write/ }));
  await lab.stepUntil(page.locator(".tally[data-state=met]"));
  await lab.stepUntil(page.locator(".client.answered"));
  await expect(page.locator(".partition[data-key=Jürgen]")).toBeVisible();

  await lab.button("Trace").click();
  await expect(page.locator(".trace-label", { hasText: "write" })).toHaveCount(3);
});

test("pressing Insert a row again and again leads to flushes, then a compaction", async ({ lab, page }) => {
  test.slow();
  await lab.speed("16×");
  const seen = await page.evaluateHandle(() => {
    const words = new Set<string | null>();
    const note = () => document.querySelectorAll(".role-work").forEach((label) => words.add(label.textContent));
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
    return words;
  });
  const drawn = () => seen.evaluate((words) => [...words]);
  for (let presses = 0; presses < 30 && !(await drawn()).includes("compacted"); presses++) {
    await lab.button("Insert a row").click();
    await lab.idle();
  }
  await expect(lab.last).toContainText("INSERT INTO");
  const work = (await drawn()).filter((word) => word === "flushing" || word === "compacting" || word === "compacted");
  expect(work).toEqual(["flushing", "compacting", "compacted"]);
});
