// The marks that stand for nodes. Each class has a shape as well as a colour.

import { element, penOf } from "./dom.js";

/**
 * @typedef {object} Glyph
 * @property {string} [fill]
 * @property {number} [shape] An index into the shapes, which repeat.
 * @property {number} [size] The radius, against the usual.
 * @property {number} [opacity]
 * @property {boolean} [ringed]
 * @property {boolean} [boxed]
 * @property {boolean} [cornered]
 * @property {boolean} [crossed]
 * @property {boolean} [haloed]
 */

const HALO = "#facc15";
export const CIRCLE = 0;
export const SQUARE = 1;

/** Outlines of about equal area, in units of the radius. */
const SHAPES = [
  "M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0",
  "M-.88-.88H.88V.88H-.88Z",
  "M0-1.25L1.2 .85H-1.2Z",
  "M0-1.25L1.25 0L0 1.25L-1.25 0Z",
  "M0 1.25L1.2-.85H-1.2Z",
  "M-.45-1.1H.45V-.45H1.1V.45H.45V1.1H-.45V.45H-1.1V-.45H-.45Z",
  "M1.25 0L-.85 1.2V-1.2Z",
  "M0-1.35L.42-.55L1.28-.42L.68.25L.8 1.1L0 .72L-.8 1.1L-.68.25L-1.28-.42L-.42-.55Z",
  "M-1.25 0L.85 1.2V-1.2Z",
  "M-1.2-.62H1.2V.62H-1.2Z",
  "M-.62-1.2H.62V1.2H-.62Z",
].map((outline) => new Path2D(outline));

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Glyph} glyph
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {Theme} theme
 */
export function drawGlyph(pen, glyph, x, y, radius, theme) {
  const { fill, shape = CIRCLE, size = 1, opacity = 1 } = glyph;
  const unit = radius * size;
  pen.save();
  pen.setTransform(unit, 0, 0, unit, x, y);
  if (glyph.haloed) {
    // Opaque, so that halos do not darken where they overlap.
    pen.fillStyle = `color-mix(in srgb, ${HALO} 42%, ${theme.panel})`;
    pen.beginPath();
    pen.arc(0, 0, 2, 0, 2 * Math.PI);
    pen.fill();
  }
  if (fill) {
    pen.globalAlpha = opacity;
    pen.fillStyle = fill;
    pen.fill(SHAPES[shape % SHAPES.length]);
    pen.globalAlpha = 1;
  }
  pen.strokeStyle = theme.ink;
  pen.lineWidth = Math.min(Math.max(0.2, 1.25 / unit), 0.36);
  pen.beginPath();
  if (glyph.ringed) pen.arc(0, 0, 1.55, 0, 2 * Math.PI);
  if (glyph.boxed) pen.rect(-1.1, -1.1, 2.2, 2.2);
  if (glyph.cornered) traceCorners(pen, 0, 0, 1.25);
  if (glyph.crossed) {
    for (const side of [-0.55, 0.55]) {
      pen.moveTo(side, -0.55);
      pen.lineTo(-side, 0.55);
    }
  }
  pen.stroke();
  pen.restore();
}

/**
 * A glyph drawn once, to be stamped thousands of times.
 * @param {Glyph} glyph
 * @param {number} radius
 * @param {Theme} theme
 */
export function sprite(glyph, radius, theme) {
  const reach = glyph.haloed ? 2.1 : glyph.ringed ? 1.75 : 1.35;
  const half = Math.ceil(radius * (glyph.size ?? 1) * reach + 0.7);
  const canvas = element("canvas", { width: `${2 * half}`, height: `${2 * half}` });
  drawGlyph(penOf(canvas), glyph, half, half, radius, theme);
  return canvas;
}

/**
 * A glyph at the size of the text, for legends and bars.
 * @param {Glyph} glyph
 * @param {Theme} theme
 */
export function swatch(glyph, theme) {
  const canvas = element("canvas", { class: "rw-swatch", width: "48", height: "48" });
  drawGlyph(penOf(canvas), glyph, 24, 24, glyph.haloed ? 11 : glyph.ringed ? 13 : 16, theme);
  return canvas;
}

/**
 * @param {Glyph} glyph
 * @param {string} meaning
 * @param {Theme} theme
 */
export function legendEntry(glyph, meaning, theme) {
  return element("span", {}, swatch(glyph, theme), meaning);
}

/**
 * The four corners of a square.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 */
export function traceCorners(pen, x, y, reach) {
  for (const dx of [-reach, reach]) {
    for (const dy of [-reach, reach]) {
      pen.moveTo(x + dx, y + 0.4 * dy);
      pen.lineTo(x + dx, y + dy);
      pen.lineTo(x + 0.4 * dx, y + dy);
    }
  }
}
