// SOURCE and COPY without the page: on the disk in `ringlab run`, and in memory in `engine.js`.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { expect, test } from "@playwright/test";

import { CLI, importEngine, SCHEMA } from "./package.ts";

/** A folder `work` with these files, which may also lie beside it. */
function workspace(files: Record<string, string>) {
  const cwd = test.info().outputPath("work");
  const path = (name: string) => join(cwd, name);
  mkdirSync(cwd, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }
  const run = (script: string, ...options: string[]) =>
    spawnSync(process.execPath, [CLI, "run", ...options, "-"], { cwd, input: SCHEMA + script, encoding: "utf8" });
  return { path, run };
}

test("run finds a sheet's files from the working directory, and COPY TO writes there", () => {
  const { path, run } = workspace({ "load.cql": "COPY t FROM '/home/lab/data/rows.csv';", "data/rows.csv": "V;K\n=1+1;7\n" });
  const { status, stdout } = run("SOURCE '~/labs/load.cql'\nCOPY t TO '/no/such/folder/out.csv' WITH HEADER = true;");
  expect(stdout).toContain("Read data/rows.csv in place of /home/lab/data/rows.csv.");
  expect(readFileSync(path("out.csv"), "utf8")).toBe("k,v\r\n7,'=1+1\r\n");
  expect(status).toBe(0);
});

test("a script reads nothing hidden, and nothing outside its folders unless allowed", () => {
  const { path, run } = workspace({ "../private.csv": "1,secret", ".env": "1,secret" });
  symlinkSync(path("../private.csv"), path("link.csv"));
  const read = (name: string, ...options: string[]) => run(`COPY t FROM '${name}'; SELECT * FROM t;`, ...options).stdout;
  for (const name of ["../private.csv", path("../private.csv"), ".env", "link.csv"]) {
    expect(read(name)).toContain("(0 rows)");
  }
  expect(read("../private.csv")).toContain("pass --allow ..");
  expect(read("../private.csv", "--allow", "..")).toContain("secret");
});

test("a script writes only data files, in its folder, and replaces none unasked", () => {
  const { path, run } = workspace({ "grades.csv": "mine", "../beside.csv": "mine", Makefile: "mine" });
  symlinkSync(path("../beside.csv"), path("link.csv"));
  const save = (name: string, ...options: string[]) => run(`INSERT INTO t (k) VALUES (1); COPY t TO '${name}';`, ...options);
  expect(save("grades.csv")).toMatchObject({ status: 1, stdout: expect.stringContaining("pass --overwrite") });
  expect(save("link.csv", "--overwrite").status).toBe(1);
  expect(save("../beside.csv", "--overwrite").stdout).toContain("Saved as beside.csv.");
  expect(save("Makefile", "--overwrite").stdout).toContain("Saved as Makefile.csv.");
  for (const name of ["grades.csv", "../beside.csv", "Makefile"]) expect(readFileSync(path(name), "utf8")).toBe("mine");

  expect(save("beside.csv").status, "the same rows again replace nothing").toBe(0);
  expect(save("grades.csv", "--overwrite").status).toBe(0);
  expect(readFileSync(path("grades.csv"), "utf8")).toBe("1,\r\n");
});

test("engine.js takes files and gives them back, and leaves the disk alone", async () => {
  const cluster = await (await importEngine()).createCluster();
  cluster.addFile("rows.csv", "1,Jürgen\n");
  const results = await cluster.run(`${SCHEMA} COPY t FROM '/data/rows.csv'; COPY t TO 'saved.csv'; SOURCE 'README.md'`);
  expect(new TextDecoder().decode(cluster.file("saved.csv"))).toBe("1,Jürgen\r\n");
  expect(results.at(-1)?.error?.message).toContain("no matching file found");
  expect(existsSync("saved.csv")).toBe(false);
});
