// The same seed and script must give the same results and the same state, natively and in wasm.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import type { CommandResult } from "../../js/engine.ts";
import { importEngine } from "./package.ts";

function rough(seed: number, partitioner: string, compaction: string): string {
  return `
sim cluster --nodes 5 --tokens 4 --seed ${String(seed)} --partitioner ${partitioner}
sim set size_scale 100000
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
USE ks;
CREATE TABLE t (k text, c int, v double, PRIMARY KEY (k, c)) WITH compaction = {'class': '${compaction}'};
CONSISTENCY QUORUM
sim load t --rows 300 --workload delete-heavy
sim crash node2
sim load t --rows 100 --skew 0.5 --concurrency 4
sim start node2
nodetool -h all flush
sim wait 11d
SELECT k, c, exp(v), log(v), uuid(), now(), writetime(v) FROM t;
nodetool tablestats ks
sim hash
`;
}

async function expectSameOnBoth(script: string): Promise<CommandResult[]> {
  const cargo = ["run", "--quiet", "--example", "run", "--", "--json", "-"];
  const output = execFileSync("cargo", cargo, { input: script, encoding: "utf8", maxBuffer: Infinity });
  const native = JSON.parse(output) as CommandResult[];
  const wasm = await (await (await importEngine()).createCluster()).run(script);
  expect(wasm).toHaveLength(native.length);
  const first = wasm.findIndex((result, index) => JSON.stringify(result) !== JSON.stringify(native[index]));
  expect(wasm[first]).toEqual(native[first]);
  return wasm;
}

// The native example may need compiling first.
test.setTimeout(600_000);

test("loads, crashes and compactions end in the same state", async () => {
  const results = await expectSameOnBoth(
    rough(1, "murmur3", "SizeTieredCompactionStrategy") +
      rough(2, "murmur3", "SizeTieredCompactionStrategy") +
      rough(3, "random", "UnifiedCompactionStrategy") +
      rough(4, "byteordered", "LeveledCompactionStrategy"),
  );
  expect(results.filter((result) => result.error)).toEqual([]);
  const hashes = results.filter((result) => result.input === "sim hash").map((result) => result.text);
  expect(new Set(hashes).size).toBe(4);
});

test("every conformance script gives the same results", async () => {
  const files = readdirSync("tests/conformance", { recursive: true, encoding: "utf8" });
  const scripts = files.filter((file) => file.endsWith(".cql")).map((file) => `tests/conformance/${file}`);
  expect(scripts).not.toHaveLength(0);
  const sources = scripts.map((file) => `sim cluster --nodes 1\n${readFileSync(file, "utf8")}\nsim hash\n`);
  await expectSameOnBoth(sources.join(""));
});
