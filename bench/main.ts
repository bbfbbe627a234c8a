/** `cargo xtask bench`: measures `pkg/` beside its peers in one Chromium, and prints Markdown tables. */

import { execFileSync } from "node:child_process";
import { cpus } from "node:os";

import { chromium, type Page } from "@playwright/test";

import { launchOptions } from "../js/chromium.ts";
import { frames } from "./frames.ts";
import { COMMANDS, history, link } from "./history.ts";
import { importing } from "./importing.ts";
import { INTERFACES } from "./interfaces.ts";
import { lesson, LESSONS } from "./lessons.ts";
import { median, seconds } from "./measure.ts";
import { serve } from "./site.ts";
import { WORKLOADS } from "./workloads.ts";

type InBrowser = typeof import("./browser.ts");

const LOADS = 3;

const site = await serve();
const browser = await chromium.launch(launchOptions);

/** With nothing cached, and without the copy for offline use that follows the first result. */
async function onNewPage<T>(use: (page: Page) => Promise<T>): Promise<T> {
  const page = await browser.newPage({ serviceWorkers: "block" });
  return use(page).finally(() => page.close());
}

function inBrowser<Name extends keyof InBrowser>(name: Name, rows = 0) {
  return onNewPage(async (page) => {
    await page.goto(site.url);
    const call = `import("/target/bench/browser.js").then((cases) => cases.${name}(${String(rows)}))`;
    return page.evaluate<Awaited<ReturnType<InBrowser[Name]>>>(call);
  });
}

const whole = (value: number) => Math.round(value).toLocaleString("en");
const times = (value: number) => `${value.toFixed(2)}x`;

function print(heading: string[], rows: string[][]): void {
  const rule = heading.map((_, column) => (column === 0 ? "---" : "--:"));
  console.log([heading, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}

/** Each opens a page and gets the answer to one query. */
const FIRST_RESULTS: Record<string, (page: Page) => Promise<unknown>> = {
  async "Ringlab, the whole page"(page) {
    await page.goto(`${site.url}pkg/index.html`, { waitUntil: "commit" });
    await page.waitForFunction(`document.querySelector(".ringlab[data-busy=false]")`);
  },
  async "sql.js"(page) {
    await page.goto(site.url);
    await page.addScriptTag({ url: "/node_modules/sql.js/dist/sql-wasm.js" });
    const options = `{ locateFile: (file) => "/node_modules/sql.js/dist/" + file }`;
    await page.evaluate(`initSqlJs(${options}).then(({ Database }) => new Database().exec("SELECT 1"))`);
  },
  async PGlite(page) {
    await page.goto(site.url);
    const module = "/node_modules/@electric-sql/pglite/dist/index.js";
    await page.evaluate(`import("${module}").then(({ PGlite }) => new PGlite().query("SELECT 1"))`);
  },
};

async function download(): Promise<void> {
  const rows: string[][] = [];
  let files: string[][] | undefined;
  for (const [name, open] of Object.entries(FIRST_RESULTS)) {
    // The first visit lets the server compress the files, and shows which they are.
    site.sent.clear();
    await onNewPage(open);
    const bytes = [...site.sent.values()].reduce((sum, size) => sum + size);
    files ??= [...site.sent].map(([path, size]) => [path.slice(1), (size / 1000).toFixed(1)]);
    site.link.slow = true;
    const loads: number[] = [];
    while (loads.length < LOADS) loads.push(await onNewPage((page) => seconds(() => open(page))));
    site.link.slow = false;
    rows.push([name, whole(bytes / 1000), `${median(loads).toFixed(2)} s`]);
  }
  print(["", "KB gzipped", "First result at 10 Mbit/s, 40 ms"], rows);
  print(["File", "KB gzipped"], files ?? []);
}

async function startup(): Promise<void> {
  const rounds: number[] = [];
  while (rounds.length < LOADS) rounds.push(await inBrowser("secondsToReady"));
  const said = execFileSync("cargo", ["xtask", "conformance", "start", "--nodes", "3", "--network", "9"], { encoding: "utf8" });
  const [own, real] = [median(rounds), Number(/in ([\d.]+) s/.exec(said)?.[1])];
  print(["", "Ringlab, s", "Cassandra, s", "Sooner"], [["Three nodes ready", own.toFixed(3), real.toFixed(1), times(real / own)]]);
}

async function rates(): Promise<void> {
  const { sqlJs, oneNode, threeNodes } = await inBrowser("rates");
  const contestants = { "sql.js": sqlJs, "Ringlab, one node": oneNode, "Ringlab, RF 3 at QUORUM": threeNodes };
  print(
    ["", "Inserts/s", "To sql.js", "Partition reads/s", "To sql.js"],
    Object.entries(contestants).map(([name, { inserts, reads }]) => [
      name,
      whole(inserts),
      times(inserts / sqlJs.inserts),
      whole(reads),
      times(reads / sqlJs.reads),
    ]),
  );
}

async function scaling(): Promise<void> {
  const cost = (name: string, small: number, large: number) => [name, whole(small), whole(large), times(small / large)];
  const memory = (name: string, ...bytes: number[]) => [name, ...bytes.map((count) => whole(count / 1e6)), ""];
  const [small, large] = [await inBrowser("table", 100_000), await inBrowser("table", 1_000_000)];
  print(
    ["Rows of 100 bytes", "100,000", "1,000,000", "Cost of each"],
    [
      cost("`sim load` with its flushes and compactions, rows/s", small.loaded, large.loaded),
      cost("Inserts/s", small.inserts, large.inserts),
      cost("Point reads/s", small.reads, large.reads),
      cost("Flush and major compaction of one node, rows/s", small.compacted, large.compacted),
      memory("Memory after the load, MB", small.loadedBytes, large.loadedBytes),
      memory("Memory after the compaction, MB", small.compactedBytes, large.compactedBytes),
    ],
  );
  const [narrow, wide] = [await inBrowser("partition", 1000), await inBrowser("partition", 100_000)];
  print(
    ["Rows in one flushed partition", "1,000", "100,000", "Cost of each"],
    [
      cost("Slices of ten rows/s", narrow.forward, wide.forward),
      cost("Reversed slices/s", narrow.reversed, wide.reversed),
    ],
  );
  const { built, waited } = await inBrowser("largeRing");
  print(
    ["48 nodes of 256 tokens", "ms"],
    [
      ["`sim cluster`", whole(1000 * built)],
      ["`sim wait 10d`", whole(1000 * waited)],
    ],
  );
}

async function animation(): Promise<void> {
  const heading = ["Main-thread work", "Frames", "Under 8 ms", "Median, ms", "95th, ms", "Longest, ms", "Engine, MB"];
  print(heading, await frames(browser, `${site.url}pkg/index.html`));
}

async function timeline(): Promise<void> {
  const rows: string[][] = [];
  for (const scale of [1, 22_000]) {
    const { reopening, jumps } = await onNewPage((page) => history(page, `${site.url}pkg/index.html`, scale));
    rows.push([`\`size_scale\` ${whole(scale)}`, ...[median(jumps), Math.max(...jumps), 1000 * reopening].map(whole)]);
  }
  print([`${whole(COMMANDS)} commands`, "Median jump, ms", "Slowest jump, ms", "Reload, ms"], rows);
  for (const commands of [20, 2000]) {
    const taken = await onNewPage((page) => link(page, `${site.url}pkg/index.html`, commands));
    console.log(`A link to ${whole(commands)} commands opens in ${whole(1000 * taken)} ms.\n`);
  }
}

async function csv(): Promise<void> {
  const rows: string[][] = [];
  let before: number | undefined;
  for (const count of [17_500, 175_000]) {
    const { bytes, previewed, loaded, delays } = await onNewPage((page) => importing(page, `${site.url}pkg/index.html`, count));
    const figures = [1000 * previewed, 1000 * loaded, median(delays), Math.max(...delays)].map(whole);
    rows.push([`${whole(count)} rows`, (bytes / 1e6).toFixed(1), ...figures, before ? times(loaded / before) : ""]);
    before = loaded;
  }
  print(["Import CSV at RF 3", "MB", "Preview, ms", "Load, ms", "Median key, ms", "Slowest key, ms", "Load to the smaller"], rows);
}

async function features(): Promise<void> {
  const rows: string[][] = [];
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    const cells = [name];
    for (const time of Object.values(INTERFACES)) {
      const millis = async (size: number) => whole(1000 * (await onNewPage((page) => time(workload(size), page, site.url))));
      cells.push(`${await millis(2000)} / ${await millis(50_000)}`);
    }
    rows.push(cells);
  }
  print(["Milliseconds with 2,000 / 50,000 rows", ...Object.keys(INTERFACES)], rows);
}

async function lessons(): Promise<void> {
  const rows: string[][] = [];
  for (const name of LESSONS) {
    const { opened, played } = await onNewPage((page) => lesson(page, site.url, name));
    rows.push([name, whole(1000 * opened), whole(1000 * played)]);
  }
  print(["Lesson", "Opened on the page, ms", "Played by `checkLesson`, ms"], rows);
}

const PARTS: Record<string, () => Promise<void>> = { download, rates, scaling, animation, timeline, csv, features, lessons, startup };

try {
  console.log(`Chromium ${browser.version()}, ${String(cpus().length)} cores of ${cpus()[0]?.model ?? "?"}\n`);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    const part = PARTS[name];
    if (!part) throw new Error(`"${name}" is not one of ${Object.keys(PARTS).join(", ")}`);
    await part();
  }
} finally {
  await browser.close();
}
