// Each limit of docs/limits.md, met in a child process that has little memory and little time.
// Those of the page alone are met in tests/engine/limits.rs.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import type { CommandResult } from "../../js/engine.ts";
import { CLI } from "./package.ts";

const MIB = 1 << 20;
const WASM_PAGES_PER_MIB = 16;

const SETUP = `CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
USE ks;
CREATE TABLE t (k int, c int, v text, n varint, d decimal, s set<int>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v, n, d) VALUES (-1, 0, 'kept', 7, blobAsDecimal(0x88ca6c0001));
`;
const LOOK = "SELECT v FROM ks.t WHERE k = -1 AND c = 0;";

function list(count: number, item: (n: string) => string, separator = ", "): string {
  return Array.from({ length: count }, (_, n) => item(String(n))).join(separator);
}

const numbers = (count: number) => list(count, (n) => n);
const nested = (depth: number, open: string, middle: string, close: string) => open.repeat(depth) + middle + close.repeat(depth);

/** A limit's words, and console text whose last command goes past it. */
type Case = [limit: string, text: string];

const STATEMENTS = (): Case[] => [
  ["40 MiB in one command", `SELECT '${"a".repeat(40 * MIB)}' FROM t;`],
  ["10,000 words in one nodetool or sim command", `sim stop ${"node2 ".repeat(10_000)}`],
  ["2,000,000 words, values and signs in one statement", `UPDATE t SET s = {${"1,".repeat(1_000_000)}1} WHERE k = 1 AND c = 1;`],
  ["100 levels in an expression or a type", `SELECT ${nested(100_000, "(", "k", ")")} FROM t;`],
  ["100 levels in an expression or a type", `SELECT ${nested(98, "abs(", "k", ")")} FROM t; SELECT k${"+1".repeat(101)} FROM t;`],
  ["100 levels in an expression or a type", `CREATE TABLE u (k int PRIMARY KEY, v ${nested(10_000, "frozen<list<", "int", ">>")});`],
  ["1,000 options in one statement", `ALTER TABLE t WITH ${list(1_001, (n) => `a${n} = 1`, " AND ")};`],
  ["20,000 digits in a number", `UPDATE t SET n = ${"9".repeat(20_001)} WHERE k = -1 AND c = 0;`],
  ["20,000 digits in a number", "SELECT d + 1 FROM t;"],
  ["20,000 digits in a number", `SELECT ${list(90, () => `(varint)${"9".repeat(5_000)}`, " * ")} FROM t;`],
  ["16 MiB in a function's result", `SELECT ${nested(40, "toJson(", "v", ")")} FROM t;`],
  [
    "8 levels of maps as keys in JSON",
    `CREATE TABLE j (k int PRIMARY KEY, v ${nested(9, "frozen<map<", "int", ", int>>")});
    INSERT INTO j (k, v) VALUES (1, ${nested(9, "{", "1", ": 1}")}); SELECT JSON v FROM j;`,
  ],
  ["100,000 rows named by the IN lists of one statement", `DELETE FROM t WHERE k IN (-1, ${numbers(400)}) AND c IN (${numbers(400)});`],
  ["64 MiB of keys and values that IN lists multiply to", `UPDATE t SET s = {${numbers(20_000)}} WHERE k IN (${numbers(20_000)}) AND c = 1;`],
  [
    "64 MiB of keys and values that IN lists multiply to",
    `CREATE TABLE w (a text, b int, PRIMARY KEY ((a, b))); SELECT * FROM w WHERE a = '${"a".repeat(60_000)}' AND b IN (${numbers(90_000)});`,
  ],
  [
    "64 MiB of keys and values that IN lists multiply to",
    `BEGIN BATCH ${`DELETE FROM t WHERE k IN (${numbers(300)}) AND c IN (${numbers(300)});`.repeat(100)} APPLY BATCH;`,
  ],
  ["1 MiB in one box of the modeling lab", `sim explain SELECT '${"a".repeat(MIB)}' FROM t`],
  ["100 statements in one box of the modeling lab", `sim propose ${list(101, () => "SELECT * FROM t")}`],
];

const SCHEMAS = (): Case[] => [
  ["4,096 columns in a table, counting dropped ones", `CREATE TABLE u (${list(4_097, (n) => `a${n} int`)}, PRIMARY KEY (a0));`],
  ["1,000 parts in a type, counting those of the types inside it", `CREATE TYPE y (${list(1_001, (n) => `a${n} int`)});`],
  ["65,536 elements in a vector, counting those of the vectors inside it", "ALTER TABLE t ADD e vector<vector<int, 300>, 300>;"],
  [
    "1,000 indexes on a table",
    `CREATE TABLE u (${list(1_002, (n) => `a${n} int`)}, PRIMARY KEY (a1001)); ${list(1_001, (n) => `CREATE INDEX ON u (a${n});`, "")}`,
  ],
  ["1,000 tables in a keyspace, and as many types", list(999, (n) => `CREATE TABLE t${n} (k int PRIMARY KEY);`, "")],
  [
    "1,000 keyspaces",
    list(1_000, (n) => `CREATE KEYSPACE k${n} WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};`, ""),
  ],
];

const CLUSTERS = (): Case[] => [
  ["128 nodes, counting those that have left", "sim cluster --nodes 4000000000"],
  ["256 tokens on a node", "sim cluster --tokens 257"],
  ["1,000 statements in one sim parallel", "sim parallel 1001"],
  ["5,000,000 rows in one sim load or COPY FROM", "sim load t --rows 5000001"],
  ["100,000 writes in flight in one sim load", "sim load t --rows 1 --concurrency 100001"],
  ["1 MiB in a generated value", "sim load t --rows 1 --value-size 1048577"],
  ["1,024 MiB of generated values in one sim load", "sim load t --rows 1025 --value-size 1048576"],
  ["20,000 rows in one sstabledump", "sim load t --rows 20001\nnodetool flush\nsstabledump ks.t"],
  ["10,000,000 values in one result", `SELECT ${list(1_000, () => "k")} FROM t;`],
  ["256 MiB in one result", `UPDATE t SET v = '${"a".repeat(MIB)}' WHERE k = 1 AND c = 1; SELECT ${list(257, () => "v")} FROM t WHERE k = 1;`],
  ["year 3000", "sim wait 36500d\n".repeat(10)],
  [
    "200,000 replicas of ranges in one describering",
    `sim cluster --nodes 128 --tokens 16\n${SETUP.replace("3}", "128}")}nodetool describering ks`,
  ],
  ["128 nodes, counting those that have left", "sim add"],
];

const SCRIPTS = (folder = ""): Case[] => [
  ["1,000 words in one line of a shell, such as docker exec", `docker exec node1 nodetool ${"a ".repeat(1_000)}`],
  ["16 wrappers around one command, such as sudo and docker", `${"docker exec node1 ".repeat(17)}nodetool status`],
  ["16 scripts open inside each other", `SOURCE '${folder}/itself.cql'`],
  ["10,000 scripts opened by one command", `SOURCE '${folder}/many.cql'`],
];

const DATA = "640 MiB of data on all nodes together";
const LESSONS: Case[] = [
  ["1 MiB in a lesson", "a".repeat(MIB)],
  ["300,000 simulated events in one goal, figure or chart of a lesson", "```chart\nRows\nsim load t --rows 100000\n```"],
  ["130 rows in a lesson's chart", "```chart\nRows\nsim load t --rows 200\nSELECT v, k FROM t;\n```"],
];
const OF_THE_PAGE = /script or file|Import CSV|history|saved playground|link/;

function capped(memoryMiB: number, args: string[], input = "") {
  const flags = [`--wasm-max-mem-pages=${String(memoryMiB * WASM_PAGES_PER_MIB)}`, "--max-old-space-size=1024"];
  const child = spawnSync(process.execPath, [...flags, CLI, ...args], { input, encoding: "utf8", timeout: 50_000, maxBuffer: 256 * MIB });
  expect(child.error).toBeUndefined();
  return child;
}

function play(memoryMiB: number, script: string): CommandResult[] {
  const { stdout, stderr } = capped(memoryMiB, ["run", "--json", "--allow", test.info().outputPath(), "-"], SETUP + script);
  expect(stderr).toBe("");
  return stdout.trimEnd().split("\n").map((line) => JSON.parse(line) as CommandResult);
}

function scriptsOnDisk(): Case[] {
  const folder = test.info().outputPath();
  writeFileSync(`${folder}/itself.cql`, `SOURCE '${folder}/itself.cql'`);
  writeFileSync(`${folder}/many.cql`, `SOURCE '${folder}/one.cql'\n`.repeat(10_000));
  writeFileSync(`${folder}/one.cql`, "USE ks;");
  return SCRIPTS(folder);
}

for (const [name, make] of Object.entries({ statements: STATEMENTS, schemas: SCHEMAS, scripts: scriptsOnDisk, "clusters and results": CLUSTERS })) {
  test(`past each limit on ${name} comes a Limit error, and the data is still there`, () => {
    const cases = make();
    const results = play(1_024, cases.map(([, text]) => `${text}\n${LOOK}\n`).join(""));
    const looks = results.flatMap((result, place) => (result.input === LOOK ? [[results[place - 1]?.error, result.rows]] : []));
    const limit = (words: string): unknown => expect.objectContaining({ kind: "Limit", message: expect.stringContaining(words) });
    expect(looks).toEqual(cases.map(([words]) => [limit(words), [["kept"]]]));
    expect(results.filter((result) => result.error).length).toBe(cases.length);
  });
}

test("a full cluster takes no more data, can still be read, and takes data again once there is room", () => {
  const insert = "INSERT INTO t (k, c) VALUES (-2, 0);";
  const script = `CREATE TABLE big (k int PRIMARY KEY, v blob);
    sim load big --rows 1000 --value-size 1000000
    ${insert} ${LOOK} DROP TABLE big; nodetool -h all clearsnapshot --all
    ${insert}`;
  const results = play(2_560, script).slice(5);
  const full = `This is past Ringlab's limit of ${DATA}`;
  expect(results.map((result) => result.error?.message)).toEqual([full, full, undefined, undefined, undefined, undefined]);
  expect(results[2]?.rows).toEqual([["kept"]]);
});

test("one huge value among many rows is printed without filling the memory with padding", () => {
  const script = `sim load t --rows 2000\nUPDATE t SET v = '${"a".repeat(MIB)}' WHERE k = 1 AND c = 1; SELECT v FROM t;`;
  expect(play(512, script).at(-1)?.rows).toHaveLength(2_001);
});

test("running out of memory below every limit is reported as that", () => {
  const { stderr, status } = capped(128, ["run", "-"], `${SETUP}sim load t --rows 200 --value-size 1000000`);
  expect([status, stderr]).toEqual([2, expect.stringContaining("out of memory")]);
});

test("a lesson past a limit gets a fault that names it", () => {
  const files = LESSONS.map(([, body], place) => {
    const file = test.info().outputPath(`${String(place)}.md`);
    writeFileSync(file, `# Limits\n\n## Past one\n\n\`\`\`setup\n${SETUP}\`\`\`\n\n${body}\n`);
    return file;
  });
  const { stdout } = capped(512, ["check", ...files]);
  for (const [words] of LESSONS) expect(stdout).toContain(`limit of ${words}`);
});

test("every limit in the manual is met here", () => {
  const rows = [...readFileSync("docs/limits.md", "utf8").matchAll(/^\| (\d[^|]*) \| ([^|]*) \|$/gm)];
  const stated = rows.map((row) => row.slice(1).join(" ")).filter((words) => !OF_THE_PAGE.test(words));
  const met = [...STATEMENTS(), ...SCHEMAS(), ...SCRIPTS(), ...CLUSTERS(), ...LESSONS].map(([words]) => words);
  expect(new Set([...met, DATA])).toEqual(new Set([...stated, "year 3000"]));
});
