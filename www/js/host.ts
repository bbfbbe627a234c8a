// What the Rust page borrows from the browser. `www/src/host.rs` is the other side.

import { Editor, type EditorHooks } from "./editor.ts";
import type { WorkerReply } from "./worker.ts";

interface Call {
  resolve(bytes: Uint8Array): void;
  reject(error: Error): void;
}

export class Host {
  readonly #workerUrl: URL;
  #worker: Worker | undefined;
  /** The calls that await a reply, oldest first. */
  #calls: Call[] = [];

  constructor(workerUrl: URL) {
    this.#workerUrl = workerUrl;
    this.#worker = this.#start();
  }

  call(request: Uint8Array): Promise<Uint8Array> {
    this.#worker ??= this.#start();
    // The argument is a view of the page's whole wasm memory: send only a copy of its part.
    this.#worker.postMessage(request.slice());
    return new Promise((resolve, reject) => this.#calls.push({ resolve, reject }));
  }

  download(name: string, bytes: Uint8Array): void {
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(new Blob([bytes.slice()]));
    link.click();
    URL.revokeObjectURL(link.href);
  }

  createEditor(parent: Element, hooks: EditorHooks): Editor {
    return new Editor(parent, hooks);
  }

  #start(): Worker {
    const worker = new Worker(this.#workerUrl, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<WorkerReply>) => {
      if ("bytes" in data) this.#calls.shift()?.resolve(data.bytes);
      else this.#crash(data.crash);
    };
    worker.onerror = () => this.#crash(`${this.#workerUrl.href} did not load.`);
    return worker;
  }

  /** Only the fatal call hears of a crash, so that the page recovers once. */
  #crash(message: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#calls.splice(0)[0]?.reject(new Error(message));
  }
}
