// Pasted transcripts, dropped files, and Import CSV.

import { readFile } from "node:fs/promises";

import AxeBuilder from "@axe-core/playwright";

import { expect, type Playground, test } from "./playground.ts";

const VISITS = `Visits 2025;;
Guest;Day;Paid <b>
Åsa;17.02.2025;12,50
Åsa;18.02.2025;3,00
=Omar;17.02.2025;0,75
`;

function file(name: string, text: string) {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

async function drop(lab: Playground, name: string, text: string): Promise<void> {
  const dataTransfer = await lab.page.evaluateHandle(
    ([name, text]) => {
      const carried = new DataTransfer();
      carried.items.add(new File([text], name));
      return carried;
    },
    [name, text] as const,
  );
  await lab.input.dispatchEvent("dragover", { dataTransfer });
  await expect(lab.page.getByText("Drop scripts and CSV files anywhere")).toBeVisible();
  await lab.input.dispatchEvent("drop", { dataTransfer });
  await expect(lab.page.locator(".added")).toContainText(name);
}

test("a transcript runs and says what it skipped, and curly quotes are mended in one click", async ({ lab }) => {
  await lab.run("cqlsh:demo> SELECT name FROM users\n   ... WHERE name = 'Leon';\n\n name\n------\n Leon\n\n(1 rows)\n");
  await expect(lab.last).toContainText("Skipped the prompt and continuation dots and 4 lines of output");
  await lab.run("SELECT city FROM users WHERE name = ‘Leon’;");
  await lab.button("Straighten the quotes").click();
  await lab.skip();
  await expect(lab.last.getByRole("cell", { name: "Linz" })).toBeVisible();
});

test("SOURCE and COPY find dropped files under any folder, and COPY TO downloads", async ({ lab, page }) => {
  await drop(lab, "visits.csv", VISITS);
  await expect(lab.input).not.toContainText("Guest");
  const script = "CREATE TABLE visits (guest text, day date, paid_b decimal, PRIMARY KEY (guest, day));\nCOPY visits FROM '/data/visits.csv';";
  await page.getByLabel("Add files").setInputFiles(file("lab.cql", script));
  await expect(lab.button("Run it")).toBeVisible();
  await lab.submit("SOURCE '~/labs/lab.cql'");
  await expect(lab.last).toContainText("3 rows imported");
  await expect(lab.log).toContainText("CREATE TABLE visits");

  const download = page.waitForEvent("download");
  await lab.run("COPY visits (guest) TO '/tmp/guests.html';");
  expect((await download).suggestedFilename()).toBe("guests.html.csv");
  expect(await readFile(await (await download).path(), "utf8")).toContain("'=Omar\r\n");
});

test("Import CSV shows what the keys come to, and loads through the console", async ({ lab, page }) => {
  await page.getByLabel("Import CSV").setInputFiles(file("Visits 2025.csv", VISITS));
  const dialog = page.getByRole("dialog", { name: "Import CSV" });
  await expect(dialog).toContainText("1 row would overwrite others. Lines 3 and 4 have the same (guest)");
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  }
  await dialog.getByLabel("Role of day").selectOption("clustering key");
  await expect(dialog).toContainText("3 rows in 2 partitions. The largest, Åsa, holds 2 rows.");
  const bars = await dialog.locator(".bar").evaluateAll((all) => all.map((bar) => Number(bar.getAttribute("data-value"))));
  expect(bars.reduce((sum, rows) => sum + rows)).toBe(3);

  await lab.button("Create and load").click();
  await expect(lab.last).toContainText("3 rows imported");
  await lab.run("SELECT day, paid_b FROM visits_2025 WHERE guest = 'Åsa' LIMIT 1;");
  await expect(lab.last.locator("tbody")).toHaveText("2025-02-1712.50");
});

test("Import CSV asks about a date with two readings, and a long load can be cancelled", async ({ lab, page }) => {
  const rows = Array.from({ length: 15_000 }, (_, n) => `${String(n)},03/04/2025\n`);
  await page.getByLabel("Import CSV").setInputFiles(file("days.csv", rows.join("")));
  await expect(page.getByRole("dialog")).toContainText("'03/04/2025' can be read two ways");
  await lab.button("It is 2025-03-04").click();
  await expect(page.getByRole("dialog")).toContainText("DATETIMEFORMAT = '%m/%d/%Y'");
  // On a fast machine the load would be over before a click came from outside the page.
  await page.evaluate(() => {
    const watcher = new MutationObserver(() => {
      const cancel = document.querySelector<HTMLElement>(".banner.working button");
      cancel?.click();
      if (cancel) watcher.disconnect();
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  await lab.button("Create and load").click();
  await expect(lab.log).toContainText(/The \d+ rows written so far stay/, { timeout: 45_000 });
});
