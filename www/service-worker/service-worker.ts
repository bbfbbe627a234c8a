// Keeps the hosted page working offline. The network always goes first, so a new release shows on the
// next load. The cache holds one whole release, and answers only when the network does not.

/** The build fills these in, so this script changes, and is installed again, with each release. */
declare const RELEASE: string;
declare const FILES: string[];
declare const self: ServiceWorkerGlobalScope;

/** A classroom's network may accept a request and never answer it. */
const PATIENCE_MS = 4000;

const { scope } = self.registration;
const prefix = `ringlab ${scope} `;
const urls = FILES.map((file) => scope + file);

async function fillCache(): Promise<void> {
  const cache = await caches.open(prefix + RELEASE);
  await cache.addAll(urls.map((url) => new Request(url, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function dropOlderCaches(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== prefix + RELEASE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(url: string): Promise<Response> {
  const fresh = fetch(url, { cache: "no-cache", redirect: "manual" });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => undefined), late]);
  if (response && response.status < 500) return response;
  return (await caches.match(url.replace(/\/$/, "/index.html"), { cacheName: prefix + RELEASE })) ?? fresh;
}

self.addEventListener("install", (event) => event.waitUntil(fillCache()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderCaches()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname;
  if (url === scope || urls.includes(url)) event.respondWith(answer(url));
});

export {};
