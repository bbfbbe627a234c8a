// Lessons from the network, and the learner's place in them. `www/src/lesson/chores.rs` is the other side.

const PROGRESS = "ringlab-progress";
const TIMEOUT_MILLIS = 20_000;
const MAX_BYTES = 1 << 20;

/** Fetches a teacher's lesson. The engine refuses one that is too long, so reading stops just past its limit. */
export async function fetchFromAddress(address: string): Promise<ArrayBuffer> {
  const url = URL.parse(address, document.baseURI);
  if (!url || !["http:", "https:"].includes(url.protocol)) throw new Error("An address must start with https:// or http://.");
  const options = { credentials: "omit", referrerPolicy: "no-referrer", signal: AbortSignal.timeout(TIMEOUT_MILLIS) } as const;
  const response = await fetch(url, options).catch((cause: unknown) => {
    throw new Error(`${url.host} did not answer, or does not let other sites read it (CORS). Save the lesson, and open the file.`, { cause });
  });
  if (!response.ok) throw new Error(`${url.href} did not load (${String(response.status)}).`);
  let room = MAX_BYTES;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      controller.enqueue(chunk);
      if ((room -= chunk.length) < 0) controller.terminate();
    },
  });
  return new Response(response.body?.pipeThrough(limit)).arrayBuffer();
}

export class Bookmarks {
  /** Where storage is denied or full, progress lasts as long as the tab. */
  get progress(): string | null {
    try {
      return localStorage.getItem(PROGRESS);
    } catch {
      return null;
    }
  }

  set progress(text: string) {
    try {
      localStorage.setItem(PROGRESS, text);
    } catch {
      // The page has its own copy.
    }
  }

  /** The `?lesson=` of the address. */
  get lesson(): string | undefined {
    const source = new URL(location.href).searchParams.get("lesson");
    return source === null || source === "" ? undefined : source;
  }

  set lesson(source: string | undefined) {
    const url = new URL(location.href);
    if (source === undefined) url.searchParams.delete("lesson");
    else url.searchParams.set("lesson", source);
    history.replaceState(history.state, "", url);
  }
}
