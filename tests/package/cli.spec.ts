import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import { CLI, ringlab, SCHEMA } from "./package.ts";

const SCRIPT = `${SCHEMA}INSERT INTO t (k, v) VALUES (1, 'Jürgen');\nSELECT * FROM t;\n`;

test("run prints as cqlsh does, from a file with a byte order mark and CRLF", () => {
  const file = test.info().outputPath("script.cql");
  writeFileSync(file, `\uFEFF${SCRIPT.replaceAll("\n", "\r\n")}`);
  const { status, stdout } = ringlab(["run", file]);
  expect(stdout).toBe("\n k | v\n---+--------\n 1 | Jürgen\n\n(1 rows)\n");
  expect(status).toBe(0);
});

test("run --json prints a line for each command, and exits 1 after an error", () => {
  const { status, stdout } = ringlab(["run", "--json", "-"], `SELEC 1;${SCRIPT}`);
  const results = stdout.trimEnd().split("\n").map((line) => JSON.parse(line) as unknown);
  expect(results).toHaveLength(6);
  expect(results[0]).toMatchObject({ input: "SELEC 1;", error: { kind: "SyntaxError" } });
  expect(results[5]).toMatchObject({ rows: [["1", "Jürgen"]], error: null });
  expect(status).toBe(1);
});

for (const [args, complaint] of [
  [[], "no command given"],
  [["walk"], 'unknown command "walk"'],
  [["run"], "run takes one FILE"],
  [["run", "--yaml", "-"], "Unknown option '--yaml'"],
  [["run", "absent.cql"], "cannot read absent.cql"],
  [["run", "-"], "cannot read standard input: The encoded data was not valid for encoding utf-8"],
  [["serve", "--port", "http"], "--port takes 0 to 65535"],
] as const) {
  test(`ringlab ${args.join(" ")} says what is wrong`, () => {
    const { status, stdout, stderr } = ringlab([...args], Buffer.from([0xff]));
    expect(stderr).toContain(`ringlab: ${complaint}`);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  });
}

test("--help gives the usage", () => {
  expect(ringlab(["--help"])).toMatchObject({ status: 0, stdout: expect.stringContaining("Usage: ringlab run") });
});

test("serve prints a loopback address that has the playground, and refuses a port in use", async () => {
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0"]);
  try {
    const url = new URL(/http:\S+/.exec(String(await once(server.stdout, "data")))?.[0] ?? "");
    expect(url.hostname).toBe("127.0.0.1");
    expect(await (await fetch(url)).text()).toContain("<title>Ringlab");
    expect((await fetch(new URL("engine.wasm", url))).headers.get("content-type")).toBe("application/wasm");
    expect((await fetch(new URL("..%2fCargo.toml", url))).status).toBe(404);
    expect(ringlab(["serve", "--port", url.port]).stderr).toContain(`cannot serve on port ${url.port}`);
  } finally {
    server.kill();
  }
});
