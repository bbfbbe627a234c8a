/** Inserts and partition reads, in Ringlab and in sql.js, from the very same statements. */

import initSqlJs from "sql.js";

import { calls, clusterWith, importEngine, median, rate, run, seconds } from "./measure.ts";

const ROUNDS = 7;
const ROWS = 50_000;
const ROWS_PER_PARTITION = 10;
const READS = 10_000;
const TABLE = "CREATE TABLE t (p int, c int, v text, PRIMARY KEY (p, c));";

export interface Rates {
  inserts: number;
  reads: number;
}

const inserts = calls(ROWS, (n) => {
  const key = `${String(Math.floor(n / ROWS_PER_PARTITION))}, ${String(n % ROWS_PER_PARTITION)}`;
  return `INSERT INTO t (p, c, v) VALUES (${key}, 'value number ${String(n)}');`;
});
const reads = calls(READS, (n) => `SELECT * FROM t WHERE p = ${String((n * 7919) % (ROWS / ROWS_PER_PARTITION))};`);

async function ringlab(nodes: number): Promise<Rates> {
  const cluster = await clusterWith(nodes, TABLE);
  const send = (text: string) => run(cluster, text);
  const rates = { inserts: await rate(inserts, 0, send), reads: await rate(reads, READS * ROWS_PER_PARTITION, send) };
  cluster.close();
  return rates;
}

async function sqlJs(): Promise<Rates> {
  const { Database } = await initSqlJs({ locateFile: (file) => `/node_modules/sql.js/dist/${file}` });
  const database = new Database().run(TABLE);
  const send = (text: string) => database.exec(text).reduce((rows, result) => rows + result.values.length, 0);
  const rates = {
    inserts: await rate(inserts, 0, (text) => send(`BEGIN; ${text} COMMIT;`)),
    reads: await rate(reads, READS * ROWS_PER_PARTITION, send),
  };
  database.close();
  return rates;
}

/** The median of each contestant's rounds. They take turns, so that a busy moment hurts all alike. */
export async function rates(): Promise<Record<"sqlJs" | "oneNode" | "threeNodes", Rates>> {
  const rounds: [Rates, Rates, Rates][] = [];
  while (rounds.length < ROUNDS) rounds.push([await sqlJs(), await ringlab(1), await ringlab(3)]);
  const typical = (place: 0 | 1 | 2) => ({
    inserts: median(rounds.map((round) => round[place].inserts)),
    reads: median(rounds.map((round) => round[place].reads)),
  });
  return { sqlJs: typical(0), oneNode: typical(1), threeNodes: typical(2) };
}

/** From importing `engine.js` to the first answer of a three-node cluster. */
export function secondsToReady(): Promise<number> {
  return seconds(async () => run(await (await importEngine()).createCluster(), "SELECT * FROM system.local;"));
}
