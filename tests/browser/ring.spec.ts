// Other shapes of cluster, and other views of it.

import { expect, test } from "./playground.ts";

test("the designer makes two datacenters of vnodes, each a ring", async ({ lab, page }) => {
  await lab.button("6 nodes · Murmur3").click();
  await page.getByRole("combobox", { name: "Nodes", exact: true }).selectOption("4 nodes");
  await lab.button("Add a datacenter").click();
  await page.getByRole("combobox", { name: "Tokens per node" }).selectOption("256");
  await page.getByRole("combobox", { name: "Racks in each" }).selectOption("2");
  await lab.button("Create cluster").click();
  await lab.skip();
  await expect(lab.last).toContainText("sim cluster --dc dc1:4 --dc dc2:4 --tokens 256 --racks 2");
  await expect(page.locator(".datacenter")).toHaveText(["dc1", "dc2"]);
  await expect(page.locator("[data-datacenter=dc2] .share")).toHaveCount(4);
  await expect(page.locator(".rack")).toHaveCount(8);
  await expect(page.locator(".node-bar")).toContainText("in 256 ranges");

  await lab.button("Create a table").click();
  await lab.skip();
  await lab.pause();
  await lab.button("Insert a row").click();
  await lab.stepUntil(page.locator(".hop"));
  await expect(page.locator(".token-pin")).toHaveCount(2);
  await expect(page.locator(".role", { hasText: "replica" })).toHaveCount(6);
});

test("the walk says why it skips a node", async ({ lab, page }) => {
  await lab.run(`sim cluster --nodes 4 --racks 3 --partitioner toy
    CREATE KEYSPACE k WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3};
    CREATE TABLE k.t (id int PRIMARY KEY);`);
  await lab.begin("INSERT INTO k.t (id) VALUES (90);");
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
  const bars = await page.locator(".density").evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));
  expect(bars.join("").split("M").length).toBeGreaterThan(20);
});

test("ranges move to a node that joins, and from one that leaves", async ({ lab, page }) => {
  await lab.begin("sim add");
  await lab.stepUntil(page.locator(".pending[data-owner=node7]"));
  await expect(lab.roleOf("node7")).toContainText("joining");
  await lab.stepUntil(page.locator(".stream[data-to=node7]"));
  await expect(page.locator(".stream-ranges")).toHaveAttribute("d", /^M/);
  await expect(page.locator(".role", { hasText: "streams to node7" })).toHaveCount(1);
  await lab.skip();
  await expect(page.locator(".pending, .stream")).toHaveCount(0);
  await expect(page.locator(".range[data-owner=node7]")).toHaveAttribute("d", /^M/);

  await lab.node("node2").click();
  await lab.button("More for node2").click();
  await lab.button("Decommission").click();
  await lab.skip();
  await expect(lab.last).toContainText("nodetool -h node2 decommission");
  await expect(page.locator(".side")).not.toContainText("node2");
  await expect(page.locator(".ring-picture .node")).toHaveCount(6);
  await expect(lab.node("node2")).toHaveCount(0);
});

test("the designer takes chosen tokens, and a name stays one word", async ({ lab, page }) => {
  await lab.button("6 nodes · Murmur3").click();
  await lab.button("Toy ring").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Leon's; rack");
  await page.getByRole("combobox", { name: "Place tokens" }).selectOption("As I choose");
  await page.getByLabel("A token for each of the 4 nodes").fill("10, 30, 60 100");
  await lab.button("Create cluster").click();
  await lab.skip();
  await expect(page.locator(".ring")).toHaveAttribute("data-datacenter", "Leon's; rack");
  await expect(page.locator(".node-caption")).toHaveText(["10", "30", "60", "100"]);
});

test("one click builds the cluster that a keyspace expects, or adds to the one that it lives in", async ({ lab, page }) => {
  await lab.run("CREATE KEYSPACE k WITH replication = {'class': 'NetworkTopologyStrategy', 'West': 2, 'East': 4};");
  await expect(lab.last).toContainText("Unrecognized strategy option");
  await lab.button("Run it on a new, empty cluster with West, East").click();
  await lab.skip();
  await expect(lab.log).toContainText("sim cluster --dc West:3 --dc East:4");
  await expect(lab.last).toContainText("CREATE KEYSPACE k");
  await expect(lab.last.locator(".problem")).toHaveCount(0);

  await lab.run("ALTER KEYSPACE k WITH replication = {'class': 'NetworkTopologyStrategy', 'West': 2, 'North': 1};");
  await lab.button("Add North to this cluster").click();
  await lab.skip();
  await expect(lab.last.locator(".problem")).toHaveCount(0);
  await expect(page.locator(".datacenter")).toHaveText(["West", "East", "North"]);
});

test("a token moves by dragging its node, or by keyboard", async ({ lab, page }) => {
  await lab.run("sim cluster --nodes 4 --partitioner toy");
  const centre = async (name: string) => {
    const box = await lab.node(name).locator(".node-disc").boundingBox();
    return box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : { x: NaN, y: NaN };
  };
  const [right, bottom] = [await centre("node1"), await centre("node2")];
  await page.mouse.move(right.x, right.y);
  await page.mouse.down();
  // Token 25 is at three o'clock and 50 at six, so 40 is 54° on.
  const [radius, angle] = [right.x - bottom.x, (54 * Math.PI) / 180];
  await page.mouse.move(bottom.x + radius * Math.cos(angle), right.y + radius * Math.sin(angle), { steps: 3 });
  await expect(page.locator(".aim-token")).toHaveText("40");
  await expect(page.locator(".pending")).toHaveAttribute("data-owner", "node1");
  await page.mouse.up();
  await lab.skip();
  await expect(lab.last).toContainText("nodetool -h node1 move -- 40");
  await expect(page.locator(".node-caption")).toHaveText(["40", "50", "75", "100"]);

  await lab.node("node3").press("Enter");
  await lab.button("More for node3").press("Enter");
  await lab.button("Move its token").press("Enter");
  await expect(page.getByRole("slider", { name: "Token of node3" })).toBeFocused();
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await expect(page.locator(".node-bar")).toContainText("node3 would own 27%");
  await page.keyboard.press("Enter");
  await expect(lab.button("More for node3")).toBeFocused();
  await lab.skip();
  await expect(page.locator(".node-caption")).toHaveText(["40", "50", "77", "100"]);
});

test("48 nodes of 256 tokens are numbered and apart, on the ring and on the line", async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.run("sim cluster --nodes 48 --tokens 256");
  for (const view of ["Ring", "Line"]) {
    await lab.button(view).click();
    await expect(page.locator(".node-name")).toHaveText(Array.from({ length: 48 }, (_, index) => String(index + 1)));
    const discs = await page.locator(".node-disc").evaluateAll((all) => all.map((disc) => disc.getBoundingClientRect()));
    expect(Math.min(...discs.map(({ width }) => width))).toBeGreaterThan(16);
    const touching = discs.filter((a) => discs.some((b) => a !== b && Math.hypot(a.x - b.x, a.y - b.y) < a.width - 2));
    expect(touching).toEqual([]);
  }
  expect((await page.locator(".own-tokens").getAttribute("d"))?.match(/M/g)).toHaveLength(256);
});
