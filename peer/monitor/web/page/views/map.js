// Keeps the map of regions: what it shows, how far it is zoomed, and which regions are read out.
import { choose, chosen } from "../base/choices.js";
import { find, offer, onKeys, write } from "../base/dom.js";
import { counted } from "../base/format.js";
import { feedPanel } from "../base/panel.js";
import { scene } from "../base/scene.js";
import { paintNothing, startSurface } from "../drawing/surface.js";
import { follow, pan, rangeToFit, zoom } from "../drawing/viewport.js";
import { boxesAt, describeBox, paintBoxes } from "./boxes.js";

/** @import { Box, RegionMap } from "../base/types.js" */
/** @import { Frame, Range } from "../drawing/axes.js" */

const panel = find("#regions-panel", HTMLElement);
const canvas = find("#map", HTMLCanvasElement);
const readout = find("#bounds", HTMLElement);
const count = find("#region-count", HTMLElement);
const fitButton = find("#fit", HTMLButtonElement);
const menus = { x: find("#x", HTMLSelectElement), y: find("#y", HTMLSelectElement) };
const repaint = startSurface(canvas, paint);
const legend = "Subscriptions are outlined, and other regions filled. A dot is a region too small to draw. Point at one for its bounds.";

/** @type {RegionMap | null} */
let map = null;
/** @type {{x: Range, y: Range} | null} */
let view = null;
/** @type {Frame | null} */
let frame = null;
/** It is true until the user zooms or pans. */
let isFitted = true;
/** @type {{x: number, y: number} | null} */
let pointer = null;
/** The index of the box that the keyboard has reached, or -1. */
let stepped = -1;

export function startMap() {
  feedPanel("#regions-panel", {
    topic: "regions",
    details: () => ({ x: chosen("x"), y: chosen("y") }),
    // Many regions cost the federates and the browser more.
    every: () => (map?.total ?? 0) > 2000 ? 2000 : 400,
    show: showMap,
    limits: answer => answer.limits,
  });
  menus.x.onchange = menus.y.onchange = () => choose({ x: menus.x.value, y: menus.y.value });
  fitButton.onclick = fit;
  find("#zoom-in", HTMLElement).onclick = () => zoomBy(0.5);
  find("#zoom-out", HTMLElement).onclick = () => zoomBy(2);
  onKeys(canvas, {
    "+": () => zoomBy(0.5), "=": () => zoomBy(0.5), "-": () => zoomBy(2), 0: fit,
    ArrowLeft: () => panBy(-0.2, 0), ArrowRight: () => panBy(0.2, 0), ArrowUp: () => panBy(0, 0.2), ArrowDown: () => panBy(0, -0.2),
    n: () => step(1), b: () => step(-1),
  });
  listenToPointer();
}

function listenToPointer() {
  canvas.onpointermove = canvas.onpointerdown = event => {
    const isDragging = event.type === "pointermove" && event.buttons === 1;
    if (isDragging && pointer && frame) panBy((pointer.x - event.offsetX) / frame.width, (event.offsetY - pointer.y) / frame.height);
    pointer = { x: event.offsetX, y: event.offsetY };
    stepped = -1;
    repaint();
  };
  canvas.onpointerleave = () => {
    pointer = null;
    repaint();
  };
  canvas.addEventListener("wheel", event => {
    if (!frame) return;
    event.preventDefault();
    zoomBy(2 ** (event.deltaY / 300), (event.offsetX - frame.left) / frame.width, 1 - (event.offsetY - frame.top) / frame.height);
  }, { passive: false });
}

/** @param {RegionMap | null} answer */
function showMap(answer) {
  const hasOtherAxes = answer?.x?.name !== map?.x?.name || answer?.y?.name !== map?.y?.name;
  map = answer;
  /** @type {[string, string][]} */
  const dimensions = (map?.dimensions ?? []).map(name => [name, name]);
  offer(menus.x, dimensions, map?.x?.name ?? "");
  offer(menus.y, map?.y ? dimensions : [], map?.y?.name ?? "");
  write(count, map ? counted(map.total, "region") : "");
  // An empty panel keeps its heading, since a hidden one would stop asking, and could not say what its answer lacks.
  if (map) panel.classList.toggle("folded", map.total === 0);
  if (hasOtherAxes) fit();
  repaint();
}

function fit() {
  view = null;
  setFitted(true);
}

/** @param {boolean} fitted */
function setFitted(fitted) {
  isFitted = fitted;
  fitButton.ariaPressed = String(fitted);
  repaint();
}

/**
 * @param {number} factor
 * @param {number} [across] with up, gives the point that stays in place, as shares of the map
 * @param {number} [up]
 */
function zoomBy(factor, across = 0.5, up = 0.5) {
  if (!view) return;
  view = { x: zoom(view.x, factor, across), y: zoom(view.y, factor, up) };
  setFitted(false);
}

/**
 * @param {number} across
 * @param {number} up
 */
function panBy(across, up) {
  if (!view) return;
  view = { x: pan(view.x, across), y: pan(view.y, up) };
  setFitted(false);
}

/** @param {1 | -1} direction */
function step(direction) {
  const boxes = map?.boxes?.length ?? 0;
  stepped = boxes > 0 ? (Math.max(stepped, -direction) + direction + boxes) % boxes : -1;
  repaint();
}

/**
 * @param {RegionMap} shown
 * @param {"x" | "y"} axis
 * @returns {Range}
 */
function fitted(shown, axis) {
  const spans = (shown.boxes ?? []).flatMap(box => box[axis] ? [/** @type {[number, number]} */ (box[axis].map(Number))] : []);
  return follow(view?.[axis] ?? null, rangeToFit(spans, Number(shown[axis]?.upper ?? 1)));
}

/** @param {import("../drawing/surface.js").Sheet} sheet */
function paint(sheet) {
  const shown = map;
  if (!shown?.x) {
    write(readout, "");
    if (shown) paintNothing(sheet, scene.recording ? "No update region was recorded at this moment." : "No region is known.");
    return;
  }
  if (isFitted || !view) view = { x: fitted(shown, "x"), y: fitted(shown, "y") };

  /** @type {Box[]} */
  let picked = [];
  if (shown.boxes?.[stepped]) picked = [shown.boxes[stepped]];
  else if (pointer && frame) picked = boxesAt(shown, frame, pointer);
  frame = paintBoxes(sheet, shown, view, picked.slice(0, 1));

  const lines = picked.slice(0, 2).map(box => describeBox(shown, box));
  if (picked.length > 2) lines[1] += `, and ${picked.length - 2} more here`;
  write(readout, ...lines.length > 0 ? lines : [legend]);
}
