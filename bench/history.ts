/** How long the page takes to reach a point of a long history, and to open it again. */

import type { Page } from "@playwright/test";

import { idle, play } from "./interfaces.ts";
import { seconds } from "./measure.ts";

export const COMMANDS = 10_000;
const JUMPS = 200;

/** Writes, reads and deletes on the demo's six nodes at QUORUM, with a flush now and then. */
function command(n: number): string {
  const key = (of: number) => `'user${String((of * 7919) % 6000)}'`;
  if (n % 500 === 499) return "nodetool -h all flush";
  if (n % 10 === 9) return `DELETE FROM users WHERE name = ${key(n - 7)};`;
  if (n % 5 === 3) return `SELECT * FROM users WHERE name = ${key(n - 2)};`;
  return `INSERT INTO users (name, city) VALUES (${key(n)}, 'city${String(n)}');`;
}

/** Milliseconds from each move of the scrubber until the page has drawn its step. */
async function jumps(count: number): Promise<number[]> {
  const [root, scrubber] = [document.querySelector(".ringlab"), document.querySelector<HTMLInputElement>(".scrubber")];
  if (!root || !scrubber) throw new Error("the page has no scrubber");
  const times: number[] = [];
  for (let jump = 1; jump <= count; jump++) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const start = performance.now();
    await new Promise<void>((resolve) => {
      const observer = new MutationObserver(() => {
        if (root.getAttribute("data-waiting") !== "false") return;
        observer.disconnect();
        root.getBoundingClientRect();
        resolve();
      });
      observer.observe(root, { attributeFilter: ["data-waiting"] });
      // The golden ratio leaps far each time, and leaves no stretch unvisited.
      scrubber.valueAsNumber = Math.floor(((jump * 0.618_034) % 1) * Number(scrubber.max));
      scrubber.dispatchEvent(new InputEvent("input", { bubbles: true }));
    });
    times.push(performance.now() - start);
  }
  return times;
}

async function begin(page: Page, url: string, scale: number, commands: number): Promise<void> {
  await page.goto(url);
  await idle(page);
  const script = [`sim set size_scale ${String(scale)}`, ...Array.from({ length: commands }, (_, n) => command(n))];
  await play(page, script.join("\n"));
}

/** Seconds from following a link to so many commands until its last result. */
export async function link(page: Page, url: string, commands: number): Promise<number> {
  await begin(page, url, 1, commands);
  await page.getByRole("button", { name: "Share", exact: true }).click();
  const address = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.goto("about:blank");
  return seconds(() => page.goto(address).then(() => idle(page)));
}

/** `scale` is `size_scale`: the demo's flushes and compacts every few rows. */
export async function history(page: Page, url: string, scale: number) {
  await begin(page, url, scale, COMMANDS);
  await page.waitForSelector("[data-saved=true]", { state: "attached" });
  const reopening = await seconds(() => page.reload().then(() => idle(page)));
  return { reopening, jumps: (await page.evaluate(jumps, JUMPS)).sort((a, b) => a - b) };
}
