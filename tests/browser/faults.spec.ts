// Breaking the cluster by pointing, and the pictures of its mending.

import { expect, test } from "./playground.ts";

test("a rack and a datacenter have power switches, and a crack parts two sites", async ({ lab, page }) => {
  await lab.run("sim cluster --dc east:4 --dc west:2 --racks 2");
  const down = () => page.locator("[data-node]:has(.down)").evaluateAll((nodes) => nodes.map((node) => node.dataset.node));
  const press = async (name: string, command: string) => {
    await lab.button(name).click();
    await lab.skip();
    await expect(lab.last).toContainText(command);
  };
  await lab.button("Stop rack2 of east").hover();
  await expect(page.locator(".pointed")).toHaveCount(2);
  await press("Stop rack2 of east", "sim stop --dc east --rack rack2");
  expect(await down()).toEqual(["node2", "node4"]);
  await press("Stop west", "sim stop --dc west");
  expect(await down()).toEqual(["node2", "node4", "node5", "node6"]);
  await press("Start west", "sim start --dc west");
  await press("Cut off east", "sim split node1,node2,node3,node4");
  expect((await page.locator(".split-crack").getAttribute("d"))?.match(/M/g)).toHaveLength(1);
});

test("a node is cut off, hints wait for it, and healing delivers them", async ({ lab, page }) => {
  await lab.node("node5").click();
  await lab.button("More for node5").click();
  await lab.button("Cut off").click();
  await lab.skip();
  await expect(lab.last).toContainText("sim split node5");
  await expect(page.locator(".side-name")).toHaveText(["B", "B", "B", "B", "A", "B"]);
  await expect(page.locator(".split:not(.noticed)")).toHaveCount(1);

  await lab.run("sim wait 30s\nsim coordinator node2\nUPDATE users SET city = 'Rome' WHERE name = 'Leon';");
  await expect(page.locator(".split.noticed")).toHaveCount(1);
  await expect(page.locator(".hints[data-holder=node2][data-target=node5] .hints-count")).toHaveText("1");

  await lab.button("Heal the network").click();
  await lab.skip();
  await expect(page.locator(".split")).toHaveCount(0);
  await lab.begin("sim wait 1m");
  await lab.stepUntil(page.getByRole("button", { name: "Drop the hint from node2 to node5" }));
  await expect(lab.roleOf("node2")).toContainText("delivers 1 hint");
  await lab.skip();
  await expect(page.locator(".hints")).toHaveCount(0);
});

test("a repair's Merkle trees lead to the leaf that differs", async ({ lab, page }) => {
  await lab.run(`sim set hinted_handoff_enabled false
    sim stop node5
    UPDATE users SET city = 'Rome' WHERE name = 'Leon';
    sim start node5`);
  await lab.begin("nodetool -h node5 repair -pr -full demo");
  await lab.stepUntil(page.locator(".hash.differs"));
  await expect(page.locator(".tree[data-node=node5]")).toHaveCount(1);
  await expect(page.locator(".leaf.differs")).toHaveCount(1);
  const levels = Math.log2(await page.locator(".leaf").count()) + 1;
  expect(levels).toBeGreaterThan(1);
  await expect(page.locator(".hash.differs")).toHaveCount(2 * levels);
  await lab.stepUntil(page.locator(".stream"));
});

test("any request in the console opens as a sequence diagram", async ({ lab, page }) => {
  await lab.run("UPDATE users SET city = 'Rome' WHERE name = 'Leon' IF EXISTS;\nSELECT * FROM users WHERE name = 'Ida';");
  const update = lab.log.locator(".entry", { hasText: "IF EXISTS" });
  await update.hover();
  await update.getByRole("button", { name: "trace" }).click();
  const labels = page.locator(".trace-label");
  for (const verb of ["prepare", "promise", "propose", "accept", "commit"]) {
    await expect(labels.filter({ hasText: verb })).toHaveCount(3);
  }
  await expect(page.locator(".lane-name").first()).toHaveText("client");

  await lab.run("CONSISTENCY ONE\nSELECT * FROM users WHERE name = 'Ida';");
  await expect(labels).toHaveText(["query", "read", "data", "result"]);

  // The tab shows a request that was skipped, too.
  await lab.button("Ring").click();
  await lab.run("DELETE FROM users WHERE name = 'Ida';");
  await lab.button("Trace").click();
  await expect(labels.filter({ hasText: "delete" })).toHaveCount(3);
});

test("a busy key shows as a hot spot on its replicas, and ordered keys pile up", async ({ lab, page }) => {
  await lab.button("Load").click();
  await expect(page.locator(".verdict")).toContainText("No hot spot");
  await lab.run("sim set size_scale 1\nsim load users --rows 1500 --skew 0.9");
  const served = page.getByRole("list", { name: "Reads and writes served" });
  await expect(served.locator(".hot")).toHaveCount(3);
  await expect(page.locator(".verdict")).toContainText("A busy key stays on its replicas");

  await lab.button("By partitioner").click();
  await expect(page.locator(".spread-column")).toHaveCount(3);
  const counts = (name: string) =>
    page.locator(`[data-partitioner=${name}] .bar`).evaluateAll((bars) => bars.map((bar) => Number(bar.dataset.value)));
  const [hashed, ordered] = [await counts("murmur3"), await counts("byteordered")];
  const sum = (values: number[]) => values.reduce((a, b) => a + b);
  expect(sum(ordered)).toBe(sum(hashed));
  expect(Math.max(...hashed) / sum(hashed)).toBeLessThan(0.3);
  expect(Math.max(...ordered) / sum(ordered)).toBeGreaterThan(0.6);
});
