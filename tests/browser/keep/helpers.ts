import { readFile } from "node:fs/promises";

import type { Locator, Page } from "@playwright/test";

import { expect, Playground } from "../playground.ts";

export const insert = (name: string): string => `INSERT INTO users (name) VALUES ('${name}');`;

export async function opened(page: Page, url = "./"): Promise<Playground> {
  const lab = new Playground(page);
  await page.goto(url);
  await arrived(lab);
  return lab;
}

/** Waits for a playground to open, which may be paused in mid-request. */
export async function arrived(lab: Playground): Promise<void> {
  await expect(lab.node("node1")).toBeAttached();
  await lab.answered();
}

export async function saved(lab: Playground): Promise<void> {
  await lab.answered();
  await expect(lab.page.locator(".keep-buttons")).toHaveAttribute("data-saved", "true");
}

export async function playgrounds(lab: Playground): Promise<Locator> {
  await lab.page.getByTitle("Your playgrounds").click();
  return lab.page.getByRole("dialog", { name: "Playgrounds" });
}

export async function share(lab: Playground, tab = "Link"): Promise<Locator> {
  await lab.button("Share").click();
  const dialog = lab.page.getByRole("dialog", { name: "Share" });
  await dialog.getByRole("button", { name: tab, exact: true }).click();
  return dialog;
}

export async function linkOf(lab: Playground): Promise<string> {
  const link = await (await share(lab)).getByRole("textbox", { name: "Link" }).inputValue();
  await lab.button("Close").click();
  return link;
}

export async function download(button: Locator): Promise<{ name: string; buffer: Buffer; mimeType: string }> {
  const [file] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), buffer: await readFile(await file.path()), mimeType: "text/plain" };
}

/** Leaves a write paused on its way to the replicas, and gives the step's sentence. */
export async function pauseInFlight(lab: Playground): Promise<string> {
  await lab.begin(insert("Jürgen"));
  await lab.stepUntil(lab.page.getByRole("button", { name: /^Drop the write/ }));
  return lab.caption.innerText();
}

/** Finishes what is running, and gives the fingerprint of the cluster. Its clock must stand still. */
export async function hashOf(lab: Playground): Promise<string> {
  await lab.run("sim hash");
  return lab.last.locator(".output").innerText();
}
