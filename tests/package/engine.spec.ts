import { expect, test } from "@playwright/test";

import { type Engine, importEngine, SCHEMA } from "./package.ts";

const QUERY = "INSERT INTO t (k) VALUES (1); SELECT k, v FROM t;";

test("gives one result for each command, and goes on after an error", async () => {
  const cluster = await (await importEngine()).createCluster();
  await cluster.run(SCHEMA);
  const [refused, inserted, selected] = await cluster.run(`SELECT nope FROM t; ${QUERY}`);
  expect(refused?.error).toMatchObject({ kind: "Invalid", message: "Undefined column name nope in table ks.t" });
  expect(inserted).toEqual({ input: "INSERT INTO t (k) VALUES (1);", text: "", warnings: [], error: null });
  expect(selected).toMatchObject({ columns: ["k", "v"], rows: [["1", null]], error: null });
});

test("clusters follow their options and share nothing", async () => {
  const { createCluster } = await importEngine();
  const startTime = Date.UTC(2020, 1, 29);
  const [first, second] = await Promise.all([createCluster({ nodes: 5, startTime }), createCluster()]);
  const [status, today] = await first.run("nodetool status\nSELECT currentDate() FROM system.local;");
  expect(status?.text.match(/^UN /gm)).toHaveLength(5);
  expect(today?.rows).toEqual([["2020-02-29"]]);
  await first.run(SCHEMA);
  expect((await second.run("USE ks;"))[0]?.error?.kind).toBe("Invalid");
});

test("rejects bad options and arguments", async () => {
  const { createCluster } = await importEngine();
  await expect(createCluster({ nodes: 0 })).rejects.toThrow(/node/);
  await expect(createCluster({ node: 3 } as object)).rejects.toThrow(/unknown field `node`/);
  const cluster = await createCluster();
  await expect(cluster.run(7 as never)).rejects.toThrow(TypeError);
  cluster.close();
  await expect(cluster.run("HELP")).rejects.toThrow("closed");
});

test("runs in a browser from a sub-path", async ({ page }) => {
  await page.route("**/some/where/*", (route) => {
    const file = route.request().url().split("/").at(-1);
    return route.fulfill(file ? { path: `pkg/${file}` } : { contentType: "text/html", body: "" });
  });
  await page.goto("some/where/");
  const rows = await page.evaluate(async (script) => {
    const { createCluster } = (await import(new URL("engine.js", location.href).href)) as Engine;
    return (await (await createCluster()).run(script)).at(-1)?.rows;
  }, SCHEMA + QUERY);
  expect(rows).toEqual([["1", null]]);
});
