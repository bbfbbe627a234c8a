// The engine's thread. The first message brings the engine. Each later one is a request, and gets one
// reply or a crash report.

import init, { Playground } from "#wasm/worker";

export interface WorkerStart {
  engine: WebAssembly.Module;
  restUrl: string;
}

export type WorkerReply = { bytes: Uint8Array } | { crash: string };

// A panic reaches JavaScript as a bare trap. Its message comes just before, through the console.
let panic: string | undefined;
const logError = console.error;
console.error = (message: unknown) => {
  panic = String(message).split("\n\nStack:")[0];
  logError(message);
};

/** The engine calls for its rarely used half in mid-request, so the download has to block. */
function loadRest(url: string, first: WebAssembly.ModuleImports): void {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
    new WebAssembly.Instance(new WebAssembly.Module(request.response as ArrayBuffer), { first });
  } catch (cause) {
    throw new DOMException(String(cause).slice(0, 200), "NetworkError");
  }
}

async function start({ engine, restUrl }: WorkerStart): Promise<Playground> {
  const first = (await init({ module_or_path: engine })) as unknown as WebAssembly.ModuleImports;
  Object.assign(self, { loadRest: () => loadRest(restUrl, first) });
  return new Playground();
}

self.onmessage = ({ data }: MessageEvent<WorkerStart>) => {
  const playground = start(data);
  self.onmessage = async (event: MessageEvent<Uint8Array>) => {
    let reply: WorkerReply;
    try {
      reply = { bytes: (await playground).handle(event.data) };
    } catch (error) {
      // A failed allocation traps too, but without a word.
      const silent = error instanceof WebAssembly.RuntimeError ? "Limit: the engine ran out of memory" : String(error);
      reply = { crash: panic ?? silent };
    }
    self.postMessage(reply);
  };
};
