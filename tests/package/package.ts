// The built package, as its users reach it.

import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

export type Engine = typeof import("../../js/engine.ts");

export const CLI = resolve("pkg/cli.js");

export const SCHEMA = `
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
`;

export function importEngine(): Promise<Engine> {
  return import(pathToFileURL("pkg/engine.js").href) as Promise<Engine>;
}

export function ringlab(args: string[], input: string | Buffer = "") {
  return spawnSync(process.execPath, [CLI, ...args], { input, encoding: "utf8" });
}
