// The modeling lab.

import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";

import { expect, test, type Playground } from "./playground.ts";

const POSTS = `CREATE TABLE posts (author uuid, at timestamp, id timeuuid,
  title text, kind text, tags text, body text,
  PRIMARY KEY (author, at, id));`;

async function openLab(lab: Playground, ...buttons: string[]): Promise<Locator> {
  await lab.button("Model").click();
  const panel = lab.page.getByRole("region", { name: "Modeling lab" });
  for (const name of buttons) await panel.getByRole("button", { name }).click();
  await lab.idle();
  return panel;
}

async function violations(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).include(".lab").analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

test("the layout and the advice follow the cluster, and values stay text", async ({ lab, page }) => {
  const panel = await openLab(lab);
  await expect(panel).toContainText("With no clustering column, each partition is one row.");
  await lab.run(`CREATE TABLE flags (lit boolean, at timestamp, note text, PRIMARY KEY (lit, at));
    INSERT INTO flags (lit, at, note) VALUES (true, 1, '<img src=x>');`);
  await expect(panel.getByRole("cell").last()).toHaveText("<img src=x>");
  expect(await violations(page)).toEqual([]);

  await panel.getByRole("button", { name: "Advice (2)" }).click();
  await expect(panel).toContainText("By its type, lit can have only 2 values.");
  await panel.getByRole("button", { name: "See it in the console" }).first().click();
  await expect(lab.last).toContainText("GROUP BY lit");
  await lab.button("Back to the ring").click();
  await expect(lab.node("node1")).toBeVisible();
  await expect(lab.button("Model")).toBeFocused();
});

test("wanted queries are judged, get tables, and then read one partition each", async ({ lab, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  const panel = await openLab(lab, "Type or paste", "Queries");
  const verdicts = panel.getByRole("heading", { level: 3 });
  await expect(verdicts).toHaveText(["One partition", "One partition", "3 partitions", "Refused", "Refused", "A scan of the table"]);
  expect(await violations(page)).toEqual([]);

  await panel.getByLabel("Queries to check").fill("SELECT title FROM videos WHERE tags CONTAINS 'cql' ORDER BY added DESC");
  await panel.getByRole("button", { name: "Proposals" }).click();
  await expect(panel).toContainText("Duplication factor 4×");
  await panel.getByRole("button", { name: "Create, fill and query" }).click();
  await lab.idle();
  await expect(lab.last).toContainText("FROM videos_by_tag WHERE tag = 'cql'");
  await expect(lab.last).toContainText("1 row");
  await expect(panel).toContainText("videos_by_tag is already defined.");
});

test("the calculator shows its working, measures a sample, and names an impossible figure", async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const panel = await openLab(lab, "Type or paste", "Size");
  await panel.getByLabel("Table definitions").fill(POSTS.replace("kind text", "kind txet"));
  await expect(panel.locator(".lab-mistake")).toContainText("Line 2: Unknown type demo.txet");
  await panel.getByLabel("Table definitions").fill(POSTS);
  await lab.idle();
  const figures = { Rows: "40,000", Growth: "500/day", "Bytes in title": "55", "Bytes in kind": "12", "Bytes in tags": "30", "Bytes in body": "2340" };
  for (const [name, text] of Object.entries(figures)) await panel.getByRole("textbox", { name, exact: true }).fill(text);
  await panel.getByRole("button", { name: "Load a sample and measure" }).click();
  await expect(panel.locator(".lab-figure")).toHaveText([/^160,000 values/, /^102,600,016 bytes/, /^99,720,016 bytes/, /^99,2\d\d,\d+ bytes/]);
  await expect(panel.getByRole("figure")).toContainText("passes 100 MB after 80 days");
  expect(await violations(page)).toEqual([]);

  const body = panel.getByLabel("Bytes in body");
  await body.fill("1,5");
  await expect(panel.locator(".lab-mistake")).toContainText("Column body: '1,5' is not a size");
  await expect(body).toHaveAttribute("aria-invalid", "true");
  await lab.button("Model").click();
  await lab.button("Model").click();
  await expect(body).toHaveValue("1,5");

  await page.reload();
  await openLab(lab, "Size");
  await expect(panel.getByLabel("Table definitions")).toHaveValue(POSTS);
  await expect(body).toHaveValue("1,5");
});
