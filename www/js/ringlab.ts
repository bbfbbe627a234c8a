/** Defines `<ringlab-playground>`. All else is downloaded when the first one comes into view. */

import type { CommandResult } from "../../js/engine.ts";
import type { View } from "./embedded.ts";

export type { CommandResult };

/** An element starts this long before it is scrolled into view. */
const MARGIN = "200px";

/** The build leaves this import alone, so the file stays beside this one. */
const EMBEDDED = new URL("embedded.js", import.meta.url).href;

export class RinglabPlayground extends HTMLElement {
  static readonly observedAttributes = ["theme"];

  #view: Promise<View> | undefined;
  #visible = false;
  readonly #observer = new IntersectionObserver((entries) => this.#see(entries), { rootMargin: MARGIN });

  constructor() {
    super();
    // Until the playground is ready, and if it never is, readers see the element's own content.
    this.attachShadow({ mode: "open" }).append(document.createElement("slot"));
    const style = new CSSStyleSheet();
    style.replaceSync(":host { display: block } :host([hidden]) { display: none }");
    this.shadowRoot?.adoptedStyleSheets.push(style);
  }

  /** Runs console commands without their animation, and gives one result for each. */
  async run(text: string): Promise<CommandResult[]> {
    if (typeof text !== "string") throw new TypeError("run() takes console commands as a string.");
    if (!this.isConnected) throw new Error("The playground is not in a document.");
    return (await this.#start()).run(text);
  }

  connectedCallback(): void {
    this.#observer.observe(this);
  }

  disconnectedCallback(): void {
    this.#observer.disconnect();
    // An element that is only being moved keeps its cluster.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#whenStarted((view) => view.close());
      this.#view = undefined;
    });
  }

  attributeChangedCallback(): void {
    this.#whenStarted((view) => view.followTheme());
  }

  #see(entries: IntersectionObserverEntry[]): void {
    this.#visible = entries.at(-1)?.isIntersecting ?? false;
    if (this.#visible) this.#start().catch(reportError);
    this.#whenStarted((view) => view.setVisible(this.#visible));
  }

  #start(): Promise<View> {
    const embedded = () => import(/* webpackIgnore: true */ EMBEDDED) as Promise<typeof import("./embedded.ts")>;
    return (this.#view ??= embedded().then(({ open }) => open(this)));
  }

  #whenStarted(act: (view: View) => void): void {
    this.#view?.then(act, Boolean);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "ringlab-playground": RinglabPlayground;
  }
}

if (!customElements.get("ringlab-playground")) customElements.define("ringlab-playground", RinglabPlayground);
