// The playground as a user handles it. Tests get one, already open, as the `lab` fixture.

import { test as base, expect, type Locator, type Page } from "@playwright/test";

/** After a long change Yew rests on a timer, and draws what a click has done only when that rings. */
export async function drawn(page: Page): Promise<void> {
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
}

export class Playground {
  readonly page: Page;
  readonly input: Locator;
  readonly log: Locator;
  /** The newest command in the log, with its outcome. */
  readonly last: Locator;
  readonly caption: Locator;

  constructor(page: Page) {
    this.page = page;
    this.input = page.getByRole("textbox", { name: "Console input" });
    this.log = page.getByRole("log");
    this.last = this.log.locator(".entry").last();
    this.caption = page.locator(".caption").getByRole("status");
  }

  async open(url = "./"): Promise<void> {
    await this.page.goto(url);
    await this.idle();
  }

  /** Opens the page again with the wall clock held, so that an idle cluster's clock stands still too. */
  async holdClock(time: string): Promise<void> {
    // Playwright's timers cannot clear one that the page has already set.
    await this.page.goto("about:blank");
    await this.page.clock.setFixedTime(new Date(time));
    await this.open();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** A node on the ring. */
  node(name: string): Locator {
    return this.page.locator(`.ring-picture [data-node=${name}]`).getByRole("button");
  }

  /** The label beside a node on the ring. */
  roleOf(name: string): Locator {
    return this.page.locator(`[data-role-of=${name}]`);
  }

  async speed(label: string): Promise<void> {
    await this.page.getByLabel("Speed").selectOption(label);
  }

  /** Types a command and presses Run, without waiting for it. */
  async submit(text: string): Promise<void> {
    await this.input.fill(text);
    await this.button("Run").click();
  }

  async pause(): Promise<void> {
    await drawn(this.page);
    if (await this.button("Pause").isVisible()) await this.button("Pause").click();
  }

  /** Starts a command, and stays at its first step however long the test takes to look. */
  async begin(text: string): Promise<void> {
    await this.pause();
    await this.submit(text);
  }

  /** Runs a command, skipping its animation. */
  async run(text: string): Promise<void> {
    await this.submit(text);
    await this.skip();
  }

  async skip(): Promise<void> {
    await drawn(this.page);
    // The button goes grey if the command ends first, and then a click does nothing.
    await this.button("Skip").click({ force: true });
    await this.idle();
  }

  /** Waits until nothing is running or waiting. */
  async idle(): Promise<void> {
    await drawn(this.page);
    await expect(this.page.locator(".ringlab")).toHaveAttribute("data-busy", "false", { timeout: 45_000 });
  }

  /** Presses Step until `target` is drawn. */
  async stepUntil(target: Locator): Promise<void> {
    for (let steps = 0; steps < 40; steps++) {
      await this.answered();
      if ((await target.count()) > 0) return;
      await this.button("Step").click();
    }
    throw new Error(`No step drew ${target.toString()}`);
  }

  /** Waits until the engine has answered all that was asked, though a command may be paused. */
  async answered(): Promise<void> {
    await drawn(this.page);
    await expect(this.page.locator(".ringlab")).toHaveAttribute("data-waiting", "false");
  }

  /** The nodes that the walk chose, in its order. */
  async replicas(): Promise<string[]> {
    const labels = [1, 2, 3].map((number) => this.page.locator(".role", { hasText: `replica ${number}` }));
    return Promise.all(labels.map(async (label) => (await label.getAttribute("data-role-of")) ?? ""));
  }
}

/** Every test also fails on an uncaught error, or on a request to another origin. */
export const test = base.extend<{ lab: Playground }>({
  lab: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(baseURL ?? "").origin) faults.push(request.url());
    });
    const lab = new Playground(page);
    await lab.open();
    await use(lab);
    expect(faults).toEqual([]);
  },
});

export { expect };
