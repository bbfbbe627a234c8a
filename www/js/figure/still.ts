// A copy of a picture that can be measured: at rest, scrolled open, and with no pseudo-elements.

/** The copy lives beside the picture, where the same styles apply, only while `use` runs. */
export function still<T>(figure: HTMLElement, use: (copy: HTMLElement) => T): T {
  const copy = figure.cloneNode(true) as HTMLElement;
  const { width, height } = figure.getBoundingClientRect();
  const hidden = Math.max(0, ...[...figure.children].map((child) => child.scrollHeight - child.clientHeight));
  // A column is as tall as what it holds, and a stage as tall as it was given.
  const tall = figure.matches(".canvas, .picture") ? `${height + hidden}px` : "auto";
  Object.assign(copy.style, { position: "absolute", width: `${width}px`, height: tall });
  copy.classList.add("still");
  figure.after(copy);
  try {
    const parts = [copy, ...copy.querySelectorAll("*")].filter((part) => part instanceof HTMLElement);
    const additions = parts.map((part) => [part, standIn(part, "::before"), standIn(part, "::after")] as const);
    for (const [part, before, after] of additions) {
      if (before) part.prepend(before);
      if (after) part.append(after);
    }
    copy.classList.add("plain");
    return use(copy);
  } finally {
    copy.remove();
  }
}

function standIn(element: Element, pseudo: string): HTMLElement | undefined {
  const style = getComputedStyle(element, pseudo);
  if (style.content === "none") return undefined;
  const real = document.createElement("stand-in");
  for (const property of style) real.style.setProperty(property, style.getPropertyValue(property));
  real.textContent = /^"(.*?)"/.exec(style.content)?.[1] ?? "";
  return real;
}
