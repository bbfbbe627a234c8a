/** Import CSV on the page, at RF 3: how long the load takes, and how typing fares meanwhile. */

import type { Page } from "@playwright/test";

import { seconds } from "./measure.ts";

const CITIES = ["Linz", "Graz", "São Paulo", '"Portland, OR"', "Kraków", "Nairobi", "Osaka"];

/** About 63 bytes a row, and ten rows a partition. */
export function readings(rows: number): Buffer {
  const row = (n: number) => {
    const taken = new Date(1_700_000_000_000 + n * 61_000).toISOString().slice(0, 19).replace("T", " ");
    const level = ((n * 7919) % 100_000) / 100;
    return `sensor-${String((n * 31) % (rows / 10))},${taken},${level.toFixed(2)},${CITIES[n % 7] ?? ""},${String(n % 3 === 0)},batch ${String(n % 997)}\n`;
  };
  return Buffer.from(`sensor,taken,level,city,checked,note\n${Array.from({ length: rows }, (_, n) => row(n)).join("")}`);
}

/** Seconds for the first preview and for the load, and the milliseconds from each key to its frame. */
export async function importing(page: Page, url: string, rows: number) {
  page.setDefaultTimeout(600_000);
  await page.goto(url);
  await page.waitForSelector(".ringlab[data-busy=false]");
  const buffer = readings(rows);
  const previewed = await seconds(async () => {
    await page.getByLabel("Import CSV").setInputFiles({ name: "readings.csv", mimeType: "text/csv", buffer });
    await page.waitForSelector(".import-spread");
  });
  await page.getByLabel("Role of taken").selectOption("clustering key");
  await page.getByText("No row overwrites another.").waitFor();
  await page.evaluate(`{
    window.delays = [];
    addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => delays.push(performance.now() - timeStamp)), true);
  }`);

  const load = { over: false };
  const timed = seconds(async () => {
    await page.getByRole("button", { name: "Create and load" }).click();
    await page.getByRole("log").getByText(`${String(rows)} rows imported`).waitFor();
  }).finally(() => (load.over = true));
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.getByRole("textbox", { name: "Console input" }).focus();
  while (!load.over) await page.keyboard.press("1", { delay: 100 });
  return { bytes: buffer.length, previewed, loaded: await timed, delays: await page.evaluate<number[]>("delays") };
}
