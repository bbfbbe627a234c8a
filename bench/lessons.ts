/** How long each lesson takes to open on the page, and to play whole through `engine.js`. */

import { readFileSync } from "node:fs";

import type { Page } from "@playwright/test";

import { idle } from "./interfaces.ts";
import { seconds } from "./measure.ts";

export const LESSONS = readFileSync("lessons/index.txt", "utf8").match(/^[\w-]+(?= \|)/gm) ?? [];

export async function lesson(page: Page, url: string, name: string) {
  const opened = await seconds(async () => {
    await page.goto(`${url}pkg/index.html?lesson=${name}`);
    await page.getByRole("region", { name: "Lesson", exact: true }).waitFor();
    await idle(page);
  });
  await page.goto(url);
  const engine = await page.evaluateHandle<typeof import("../js/engine.ts")>(`import("/pkg/engine.js")`);
  const text = readFileSync(`lessons/${name}.md`, "utf8");
  return { opened, played: await seconds(() => engine.evaluate((engine, text) => engine.checkLesson(text), text)) };
}
