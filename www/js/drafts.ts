// What is typed in the modeling lab. `www/src/state/lab.rs` says what the strings mean.

/** The number is the format's. */
const KEY = "ringlab-lab-1";

/** Each tab keeps its own draft, and a new tab starts from the last one changed. */
export class Drafts {
  /** Where storage is denied or full, a draft lasts as long as the page. */
  read(): string[] {
    try {
      return (JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "[]") as unknown[]).map(String);
    } catch {
      return [];
    }
  }

  write(draft: string[]): void {
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, JSON.stringify(draft));
    } catch {
      // The page has its own copy.
    }
  }
}
