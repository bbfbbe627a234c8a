// Laid-out HTML and SVG as plain SVG shapes and text, which slide tools can read. They cannot read
// `foreignObject`, or the style sheet.

const MARGIN = 12;
const SIDES = ["Top", "Right", "Bottom", "Left"] as const;
const STROKE = ["stroke-width", "stroke-linecap", "stroke-linejoin", "vector-effect", "paint-order"];
const FONT = ["font-family", "font-size", "font-style", "letter-spacing"];
const GEOMETRY = "d points x y x1 y1 x2 y2 cx cy r rx ry width height dx dy".split(" ");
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

function font(style: CSSStyleDeclaration): Attributes {
  return {
    ...copied(style, FONT),
    ...(Number(style.fontWeight) > 500 && { "font-weight": "bold" }),
    ...(style.textDecorationLine !== "none" && { "text-decoration": style.textDecorationLine }),
  };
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
    for (const box of element.getClientRects()) drawBox(box, style, parent);
    if (style.overflow !== "visible") {
      const d = outline(element.getBoundingClientRect(), style);
      parent = add(parent, "g", { "clip-path": define(parent, "clipPath", {}, (clip) => add(clip, "path", { d })) });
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
    ...(style.stroke !== "none" && copied(style, STROKE)),
    // Few readers know `pathLength`, whose dashes serve only to animate a line.
    ...(style.stroke !== "none" && !shape.hasAttribute("pathLength") && copied(style, ["stroke-dasharray"])),
    ...(isText && { ...font(style), ...copied(style, ["text-anchor", "dominant-baseline"]) }),
  };
  const drawn = add(parent, shape.tagName, attributes);
  for (const piece of isText ? shape.childNodes : []) {
    if (piece instanceof Text) drawn.append(writable(piece.data));
    if (!(piece instanceof SVGTSpanElement)) continue;
    const own = getComputedStyle(piece);
    const span = add(drawn, "tspan", { ...paint("fill", own.fill), ...font(own) });
    for (const name of GEOMETRY) if (piece.hasAttribute(name)) span.setAttribute(name, piece.getAttribute(name) ?? "");
    span.textContent = writable(piece.textContent);
  }
}

/** A box's sides clockwise from the top, `inset` within it. Each starts with the corner before it. */
function sides(box: DOMRect, style: CSSStyleDeclaration, inset: number): { from: string; path: string }[] {
  const [left, top, right, bottom] = [box.left + inset, box.top + inset, box.right - inset, box.bottom - inset];
  const radius = (corner: string): number => {
    const wanted = parseFloat(corner) * (corner.includes("%") ? box.width / 100 : 1);
    return Math.max(0, Math.min(wanted, box.width / 2, box.height / 2) - inset);
  };
  const [a, b] = [radius(style.borderTopLeftRadius), radius(style.borderTopRightRadius)];
  const [c, d] = [radius(style.borderBottomRightRadius), radius(style.borderBottomLeftRadius)];
  const at = (...numbers: number[]): string => numbers.map((number) => Number(number.toFixed(2))).join(" ");
  const side = (round: number, from: string, to: string): { from: string; path: string } => ({
    from: `M${from}`,
    path: `A${at(round, round)} 0 0 1 ${to}`,
  });
  return [
    side(a, at(left, top + a), `${at(left + a, top)}H${at(right - b)}`),
    side(b, at(right - b, top), `${at(right, top + b)}V${at(bottom - c)}`),
    side(c, at(right, bottom - c), `${at(right - c, bottom)}H${at(left + d)}`),
    side(d, at(left + d, bottom), `${at(left, bottom - d)}V${at(top + a)}`),
  ];
}

function outline(box: DOMRect, style: CSSStyleDeclaration, inset = 0): string {
  return `${sides(box, style, inset).map(({ from, path }, index) => (index === 0 ? from + path : path)).join("")}z`;
}

function drawBox(box: DOMRect, style: CSSStyleDeclaration, parent: Element): void {
  const ground = paint("fill", style.backgroundColor);
  if (ground.fill !== "none") add(parent, "path", { d: outline(box, style), ...ground });
  if (style.backgroundImage.includes("gradient")) {
    add(parent, "path", { d: outline(box, style), fill: hatching(style.backgroundImage, parent) });
  }
  const borders = SIDES.map((side) => ({
    fill: "none",
    ...paint("stroke", style[`border${side}Color`]),
    "stroke-width": parseFloat(style[`border${side}Width`]),
    ...(style[`border${side}Style`] !== "solid" && { "stroke-dasharray": "4 3" }),
  }));
  const alike = new Set(borders.map((border) => JSON.stringify(border))).size === 1;
  borders.slice(0, alike ? 1 : undefined).forEach((border, index) => {
    const inset = border["stroke-width"] / 2;
    const side = sides(box, style, inset)[index];
    if (side && inset > 0) add(parent, "path", { d: alike ? outline(box, style, inset) : side.from + side.path, ...border });
  });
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
    const place = { x, y: y + height * 0.8, textLength: width, lengthAdjust: "spacingAndGlyphs" };
    const words = writable(node.data.slice(start, end));
    const text = add(parent, "text", { ...place, ...paint("fill", style.color), ...font(style) });
    text.textContent = style.textTransform === "uppercase" ? words.toUpperCase() : words;
  }
}

/** XML cannot hold most control characters, even escaped. */
function writable(text: string): string {
  return text.replace(/\s/g, " ").replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}
