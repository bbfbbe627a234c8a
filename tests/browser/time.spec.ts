// The user owns time: faults in mid-request, speed, rewind, long work and crashes.

import { expect, type Playground, test } from "./playground.ts";

const INSERT = "INSERT INTO users (name) VALUES ('Jürgen');";

/** Pauses a write at ALL while it is on its way to node4. */
async function pauseInFlight(lab: Playground) {
  await lab.run("sim coordinator node1\nCONSISTENCY ALL");
  await lab.begin(INSERT);
  const message = lab.button("Drop the write from node1 to node4");
  await lab.stepUntil(message);
  return { message, insert: lab.log.locator(".entry", { hasText: "Jürgen" }) };
}

test("a write at ALL succeeds when it is left alone", async ({ lab }) => {
  const { insert } = await pauseInFlight(lab);
  await lab.skip();
  await expect(insert).not.toHaveClass(/failed|running/);
});

test("stopping a replica while the write is in flight makes it time out", async ({ lab, page }) => {
  const { insert } = await pauseInFlight(lab);
  await lab.node("node4").click();
  await page.locator(".node-bar").getByRole("button", { name: "Stop node4" }).click();
  await expect(lab.log).toContainText("sim stop node4");
  await expect(lab.roleOf("node4")).toContainText("down");
  await lab.stepUntil(page.locator(".traveller.lost"));
  await lab.skip();
  await expect(insert).toContainText("WriteTimeout");
  await expect(lab.roleOf("node1")).toContainText("1 hint for node4");
});

test("clicking a message drops it", async ({ lab }) => {
  const { message, insert } = await pauseInFlight(lab);
  await message.click();
  await expect(lab.log).toContainText("sim drop");
  await lab.skip();
  await expect(insert).toContainText("WriteTimeout");
});

test("the state is the same at any speed, and after Back and replay", async ({ lab, page }) => {
  test.slow();
  await lab.holdClock("2030-01-01T10:00:00Z");
  const script = [INSERT, "DELETE FROM users WHERE name = 'Jürgen';", "nodetool -h node3 flush"];
  const hashAfter = async (play: () => Promise<void>) => {
    await page.getByTitle("Your playgrounds").click();
    await lab.button("New playground").click();
    await lab.idle();
    await play();
    await lab.run("sim hash");
    return lab.last.locator(".output").innerText();
  };
  const playAt = (speed: string) => async () => {
    await lab.speed(speed);
    for (const command of script) {
      await lab.submit(command);
      await lab.idle();
    }
  };

  const hash = await hashAfter(() => lab.run(script.join("\n")));
  expect(await hashAfter(async () => {})).not.toBe(hash);
  expect(await hashAfter(playAt("16×"))).toBe(hash);
  expect(await hashAfter(playAt("4×"))).toBe(hash);
  const rewound = await hashAfter(async () => {
    await playAt("16×")();
    for (let steps = 0; steps < 5; steps++) await lab.button("Back").click();
    await page.getByRole("navigation").getByRole("button", { name: "delete" }).last().click();
    await expect(lab.log).not.toContainText("DELETE FROM users WHERE name = 'Jürgen'");
    await lab.button("Play").click();
    await expect(lab.last).toContainText("nodetool -h node3 flush");
    await lab.idle();
  });
  expect(rewound).toBe(hash);
});

test("a command in the past replaces the future", async ({ lab, page }) => {
  await lab.run("sim stop node2");
  await page.getByRole("navigation").getByRole("button", { name: "stop" }).click();
  await expect(lab.node("node2")).toHaveAccessibleName("node2, up");
  await lab.run("sim crash node3");
  await expect(lab.log).not.toContainText("sim stop node2");
  await expect(page.getByRole("navigation").getByRole("button", { name: "stop" })).toHaveCount(0);
  await expect(page.locator(".node.down")).toHaveAccessibleName("node3, down");
});

test("a TTL runs out in real time", async ({ lab, page }) => {
  await lab.pause();
  await lab.run("INSERT INTO users (name) VALUES ('Mayfly') USING TTL 2;");
  await expect(page.locator(".partition[data-key=Mayfly]")).not.toHaveClass(/dead/);
  await lab.button("Play").click();
  await expect(page.locator(".partition[data-key=Mayfly]")).toHaveClass(/dead/);
});

test("long work shows its progress, lets you type, and can be cancelled", async ({ lab, page }) => {
  await lab.submit("sim load users --rows 1000000");
  await expect(page.getByRole("progressbar", { name: "Progress" })).toBeVisible();
  await lab.input.pressSequentially("HELP");
  await expect(lab.input).toHaveText("HELP");
  await lab.button("Cancel").click();
  await lab.idle();
  await expect(page.getByRole("progressbar", { name: "Progress" })).toHaveCount(0);
  await lab.run("SELECT name FROM users LIMIT 1;");
  await expect(lab.last).toContainText("1 row");
});

test("after the engine crashes, a new one has all but the fatal command", async ({ lab, page }) => {
  await lab.run("INSERT INTO users (name) VALUES ('Kept');");
  await lab.begin("INSERT INTO users (name) VALUES ('Fatal');");
  await lab.stepUntil(page.locator(".hop"));
  await page.workers()[0]?.evaluate(() => {
    self.onmessage = () => self.postMessage({ crash: "a staged panic" });
  });
  await lab.button("Step").click();

  await expect(page.getByRole("alert")).toContainText(/crashed.*'Fatal'.*a staged panic/);
  await lab.idle();
  await lab.run("SELECT name FROM users WHERE name IN ('Kept', 'Fatal');");
  await expect(lab.last.locator("tbody tr")).toHaveText(["Kept"]);
  await expect(lab.log).not.toContainText("VALUES ('Fatal')");
});
