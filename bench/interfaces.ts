/** The four ways to run console text, each timed from outside as its user would see it. */

import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

import type { Page } from "@playwright/test";

import type { Cluster } from "../js/engine.ts";
import { keyspace, seconds } from "./measure.ts";
import type { Workload } from "./workloads.ts";

const PRELUDE = `sim cluster --nodes 4\n${keyspace(3)} CONSISTENCY QUORUM;`;

/** Seconds for the timed part of a workload. */
type Timer = (workload: Workload, page: Page, url: string) => Promise<number>;

export const idle = (page: Page) => page.waitForSelector(".ringlab[data-busy=false]", { timeout: 600_000 });

/** Pastes into the console, presses Run and then Skip, and waits for the last result. */
export function play(page: Page, text: string): Promise<void> {
  return page.evaluate(async (text) => {
    const root = document.querySelector(".ringlab");
    const press = (name: string) => {
      const buttons = [...document.querySelectorAll("button")];
      buttons.find((button) => (button.ariaLabel ?? button.textContent).trim() === name)?.click();
    };
    const until = async (busy: string, meanwhile?: () => void) => {
      while (root?.getAttribute("data-busy") !== busy) {
        meanwhile?.();
        await new Promise((resolve) => setTimeout(resolve));
      }
    };
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.querySelector(".cm-content")?.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    await new Promise((resolve) => setTimeout(resolve));
    press("Run");
    await until("true");
    await until("false", () => press("Skip"));
    const problem = document.querySelector(".problem-message");
    if (problem) throw new Error(problem.textContent);
  }, text);
}

async function timed({ setup, timed }: Workload, run: (text: string) => Promise<unknown>): Promise<number> {
  for (const text of [PRELUDE, ...setup]) await run(text);
  return seconds(async () => {
    for (const text of timed) await run(text);
  });
}

/** `opening` is an expression for something that has a `run` like that of a cluster. */
async function throughRun(workload: Workload, page: Page, url: string, opening: string): Promise<number> {
  await page.goto(url);
  const runner = await page.evaluateHandle<Pick<Cluster, "run">>(opening);
  return timed(workload, (text) =>
    runner.evaluate(async (runner, text) => {
      const error = (await runner.run(text)).find((result) => result.error)?.error;
      if (error) throw new Error(error.message);
    }, text),
  );
}

/** The time of the whole script, less that of its setup alone. */
async function throughCommand({ setup, timed }: Workload): Promise<number> {
  const cwd = await mkdtemp(join(tmpdir(), "ringlab-"));
  const run = async (...texts: string[]) => {
    await writeFile(join(cwd, "script.cql"), [PRELUDE, ...texts].join("\n"));
    const command = [resolve("pkg/cli.js"), "run", "--overwrite", "script.cql"];
    return seconds(() => promisify(execFile)(process.execPath, command, { cwd, maxBuffer: Infinity }));
  };
  try {
    return Math.max(0, (await run(...setup, ...timed)) - (await run(...setup)));
  } finally {
    await rm(cwd, { recursive: true });
  }
}

export const INTERFACES: Record<string, Timer> = {
  "`engine.js`": (workload, page, url) =>
    throughRun(workload, page, url, `import("/pkg/engine.js").then((engine) => engine.createCluster())`),
  Command: throughCommand,
  Element: (workload, page, url) => {
    const added = `document.body.appendChild(document.createElement("ringlab-playground"))`;
    return throughRun(workload, page, url, `import("/pkg/ringlab.js").then(() => ${added})`);
  },
  async Page(workload, page, url) {
    await page.goto(`${url}pkg/index.html`);
    await idle(page);
    return timed(workload, (text) => play(page, text));
  },
};
