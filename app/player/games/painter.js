// Draws a game's graph: large marks, the edges within a class, and the node in question.

import { spotlight, writeNames } from "../core/annotations.js";
import { strokeEdges } from "../core/edges.js";
import { BELIEVED, codeOf, glyphsIn, RINGED } from "../core/node-glyphs.js";

/** @typedef {import("../core/stage.js").Stage} Stage */

/** Up to this many nodes, a graph has room for every name, and for marks of a finger's size. */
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
    const { codes, asked, latest } = this.#marks;
    const [side, few] = [Math.min(stage.width, stage.height), codes.length <= FEW];
    stage.radius = few ? Math.max(side / 30, 11 * stage.ratio) : side / 50;
    stage.wipe(stage.ground);
    stage.wipe(stage.marks);
    this.#colourEdges(stage);
    // The spotlight is moved under the marks, which its edges would cross.
    if (asked !== null) spotlight(stage, asked, "corners");
    stage.ground.drawImage(stage.overlay.canvas, 0, 0);
    stage.wipe(stage.overlay);
    this.#paintNodes(stage);
    this.#paintText(stage);
    const named = (few ? [...codes.keys()] : [asked, latest]).filter((node) => node !== null);
    writeNames(stage, stage.overlay, named, 1.75 * stage.radius + 2 * stage.ratio, asked ?? -1);
  }

  /** @param {number} node */
  describe(node) {
    return this.#marks.describe(node);
  }

  /**
   * The class that a node is drawn in, or -1 if that is none or only a forecast.
   * @param {number} node
   */
  #classOf(node) {
    const code = this.#marks.codes[node];
    return code & BELIEVED ? -1 : (code >> 2) - 1;
  }

  /**
   * An edge within a class takes its colour, which leaves those between classes grey.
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

  /** @param {Stage} stage */
  #paintNodes(stage) {
    const { codes, colors, asked, haloed, images } = this.#marks;
    const usual = glyphsIn(colors);
    /** @param {number} code */
    const glyphOf = (code) => {
      const glyph = usual(code);
      if (!glyph.opacity) return glyph;
      // Opaque, so that no edge shows through.
      const fill = `color-mix(in srgb, ${glyph.fill} ${80 * glyph.opacity}%, ${stage.theme.panel})`;
      return { ...glyph, fill, opacity: 1, size: code & BELIEVED ? 0.9 : glyph.size };
    };
    for (const [node, code] of codes.entries()) {
      const image = images.get(node);
      if (image) this.#paintImage(stage, node, image);
      else stage.stamp(stage.marks, node, code, glyphOf);
    }
    for (const node of haloed) stage.halo(stage.marks, node, 1.05);
    if (asked !== null && codes[asked] === codeOf(-1)) {
      stage.stamp(stage.marks, asked, -2, () => ({ fill: stage.theme.ink, size: 1.35 }));
    }
  }

  /**
   * @param {Stage} stage
   * @param {number} node
   * @param {HTMLCanvasElement} image
   */
  #paintImage(stage, node, image) {
    const { marks: pen, radius, ratio } = stage;
    const [x, y, half] = [stage.x[node], stage.y[node], Math.round(1.05 * radius)];
    const frame = half + Math.max(0.25 * radius, 1.5 * ratio);
    pen.fillStyle = this.#marks.colors[this.#classOf(node)];
    pen.beginPath();
    pen.roundRect(x - frame, y - frame, 2 * frame, 2 * frame, 3 * ratio);
    pen.fill();
    pen.drawImage(image, x - half, y - half, 2 * half, 2 * half);
    if (!(this.#marks.codes[node] & RINGED)) return;
    pen.strokeStyle = stage.theme.ink;
    pen.lineWidth = Math.max(0.17 * radius, ratio);
    pen.beginPath();
    pen.arc(x, y, 1.45 * frame, 0, 2 * Math.PI);
    pen.stroke();
  }

  /**
   * A question mark on the node in question and on each forecast, and the captions.
   * @param {Stage} stage
   */
  #paintText(stage) {
    const { overlay: pen, radius, ratio, theme, x, y } = stage;
    const { asked, codes, captions } = this.#marks;
    pen.save();
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    for (const [node, code] of codes.entries()) {
      const forecast = code & BELIEVED;
      if (!forecast && node !== asked) continue;
      pen.fillStyle = forecast ? theme.ink : theme.paper;
      pen.font = `700 ${Math.round((forecast ? 1.1 : 1.9) * radius)}px ${theme.font}`;
      pen.fillText("?", x[node], y[node] + 0.08 * radius);
    }
    pen.font = `${Math.round(12.5 * ratio)}px ${theme.font}`;
    pen.lineJoin = "round";
    pen.lineWidth = 4 * ratio;
    pen.strokeStyle = theme.panel;
    pen.fillStyle = theme.ink;
    for (const [node, caption] of captions.entries()) {
      const below = y[node] + (node === asked ? 1.5 * radius + 16 * ratio : radius + 9 * ratio);
      pen.strokeText(caption, x[node], below);
      pen.fillText(caption, x[node], below);
    }
    pen.restore();
  }
}
