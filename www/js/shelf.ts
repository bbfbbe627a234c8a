// The browser's storage of playgrounds. `www/src/state/library.rs` decides what is written, and
// `docs/sharing.md` defines what is stored.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

interface Card {
  id?: number;
  name: string;
  inputs: number;
  /** Milliseconds since 1970. */
  changed: number;
  /** The bytes of all its pieces. */
  length: number;
  playhead: string;
}

interface Stores extends DBSchema {
  cards: { key: number; value: Card };
  /** Under the playground's id and the piece's offset. */
  pieces: { key: [number, number]; value: Uint8Array<ArrayBuffer> };
}

const BOOKMARK = "ringlab-playground";
const STORES = ["cards", "pieces"] as const;

const piecesOf = (id: number): IDBKeyRange => IDBKeyRange.bound([id, 0], [id, Infinity]);
const objectTo = (event: Event): void => event.preventDefault();

export class Shelf {
  #database: Promise<IDBPDatabase<Stores>> | undefined;

  /** The last changed first. */
  async list(): Promise<Card[]> {
    return (await (await this.#open()).getAll("cards")).sort((a, b) => b.changed - a.changed);
  }

  /** A card and its whole text. Without an id: this tab's last playground, or else the newest. */
  async read(id: number | undefined): Promise<[Card, Uint8Array] | undefined> {
    if (id === undefined) {
      const [cards, bookmark] = [await this.list(), sessionStorage.getItem(BOOKMARK)];
      id = (cards.find((card) => String(card.id) === bookmark) ?? cards[0])?.id;
      if (id === undefined) return undefined;
    }
    const reading = (await this.#open()).transaction(STORES);
    const card = await reading.objectStore("cards").get(id);
    const pieces = await reading.objectStore("pieces").getAll(piecesOf(id));
    return card && [card, new Uint8Array(await new Blob([...pieces, card.playhead]).arrayBuffer())];
  }

  /** Gives the playground's id, or nothing if what is stored is not `offset` bytes long. */
  async write(
    id: number | undefined,
    offset: number,
    lines: Uint8Array,
    playhead: string,
    inputs: number,
    name: string | undefined,
  ): Promise<number | undefined> {
    // The argument is a view of the page's wasm memory, which moves on while this waits.
    const piece = lines.slice();
    const writing = (await this.#open()).transaction(STORES, "readwrite");
    const put = async (): Promise<number | undefined> => {
      const cards = writing.objectStore("cards");
      const old = id === undefined ? { name: "", changed: 0, length: 0 } : await cards.get(id);
      if (old?.length !== offset) return undefined;
      const edit = name === undefined ? {} : { name, changed: Date.now() };
      const key = await cards.put({ ...old, ...edit, inputs, playhead, length: offset + piece.length });
      if (piece.length > 0) await writing.objectStore("pieces").put(piece, [key, offset]);
      return key;
    };
    return (await Promise.all([put(), writing.done]))[0];
  }

  async delete(id: number): Promise<void> {
    const deleting = (await this.#open()).transaction(STORES, "readwrite");
    await Promise.all([
      deleting.objectStore("cards").delete(id),
      deleting.objectStore("pieces").delete(piecesOf(id)),
      deleting.done,
    ]);
  }

  /** A fragment with `=` in it is a parameter, and not a link. */
  link(): string | undefined {
    return /^#[^=]+$/.test(location.hash) ? location.hash : undefined;
  }

  bookmark(id: number | undefined): void {
    if (this.link()) history.replaceState(null, "", location.pathname + location.search);
    sessionStorage.setItem(BOOKMARK, String(id));
  }

  guard(atRisk: boolean): void {
    if (atRisk) addEventListener("beforeunload", objectTo);
    else removeEventListener("beforeunload", objectTo);
  }

  /** A connection that failed or was closed is made again at the next use. */
  async #open(): Promise<IDBPDatabase<Stores>> {
    const forget = (): void => (this.#database = undefined);
    this.#database ??= openDB<Stores>("ringlab", 1, {
      upgrade(database) {
        database.createObjectStore("cards", { keyPath: "id", autoIncrement: true });
        database.createObjectStore("pieces");
      },
      terminated: forget,
    });
    this.#database.catch(forget);
    return this.#database;
  }
}
