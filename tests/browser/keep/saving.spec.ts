// Work is kept: through reloads, second tabs, resets, files and a browser that will not store it.

import { readFile, truncate, writeFile } from "node:fs/promises";

import { expect, test } from "../playground.ts";
import { arrived, download, hashOf, insert, opened, pauseInFlight, playgrounds, saved } from "./helpers.ts";

test("a reload in mid-request comes back to the same step, and a closed tab to the same work", async ({ lab, page }) => {
  const sentence = await pauseInFlight(lab);
  await saved(lab);
  await page.reload();
  await arrived(lab);
  await expect(lab.caption).toHaveText(sentence);
  await expect(lab.last).toContainText("paused");
  await lab.run("SELECT name FROM users WHERE name = 'Jürgen';");
  await saved(lab);
  await page.close();
  const next = await opened(await page.context().newPage());
  await expect(next.last.locator("tbody tr")).toHaveText(["Jürgen"]);
});

test("two tabs on one playground each keep their work", async ({ lab, page, context }) => {
  await lab.run(insert("Both"));
  await saved(lab);
  const other = await opened(await context.newPage());
  await other.run(insert("Second"));
  await saved(other);
  await lab.run(insert("First"));
  await expect(page.locator(".keep-banner")).toContainText("saved as “Playground (copy)”");
  for (const [tab, own, foreign] of [[lab, "First", "Second"], [other, "Second", "First"]] as const) {
    await saved(tab);
    await tab.page.reload();
    await expect(tab.last).toContainText(own);
    await expect(tab.log).toContainText("Both");
    await expect(tab.log).not.toContainText(foreign);
  }
});

test("the scrubber goes back, and a fork and a Reset are both undone", async ({ lab, page }) => {
  await lab.run(`${insert("One")} ${insert("Two")}`);
  const scrubber = page.getByRole("slider", { name: "Place in the history" });
  const last = Number(await scrubber.getAttribute("max"));
  await scrubber.fill(String(last - 150));
  await expect(lab.last).toContainText(/'One'.*paused/s);
  await lab.answered();
  const sentence = await lab.caption.innerText();
  await scrubber.press("ArrowRight");
  await expect(lab.caption).not.toHaveText(sentence);
  await scrubber.press("ArrowLeft");
  await expect(lab.caption).toHaveText(sentence);

  await lab.run(insert("Fork"));
  await lab.button("1 abandoned future").click();
  await page.getByRole("button", { name: /^Recover.*'Two'/ }).click();
  await expect(lab.last).toContainText("'Two'");
  await expect(lab.log).not.toContainText("Fork");

  await (await playgrounds(lab)).getByRole("button", { name: "Reset" }).click();
  await expect(lab.button("2 abandoned futures")).toBeVisible();
  await expect(lab.log).not.toContainText("'One'");
  await lab.button("Undo").click();
  await expect(lab.last).toContainText("'Two'");
});

test("playgrounds are named, saved to files, opened and deleted", async ({ lab, page }) => {
  const name = "<b>Mine & yours";
  await lab.holdClock("2030-01-01T10:00:00Z");
  await lab.run(insert("Filed"));
  const dialog = await playgrounds(lab);
  await dialog.getByLabel("name").fill(name);
  await dialog.getByLabel("name").press("Enter");
  const file = await download(lab.button("Save to a file"));
  await lab.button("Close").click();
  const hash = await hashOf(lab);

  await playgrounds(lab);
  await lab.button("New playground").click();
  await expect(lab.log).not.toContainText("Filed");
  await (await playgrounds(lab)).getByLabel("Open a file").setInputFiles({ ...file, name: "Copy.ringlab" });
  await expect(lab.last).toContainText("Filed");
  expect(await hashOf(lab)).toBe(hash);

  await playgrounds(lab);
  await lab.button(`Open: ${name}`).click();
  await expect(page.getByTitle("Your playgrounds")).toHaveText(name);
  await playgrounds(lab);
  await lab.button("Delete: Copy").click();
  await lab.button("Delete for good: Copy").click();
  await expect(dialog.getByRole("listitem")).toHaveCount(0);
});

test("a cut, altered, newer or oversized file is refused, and the work stays", async ({ lab, page }, info) => {
  await lab.run(insert("Safe"));
  await playgrounds(lab);
  const file = await download(lab.button("Save to a file"));
  await lab.button("Close").click();
  const text = file.buffer.toString();
  const huge = await sparseFile(info.outputPath("huge.ringlab"), 513 << 20);
  for (const [bad, words] of [
    [text.slice(0, -200), "cut short"],
    [text.replace("Safe", "Sane"), "altered"],
    [text.replace("playground 1", "playground 7"), "newer Ringlab"],
    [undefined, "larger than the 512 MiB"],
  ] as const) {
    await (await playgrounds(lab)).getByLabel("Open a file").setInputFiles(bad ? { ...file, buffer: Buffer.from(bad) } : huge);
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await saved(lab);
  await page.reload();
  await expect(lab.last).toContainText("Safe");
});

test("full storage is said, and saving goes on when there is room", async ({ lab, page, context, baseURL }) => {
  const browser = await context.newCDPSession(page);
  const origin = new URL(baseURL ?? "").origin;
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await lab.run(insert("Squeezed"));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect((await download(lab.button("Download"))).buffer.toString()).toContain("Squeezed");
  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await lab.run(insert("Roomy"));
  await saved(lab);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  await expect(lab.log).toContainText(/Squeezed.*Roomy/s);
});

test("denied storage is said, and opening another playground loses nothing", async ({ page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  const lab = await opened(page);
  await lab.run(insert("Unstored"));
  await expect(page.getByRole("alert")).toContainText("does not let Ringlab store");
  await playgrounds(lab);
  await lab.button("New playground").click();
  await expect(lab.log).not.toContainText("Unstored");
  expect((await download(lab.button("Download"))).buffer.toString()).toContain("Unstored");
  await playgrounds(lab);
  await lab.button("Open: Playground").click();
  await expect(lab.last).toContainText("Unstored");
});

test("what version 1 stored still opens, and a command adds only its own lines", async ({ page }) => {
  const text = await readFile("tests/engine/playhead/frozen/1.ringlab", "utf8");
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("./blank");
  await page.evaluate(async (text) => {
    const end = text.lastIndexOf("playhead ");
    const lines = new TextEncoder().encode(text.slice(0, end));
    const request = indexedDB.open("ringlab", 1);
    request.onupgradeneeded = () => {
      const card = { name: "Frozen", inputs: 1, changed: 1, length: lines.length, playhead: text.slice(end) };
      request.result.createObjectStore("cards", { keyPath: "id", autoIncrement: true }).put(card);
      const pieces = request.result.createObjectStore("pieces");
      pieces.put(lines.slice(0, 100), [1, 0]);
      pieces.put(lines.slice(100), [1, 100]);
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
  }, text);
  const lab = await opened(page);
  await expect(page.getByTitle("Your playgrounds")).toHaveText("Frozen");
  await expect(lab.button("1 abandoned future")).toBeVisible();
  await lab.run("SELECT name FROM users WHERE name = 'Zoë';");
  await expect(lab.last.locator("tbody tr")).toHaveText(["Zoë"]);
  await saved(lab);
  const sizes = await page.evaluate(async () => {
    const opening = indexedDB.open("ringlab");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const reading = opening.result.transaction("pieces").objectStore("pieces").getAll();
    await new Promise((resolve) => (reading.onsuccess = resolve));
    return (reading.result as Uint8Array[]).map((piece) => piece.length);
  });
  expect(sizes.slice(2).reduce((sum, size) => sum + size)).toBeLessThan(150);
});

async function sparseFile(path: string, size: number): Promise<string> {
  await writeFile(path, "");
  await truncate(path, size);
  return path;
}
