/** Ringlab's engine without a page, for browsers and Node. */

import init, { checkLesson as wasmCheckLesson, Cluster as WasmCluster } from "#wasm/engine";

/** Files outside the cluster, for `SOURCE` and `COPY`. A method throws to refuse, with its reason. */
export interface Disk {
  /** The file that a command's path stands for, if there is one. */
  find(path: string): string | undefined;
  /** Takes what `find` gave. */
  read(path: string): Uint8Array;
  /** Gives the path that it wrote. */
  write(path: string, bytes: Uint8Array): string;
}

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
  /** Without one, commands see only the files of `addFile`, and `COPY TO` saves for `file`. */
  disk?: Disk;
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
  /** Gives a file that `SOURCE` and `COPY` find by its name, under any folder. */
  addFile(name: string, content: string | Uint8Array): void;
  /** A file that was added, or that `COPY TO` or `sim download` saved. */
  file(name: string): Uint8Array | undefined;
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

function bytesOf(content: unknown): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (content instanceof Uint8Array) return content;
  throw new TypeError("A file's content is a string or a Uint8Array.");
}

/** Starts an empty cluster. Rejects if an option is unknown or out of range. */
export async function createCluster({ disk, ...options }: ClusterOptions = {}): Promise<Cluster> {
  await (loading ??= load());
  let cluster: WasmCluster | undefined = new WasmCluster(JSON.stringify(options));
  if (disk) cluster.connectDisk(disk);

  function open(): WasmCluster {
    if (!cluster) throw new Error("This cluster is closed.");
    return cluster;
  }

  function run(text: unknown): CommandResult[] {
    if (typeof text !== "string") throw new TypeError("run() takes console commands as a string.");
    try {
      const results = JSON.parse(open().run(text)) as (CommandResult | string)[];
      return results.map((each) => (typeof each === "string" ? { input: each, text: "", warnings: [], error: null } : each));
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      // A panic and a failed allocation are the same trap, but a panic logs its message first.
      cluster = undefined;
      throw new Error("The engine has stopped. Unless a panic is logged above, it ran out of memory.", { cause });
    }
  }

  return {
    run: (text) => Promise.resolve(text).then(run),
    addFile: (name, content) => open().addFile(name, bytesOf(content)),
    file: (name) => open().file(name),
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
  return JSON.parse(wasmCheckLesson(bytesOf(markdown))) as LessonReport;
}
