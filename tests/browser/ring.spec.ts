// Other shapes of cluster, and other views of it.

import { expect, test } from "./playground.ts";

test("the cluster picker makes two datacenters of vnodes, each a ring", async ({ lab, page }) => {
  await lab.button("6 nodes · Murmur3").click();
  const choices = { Datacenters: "2", "Nodes per datacenter": "4", "Tokens per node": "256", Racks: "2" };
  for (const [name, value] of Object.entries(choices)) {
    await page.getByRole("combobox", { name, exact: true }).selectOption(value);
  }
  await lab.button("Create cluster").click();
  await lab.skip();
  await expect(lab.last).toContainText("sim cluster --dc dc1:4 --dc dc2:4 --tokens 256 --racks 2");
  await expect(page.locator(".datacenter")).toHaveText(["dc1", "dc2"]);
  await expect(page.locator("[data-datacenter=dc2] .share")).toHaveCount(4);
  await expect(page.locator(".rack")).toHaveCount(8);
  await expect(page.locator(".node-bar")).toContainText("in 256 ranges");

  await lab.button("Create a table").click();
  await lab.skip();
  await lab.button("Insert a row").click();
  await lab.stepUntil(page.locator(".hop"));
  await expect(page.locator(".token-pin")).toHaveCount(2);
  await expect(page.locator(".role", { hasText: "replica" })).toHaveCount(6);
});

test("the walk says why it skips a node", async ({ lab, page }) => {
  await lab.run(`sim cluster --nodes 4 --racks 3 --partitioner toy
    CREATE KEYSPACE k WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3};
    CREATE TABLE k.t (id int PRIMARY KEY);`);
  await lab.submit("INSERT INTO k.t (id) VALUES (90);");
  await lab.stepUntil(page.locator(".hop"));
  expect(await lab.replicas()).toEqual(["node4", "node2", "node3"]);
  await expect(lab.roleOf("node1")).toContainText("rack1 has a copy");
});

test("the ring unrolls to a line of nodes in token order", async ({ lab, page }) => {
  await lab.button("Line").click();
  await expect(page.locator(".axis-label")).toHaveText(["−2⁶³", "2⁶³−1"]);
  const centres = await page.locator(".node-disc").evaluateAll((discs) => discs.map((disc) => disc.getBoundingClientRect()));
  expect(new Set(centres.map(({ y }) => Math.round(y))).size).toBe(1);
  expect(centres.map(({ x }) => x)).toEqual(centres.map(({ x }) => x).toSorted((a, b) => a - b));
});

test("a thousand rows become a density", async ({ lab, page }) => {
  await lab.button("Insert 1,000").click();
  await lab.skip();
  await expect(lab.last).toContainText("sim load demo.users --rows 1000");
  await expect(page.locator(".partition")).toHaveCount(0);
  expect(await page.locator(".density").count()).toBeGreaterThan(20);
});

test("ranges move to a node that joins, and from one that leaves", async ({ lab, page }) => {
  await lab.submit("sim add");
  await lab.stepUntil(page.locator(".pending[data-owner=node7]"));
  await expect(lab.roleOf("node7")).toContainText("joining");
  await lab.skip();
  await expect(page.locator(".pending")).toHaveCount(0);
  await expect(page.locator(".range[data-owner=node7]")).toHaveAttribute("d", /^M/);

  await lab.run("nodetool -h node2 decommission");
  await expect(page.locator(".ring-picture .node")).toHaveCount(6);
  await expect(lab.node("node2")).toHaveCount(0);
});
