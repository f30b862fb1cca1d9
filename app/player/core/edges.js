// The graph's edges: the faint layer behind everything, and each node's neighbours.

import { element, penOf } from "./dom.js";

/** @typedef {import("./stage.js").Stage} Stage */

/** More edges than this add only ink, so the background shows an even sample. */
const MOST_DRAWN = 40000;
/** More edges than this are too slow to redraw during a gesture. */
const MOST_LIVE = 2500;
/** Browsers stroke many short paths far faster than one long one. */
const BATCH = 200;
/** However many edges cross, they are no more opaque than this. */
const DENSEST = 0.26;

/**
 * @param {Stage} stage
 * @param {CanvasRenderingContext2D} pen
 * @param {Numbers} ends Two nodes for each line.
 */
export function strokeLines(stage, pen, ends) {
  const { x, y } = stage;
  for (let first = 0; first < ends.length; first += 2 * BATCH) {
    pen.beginPath();
    for (let at = first; at < Math.min(first + 2 * BATCH, ends.length); at += 2) {
      pen.moveTo(x[ends[at]], y[ends[at]]);
      pen.lineTo(x[ends[at + 1]], y[ends[at + 1]]);
    }
    pen.stroke();
  }
}

/**
 * Stroke some of the picture's edges, the negative ones dashed.
 * @param {Stage} stage
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} chosen Their numbers.
 */
export function strokeEdges(stage, pen, chosen) {
  const { edges, negative } = stage.picture;
  /** @type {number[][]} */
  const [solid, dashed] = [[], []];
  for (const edge of chosen) {
    (negative?.[edge] ? dashed : solid).push(edges[2 * edge], edges[2 * edge + 1]);
  }
  strokeLines(stage, pen, solid);
  pen.setLineDash([3 * stage.ratio, 4 * stage.ratio]);
  strokeLines(stage, pen, dashed);
  pen.setLineDash([]);
}

export class EdgeLayer {
  canvas = element("canvas");
  #drawn = { frame: "", scale: 1, x: 0, y: 0 };
  #timer = 0;

  /**
   * Redraw now or, during a gesture on a large graph, stretch the old drawing until it ends.
   * @param {Stage} stage
   * @param {string} frame Everything about the view but the camera.
   */
  follow(stage, frame) {
    clearTimeout(this.#timer);
    const { camera, scale, ratio, picture } = stage;
    if (frame !== this.#drawn.frame || picture.edges.length <= 2 * MOST_LIVE) {
      this.#draw(stage, frame);
      return;
    }
    const dx = ((this.#drawn.x - camera.x) * scale) / ratio;
    const dy = ((this.#drawn.y - camera.y) * scale) / ratio;
    this.canvas.style.transform = `translate(${dx}px, ${dy}px) scale(${scale / this.#drawn.scale})`;
    this.#timer = setTimeout(() => this.#draw(stage, frame), 150);
  }

  /**
   * @param {Stage} stage
   * @param {string} frame
   */
  #draw(stage, frame) {
    const { camera, picture, x, y } = stage;
    this.#drawn = { frame, scale: stage.scale, x: camera.x, y: camera.y };
    this.canvas.style.transform = "";
    this.canvas.width = stage.width;
    this.canvas.height = stage.height;
    if (picture.grid) return;
    const total = picture.edges.length / 2;
    const stride = Math.max(1, total / (MOST_DRAWN * camera.zoom));
    const shown = [];
    let length = 1;
    for (let position = 0; position < total; position += stride) {
      const edge = Math.floor(position);
      const [from, to] = [picture.edges[2 * edge], picture.edges[2 * edge + 1]];
      if (!stage.shows(from) && !stage.shows(to)) continue;
      shown.push(edge);
      length += Math.min(Math.hypot(x[from] - x[to], y[from] - y[to]), stage.width / 2);
    }
    const pen = penOf(this.canvas);
    // Lines of one device pixel take the fast path; their opacity keeps the total ink constant.
    pen.lineWidth = total < 500 ? stage.ratio : 1;
    pen.strokeStyle = stage.theme.ink;
    const ink = (0.035 * stage.width * stage.height) / length;
    const opacity = Math.min(Math.max(ink, 0.008), total < 500 ? DENSEST : 0.16 * stage.ratio);
    pen.globalAlpha = Math.min(opacity / DENSEST, 1);
    this.canvas.style.opacity = `${DENSEST}`;
    strokeEdges(stage, pen, shown);
  }
}

/**
 * The numbers of the edges at a node.
 * @param {Picture} picture
 * @param {number} node
 */
export function edgesAt({ edges }, node) {
  const found = [];
  for (let at = 0; at < edges.length; at += 2) {
    if (edges[at] === node || edges[at + 1] === node) found.push(at / 2);
  }
  return found;
}

/** @type {WeakMap<Numbers, number[][]>} By a picture's edges: each is listed at its first end. */
const adjacencies = new WeakMap();

/**
 * The edges that join two of `nodes`, in the order of the nodes.
 * @param {Picture} picture
 * @param {number[]} nodes
 */
export function edgesAmong({ edges, names }, nodes) {
  let adjacency = adjacencies.get(edges);
  if (!adjacency) {
    adjacency = names.map(() => /** @type {number[]} */ ([]));
    for (let at = 0; at < edges.length; at += 2) adjacency[edges[at]].push(edges[at + 1]);
    adjacencies.set(edges, adjacency);
  }
  const among = new Uint8Array(names.length);
  for (const node of nodes) among[node] = 1;
  return nodes.flatMap((from) => adjacency[from].filter((to) => among[to]).map((to) => [from, to]));
}
