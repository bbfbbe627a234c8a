/** How the cost of one operation grows with the data, on three nodes at RF 3 and QUORUM. */

import type { Cluster } from "../js/engine.ts";
import { calls, clusterWith, importEngine, keyspace, median, rate, run, seconds } from "./measure.ts";

const ROUNDS = 5;
const STATEMENTS = 2000;
const VALUE_BYTES = 100;
const SLICE_ROWS = 10;

/** Statements a second; `statement` never gets the same number twice. */
async function typicalRate(cluster: Cluster, rowsEach: number, statement: (n: number) => string) {
  const rates: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const texts = calls(STATEMENTS, (n) => statement(round * STATEMENTS + n));
    rates.push(await rate(texts, STATEMENTS * rowsEach, (text) => run(cluster, text)));
  }
  return median(rates);
}

/** `engine.js` keeps its memory to itself, so watch it being made. Call this before it loads. */
function watchMemory(): () => number {
  let memory: WebAssembly.Memory | undefined;
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (source, imports) => {
    const made = await instantiate(source, imports);
    memory = made.instance.exports.memory as WebAssembly.Memory;
    return made;
  };
  return () => memory?.buffer.byteLength ?? NaN;
}

export async function table(rows: number) {
  const memoryBytes = watchMemory();
  const cluster = await clusterWith(3, "CREATE TABLE t (k int PRIMARY KEY, v text);");
  const load = `sim load t --rows ${String(rows)} --value-size ${String(VALUE_BYTES)}`;
  const value = "v".repeat(VALUE_BYTES);
  return {
    loaded: rows / (await seconds(() => run(cluster, load))),
    loadedBytes: memoryBytes(),
    inserts: await typicalRate(cluster, 0, (n) => `INSERT INTO t (k, v) VALUES (${String(-1 - n)}, '${value}');`),
    reads: await typicalRate(cluster, 1, (n) => `SELECT * FROM t WHERE k = ${String(1 + ((n * 7919) % (rows - 1)))};`),
    compacted: rows / (await seconds(() => run(cluster, "nodetool flush\nnodetool compact"))),
    compactedBytes: memoryBytes(),
  };
}

export async function partition(rows: number) {
  const cluster = await clusterWith(3, "CREATE TABLE w (k int, c int, v text, PRIMARY KEY (k, c));");
  for (const text of calls(rows, (n) => `INSERT INTO w (k, c, v) VALUES (1, ${String(n)}, 'value');`)) {
    await run(cluster, text);
  }
  await run(cluster, "nodetool -h all flush");
  const slice = (operator: string, order: string) => (n: number) => {
    const bound = SLICE_ROWS + ((n * 7919) % (rows - 2 * SLICE_ROWS));
    return `SELECT * FROM w WHERE k = 1 AND c ${operator} ${String(bound)} ${order} LIMIT ${String(SLICE_ROWS)};`;
  };
  return {
    forward: await typicalRate(cluster, SLICE_ROWS, slice(">=", "")),
    reversed: await typicalRate(cluster, SLICE_ROWS, slice("<=", "ORDER BY c DESC")),
  };
}

/** Seconds to build the largest ring, and to let ten idle days pass on it. */
export async function largeRing() {
  const cluster = await (await importEngine()).createCluster();
  const built = await seconds(() => run(cluster, "sim cluster --nodes 48 --tokens 256"));
  await run(cluster, `${keyspace(3)} CREATE TABLE t (k int PRIMARY KEY, v text);\nsim load t --rows 1000`);
  return { built, waited: await seconds(() => run(cluster, "sim wait 10d")) };
}
