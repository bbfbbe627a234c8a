import { readFileSync } from "node:fs";

import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";

import { saved } from "./keep/helpers.ts";
import { expect, type Playground, test } from "./playground.ts";

const TITLES = readFileSync("lessons/index.txt", "utf8").split("\n").flatMap((line) => line.split(" | ").slice(1, 2));

function panel(page: Page): Locator {
  return page.getByRole("region", { name: "Lesson", exact: true });
}

async function press(lab: Playground, name: string): Promise<void> {
  await panel(lab.page).getByRole("button", { name, exact: true }).click();
  // After Previous the playhead stands in the past, where it is never idle.
  await (name === "Previous" ? lab.answered() : lab.idle());
}

async function openFile(lab: Playground, text: string): Promise<void> {
  await lab.button("Lessons").click();
  await lab.page.getByLabel("Open a lesson file").setInputFiles({ name: "mine.md", mimeType: "text/markdown", buffer: Buffer.from(text) });
}

/**
 * Presses what a learner would until the lesson is complete, skipping the animations. It runs in the
 * page, because the course takes some 500 presses. Returns what it met that a learner should not.
 */
async function walk(root: HTMLElement): Promise<string[]> {
  const complaints: string[] = [];
  const find = (selector: string) => root.querySelector<HTMLElement>(`.lesson ${selector}`);
  const named = (name: string) => [...root.querySelectorAll<HTMLElement>(".lesson button")].findLast((button) => button.textContent === name);
  const change = () =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(root, { subtree: true, attributes: true, childList: true });
    });
  // Yew draws a long change in slices, each on a timer of its own.
  async function drawn(): Promise<void> {
    for (let quiet = 0; quiet < 3; ) {
      const tick = new Promise((resolve) => setTimeout(() => resolve("quiet")));
      quiet = (await Promise.race([change(), tick])) === "quiet" ? quiet + 1 : 0;
    }
  }
  async function click(button: HTMLElement | null | undefined): Promise<void> {
    if (!button) throw new Error(`Nothing to press in "${find("h3")?.textContent ?? ""}"`);
    const changed = change();
    button.click();
    await changed;
    while (root.dataset.busy === "true") {
      const changedAgain = change();
      named("Skip ahead")?.click();
      await changedAgain;
    }
    await drawn();
  }

  await drawn();
  while (!find(".lesson-complete")) {
    const step = find("h3")?.textContent ?? "";
    const choice = find(".lesson-predict:not(:has([aria-pressed=true])) button");
    await click(choice ?? named("Run this") ?? find(".help") ?? named("Next"));
    const trouble = find(".impossible") ?? find(".lesson-astray");
    if (trouble) return [`${step}: ${trouble.textContent}`];
    if (find(".help") && find(".lesson-goal") && !find("[data-met=false]")) complaints.push(`${step}: met without a solution`);
  }
  return find("[data-met=true]") ? complaints : ["no challenge"];
}

test("every lesson can be walked to its end, and the list then shows all done", async ({ lab, page }) => {
  test.setTimeout(240_000);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.button("Lessons").click();
  await page.getByRole("button", { name: /Start here/ }).click();
  for (const title of TITLES) {
    await test.step(title, async () => {
      await expect(panel(page).getByRole("heading", { level: 2 })).toHaveText(title);
      await lab.idle();
      expect(await page.locator(".ringlab").evaluate(walk)).toEqual([]);
      await panel(page).getByRole("button", { name: /^(Next lesson|All lessons)$/ }).click();
    });
  }
  await expect(page.getByRole("dialog")).toContainText("21 of 21 done");
});

test("a prediction comes before its reveal, and Previous restores the earlier cluster", async ({ lab, page }) => {
  await lab.open("./?lesson=first-row");
  await expect(lab.log).not.toContainText("sim cluster");
  // Next runs what was left out.
  await press(lab, "Next");
  await expect(lab.log).toContainText("CREATE TABLE users");
  await expect(panel(page)).not.toContainText("INSERT");
  await press(lab, "All five");
  await expect(panel(page)).not.toContainText("The answer");
  await lab.run("insert into users (name,city) values ('Leon','Linz')");
  await expect(panel(page)).toContainText("Not quite. The answer: Three");
  await expect(panel(page).locator(".figure")).toHaveText("654603959538210609");
  await expect(panel(page).getByRole("cell")).toHaveText(["1", "0", "0", "1", "1"]);

  await press(lab, "Next");
  await lab.run("INSERT INTO users (name, city) VALUES ('Later', 'Oslo');");
  await press(lab, "Previous");
  await expect(page.locator(".stage-area")).toContainText("Leon");
  await expect(page.locator(".stage-area")).not.toContainText("Later");
  await press(lab, "Next");
  await expect(lab.last).toContainText("Later");

  await press(lab, "Previous");
  await lab.run("SELECT name FROM users;");
  await expect(lab.last.getByRole("cell", { name: /^L/ })).toHaveText(["Leon"]);
  await press(lab, "Next");
  await expect(lab.last).toContainText("SELECT name");
});

test("on a phone the page turns to the stage while a step's commands play, and then back", async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await lab.open("./?lesson=first-row");
  await press(lab, "Next");
  await press(lab, "Three");
  await lab.speed("¼×");
  await lab.button("Run this").click();
  await expect(lab.caption).toBeInViewport({ ratio: 1 });
  await lab.skip();
  await expect(panel(page)).toBeInViewport({ ratio: 0.99 });
});

test("progress of the first format resumes, and goals tick for a solution of one's own", async ({ lab, page }) => {
  await page.evaluate(() => localStorage.setItem("ringlab-progress", "ringlab-progress 1\ndone 5 hot-spots\nbegun 5 first-row\n"));
  await lab.open("./?lesson=first-row");
  await expect(panel(page)).toContainText("Step 5 of 5");
  const met = panel(page).locator("[data-met=true]");
  await lab.run("UPDATE users SET city = 'Paris' WHERE name = 'Ada';");
  await expect(panel(page).locator(".lesson-goal").first()).toContainText("wanted Londonnow Paris");
  await lab.run("UPDATE users SET city = 'London' WHERE name = 'Ada';");
  await expect(met).toHaveCount(1);
  await lab.run("nodetool -h all snapshot");
  await expect(met).toHaveCount(2);
  await expect(panel(page)).toContainText("Lesson complete");
  await page.reload();
  await lab.button("Lessons").click();
  await expect(page.getByRole("dialog")).toContainText("2 of 21 done");
});

test("a lesson leaves the user's playground as it was, and its own cluster can be kept", async ({ lab, page }) => {
  await lab.run("INSERT INTO users (name, city) VALUES ('Mine', 'Bern');");
  for (const way of ["Back to my playground", "Take this cluster to the sandbox"]) {
    await lab.button("Lessons").click();
    await page.getByRole("button", { name: /A ring of 100/ }).click();
    await expect(page).toHaveURL(/\?lesson=ring-of-100$/);
    await lab.idle();
    await press(lab, "Leave or restart");
    await press(lab, way);
    await expect(panel(page)).toHaveCount(0);
    await expect(page).not.toHaveURL(/lesson/);
    await lab.run("SELECT * FROM users WHERE name = 'Mine';");
    await expect(lab.last).toContainText(way.startsWith("Back") ? "Bern" : "table users does not exist");
  }
});

test("a teacher's file stays text, and a broken one is named by line", async ({ lab, page }) => {
  await openFile(lab, "# Mine\n\n```gaol\nx\n```\n\n[a](javascript:alert(1))");
  await expect(page.getByRole("alert").getByRole("listitem")).toHaveText([/^Line 3: .*goal\?/, /^Line 7: A link/]);
  await lab.button("Close").click();

  await openFile(lab, "# <img src=x>\n\n<script>throw 1</script>\n\n<img src=x onerror='throw 1'> `= sim measure rowz`");
  await expect(panel(page)).toContainText("<script>throw 1</script>");
  await expect(panel(page)).toContainText("Line 5 of the lesson cannot be shown");
  await expect(panel(page).locator("script, img")).toHaveCount(0);
});

test("a draft of the history opens as a lesson, also from an address", async ({ lab, page }) => {
  await lab.run("SELECT city FROM users WHERE name = 'Mia';");
  await lab.button("Lessons").click();
  const [download] = await Promise.all([page.waitForEvent("download"), lab.button("Draft one from my commands").click()]);
  const draft = readFileSync(await download.path(), "utf8");
  expect(draft).toContain("```cql\nSELECT city FROM users WHERE name = 'Mia';\n```");

  await saved(lab);
  await page.route("**/teacher/draft.md", (route) => route.fulfill({ body: draft }));
  await lab.open("./?lesson=teacher/draft.md");
  await expect(panel(page)).toContainText("My lesson");
  await lab.open("./?lesson=absent");
  await expect(page.getByRole("alert")).toContainText("The lesson absent did not open");
  await lab.button("Close").click();
  await expect(lab.log).toContainText("Mia");
});

test("axe finds nothing in a lesson or the list, in either theme", async ({ lab, page }) => {
  const block = (kind: string, body: string) => `~~~${kind}\n${body}\n~~~\n`;
  const parts = [
    "# All parts\n> [Quote](https://example.org)\n\n|a|\n|-|\n|b|\n\n",
    block("predict", "Q\n- [ ] a\n- [x] b"),
    block("cql", "sim measure running"),
    block("chart", "Up\nsim measure running --by-node"),
    block("goal", "Met\nsim measure running\n=> 3"),
    block("goal", "Unmet\nsim measure running\n=> 2"),
    block("hint", "H"),
    block("solution", "sim stop node1"),
  ];
  async function audit(part: string): Promise<void> {
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      expect((await new AxeBuilder({ page }).include(part).analyze()).violations).toEqual([]);
    }
  }
  await openFile(lab, parts.join(""));
  for (const name of ["a", "Run this", "Show a hint", "Show a solution", "Leave or restart"]) await press(lab, name);
  await audit(".lesson");
  await lab.button("Present").click();
  await lab.button("Console").click();
  await expect(panel(page)).toBeVisible();
  await lab.button("Exit").click();
  await lab.button("Lessons").click();
  await expect(page.getByRole("dialog")).toContainText("Start here");
  await audit(".course");
});
