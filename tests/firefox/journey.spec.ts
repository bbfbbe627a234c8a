// The main flow in a stock Firefox, over WebDriver BiDi. `FIREFOX` may give its path.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { expect, test } from "@playwright/test";
import puppeteer, { type Browser, type Page } from "puppeteer-core";
import which from "which";

let browser: Browser;
let page: Page;

test.beforeAll(async () => {
  const executablePath = process.env.FIREFOX ?? (await which("firefox-esr"));
  browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport: { width: 1440, height: 900 } });
  page = await browser.newPage();
});

test.afterAll(() => browser.close());

/** `>>>` reaches into shadow roots too, though `waitForSelector` would not notice a change there. */
const idle = () => expect.poll(() => page.$(">>> .ringlab[data-busy=false]")).not.toBeNull();
const textOf = (selector: string) => page.$eval(`>>> ${selector}`, (element) => element.textContent);

async function press(name: string): Promise<void> {
  await page.click(`::-p-xpath(//button[normalize-space()="${name}"])`);
  // Yew may be resting on a timer.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
}

async function run(text: string): Promise<void> {
  await page.locator(">>> [aria-label='Console input']").click();
  await page.keyboard.type(text);
  await press("Run");
  await press("Skip");
  await idle();
}

test("a tombstone goes while a snapshot keeps its file, and a reload loses nothing", async ({ baseURL }, info) => {
  await page.goto(baseURL ?? "");
  await idle();
  await run("CREATE TABLE pets (name text PRIMARY KEY); INSERT INTO pets (name) VALUES ('Rex');");
  await run("DELETE FROM pets WHERE name = 'Rex'; nodetool -h all flush");
  await run("nodetool -h all snapshot -t before");
  expect(await page.$$(".ring-picture [data-node]")).toHaveLength(6);
  expect(await textOf(".side")).toContain("Rex");
  await page.screenshot({ path: info.outputPath("firefox.png") });

  await run("sim wait 11d");
  await run("nodetool -h all compact");
  await page.waitForSelector("[data-saved=true]");
  await page.reload();
  await idle();
  expect(await textOf("[role=log]")).toContain("nodetool -h all compact");
  expect(await textOf(".side")).not.toContain("Rex");
  expect(await textOf(".side")).toContain("before");
});

test("an embedded playground runs its command", async ({ baseURL }) => {
  await page.goto(`${baseURL ?? ""}tutorial.html`);
  await idle();
  const results = await page.$eval("ringlab-playground", (element) => element.run("SELECT name FROM users"));
  expect(results).toMatchObject([{ rows: [["Ida"]] }]);
});

test("the single file works from disk", async () => {
  await page.goto(pathToFileURL(resolve("pkg/ringlab-offline.html")).href);
  await idle();
  await run("DESCRIBE TABLE users;");
  expect(await textOf("[role=log]")).toContain("gc_grace_seconds = 864000");
});
