/** Console scripts that each lean on one feature, at any size. They run on four nodes at RF 3 and QUORUM. */

import { calls } from "./measure.ts";

export interface Workload {
  setup: string[];
  timed: string[];
}

const STATEMENTS = 1000;
const EVENTS = "CREATE TABLE t (p int, c int, kind int, v text, PRIMARY KEY (p, c))";
const FLUSH = "nodetool -h all flush";
/** Numbers below `n`, in no order. */
const scattered = (i: number, n: number) => String((i * 7919) % n);

function filled(rows: number, options = "", load = ""): string[] {
  return [`${EVENTS} ${options};`, `sim load t --rows ${String(rows)} --set kind=1..${String(rows / 10)} ${load}`];
}

function once(setup: string[], ...timed: string[]): Workload {
  return { setup, timed };
}

function repeated(setup: string[], statement: (i: number) => string, count = STATEMENTS): Workload {
  return { setup, timed: calls(count, statement) };
}

/** A load in which the strategy has a hundred flushes to work on, whatever the size. */
function compacting(strategy: string, load: string) {
  return (n: number) => {
    const setup = [`sim set size_scale ${String(6_000_000 / n)}`, `${EVENTS} WITH compaction = {'class': '${strategy}'};`];
    return once(setup, `sim load t --rows ${String(n)} ${load}`);
  };
}

function indexed(using: string, relation: (i: number, n: number) => string) {
  return (n: number) => {
    const setup = [...filled(n), `CREATE INDEX ON t (kind) ${using};`, FLUSH];
    return repeated(setup, (i) => `SELECT * FROM t WHERE ${relation(i, n)};`, 50);
  };
}

const kind = (i: number, n: number) => `kind = ${scattered(i, n / 10)}`;
const partition = (i: number, n: number) => `p = ${scattered(i, n / 10)}`;
const insert = (p: string, c: number) => `INSERT INTO t (p, c, kind, v) VALUES (${p}, ${String(c)}, 1, 'some text')`;
const COLLECTIONS = "CREATE TABLE t (p int PRIMARY KEY, l list<int>, s set<text>, m map<int, text>);";
const vector = (i: number) => `[${[1, 2, 3, 4].map((part) => scattered(i * part + 1, 1009)).join(", ")}]`;

/** `n` is the number of rows that the cluster holds. */
export const WORKLOADS: Record<string, (n: number) => Workload> = {
  "1,000 inserts": (n) => repeated(filled(n), (i) => `${insert(scattered(i, n), -1)};`),
  "1,000 partition reads from files": (n) => repeated([...filled(n), FLUSH], (i) => `SELECT * FROM t WHERE ${partition(i, n)};`),
  "1,000 slices of one wide partition": (n) =>
    repeated(
      [...filled(n, "", "--partitions 1 --set p=1"), FLUSH],
      (i) => `SELECT * FROM t WHERE p = 1 AND c <= ${scattered(i, n)} ORDER BY c DESC LIMIT 10;`,
    ),
  "Full scan": (n) => once([...filled(n), FLUSH], "SELECT * FROM t;"),
  "Filtering scan": (n) => once([...filled(n), FLUSH], "SELECT * FROM t WHERE kind = 7 ALLOW FILTERING;"),
  Aggregates: (n) => once([...filled(n), FLUSH], "SELECT p, count(*), max(kind) FROM t GROUP BY p;"),
  "50 searches of a legacy index": indexed("", kind),
  "50 searches of a storage-attached index": indexed("USING 'sai'", kind),
  "10 vector searches": (n) =>
    repeated(
      [
        "CREATE TABLE t (p int PRIMARY KEY, e vector<float, 4>); CREATE INDEX ON t (e) USING 'sai'; CONSISTENCY ONE;",
        ...calls(n, (i) => `INSERT INTO t (p, e) VALUES (${String(i)}, ${vector(i)});`),
      ],
      (i) => `SELECT p FROM t ORDER BY e ANN OF ${vector(i)} LIMIT 5;`,
      10,
    ),
  "Appends to one row's collections, a tenth as many": (n) =>
    repeated(
      [COLLECTIONS],
      (i) => `UPDATE t SET l = l + [${String(i)}], s = s + {'${scattered(i, n)}'}, m[${scattered(i, n)}] = 'x' WHERE p = 1;`,
      n / 10,
    ),
  "Range deletes in one partition, a tenth as many": (n) =>
    repeated(
      filled(n, "", "--partitions 1 --set p=1"),
      (i) => `DELETE FROM t WHERE p = 1 AND c > ${scattered(i, n)} AND c <= ${scattered(i, n)} + 2;`,
      n / 10,
    ),
  "1,000 logged batches of five": (n) =>
    repeated(filled(n), (i) => {
      const parts = [0, 1, 2, 3, 4].map((part) => insert(scattered(i + part, n), part));
      return `BEGIN BATCH ${parts.join("; ")}; APPLY BATCH;`;
    }),
  "1,000 conditional writes": (n) => repeated(filled(n), (i) => `${insert(scattered(i, n), -1)} IF NOT EXISTS;`),
  "Counter updates, a tenth as many": (n) =>
    repeated(["CREATE TABLE t (p int PRIMARY KEY, n counter);"], (i) => `UPDATE t SET n = n + 1 WHERE ${partition(i, n)};`, n / 10),
  "Writes under a view": (n) => {
    const view = `CREATE MATERIALIZED VIEW by_kind AS SELECT * FROM t
      WHERE kind IS NOT NULL AND p IS NOT NULL AND c IS NOT NULL PRIMARY KEY (kind, p, c);`;
    return once([`${EVENTS};`, view], `sim load t --rows ${String(n)}`);
  },
  "COPY TO": (n) => once(filled(n), "COPY t TO 't.csv';"),
  "COPY FROM": (n) => once([...filled(n), "COPY t TO 't.csv'; TRUNCATE t;"], "COPY t FROM 't.csv';"),
  "Load under STCS": compacting("SizeTieredCompactionStrategy", ""),
  "Load under LCS": compacting("LeveledCompactionStrategy", "--workload overwrite"),
  "Load under TWCS": compacting("TimeWindowCompactionStrategy", "--workload time-series"),
  "Load under UCS": compacting("UnifiedCompactionStrategy", "--workload delete-heavy"),
  "Hints stored and replayed": (n) => once([`${EVENTS};`, "sim stop node2"], `sim load t --rows ${String(n)}`, "sim start node2\nsim wait 1h"),
  "Repair of a wiped node": (n) => once([...filled(n), "sim stop node2\nsim wipe node2\nsim start node2"], "nodetool -h node2 repair --full"),
  "Bootstrap and cleanup": (n) => once(filled(n), "sim add\nnodetool -h all cleanup"),
  Decommission: (n) => once(filled(n), "nodetool -h node4 decommission"),
  "Crash and log replay": (n) => once(filled(n), "sim wait 11s\nsim crash node2\nsim start node2"),
  "Export as CQL": (n) => once(filled(n), "sim export cql"),
};
