import { readdirSync, writeFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import { importEngine, ringlab } from "./package.ts";

test("all 21 lessons pass, and each challenge fails before its solution", () => {
  const files = readdirSync("pkg/lessons").filter((name) => name.endsWith(".md")).map((name) => `pkg/lessons/${name}`);
  const { status, stdout } = ringlab(["check", ...files]);
  expect(stdout).not.toContain("error");
  expect(files).toHaveLength(21);
  for (const file of files) expect(stdout).toMatch(new RegExp(`${file}:\\d+: ok: the challenge fails before its solution`));
  expect(status).toBe(0);
});

test("check names the line of a fault, goes on to the next file, and exits 1", () => {
  const file = test.info().outputPath("broken.md");
  writeFileSync(file, "# Broken\n\n```cql\nsim wait 1s\nSELECT * FROM absent.t;\n```\n");
  const { status, stdout } = ringlab(["check", file, "pkg/lessons/first-row.md"]);
  expect(stdout).toContain(`${file}:5: error: Invalid: keyspace absent does not exist`);
  expect(stdout).toContain("first-row.md: passed");
  expect(status).toBe(1);
});

test("check says what it cannot read, and exits 2", () => {
  expect(ringlab(["check"])).toMatchObject({ status: 2, stderr: expect.stringContaining("one or more LESSON.md") });
  expect(ringlab(["check", "absent.md"])).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot read absent.md") });
});

test("checkLesson gives the same report to a program", async () => {
  const { checkLesson } = await importEngine();
  expect(await checkLesson("No title")).toMatchObject({ faults: [{ line: 1 }], steps: 0 });
});
