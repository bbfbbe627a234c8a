// Typing, results and errors.

import { expect, test } from "./playground.ts";

test("Enter runs only a complete command, and the arrows recall it", async ({ lab, page }) => {
  await lab.input.pressSequentially("SELECT name FROM users");
  await page.keyboard.press("Enter");
  await expect(lab.input.locator(".cm-line")).toHaveCount(2);
  await expect(lab.input.locator(".cql-keyword")).toHaveText(["SELECT", "FROM"]);
  await lab.input.pressSequentially("LIMIT 2;");
  await page.keyboard.press("Enter");
  await expect(lab.last).toContainText("LIMIT 2;");
  await lab.skip();
  await expect(lab.last.locator("tbody tr")).toHaveCount(2);

  await lab.input.press("ArrowUp");
  await expect(lab.input.locator(".cm-line")).toHaveText(["SELECT name FROM users", "LIMIT 2;"]);
});

test("completion knows the live schema", async ({ lab, page }) => {
  await lab.run("CREATE TABLE zebras (id int PRIMARY KEY);");
  await lab.input.pressSequentially("/* 🦓 */ SELECT * FROM zeb");
  await expect(page.getByRole("option", { name: /^zebras/ })).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(lab.input).toHaveText("/* 🦓 */ SELECT * FROM zebras");

  // Tab waits for completions that have yet to come.
  await page.keyboard.type(" WHE");
  await page.keyboard.press("Tab");
  await expect(lab.input).toHaveText(/zebras WHERE$/);
});

test("an error points at the spot, and one click repairs it", async ({ lab }) => {
  await lab.run("SELECT /* é */ nmae FROM users LIMIT 1;");
  await expect(lab.last.locator("mark")).toHaveText("nmae");
  await expect(lab.last.locator(".problem-message")).toContainText("Invalid Undefined column name nmae");
  await expect(lab.last.locator(".problem-hint")).toContainText("name");

  await lab.last.locator(".problem").getByRole("button").click();
  await lab.skip();
  await expect(lab.last.locator(".command")).toContainText("SELECT /* é */ name FROM users LIMIT 1;");
  await expect(lab.last.locator("tbody tr")).toHaveCount(1);
});

test("too few replicas is an error, drawn against the consistency level", async ({ lab, page }) => {
  await lab.run("sim stop node3");
  await page.getByLabel("Consistency level").selectOption("ALL");
  await expect(lab.last).toContainText("CONSISTENCY ALL");
  await lab.begin("SELECT * FROM users WHERE name = 'Jürgen';");
  await lab.stepUntil(page.locator(".tally[data-state=failed]"));
  await expect(page.locator(".tally")).toContainText("ALL needs 3, only 2 up");
  await lab.skip();
  await expect(lab.last).toContainText("Cannot achieve consistency level ALL");
});

test("selecting a result row lights up its copies", async ({ lab, page }) => {
  await lab.run("INSERT INTO users (name) VALUES ('Jürgen'); SELECT * FROM users;");
  await lab.button("Show the copies of Jürgen").click();
  await expect(page.locator(".node.has-copy .node-name")).toHaveText(["node3", "node4", "node5"]);
  await expect(page.locator(".partition.followed")).toHaveAttribute("data-key", "Jürgen");
  await lab.button("Show the copies of Jürgen").click();
  await expect(page.locator(".node.has-copy")).toHaveCount(0);
});

test("what the user types stays text", async ({ lab, page }) => {
  const markup = "<b class=typed>x</b>&amp;";
  await lab.run(`CREATE TABLE notes ("${markup}" text PRIMARY KEY); INSERT INTO notes ("${markup}") VALUES ('${markup}');`);
  await lab.begin(`SELECT * FROM notes WHERE "${markup}" = '${markup}';`);
  await lab.stepUntil(page.locator(".token"));
  await expect(page.locator(".token-whole .token-call")).toContainText("<b class=");
  await expect(page.locator(".typed")).toHaveCount(0);
  await lab.skip();
  await expect(lab.last.getByRole("columnheader")).toHaveText(markup);
  await expect(lab.last.locator("tbody tr")).toHaveText(markup);
  await lab.run(`SELECT "${markup}!" FROM notes;`);
  await expect(lab.last.locator(".problem-message")).toContainText(markup);
  await expect(page.locator(".typed")).toHaveCount(0);
});
