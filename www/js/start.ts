// Starts the playground as a page of its own.

import { mount } from "#wasm/page";

import { Drafts } from "./drafts.ts";
import { Host } from "./host.ts";
import { Bookmarks } from "./lessons.ts";
import { Shelf } from "./shelf.ts";
import type { Site } from "./site.ts";

/** Settles once the engine has been downloaded too. */
export async function startPage(site: Site): Promise<void> {
  const host = new Host(site);
  host.shelf = new Shelf();
  host.bookmarks = new Bookmarks();
  host.drafts = new Drafts();
  await site.page;
  mount(document.body, host);
  await site.engine;
}
