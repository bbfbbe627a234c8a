/** How much of each frame the page's main thread uses while it animates, from Chromium's own trace. */

import type { Browser, Page } from "@playwright/test";

import { idle, play } from "./interfaces.ts";
import { keyspace } from "./measure.ts";

const FRAME_MICROS = 1e6 / 60;
const BUDGET_MILLIS = 8;
const TABLE = `${keyspace(3)} CONSISTENCY QUORUM; CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));`;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  /** Processor time, which other programs on the machine do not add to. */
  tdur?: number;
  args?: { name?: string };
}

/** Milliseconds of main-thread work in each sixtieth of a second that had any, least first. */
async function workByFrame(browser: Browser, page: Page, act: () => Promise<unknown>): Promise<number[]> {
  await browser.startTracing(page, { categories: ["toplevel"] });
  await act();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  const mains = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  const frames = new Map<number, number>();
  for (const { name, pid, tid, ts, dur, tdur } of traceEvents) {
    if (name !== "ThreadControllerImpl::RunTask" || !mains.some((main) => main.pid === pid && main.tid === tid)) continue;
    const frame = Math.floor(ts / FRAME_MICROS);
    frames.set(frame, (frames.get(frame) ?? 0) + (tdur ?? dur ?? 0) / 1000);
  }
  if (frames.size === 0) throw new Error("the trace has no main-thread tasks");
  return [...frames.values()].toSorted((a, b) => a - b);
}

/** Playwright's own finding and waiting would be work on the main thread, so these do without. */
async function animate(page: Page, text: string): Promise<void> {
  await page.evaluate(`document.querySelector(".cm-content").focus()`);
  await page.keyboard.insertText(text);
  await page.keyboard.press("Control+Enter");
  await page.evaluate(`new Promise((done) => {
    const root = document.querySelector(".ringlab");
    new MutationObserver(() => root.dataset.busy === "false" && done()).observe(root, { attributeFilter: ["data-busy"] });
  })`);
}

async function requests(page: Page): Promise<void> {
  await animate(page, "INSERT INTO t (k, c, v) VALUES (7, 7, 'seven');");
  await animate(page, "SELECT * FROM t WHERE k = 7;");
}

async function unrolling(page: Page): Promise<void> {
  for (const tab of [1, 0]) {
    await page.evaluate(`document.querySelectorAll(".stage-tabs button")[${String(tab)}].click()`);
    await page.waitForTimeout(1200);
  }
}

const LARGE_RING = `sim cluster --nodes 48 --tokens 256\n${TABLE}\nsim load t --rows 10000`;
const SIX_NODES = `sim cluster --nodes 6\n${TABLE}`;
const MILLION = "sim load t --rows 1000000 --value-size 100";
const CASES: [string, string, (page: Page) => Promise<void>][] = [
  ["A write and a read, 48 nodes of 256 tokens", LARGE_RING, requests],
  ["Unrolling that ring, and back", LARGE_RING, unrolling],
  ["Loading 1,000,000 rows of 100 bytes on six nodes", SIX_NODES, (page) => animate(page, MILLION)],
  ["A write and a read, on those rows", `${SIX_NODES}\n${MILLION}`, requests],
];

/** The worker keeps its memory to itself, but hands it to the engine's second half. Call this before that loads. */
async function watchWorker(page: Page): Promise<() => Promise<number>> {
  const [worker] = page.workers();
  if (!worker) throw new Error("the page has no worker");
  await worker.evaluate(`WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct: (Instance, [module, imports]) => ((self.memory = imports.first.memory), new Instance(module, imports)),
  })`);
  return () => worker.evaluate<number>("memory.buffer.byteLength");
}

/** A row of cells for each case. */
export async function frames(browser: Browser, url: string): Promise<string[][]> {
  const rows = [];
  for (const [name, setup, act] of CASES) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url);
    await idle(page);
    const memoryBytes = await watchWorker(page);
    await play(page, setup);
    const work = await workByFrame(browser, page, () => act(page));
    const megabytes = ((await memoryBytes()) / 1e6).toFixed(0);
    await page.close();
    const at = (part: number) => (work[Math.ceil(work.length * part) - 1] ?? NaN).toFixed(1);
    const within = work.filter((millis) => millis < BUDGET_MILLIS).length / work.length;
    rows.push([name, String(work.length), `${(100 * within).toFixed(1)}%`, at(0.5), at(0.95), at(1), megabytes]);
  }
  return rows;
}
