// The console's input. CodeMirror edits; Rust highlights, completes and runs.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  setSelectedCompletion,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { history, historyKeymap, insertNewline, standardKeymap } from "@codemirror/commands";
import { Decoration, type DecorationSet, EditorView, keymap, placeholder } from "@codemirror/view";

/** All offsets count UTF-16 units, as JavaScript strings do. */
export interface EditorHooks {
  highlight(text: string): [from: number, to: number, className: string][];
  complete(text: string, cursor: number): Promise<[from: number, options: [text: string, detail: string][]]>;
  isRunnable(text: string): Promise<boolean>;
  run(text: string): void;
}

/** A pasted script is highlighted this far, so that typing stays quick. */
const HIGHLIGHT_LIMIT = 20_000;

export class Editor {
  readonly #view: EditorView;
  readonly #hooks: EditorHooks;
  readonly #keepsText: boolean;
  readonly #history: string[] = [];
  /** The history entry on show; `#history.length` is the draft. */
  #recalled = 0;
  #draft = "";
  /** Where the text ended and the cursor stood at each Enter that the engine has yet to judge, oldest first. */
  #presses: [end: number, cursor: number][] = [];
  /** Tab was pressed before the completions had come. */
  #tabbed = false;

  /** A tutorial's `command` stays after it is run, for the reader to change and run again. */
  constructor(parent: Element, hooks: EditorHooks, command: string) {
    this.#hooks = hooks;
    this.#keepsText = command !== "";
    this.#view = new EditorView({
      parent,
      doc: command,
      extensions: [
        history(),
        autocompletion({
          override: [(context) => this.#complete(context)],
          selectOnOpen: false,
          aboveCursor: true,
          icons: false,
          interactionDelay: 0,
        }),
        keymap.of([
          { key: "Enter", run: () => this.#enter(), shift: insertNewline },
          { key: "Mod-Enter", run: () => this.run() },
          { key: "Tab", run: () => this.#tab() },
          { key: "ArrowUp", run: () => this.#recall(-1) },
          { key: "ArrowDown", run: () => this.#recall(1) },
          ...standardKeymap,
          ...historyKeymap,
        ]),
        placeholder("Type CQL, nodetool or HELP"),
        EditorView.lineWrapping,
        EditorView.updateListener.of(({ changes }) => {
          this.#presses = this.#presses.map(([end, cursor]) => [changes.mapPos(end), changes.mapPos(cursor)]);
          this.#tabbed &&= changes.empty;
          if (this.#tabbed) this.#tab();
        }),
        EditorView.decorations.compute(["doc"], ({ doc }) => this.#highlight(doc.sliceString(0, HIGHLIGHT_LIMIT))),
        EditorView.contentAttributes.of({ "aria-label": "Console input", tabindex: "0" }),
      ],
    });
  }

  /** Runs whatever is typed, complete or not. */
  run(): boolean {
    this.#submit(this.#text);
    return true;
  }

  /** Replaces the text and takes the focus. */
  edit(text: string): void {
    const insert = this.#view.state.toText(text);
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, selection: { anchor: insert.length }, scrollIntoView: true });
    this.focus();
  }

  focus(): void {
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  get #text(): string {
    return this.#view.state.doc.toString();
  }

  /** The engine may be slow to answer, so whatever is typed meanwhile is kept, and each Enter waits its turn. */
  #enter(): boolean {
    const { doc, selection } = this.#view.state;
    if (this.#presses.push([doc.length, selection.main.head]) === 1) void this.#judge();
    return true;
  }

  async #judge(): Promise<void> {
    for (; this.#presses[0]; this.#presses.shift()) {
      const text = this.#text.slice(0, this.#presses[0][0]);
      const runnable = await this.#hooks.isRunnable(text);
      if (!this.#text.startsWith(text)) continue;
      if (runnable) this.#submit(text);
      else this.#breakLine(this.#presses[0][1]);
    }
  }

  #breakLine(from: number): void {
    const changes = this.#view.state.changes({ from, insert: "\n" });
    this.#view.dispatch({ changes, selection: this.#view.state.selection.map(changes, 1), scrollIntoView: true });
  }

  /** With nothing to complete, Tab moves the focus as it does everywhere else. */
  #tab(): boolean {
    const view = this.#view;
    const status = completionStatus(view.state);
    this.#tabbed = status === "pending";
    if (status === "active") {
      view.dispatch({ effects: setSelectedCompletion(selectedCompletionIndex(view.state) ?? 0) });
      acceptCompletion(view);
    }
    return status !== null;
  }

  #submit(text: string): void {
    if (text.trim() === "") return;
    if (text !== this.#history.at(-1)) this.#history.push(text);
    this.#recalled = this.#history.length;
    if (!this.#keepsText) this.#view.dispatch({ changes: { from: 0, to: text.length } });
    this.#hooks.run(text);
  }

  /** The arrows leave the text for the history only from its first or last line. */
  #recall(direction: 1 | -1): boolean {
    const { doc, selection } = this.#view.state;
    const atEdge = doc.lineAt(selection.main.head).number === (direction < 0 ? 1 : doc.lines);
    const untouched = this.#text === this.#history[this.#recalled];
    const next = this.#recalled + direction;
    if (!(atEdge || untouched) || next < 0 || next > this.#history.length) return false;
    if (this.#recalled === this.#history.length) this.#draft = this.#text;
    this.#recalled = next;
    this.edit(this.#history[next] ?? this.#draft);
    return true;
  }

  #highlight(text: string): DecorationSet {
    const pieces = this.#hooks.highlight(text);
    return Decoration.set(pieces.map(([from, to, name]) => Decoration.mark({ class: name }).range(from, to)));
  }

  async #complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(/[\w.]$/)) return null;
    const [from, options] = await this.#hooks.complete(context.state.doc.toString(), context.pos);
    const typed = context.state.sliceDoc(from, context.pos).toLowerCase();
    if (options.every(([label]) => label.toLowerCase() === typed)) return null;
    return { from, filter: false, options: options.map(([label, detail]) => ({ label, detail })) };
  }
}
