// Ringlab's own files. All the playgrounds of a document share one `Site`, and so one download.

import init from "#wasm/page";

export class Site {
  /** The address of a file of `pkg/`, such as `lessons/index.json`. */
  readonly url: (file: string) => string;
  readonly workerUrl: string;
  /** The engine, compiled once for all workers. */
  readonly engine: Promise<WebAssembly.Module>;
  /** Settles when the functions of `#wasm/page` may be called. */
  readonly page: Promise<unknown>;

  constructor(url: (file: string) => string, workerUrl = url("worker.js")) {
    this.url = url;
    this.workerUrl = workerUrl;
    this.engine = this.#compile("worker.wasm");
    this.page = init({ module_or_path: this.#compile("page.wasm") });
  }

  async fetch(file: string): Promise<Response> {
    const response = await fetch(this.url(file));
    if (!response.ok) throw new Error(`${response.url} did not load (${String(response.status)}).`);
    return response;
  }

  /** Links the page's views that are closed at first. */
  async loadPageRest(): Promise<unknown> {
    const first = (await this.page) as WebAssembly.ModuleImports;
    return WebAssembly.instantiate(await this.#compile("page-rest.wasm"), { first });
  }

  /** Streaming compilation would need the host to know the media type of wasm. */
  async #compile(file: string): Promise<WebAssembly.Module> {
    return WebAssembly.compile(await (await this.fetch(file)).arrayBuffer());
  }
}

/** Where the files are when they lie beside the script. */
export function besideScript(file: string): string {
  return new URL(file, import.meta.url).href;
}
