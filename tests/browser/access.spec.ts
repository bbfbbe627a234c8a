// Themes, keyboards, small screens and reduced motion.

import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { expect, test } from "./playground.ts";

async function violations(page: Page, within = "html"): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).include(within).options({ rules: { "target-size": { enabled: true } } }).analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ lab, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await lab.run("nodetool status\nSELECT * FROM users LIMIT 2; SELECT nmae FROM users;");
    expect(await violations(page)).toEqual([]);

    await lab.begin("DELETE FROM users WHERE name = 'Jürgen';");
    await lab.stepUntil(page.getByRole("button", { name: /^Drop the delete/ }));
    expect(await violations(page)).toEqual([]);

    for (const view of ["Load", "By partitioner", "Trace"]) {
      await lab.button(view).click();
      await lab.answered();
      expect(await violations(page, ".stage")).toEqual([]);
    }
    await lab.button("6 nodes · Murmur3").click();
    expect(await violations(page, ".header")).toEqual([]);
  });
}

test("the theme button overrides the system's theme", async ({ lab, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await lab.button("Switch between light and dark").click();
  await expect(page.locator(".console")).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("the keyboard alone selects a node and stops it", async ({ lab, page }) => {
  const tabTo = async (name: string) => {
    const focused = page.getByRole("button", { name, exact: true }).and(page.locator(":focus"));
    for (let tabs = 0; tabs < 20 && (await focused.count()) === 0; tabs++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  };
  await tabTo("Skip the log");
  await expect(lab.input).toBeFocused();
  await tabTo("node4, up");
  await expect(lab.node("node4")).toHaveAttribute("aria-pressed", "true");
  await tabTo("Stop node4");
  await expect(lab.node("node4")).toHaveAccessibleName("node4, down");
});

test("with reduced motion nothing moves, and every fact is still drawn", async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.pause();
  await lab.button("Insert a row").click();
  await lab.stepUntil(page.getByRole("button", { name: /^Drop the write/ }));
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
  await expect(page.locator(".token-card")).toBeVisible();
  await expect(page.locator(".role", { hasText: "replica" })).toHaveCount(3);
});

test("an idle or hidden page asks for no animation frames", async ({ lab, page }) => {
  await lab.button("Line").click();
  await expect(page.locator(".axis-label")).toHaveCount(2);
  await lab.run("sim stop node5\nDELETE FROM users WHERE name = 'Leon';");
  await lab.button("Pause").focus();
  await expect.poll(() => page.evaluate(() => document.getAnimations().filter((it) => it.playState === "running").length)).toBe(0);
  // Playwright's own waiting uses frames, so the page does the counting and the waiting.
  const frames = (hidden: boolean) =>
    page.evaluate(async (hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      let asked = 0;
      window.requestAnimationFrame = () => ++asked;
      await new Promise((done) => setTimeout(done, 1100));
      return asked + document.getAnimations().filter((it) => it.playState === "running").length;
    }, hidden);
  expect([await frames(false), await frames(true)]).toEqual([0, 0]);
});

for (const width of [360, 640, 1280]) {
  test(`nothing sticks out of a page ${width} pixels wide`, async ({ lab, page }) => {
    await page.setViewportSize({ width, height: 720 });
    await lab.run("nodetool status");
    for (const part of ["html", ".panes", ".header", ".controls"]) {
      expect(await page.locator(part).evaluate((box) => box.scrollWidth - box.clientWidth), part).toBe(0);
    }
    await expect(lab.button("Pause")).toBeInViewport({ ratio: 1 });
  });
}
