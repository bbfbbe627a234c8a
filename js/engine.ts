/** Ringlab's engine without a page, for browsers and Node. */

import init, { checkLesson as wasmCheckLesson, Cluster as WasmCluster } from "#wasm/engine";

export interface ClusterOptions {
  /** How many nodes to start. Default 3. */
  nodes?: number;
  /** The same seed and commands always give the same results. */
  seed?: number;
  /** Tokens on each node. Default 1, evenly spaced. */
  tokens?: number;
  racks?: number;
  partitioner?: "murmur3" | "random" | "byteordered" | "toy";
  /** Where the virtual clock starts, in milliseconds since 1970. */
  startTime?: number;
}

export interface CommandError {
  /** The native protocol's name, such as `Invalid`, or `NotSimulated`, `Limit`, `Shell` or `Internal`. */
  kind: string;
  /** Cassandra's words. */
  message: string;
  /** Ringlab's explanation. */
  hint?: string | null;
}

export interface CommandResult {
  input: string;
  columns?: string[];
  /** Every page, with each cell as cqlsh prints it. */
  rows?: (string | null)[][];
  /** All that cqlsh would print, warnings and error included. */
  text: string;
  warnings: string[];
  error: CommandError | null;
}

export interface Cluster {
  /** Runs console commands, going on after an error, and gives one result for each. */
  run(text: string): Promise<CommandResult[]>;
  /** Frees the cluster's memory now, rather than when it is collected. */
  close(): void;
}

let loading: Promise<unknown> | undefined;

function load(): Promise<unknown> {
  const url = new URL("engine.wasm", import.meta.url);
  // Node cannot fetch a file.
  const source = url.protocol === "file:" ? process.getBuiltinModule("node:fs/promises").readFile(url) : url;
  return init({ module_or_path: source }).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
}

/** Starts an empty cluster. Rejects if an option is unknown or out of range. */
export async function createCluster(options: ClusterOptions = {}): Promise<Cluster> {
  await (loading ??= load());
  let cluster: WasmCluster | undefined = new WasmCluster(JSON.stringify(options));

  function run(text: unknown): CommandResult[] {
    if (!cluster) throw new Error("This cluster is closed.");
    if (typeof text !== "string") throw new TypeError("run() takes console commands as a string.");
    return JSON.parse(cluster.run(text)) as CommandResult[];
  }

  return {
    run: (text) => Promise.resolve(text).then(run),
    close() {
      cluster?.free();
      cluster = undefined;
    },
  };
}

export interface LessonRemark {
  /** From 1. */
  line: number;
  message: string;
}

export interface LessonReport {
  /** Empty if the lesson is sound. */
  faults: LessonRemark[];
  /** One for each challenge that fails before its solution and passes after. */
  findings: LessonRemark[];
  /** How many steps were played. */
  steps: number;
  /** Every command with its answer, and every figure, chart and goal. */
  transcript: string;
}

/** Plays a lesson, given as Markdown, on a cluster of its own. */
export async function checkLesson(markdown: string | Uint8Array): Promise<LessonReport> {
  await (loading ??= load());
  const bytes = typeof markdown === "string" ? new TextEncoder().encode(markdown) : markdown;
  return JSON.parse(wasmCheckLesson(bytes)) as LessonReport;
}
