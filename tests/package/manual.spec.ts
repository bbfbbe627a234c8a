// The manual's examples do what it says. docs/development.md has the rules.

import { spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import { hostFolder } from "../browser/host.ts";
import { playgrounds } from "../browser/keep/helpers.ts";
import { Playground } from "../browser/playground.ts";
import { type Example, examples } from "./manual.ts";
import { importEngine } from "./package.ts";

const DEMO = `CREATE KEYSPACE demo WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
  USE demo;
  CONSISTENCY QUORUM`;

function expectOutput({ output, place }: Example, printed: string): void {
  const dense = (text: string) => text.replaceAll(/\s/g, "");
  const pieces = dense(output ?? "").split("…");
  const pattern = pieces.map((piece) => piece.replaceAll(/\W/g, "\\$&")).join(".*");
  expect(dense(printed), `${place} printed:\n${printed}`).toMatch(new RegExp(pattern));
}

for (const file of new Set(examples("sql").map((example) => example.file))) {
  test(`the console scripts of ${file}`, async () => {
    const cluster = await (await importEngine()).createCluster({ nodes: 6 });
    await cluster.run(DEMO);
    for (const example of examples("sql").filter((example) => example.file === file)) {
      const results = await cluster.run(example.code);
      const refused = [...example.code.matchAll(/^(.*;) *-- refused/gm)].map(([, command]) => command);
      const failed = results.filter(({ error }) => error).map(({ input }) => input);
      const printed = results.map(({ text }) => text).join("\n");
      expect(failed, `${example.place} printed:\n${printed}`).toEqual(refused);
      expectOutput(example, printed);
    }
  });
}

const commands = examples("sh").filter(({ code }) => code.includes("pkg/cli.js"));
for (const example of [...examples("js"), ...commands]) {
  test(`the program at ${example.place}`, () => {
    const { code, language, output } = example;
    const [program, ...options] = language === "js" ? [process.execPath, "--input-type=module", "--eval"] : ["sh", "-c"];
    const { stdout, stderr, status } = spawnSync(program, [...options, code], { encoding: "utf8" });
    expect({ stderr, status }).toEqual({ stderr: "", status: output?.includes(`"error": {`) ? 1 : 0 });
    expectOutput(example, stdout);
  });
}

for (const { place, code } of examples("markdown")) {
  test(`the lesson at ${place}`, async () => {
    expect((await (await importEngine()).checkLesson(code)).faults).toEqual([]);
  });
}

for (const { place, code } of examples("html")) {
  test(`the snippet at ${place}`, async ({ page }, info) => {
    const faults: Error[] = [];
    page.on("pageerror", (error) => faults.push(error));
    cpSync("pkg", info.outputPath("ringlab"), { recursive: true });
    // The slide's example calls reveal.js, which is not Ringlab's to test.
    writeFileSync(info.outputPath("index.html"), `<!doctype html><script>Reveal = { initialize() {} }</script>${code}`);
    const host = await hostFolder(info.outputDir);
    await page.goto(host.url);
    const root = code.includes("<iframe") ? page.frameLocator("iframe") : page;
    await expect(root.locator(".ring-picture [data-node]")).toHaveCount(Number(/nodes="?(\d+)/.exec(code)?.[1] ?? 6));
    const command = /<pre>(.*)<\/pre>/.exec(code)?.[1];
    if (command) {
      await root.getByRole("button", { name: "Run" }).click();
      await root.getByRole("button", { name: "Skip", exact: true }).click();
      await expect(root.locator(".entry:not(.running)").last()).toContainText(command);
    }
    await expect(root.locator(".problem")).toHaveCount(0);
    host.close();
    expect(faults).toEqual([]);
  });
}

for (const { place, code } of examples("ringlab")) {
  test(`the playground at ${place}`, async ({ page }) => {
    const lab = new Playground(page);
    await lab.open();
    const file = { name: "Sample.ringlab", mimeType: "text/plain", buffer: Buffer.from(code) };
    await (await playgrounds(lab)).getByLabel("Open a file").setInputFiles(file);
    await expect(page.getByTitle("Your playgrounds")).toHaveText("Sample");
    await lab.idle();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}
