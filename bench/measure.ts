/** What the benchmarks in the browser share. */

import type { Cluster } from "../js/engine.ts";

export const STATEMENTS_PER_CALL = 1000;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

export async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** `count` literal statements, joined into calls. */
export function calls(count: number, statement: (n: number) => string): string[] {
  const statements = Array.from({ length: count }, (_, n) => statement(n));
  return Array.from({ length: Math.ceil(count / STATEMENTS_PER_CALL) }, (_, call) =>
    statements.slice(call * STATEMENTS_PER_CALL, (call + 1) * STATEMENTS_PER_CALL).join("\n"),
  );
}

/** Statements a second. `send` gives the number of rows read, which must come to `rows`. */
export async function rate(texts: string[], rows: number, send: (text: string) => Promise<number> | number) {
  let read = 0;
  const taken = await seconds(async () => {
    for (const text of texts) read += await send(text);
  });
  if (read !== rows) throw new Error(`expected ${String(rows)} rows, but read ${String(read)}`);
  return (texts.length * STATEMENTS_PER_CALL) / taken;
}

/** Runs commands that must all succeed, and counts their rows. */
export async function run(cluster: Cluster, text: string): Promise<number> {
  let rows = 0;
  for (const result of await cluster.run(text)) {
    if (result.error) throw new Error(`${result.input}: ${result.error.message}`);
    rows += result.rows?.length ?? 0;
  }
  return rows;
}

export function importEngine() {
  return import(new URL("/pkg/engine.js", location.href).href) as Promise<typeof import("../js/engine.ts")>;
}

export function keyspace(replicas: number): string {
  const replication = `{'class': 'SimpleStrategy', 'replication_factor': ${String(replicas)}}`;
  return `CREATE KEYSPACE ks WITH replication = ${replication}; USE ks;`;
}

/** A cluster with a replica on every node, used at QUORUM. */
export async function clusterWith(nodes: number, table: string): Promise<Cluster> {
  const cluster = await (await importEngine()).createCluster({ nodes });
  await run(cluster, `${keyspace(nodes)} CONSISTENCY QUORUM; ${table}`);
  return cluster;
}
