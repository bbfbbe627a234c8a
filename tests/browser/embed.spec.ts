// The element, on a page of another origin with a strict policy and a hostile style sheet.

import { writeFileSync } from "node:fs";

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Locator } from "@playwright/test";

import type { RinglabPlayground } from "../../www/js/ringlab.ts";
import { examples } from "../package/manual.ts";
import { hostFolder, type StaticHost } from "./host.ts";
import { drawn } from "./playground.ts";

const HOSTILE_CSS = `
  html { font-size: 7px }
  body { margin: 0; font: italic 40px/3 cursive; letter-spacing: 9px; text-transform: uppercase; text-align: right;
         white-space: nowrap; --ink: red; --gap: 90px }
  div, button, svg, pre, p { display: none !important }
  .tall { display: block !important; height: 3000px }
  .night { color: #eee; background: #111 }`;

const SETUP = `<script type="text/plain" slot="setup">
  CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};
  USE ks;
  CREATE TABLE t (k text PRIMARY KEY, v int);
</script>`;

/** All that the manual asks a host page to allow. */
function policy(ringlab: string): string {
  const [allowed] = examples("http");
  return `default-src 'none'; ${allowed?.code.replace("Content-Security-Policy:", "").replaceAll("RINGLAB", ringlab) ?? ""}`;
}

const test = base.extend<{ ringlab: StaticHost; blog: (body: string) => Promise<void> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  ringlab: async ({}, use) => {
    const host = await hostFolder("pkg", { "Access-Control-Allow-Origin": "*" });
    await use(host);
    host.close();
  },
  blog: async ({ page, ringlab }, use, info) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    writeFileSync(info.outputPath("blog.css"), HOSTILE_CSS);
    const headers = { "Content-Security-Policy": `${policy(ringlab.url)}; style-src 'self'; frame-src ${ringlab.url}` };
    const host = await hostFolder(info.outputDir, headers);
    await use(async (body) => {
      const head = `<link rel="stylesheet" href="blog.css"><script type="module" src="${ringlab.url}ringlab.js"></script>`;
      writeFileSync(info.outputPath("index.html"), `<!doctype html><meta charset="utf-8">${head}<body>${body}`);
      await page.goto(host.url);
    });
    host.close();
    expect(faults).toEqual([]);
  },
});

const idle = (element: Locator) => expect(element.locator(".ringlab")).toHaveAttribute("data-busy", "false");
const input = (element: Locator) => element.getByRole("textbox", { name: "Console input" });

function run(element: Locator, text: string) {
  return element.evaluate((playground: RinglabPlayground, text) => playground.run(text), text);
}

async function press(element: Locator, ...buttons: string[]): Promise<void> {
  for (const name of buttons) {
    await element.getByRole("button", { name, exact: true }).click({ force: true });
    await drawn(element.page());
  }
  await idle(element);
}

test("it runs its command after an unseen setup, whatever the page's styles", async ({ page, blog }) => {
  await blog(`<ringlab-playground view="ring" nodes="4">${SETUP}<pre>
      INSERT INTO t (k, v)
        VALUES ('&lt;b>', 1);</pre></ringlab-playground>`);
  const element = page.locator("ringlab-playground");
  await idle(element);
  await expect(element.locator(".ring-picture [data-node]")).toHaveCount(4);
  await expect(element.getByRole("log")).not.toContainText("CREATE");
  expect(await input(element).innerText()).toBe("INSERT INTO t (k, v)\n  VALUES ('<b>', 1);");
  await expect(element.locator(".caption")).toHaveCSS("letter-spacing", "normal");
  await expect(element.locator(".ringlab")).toHaveCSS("font-size", "14px");
  expect(await page.evaluate(() => document.activeElement?.tagName)).toBe("BODY");

  await press(element, "Run", "Skip");
  await expect(input(element)).toContainText("INSERT");
  expect(await run(element, "SELECT * FROM t; SELECT nothing FROM t; DESCRIBE TABLES")).toMatchObject([
    { columns: ["k", "v"], rows: [["<b>", "1"]], error: null },
    { error: { kind: "Invalid" } },
    { error: null },
  ]);

  for (const width of [320, 640, 900, 1200]) {
    await page.setViewportSize({ width, height: 800 });
    const spill = () => element.locator(".layout").evaluate((layout) => layout.scrollWidth - layout.clientWidth);
    await expect.poll(spill).toBe(0);
  }

  await page.evaluate(() => document.body.classList.add("night"));
  await expect(element.locator(".ringlab")).toHaveCSS("color-scheme", "dark");
  await element.evaluate((playground) => playground.setAttribute("theme", "light"));
  await expect(element.locator(".ringlab")).toHaveCSS("color-scheme", "light");

  const opened = page.context().waitForEvent("page");
  await element.getByRole("link", { name: "Full screen" }).click();
  await expect((await opened).getByRole("log")).toContainText("SELECT nothing FROM t");

  await press(element, "Start over");
  expect(await run(element, "SELECT * FROM t")).toMatchObject([{ rows: [] }]);
});

test("two share a cluster and keep their own pictures, and a third has its own", async ({ page, blog }) => {
  await page.setViewportSize({ width: 900, height: 2200 });
  await blog(`
    <ringlab-playground cluster="a" view="ring">${SETUP}<pre>INSERT INTO t (k, v) VALUES ('shared', 7);</pre></ringlab-playground>
    <ringlab-playground cluster="a" view="storage"><pre>SELECT v FROM t WHERE k = 'shared';</pre></ringlab-playground>
    <ringlab-playground>${SETUP.replace("int", "integer")}</ringlab-playground>`);
  const [first, second, third] = (await page.locator("ringlab-playground").all()) as [Locator, Locator, Locator];
  await idle(first);
  await press(first, "Run", "Skip");
  await press(second, "Run", "Skip");
  await expect(second.getByRole("log").getByRole("cell", { name: "7" })).toBeVisible();
  await expect(first.locator(".panes")).toHaveAttribute("data-base", "ring");
  await expect(second.locator(".panes")).toHaveAttribute("data-base", "storage");

  // A setup that fails is shown, so that its author sees why.
  await expect(third.getByRole("log")).toContainText("Unknown type ks.integer");
  await first.evaluate((playground) => playground.remove());
  // The second is now the first.
  expect(await run(first, "SELECT count(*) FROM t")).toMatchObject([{ rows: [["1"]] }]);
});

test("ten share one download, start in view, and rest out of it", async ({ page, blog, ringlab }) => {
  await blog(`<div class="tall"></div><ringlab-playground view="ring" autorun><pre>SHOW VERSION</pre></ringlab-playground>`.repeat(10));
  const elements = await page.locator("ringlab-playground").all();
  await page.evaluate(() => customElements.whenDefined("ringlab-playground"));
  expect(ringlab.requests).toEqual(["/ringlab.js"]);
  for (const element of elements) {
    await element.scrollIntoViewIfNeeded();
    const scrolled = await page.evaluate(() => scrollY);
    await expect(element.getByRole("log")).toContainText("Cassandra 5.0");
    expect(await page.evaluate(() => [scrollY, document.activeElement?.tagName])).toEqual([scrolled, "BODY"]);
  }
  for (const file of ["/embedded.js", "/page.wasm", "/worker.wasm"]) {
    expect(ringlab.requests.filter((path) => path === file)).toHaveLength(1);
  }

  const clock = (index: number) => page.locator("ringlab-playground").nth(index).getByRole("timer");
  const [resting, watched] = [await clock(0).innerText(), await clock(9).innerText()];
  await expect(clock(9)).not.toHaveText(watched);
  await expect(clock(9)).not.toHaveText(await clock(9).innerText());
  await expect(clock(0)).toHaveText(resting);
});

test("an iframe takes its setup from its address, and an element opens a lesson", async ({ page, blog, ringlab }) => {
  const query = new URLSearchParams({ view: "ring", nodes: "5", setup: "CONSISTENCY ALL", command: "nodetool status" });
  await blog(`<iframe title="Ringlab" width="900" height="620" src="${ringlab.url}embed.html?${query}&autorun"></iframe>
    <ringlab-playground lesson="first-row"></ringlab-playground>`);
  await expect(page.frameLocator("iframe").getByRole("log")).toContainText("127.0.0.5");
  await expect(page.frameLocator("iframe").getByLabel("Consistency level").locator(":checked")).toHaveText("ALL");
  await expect(page.locator("ringlab-playground .lesson")).toContainText("Your first row");
});

test("the example tutorial plays through, and is accessible", async ({ page }) => {
  await page.goto("tutorial.html");
  const elements = await page.locator("ringlab-playground").all();
  for (const element of elements) {
    await element.scrollIntoViewIfNeeded();
    await idle(element);
    await press(element, "Run", "Skip");
  }
  expect(await run(page.locator("ringlab-playground").last(), "SELECT name FROM users; sstabledump shop.users")).toMatchObject([
    { rows: [["Leon"]] },
    { error: null, text: expect.not.stringContaining("Ida") },
  ]);
  // Each playground has the same regions.
  expect((await new AxeBuilder({ page }).disableRules(["landmark-unique"]).analyze()).violations).toEqual([]);
});
