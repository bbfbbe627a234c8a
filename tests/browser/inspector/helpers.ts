// What the inspector's tests share.

import type { Locator } from "@playwright/test";

import { expect, type Playground } from "../playground.ts";

/** A new cluster at real sizes with a replica on every node, so that nothing flushes unasked. */
export async function startCluster(lab: Playground, nodes: number, script: string): Promise<void> {
  await lab.run(`sim cluster --nodes ${nodes}
    sim set size_scale 1
    CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': ${nodes}};
    USE ks;
    CONSISTENCY QUORUM
    ${script}`);
  await expect(lab.log.locator(".problem")).toHaveCount(0);
}

export const PETS = "CREATE TABLE pets (name text PRIMARY KEY, kind text);";

export function insertPets(kind: string, ...names: string[]): string {
  return names.map((name) => `INSERT INTO pets (name, kind) VALUES ('${name}', '${kind}');`).join("\n");
}

/** The large picture that is open. */
export function picture(lab: Playground): Locator {
  return lab.page.getByTestId("picture");
}

export async function openPicture(lab: Playground, title: string, view?: string): Promise<Locator> {
  const tab = lab.page.getByRole("group", { name: "Large pictures" }).getByRole("button", { name: title });
  // The last step may have opened it, and then a press closes it.
  if ((await tab.getAttribute("aria-pressed")) === "true") await tab.click();
  await tab.click();
  if (view) await picture(lab).getByRole("button", { name: view }).click();
  await lab.answered();
  return picture(lab);
}

/** Presses a button that runs a command, and skips to the end of it. */
export async function press(lab: Playground, within: Locator, name: string): Promise<void> {
  await within.getByRole("button", { name, exact: true }).click();
  await lab.skip();
}
