// Puts a playground into an element's shadow root. `www/src/embed` is the other side.

import { Embedding } from "#wasm/page";

import type { CommandResult } from "../../js/engine.ts";
import { Host } from "./host.ts";
import { besideScript, Site } from "./site.ts";

export interface View {
  run(text: string): Promise<CommandResult[]>;
  setVisible(visible: boolean): void;
  followTheme(): void;
  close(): void;
}

interface Cluster {
  embedding: Embedding;
  host: Host;
  /** The elements whose setup has been given to it. */
  setUp: Set<Element>;
  views: number;
}

/** A worker's script must be of the page's own origin, though what it imports need not be. */
function workerUrl(): string {
  const url = besideScript("worker.js");
  if (new URL(url).origin === location.origin) return url;
  return URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(url)})`], { type: "text/javascript" }));
}

const site = new Site(besideScript, workerUrl());
const sheet = site.fetch("embedded.css").then(async (response) => new CSSStyleSheet().replace(await response.text()));
const clusters = new Map<string | Element, Cluster>();

function childText(element: Element, selector: string): string {
  return [...element.querySelectorAll(selector)].map((child) => child.textContent).join("\n");
}

const setupOf = (element: Element): string => childText(element, "[slot=setup]");

/** The elements that share a cluster are set up together, in the order of the page. */
function clusterOf(element: Element, key: string | Element): Cluster {
  const known = clusters.get(key);
  if (known) return known;
  const all = [...(element.getRootNode() as ParentNode).querySelectorAll("ringlab-playground")];
  const members = all.filter((other) => other === element || other.getAttribute("cluster") === key);
  const first = (name: string) => members.map((member) => member.getAttribute(name)).find((value) => value !== null);
  const host = new Host(site);
  const embedding = new Embedding(host, members.map(setupOf), first("nodes"), first("lesson"), first("state"));
  const cluster = { embedding, host, setUp: new Set<Element>(members), views: 0 };
  clusters.set(key, cluster);
  return cluster;
}

/** Light text around the element means a dark page, however the page came by it. */
function schemeAround(probe: HTMLElement): string {
  probe.style.outlineColor = `lab(from ${getComputedStyle(probe).color} l a b)`;
  return parseFloat(getComputedStyle(probe).outlineColor.slice("lab(".length)) > 55 ? "dark" : "light";
}

function documentParsed(): Promise<unknown> | undefined {
  if (document.readyState !== "loading") return undefined;
  return new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
}

export async function open(element: HTMLElement): Promise<View> {
  const [style] = await Promise.all([sheet, site.page, site.engine, documentParsed()]);
  const shadow = element.shadowRoot as ShadowRoot;
  const fallback = [...shadow.children];
  const [probe, frame] = [document.createElement("span"), document.createElement("div")];
  [probe.className, frame.className] = ["theme-probe", "frame"];
  shadow.adoptedStyleSheets = [...new Set([...shadow.adoptedStyleSheets, style])];
  shadow.replaceChildren(probe, frame);

  function followTheme(): void {
    const theme = element.getAttribute("theme");
    frame.style.colorScheme = theme === "light" || theme === "dark" ? theme : schemeAround(probe);
  }
  probe.addEventListener("transitionend", followTheme);
  followTheme();

  const key = element.getAttribute("cluster") || element;
  const cluster = clusterOf(element, key);
  const { embedding, host, setUp } = cluster;
  const setup = setUp.has(element) ? "" : setupOf(element);
  setUp.add(element);
  cluster.views += 1;
  const [view, autorun] = [element.getAttribute("view"), element.hasAttribute("autorun")];
  const id = embedding.attach(frame, view, setup, childText(element, "pre:not([slot=setup])"), autorun);

  return {
    run: async (text) => JSON.parse((await embedding.run(text)) as string) as CommandResult[],
    setVisible: (visible) => embedding.setVisible(id, visible),
    followTheme,
    close() {
      shadow.replaceChildren(...fallback);
      embedding.detach(id);
      if (--cluster.views > 0) return;
      clusters.delete(key);
      embedding.close();
      host.close();
    },
  };
}
