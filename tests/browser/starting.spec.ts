// Nothing that is pressed or typed while the page starts is lost or undone.

import { type Page, test } from "@playwright/test";

import { insert, saved } from "./keep/helpers.ts";
import { expect, Playground } from "./playground.ts";

/** Holds back a download until the returned function is called. */
async function hold(page: Page, file: string): Promise<() => void> {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(`**/${file}`, (route) => released.then(() => route.continue()));
  return release;
}

test("while a lesson loads, the list stays open and a command waits for the lesson's cluster", async ({ page }) => {
  const lab = new Playground(page);
  await lab.open();
  await lab.run(insert("Mine"));
  await saved(lab);

  const release = await hold(page, "first-row.md");
  await page.goto("./?lesson=first-row");
  await lab.submit("sim stop node5");
  await lab.button("Lessons").click();
  await expect(page.getByRole("dialog")).toContainText("0 of 21 done");
  release();
  await expect(lab.node("node5")).toHaveClass(/down/);
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();

  await lab.button("Leave or restart").click();
  await lab.button("Back to my playground").click();
  await expect(lab.last).toContainText("Mine");
});

test("what is pressed and typed before the engine has come happens in order when it has", async ({ page }) => {
  const lab = new Playground(page);
  const release = await hold(page, "worker.wasm");
  await page.goto("./");
  await lab.button("Pause").click();
  for (const command of ["CONSISTENCY ALL", "SHOW VERSION"]) {
    await lab.input.pressSequentially(command);
    await page.keyboard.press("Enter");
  }
  await lab.button("Share").click();
  release();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#v1/);
  await lab.button("Close").click();
  await expect(lab.button("Play")).toBeVisible();
  await lab.skip();
  await expect(lab.log).toContainText(/demo> CONSISTENCY ALL.*demo> SHOW VERSION/s);
});

test("an embedded command that is run at once waits for the setup", async ({ page }) => {
  const setup = "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE ks; CREATE TABLE t (k int PRIMARY KEY);";
  const lab = new Playground(page);
  const release = await hold(page, "worker.js");
  await page.goto(`./embed.html?${new URLSearchParams({ setup, command: "SELECT * FROM t;" }).toString()}`);
  await lab.button("Run").click();
  await lab.button("Skip").click();
  release();
  await lab.idle();
  await expect(lab.last).toContainText("0 rows");
});
