#!/usr/bin/env node
/** The `ringlab` command. */

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";

import { confinedDisk } from "./disk.ts";
import { checkLesson, createCluster } from "./engine.js";
import { folderServer } from "./serve.ts";
import manifest from "../package.json" with { type: "json" };

const USAGE = `Usage: ringlab run [--json] [--allow FOLDER]... [--overwrite] FILE
       ringlab check [--verbose] LESSON.md...
       ringlab serve [--port N] [--host ADDRESS]

run     Plays a script of CQL, cqlsh, nodetool and sim commands on a new three-node
        cluster, and prints as cqlsh does. FILE is UTF-8; - is standard input.
        SOURCE and COPY use the working directory, and may read FILE's folder.
        --json       One JSON object for each command, one on a line
        --allow      Another folder that they may read and write
        --overwrite  Lets COPY TO replace a file that is already there
check   Plays each lesson, and reports its faults by line.
        --verbose  Also prints every answer, figure and chart
serve   Serves the playground.
        --host   Default 127.0.0.1, which only this computer can reach
        --port   Default 8042; 0 takes any free port

Exit status: 1 if a command in the script failed or a lesson has a fault,
             2 if ringlab could not do as asked.`;

async function readScript(file: string): Promise<string> {
  try {
    const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file));
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`cannot read ${file === "-" ? "standard input" : file}: ${messageOf(cause)}`, { cause });
  }
}

async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    options: {
      json: { type: "boolean" },
      allow: { type: "string", multiple: true, default: [] },
      overwrite: { type: "boolean", default: false },
    },
    allowPositionals: true,
  });
  const [file, ...others] = positionals;
  if (file === undefined || others.length > 0) throw new Error("run takes one FILE, or - for standard input");

  const script = await readScript(file);
  const disk = confinedDisk({ scriptFolder: dirname(file), allowed: values.allow, overwrite: values.overwrite });
  const cluster = await createCluster({ disk });
  const results = await cluster.run(script);
  if (results.some((result) => result.error)) process.exitCode = 1;
  const printed = results.map((result) => (values.json ? JSON.stringify(result) : result.text));
  process.stdout.write(printed.map((text) => (text === "" || text.endsWith("\n") ? text : `${text}\n`)).join(""));
}

async function check(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: { verbose: { type: "boolean" } }, allowPositionals: true });
  if (positionals.length === 0) throw new Error("check takes one or more LESSON.md files");

  for (const file of positionals) {
    const markdown = await readFile(file).catch((cause: unknown) => {
      throw new Error(`cannot read ${file}: ${messageOf(cause)}`, { cause });
    });
    const { faults, findings, steps, transcript } = await checkLesson(markdown);
    if (values.verbose) console.log(transcript);
    for (const { line, message } of findings) console.log(`${file}:${String(line)}: ok: ${message}`);
    for (const { line, message } of faults) console.log(`${file}:${String(line)}: error: ${message}`);
    console.log(faults.length === 0 ? `${file}: passed, steps played: ${String(steps)}` : `${file}: failed`);
    if (faults.length > 0) process.exitCode = 1;
  }
}

async function serve(args: string[]): Promise<void> {
  const { port, host } = parseArgs({
    args,
    options: { port: { type: "string", default: "8042" }, host: { type: "string", default: "127.0.0.1" } },
  }).values;
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`--port takes 0 to 65535, not "${port}"`);
  if (host.trim() === "") throw new Error("--host takes an address, such as 0.0.0.0 for every network");

  const server = folderServer(import.meta.dirname);
  try {
    await once(server.listen(Number(port), host), "listening");
  } catch (cause) {
    throw new Error(`cannot serve on port ${port} of ${host}; see --port and --host (${messageOf(cause)})`, { cause });
  }
  const bound = server.address() as AddressInfo;
  const address = bound.family === "IPv6" ? `[${bound.address}]` : bound.address;
  console.log(`Ringlab is at http://${address}:${String(bound.port)}/`);
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function main(argv: string[]): Promise<void> {
  const [command, ...args] = argv;
  if (command === "help" || argv.includes("--help") || argv.includes("-h")) console.log(USAGE);
  else if (command === "--version") console.log(manifest.version);
  else if (command === "run") await run(args);
  else if (command === "check") await check(args);
  else if (command === "serve") await serve(args);
  else throw new Error(`${command === undefined ? "no command given" : `unknown command "${command}"`}\n\n${USAGE}`);
}

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`ringlab: ${messageOf(error)}`);
  process.exitCode = 2;
});
