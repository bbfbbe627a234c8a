/** How long the page takes to reach a point of a long history, and to open it again. */

import type { Page } from "@playwright/test";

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

/** `scale` is `size_scale`: the demo's flushes and compacts every few rows. */
export async function history(page: Page, url: string, scale: number) {
  const idle = () => page.waitForSelector(".ringlab[data-busy=false]", { timeout: 300_000 });
  await page.goto(url);
  await idle();
  const script = [`sim set size_scale ${String(scale)}`, ...Array.from({ length: COMMANDS }, (_, n) => command(n))];
  await page.getByRole("textbox", { name: "Console input" }).evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, script.join("\n"));
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByRole("button", { name: "Skip", exact: true }).click({ force: true });
  await idle();
  await page.waitForSelector("[data-saved=true]", { state: "attached" });
  const reopening = await seconds(() => page.reload().then(idle));
  return { reopening, jumps: (await page.evaluate(jumps, JUMPS)).sort((a, b) => a - b) };
}
