// Saving a picture of the page as a file.

import { draw } from "./figure/draw.ts";
import { still } from "./figure/still.ts";

/** A slide's pixels to each of the page's. */
const PNG_SCALE = 2.5;
/** Browsers draw no larger canvas. */
const MOST_PIXELS_ACROSS = 8192;

/** The pictures in view, by name. */
export function figures(root: Element): Map<string, HTMLElement> {
  const named = new Map<string, HTMLElement>();
  for (const element of root.querySelectorAll<HTMLElement>(".canvas, .picture, .inspector, [data-figure]")) {
    const label = element.matches(".canvas") ? element.querySelector("[aria-label]") : element.closest("[aria-label]");
    if (element.checkVisibility({ visibilityProperty: true })) {
      named.set(element.dataset.figure ?? label?.ariaLabel ?? "Picture", element);
    }
  }
  return named;
}

export async function picture(figure: HTMLElement, name: string, format: "SVG" | "PNG"): Promise<Uint8Array> {
  const svg = new XMLSerializer().serializeToString(still(figure, (copy) => draw(copy, name)));
  if (format === "SVG") return new TextEncoder().encode(svg);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.min(PNG_SCALE, MOST_PIXELS_ACROSS / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
