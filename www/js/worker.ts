// The engine's thread: each message is one request, and gets one reply or a crash report.

import init, { Playground } from "#wasm/worker";

export type WorkerReply = { bytes: Uint8Array } | { crash: string };

// A panic reaches JavaScript as a bare trap. Its message comes just before, through the console.
let panic: string | undefined;
const logError = console.error;
console.error = (message: unknown) => {
  panic = String(message).split("\n\nStack:")[0];
  logError(message);
};

const playground = init({ module_or_path: new URL("worker.wasm", import.meta.url) }).then(() => new Playground());

self.onmessage = async (event: MessageEvent<Uint8Array>) => {
  let reply: WorkerReply;
  try {
    reply = { bytes: (await playground).handle(event.data) };
  } catch (error) {
    reply = { crash: panic ?? String(error) };
  }
  self.postMessage(reply);
};
