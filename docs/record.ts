// Records the README's animation from the built page: `npx playwright test --project recording`.
// The page's timers and animations move only from frame to frame, so a slow machine records the same.

import { expect, test } from "@playwright/test";
import sharp from "sharp";

import { Playground } from "../tests/browser/playground.ts";

const FRAME_MILLIS = 100;
const START = new Date("2030-01-01T10:00:00Z").getTime();

test.use({ viewport: { width: 1280, height: 720 }, colorScheme: "light" });

test("a write, a delete and a compaction", async ({ page, context }) => {
  test.setTimeout(900_000);
  const lab = new Playground(page);
  const root = page.locator(".ringlab");
  await page.clock.install({ time: START });
  await lab.open();
  await lab.speed("2×");
  await page.clock.pauseAt(START + 60_000);
  await (await context.newCDPSession(page)).send("Animation.setPlaybackRate", { playbackRate: 0 });

  const frames: Buffer[] = [];
  const delay: number[] = [];
  async function frame(): Promise<void> {
    await expect(root).toHaveAttribute("data-waiting", "false");
    const picture = await page.screenshot();
    if (frames.at(-1)?.equals(picture)) {
      delay.push((delay.pop() ?? 0) + FRAME_MILLIS);
    } else {
      frames.push(picture);
      delay.push(FRAME_MILLIS);
    }
    await page.evaluate((millis) => {
      for (const animation of document.getAnimations()) animation.currentTime = Number(animation.currentTime) + millis;
    }, FRAME_MILLIS);
    await page.clock.runFor(FRAME_MILLIS);
  }
  async function watch(restMillis: number): Promise<void> {
    do await frame();
    while ((await root.getAttribute("data-busy")) === "true");
    for (let millis = 0; millis < restMillis; millis += FRAME_MILLIS) await frame();
  }
  async function type(command: string): Promise<void> {
    for (const { index } of command.matchAll(/ |$/g)) {
      await lab.input.fill(command.slice(0, index));
      await frame();
    }
    await page.keyboard.press("Control+Enter");
  }

  await watch(1200);
  await lab.button("Insert a row").click();
  await page.mouse.move(0, 0);
  await watch(600);
  await lab.speed("4×");
  await type("DELETE FROM users WHERE name = 'Leon';");
  await watch(400);
  await lab.speed("2×");
  await type("nodetool -h node1 flush");
  await watch(200);
  await type("nodetool -h node1 compact");
  await watch(3000);

  // Going through GIF's few colours halves the size, and text stays sharp.
  const quantized = await sharp(frames, { join: { animated: true }, limitInputPixels: false })
    .gif({ delay, colours: 64, dither: 0, effort: 3, interFrameMaxError: 3 })
    .toBuffer();
  await sharp(quantized, { animated: true, limitInputPixels: false })
    .webp({ loop: 0, lossless: true, minSize: true })
    .toFile("docs/playground.webp");
});
