// Draws a game's graph: large marks, the edges within a class, and the node in question.

import { spotlight, writeNames } from "../core/annotations.js";
import { strokeEdges } from "../core/edges.js";
import { BELIEVED, codeOf, glyphsIn, RINGED } from "../core/node-glyphs.js";

/** @typedef {import("../core/stage.js").Stage} Stage */

/** Up to this many nodes, a graph has room for marks of a finger's size. */
const FEW = 12;

/** @implements {Painter} */
export class BoardPainter {
  #marks;

  /** @param {BoardMarks} marks */
  constructor(marks) {
    this.#marks = marks;
  }

  /** @param {Stage} stage */
  paint(stage) {
    const { codes, colors, asked, latest, haloed, images } = this.#marks;
    const side = Math.min(stage.width, stage.height);
    stage.radius = codes.length <= FEW ? Math.max(side / 30, 12 * stage.ratio) : side / 50;
    stage.wipe(stage.ground);
    stage.wipe(stage.marks);
    // The lit edges go under the marks.
    if (asked !== null) spotlight(stage, asked);
    stage.ground.drawImage(stage.overlay.canvas, 0, 0);
    stage.wipe(stage.overlay);
    this.#colourEdges(stage);
    const glyphOf = glyphsIn(colors);
    for (const [node, code] of codes.entries()) {
      const image = images.get(node);
      if (image) this.#paintImage(stage, node, image);
      else if (node !== asked || code !== codeOf(-1)) stage.stamp(stage.marks, node, code, glyphOf);
    }
    for (const node of haloed) stage.halo(stage.marks, node, 1.05);
    this.#paintText(stage);
    const named = images.size || codes.length > 34 ? [latest] : [latest, ...codes.keys()];
    const others = named.filter((node) => node !== null).filter((node) => node !== asked);
    writeNames(
      stage,
      stage.overlay,
      asked === null ? others : [asked, ...others],
      undefined,
      asked ?? -1,
    );
  }

  /** @param {number} node */
  describe(node) {
    return this.#marks.describe(node);
  }

  /**
   * The class that a node is drawn in, unless that is only a forecast.
   * @param {number} node
   */
  #classOf(node) {
    const code = this.#marks.codes[node];
    return code & BELIEVED ? -1 : (code >> 2) - 1;
  }

  /**
   * An edge within a class takes its colour, so that those between classes stand out by having none.
   * @param {Stage} stage
   */
  #colourEdges(stage) {
    const { ground: pen, picture } = stage;
    pen.save();
    pen.lineWidth = 2 * stage.ratio;
    pen.globalAlpha = 0.5;
    for (let edge = 0; edge < picture.edges.length / 2; edge++) {
      const label = this.#classOf(picture.edges[2 * edge]);
      if (label < 0 || label !== this.#classOf(picture.edges[2 * edge + 1])) continue;
      pen.strokeStyle = this.#marks.colors[label];
      strokeEdges(stage, pen, [edge]);
    }
    pen.restore();
  }

  /**
   * @param {Stage} stage
   * @param {number} node
   * @param {HTMLCanvasElement} image
   */
  #paintImage(stage, node, image) {
    const { marks: pen, radius, ratio } = stage;
    const [x, y, half] = [stage.x[node], stage.y[node], Math.round(1.05 * radius)];
    const frame = half + 2.5 * ratio;
    pen.fillStyle = this.#marks.colors[this.#classOf(node)];
    pen.beginPath();
    pen.roundRect(x - frame, y - frame, 2 * frame, 2 * frame, 3 * ratio);
    pen.fill();
    pen.drawImage(image, x - half, y - half, 2 * half, 2 * half);
    if (!(this.#marks.codes[node] & RINGED)) return;
    pen.strokeStyle = stage.theme.ink;
    pen.lineWidth = 1.8 * ratio;
    pen.beginPath();
    pen.arc(x, y, 1.45 * frame, 0, 2 * Math.PI);
    pen.stroke();
  }

  /** @param {Stage} stage */
  #paintText(stage) {
    const { overlay: pen, radius, ratio, theme, x, y } = stage;
    const { asked, codes, captions } = this.#marks;
    pen.save();
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    if (asked !== null && codes[asked] === codeOf(-1)) {
      pen.fillStyle = theme.ink;
      pen.beginPath();
      pen.arc(x[asked], y[asked], 1.5 * radius + 2 * ratio, 0, 2 * Math.PI);
      pen.fill();
      pen.fillStyle = theme.paper;
      pen.font = `700 ${Math.round(2.1 * radius)}px ${theme.font}`;
      pen.fillText("?", x[asked], y[asked] + 0.12 * radius);
    }
    pen.font = `${Math.round(12.5 * ratio)}px ${theme.font}`;
    pen.lineJoin = "round";
    pen.lineWidth = 4 * ratio;
    pen.strokeStyle = theme.panel;
    pen.fillStyle = theme.ink;
    for (const [node, caption] of captions.entries()) {
      const below = y[node] + (node === asked ? 1.5 * radius + 17 * ratio : radius + 10 * ratio);
      pen.strokeText(caption, x[node], below);
      pen.fillText(caption, x[node], below);
    }
    pen.restore();
  }
}
