// What the Rust page borrows from the browser. `www/src/host.rs` is the other side.

import type { Drafts } from "./drafts.ts";
import { Editor, type EditorHooks } from "./editor.ts";
import { figures, picture } from "./figure.ts";
import { type Bookmarks, fetchFromAddress } from "./lessons.ts";
import type { Shelf } from "./shelf.ts";
import type { Site } from "./site.ts";
import type { WorkerReply, WorkerStart } from "./worker.ts";

interface Call {
  resolve(bytes: Uint8Array): void;
  reject(error: Error): void;
}

export class Host {
  /** Where playgrounds are saved. Without one, nothing is stored. */
  shelf: Shelf | undefined;
  /** Where progress in lessons is saved, likewise. */
  bookmarks: Bookmarks | undefined;
  /** Where the modeling lab's draft is saved, likewise. */
  drafts: Drafts | undefined;
  readonly #site: Site;
  #worker: Promise<Worker> | undefined;
  /** The calls that await a reply, oldest first. */
  #calls: Call[] = [];

  constructor(site: Site) {
    this.#site = site;
    this.#worker = this.#start();
  }

  call(request: Uint8Array): Promise<Uint8Array> {
    this.#worker ??= this.#start();
    // The argument is a view of the page's whole wasm memory: send only a copy of its part.
    const bytes = request.slice();
    this.#worker.then(
      (worker) => worker.postMessage(bytes, [bytes.buffer]),
      (error: unknown) => this.#crash(String(error)),
    );
    return new Promise((resolve, reject) => this.#calls.push({ resolve, reject }));
  }

  /** `place` is a file of the course if it `isOwn`, and otherwise an address. */
  async fetchLesson(place: string, isOwn: boolean): Promise<ArrayBuffer> {
    return isOwn ? (await this.#site.fetch(`lessons/${place}`)).arrayBuffer() : fetchFromAddress(place);
  }

  loadRest(): Promise<unknown> {
    return this.#site.loadPageRest();
  }

  download(name: string, bytes: Uint8Array): void {
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(new Blob([bytes.slice()]));
    link.click();
    URL.revokeObjectURL(link.href);
  }

  /** The folder that share links and embed snippets lead to. */
  base(): string {
    return this.#site.url("./");
  }

  figures(root: Element): string[] {
    return [...figures(root).keys()];
  }

  async saveFigure(root: Element, name: string, format: "SVG" | "PNG"): Promise<void> {
    const figure = figures(root).get(name);
    if (!figure) throw new Error(`${name} is no longer in view.`);
    this.download(`${name}.${format.toLowerCase()}`, await picture(figure, name, format));
  }

  createEditor(parent: Element, hooks: EditorHooks, command: string): Editor {
    return new Editor(parent, hooks, command);
  }

  /** Ends the worker. */
  close(): void {
    void this.#worker?.then((worker) => worker.terminate(), Boolean);
    this.#worker = undefined;
  }

  async #start(): Promise<Worker> {
    const { workerUrl, engine, url } = this.#site;
    const worker = new Worker(workerUrl);
    worker.onmessage = ({ data }: MessageEvent<WorkerReply>) => {
      if ("bytes" in data) this.#calls.shift()?.resolve(data.bytes);
      else this.#crash(data.crash);
    };
    worker.onerror = () => this.#crash(`${url("worker.js")} did not load.`);
    worker.postMessage({ engine: await engine, restUrl: url("worker-rest.wasm") } satisfies WorkerStart);
    return worker;
  }

  /** Only the fatal call hears of a crash, so that the page recovers once. */
  #crash(message: string): void {
    this.close();
    this.#calls.splice(0)[0]?.reject(new Error(message));
  }
}
