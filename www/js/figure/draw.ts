// Laid-out HTML and SVG as plain SVG shapes and text, which slide tools can read. They cannot read
// `foreignObject`, or the style sheet.

const MARGIN = 12;
const SIDES = ["Top", "Right", "Bottom", "Left"] as const;
const STROKE = ["stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-dasharray", "stroke-dashoffset"];
const FONT = ["font-family", "font-size", "font-weight", "font-style", "letter-spacing"];
const GEOMETRY = "d points x y x1 y1 x2 y2 cx cy r rx ry width height dx dy pathLength".split(" ");
const COLOUR = /(?:rgba?|color|oklab|oklch)\([^)]*\)/g;

type Attributes = Record<string, string | number>;

export function draw(figure: HTMLElement, name: string): SVGElement {
  const { x, y, width, height } = figure.getBoundingClientRect();
  const frame = { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  const svg = add(undefined, "svg", { viewBox: Object.values(frame).join(" "), width: frame.width, height: frame.height });
  add(svg, "title", {}).textContent = name;
  const ground = getComputedStyle(figure.closest(".ringlab") ?? figure).backgroundColor;
  add(svg, "rect", { ...frame, ...paint("fill", ground) });
  drawElement(figure, svg);
  return svg;
}

function add(parent: Element | undefined, tag: string, attributes: Attributes): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === "number" ? String(Math.round(value * 100) / 100) : value);
  }
  parent?.append(element);
  return element;
}

/** Adds something that others refer to, and gives the reference. */
function define(parent: Element, tag: string, attributes: Attributes, fill: (element: Element) => void): string {
  const id = `${tag}${String(parent.closest("svg")?.getElementsByTagName(tag).length)}`;
  fill(add(parent, tag, { id, ...attributes }));
  return `url(#${id})`;
}

const palette = new Map<string, [string, number]>();

/** Any CSS colour as the hex and opacity that every reader knows. */
function rgba(colour: string): [string, number] {
  const pen = palette.has(colour) ? null : new OffscreenCanvas(1, 1).getContext("2d");
  if (pen) {
    pen.fillStyle = colour === "none" ? "transparent" : colour;
    pen.fillRect(0, 0, 1, 1);
    const pixel = [...pen.getImageData(0, 0, 1, 1).data];
    const hex = pixel.slice(0, 3).map((part) => part.toString(16).padStart(2, "0"));
    palette.set(colour, [`#${hex.join("")}`, (pixel[3] ?? 0) / 255]);
  }
  return palette.get(colour) ?? ["none", 0];
}

function paint(property: "fill" | "stroke", colour: string, opacity = "1"): Attributes {
  const [hex, own] = rgba(colour);
  const alpha = own * Number(opacity);
  return { [property]: alpha > 0 ? hex : "none", ...(alpha % 1 > 0 && { [`${property}-opacity`]: alpha }) };
}

function copied(style: CSSStyleDeclaration, properties: string[]): Attributes {
  const values = properties.map((name) => [name, style.getPropertyValue(name)] as const);
  return Object.fromEntries(values.filter(([, value]) => !["none", "normal", "auto"].includes(value)));
}

function drawElement(element: Element, parent: Element): void {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.opacity === "0" || style.clipPath === "inset(50%)") return;
  if (style.opacity !== "1") parent = add(parent, "g", { opacity: style.opacity });
  const shown = style.visibility === "visible";
  if (element instanceof SVGGeometryElement || element instanceof SVGTextElement) {
    if (shown) drawShape(element, style, parent);
    return;
  }
  if (element instanceof HTMLElement && shown) {
    const outline = drawBox(element, style, parent);
    if (style.overflow !== "visible") {
      parent = add(parent, "g", { "clip-path": define(parent, "clipPath", {}, (clip) => add(clip, "rect", outline)) });
    }
  }
  for (const child of element.childNodes) {
    if (child instanceof Element) drawElement(child, parent);
    else if (child instanceof Text && element instanceof HTMLElement && shown) drawText(child, style, parent);
  }
}

function drawShape(shape: SVGGraphicsElement, style: CSSStyleDeclaration, parent: Element): void {
  const { a, b, c, d, e, f } = shape.getScreenCTM() ?? new DOMMatrix();
  const isText = shape instanceof SVGTextElement;
  const geometry = GEOMETRY.filter((name) => shape.hasAttribute(name)).map((name) => [name, shape.getAttribute(name)]);
  const attributes = {
    ...(Object.fromEntries(geometry) as Attributes),
    transform: `matrix(${[a, b, c, d, e, f].map((part) => Number(part.toFixed(4))).join(" ")})`,
    ...paint("fill", style.fill, style.fillOpacity),
    ...paint("stroke", style.stroke, style.strokeOpacity),
    ...(style.stroke !== "none" && copied(style, [...STROKE, "vector-effect", "paint-order"])),
    ...(isText && copied(style, [...FONT, "text-anchor", "dominant-baseline"])),
    ...(isText && style.textDecorationLine !== "none" && { "text-decoration": style.textDecorationLine }),
  };
  const drawn = add(parent, shape.tagName, attributes);
  for (const piece of isText ? shape.childNodes : []) {
    if (piece instanceof Text) drawn.append(writable(piece.data));
    if (!(piece instanceof SVGTSpanElement)) continue;
    const own = getComputedStyle(piece);
    const span = add(drawn, "tspan", { ...paint("fill", own.fill), ...copied(own, FONT) });
    for (const name of GEOMETRY) if (piece.hasAttribute(name)) span.setAttribute(name, piece.getAttribute(name) ?? "");
    span.textContent = writable(piece.textContent);
  }
}

/** Draws the ground and borders, and gives the outline. */
function drawBox(element: HTMLElement, style: CSSStyleDeclaration, parent: Element): Attributes {
  const boxes = style.display === "inline" ? [...element.getClientRects()] : [element.getBoundingClientRect()];
  const borders = SIDES.map((side) => ({
    ...paint("stroke", style[`border${side}Color`]),
    "stroke-width": parseFloat(style[`border${side}Width`]),
    ...(style[`border${side}Style`] !== "solid" && { "stroke-dasharray": "4 3" }),
  }));
  let outline = {};
  for (const { x, y, width, height, right, bottom } of boxes) {
    const round = style.borderTopLeftRadius;
    const rx = Math.min(parseFloat(round) * (round.endsWith("%") ? width / 100 : 1), width / 2, height / 2);
    outline = { x, y, width, height, rx };
    const ground = paint("fill", style.backgroundColor);
    if (ground.fill !== "none") add(parent, "rect", { ...outline, ...ground });
    if (style.backgroundImage.includes("gradient")) {
      add(parent, "rect", { ...outline, fill: hatching(style.backgroundImage, parent) });
    }
    const [first] = borders;
    if (first?.["stroke-width"] && borders.every((side) => JSON.stringify(side) === JSON.stringify(first))) {
      const half = first["stroke-width"] / 2;
      const inside = { x: x + half, y: y + half, width: width - 2 * half, height: height - 2 * half };
      add(parent, "rect", { ...inside, rx: Math.max(0, rx - half), fill: "none", ...first });
      continue;
    }
    borders.forEach((side, index) => {
      const half = side["stroke-width"] / 2;
      const d = [`M${x} ${y + half}H${right}`, `M${right - half} ${y}V${bottom}`, `M${x} ${bottom - half}H${right}`];
      if (half > 0) add(parent, "path", { d: d[index] ?? `M${x + half} ${y}V${bottom}`, ...side });
    });
  }
  return outline;
}

/** The page's gradients are stripes and dots, which tell kinds apart where colour does not. */
function hatching(gradient: string, parent: Element): string {
  const colours = gradient.match(COLOUR) ?? [];
  const slant = Number(/(-?\d+)deg/.exec(gradient)?.[1] ?? 180) - 90;
  const tile = { width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: `rotate(${slant})` };
  return define(parent, "pattern", tile, (pattern) => {
    add(pattern, "rect", { width: 6, height: 6, ...paint("fill", colours.at(-1) ?? "none") });
    const mark = paint("fill", colours[0] ?? "none");
    if (gradient.includes("radial")) add(pattern, "circle", { cx: 3, cy: 3, r: 1.2, ...mark });
    else add(pattern, "rect", { width: 3, height: 6, ...mark });
  });
}

/** One `text` for each line that the browser made, held to that line's width in any font. */
function drawText(node: Text, style: CSSStyleDeclaration, parent: Element): void {
  const [range, lines] = [new Range(), new Map<number, [number, number]>()];
  for (const { 0: letter, index } of node.data.matchAll(/\S/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const line = Math.round(range.getBoundingClientRect().bottom / 4);
    lines.set(line, [lines.get(line)?.[0] ?? index, index + letter.length]);
  }
  for (const [start, end] of lines.values()) {
    range.setStart(node, start);
    range.setEnd(node, end);
    const { x, y, width, height } = range.getBoundingClientRect();
    const decoration = style.textDecorationLine !== "none" && { "text-decoration": style.textDecorationLine };
    const place = { x, y: y + height * 0.8, textLength: width, lengthAdjust: "spacingAndGlyphs" };
    const words = writable(node.data.slice(start, end));
    const text = add(parent, "text", { ...place, ...paint("fill", style.color), ...copied(style, FONT), ...decoration });
    text.textContent = style.textTransform === "uppercase" ? words.toUpperCase() : words;
  }
}

/** XML cannot hold most control characters, even escaped. */
function writable(text: string): string {
  return text.replace(/\s/g, " ").replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}
