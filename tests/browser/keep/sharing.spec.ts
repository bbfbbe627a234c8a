// Links, snippets, exports, pictures and Present mode.

import AxeBuilder from "@axe-core/playwright";

import { expect, test } from "../playground.ts";
import { download, hashOf, insert, linkOf, opened, pauseInFlight, playgrounds, saved, share } from "./helpers.ts";

test("a link opens in a fresh profile at the same step, with the same state", async ({ lab, browser }) => {
  await lab.run("sim stop node2\nDELETE FROM users WHERE name = 'Leon';");
  const sentence = await pauseInFlight(lab);
  const link = await linkOf(lab);
  const guest = await opened(await browser.newPage(), link);
  await expect(guest.caption).toHaveText(sentence);
  await expect(guest.node("node2")).toHaveAccessibleName("node2, down");
  expect(await hashOf(guest)).toBe(await hashOf(lab));
  await guest.page.close();
});

test("neither a link nor a bad link touches saved work", async ({ lab, page }) => {
  const link = await linkOf(lab);
  await lab.run(insert("Mine"));
  await saved(lab);
  await page.goto(link.slice(0, -9));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("cut short or altered");
  await expect(lab.last).toContainText("Mine");
  await page.goto(link.replace("#v1", "#v2"));
  await expect(page.getByRole("alert")).toContainText("newer Ringlab");

  await page.goto(link);
  await expect(lab.log).not.toContainText("Mine");
  await lab.run(insert("Theirs"));
  await saved(lab);
  await page.reload();
  await expect(lab.last).toContainText("Theirs");
  await playgrounds(lab);
  await lab.button("Open: Playground").click();
  await expect(lab.last).toContainText("Mine");
});

test("the dialog gives snippets, exports, and a file when a link would be too long", async ({ lab, page, baseURL }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const dialog = await share(lab);
  await expect(dialog.getByRole("img", { name: "QR code" })).toBeVisible();
  await lab.button("Copy: Link").click();
  await expect(dialog.getByRole("status")).toHaveText("Copied.");
  const [base, payload = ""] = (await page.evaluate(() => navigator.clipboard.readText())).split("#");
  expect(base).toBe(baseURL);
  await lab.button("Embed").click();
  await dialog.getByLabel("What the embed shows").selectOption("The ring");
  await expect(dialog.getByRole("textbox", { name: "Element" })).toHaveValue(
    `<script type="module" src="${base}ringlab.js"></script>\n` +
      `<ringlab-playground state="${payload}" view="ring"></ringlab-playground>`,
  );
  expect(await dialog.getByRole("textbox", { name: "Iframe" }).inputValue()).toContain(
    `<iframe src="${base}embed.html?view=ring#${payload}"`,
  );
  await lab.button("Export").click();
  expect((await download(lab.button("Export: Schema and data"))).buffer.toString()).toContain("('Leon', 'Linz')");
  await share(lab, "Export");
  expect((await download(lab.button("Export: Compose file"))).buffer.toString()).toContain("node6:");

  const noise = Buffer.from(crypto.getRandomValues(new Uint8Array(30_000))).toString("base64");
  await lab.run(`INSERT INTO users (name, city) VALUES ('Long', '${noise}');`);
  await expect(await share(lab)).toContainText("too long for a link");
  expect((await download(lab.button("Download as a file"))).buffer.toString()).toContain(noise);
});

test("pictures are saved whole, and a user's text stays text", async ({ lab, page }) => {
  const name = "<i>&]]>\u0001";
  await lab.run(`TRUNCATE users; ${insert(name)}`);
  await share(lab, "Picture");
  for (const [figure, words] of [["Token ring", "node6"], ["Inside a node", "MEMTABLE"]] as const) {
    const svg = (await download(lab.button(`SVG: ${figure}`))).buffer.toString();
    expect(svg).not.toMatch(/foreignObject|<style|href|var\(/);
    const texts = await page.evaluate((svg) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [...picture.querySelectorAll("parsererror, text")].map((text) => text.textContent);
    }, svg);
    expect(texts).toContain(words);
    expect(texts.join()).toContain("<i>&]]>");
  }
  const png = await download(lab.button("PNG: Token ring"));
  expect([png.name, png.buffer.toString("latin1", 1, 4)]).toEqual(["Token ring.png", "PNG"]);
  expect(png.buffer.readUInt32BE(16)).toBeGreaterThan(1000);
  expect(png.buffer.length).toBeGreaterThan(30_000);
});

test("Present mode steps with a clicker, and shows the room a QR code", async ({ lab, page }) => {
  const sentence = await pauseInFlight(lab);
  const size = () => lab.caption.evaluate((caption) => parseFloat(getComputedStyle(caption).fontSize));
  const small = await size();
  await lab.button("Present").click();
  await expect(page.getByRole("region", { name: "Presenting" })).toBeFocused();
  await expect(lab.log).toBeHidden();
  expect(await size()).toBeGreaterThan(small * 1.5);
  await page.keyboard.press("PageDown");
  await expect(lab.caption).not.toHaveText(sentence);
  await page.keyboard.press("PageUp");
  await expect(lab.caption).toHaveText(sentence);
  await page.keyboard.press("q");
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.locator("dialog")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await expect(lab.button("Present")).toBeFocused();
});

test("the dialogs and Present mode are accessible in both themes", async ({ lab, page }) => {
  const check = async (part: string) => {
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      expect((await new AxeBuilder({ page }).include(part).analyze()).violations).toEqual([]);
    }
  };
  await lab.run(insert("Undone"));
  await playgrounds(lab);
  await check("dialog");
  await lab.button("Reset").click();
  await expect(page.getByTitle("Your playgrounds")).toBeFocused();
  await expect((await share(lab)).getByRole("img")).toBeVisible();
  await check("dialog");
  await lab.button("Close").click();
  await lab.button("Present").click();
  await check(".presenter, .controls");
});
