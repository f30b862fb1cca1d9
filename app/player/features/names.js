// The names beneath the module's nodes. Each is drawn once and then stamped, since outlined text
// is the slowest thing in a frame.

import { element, penOf } from "../core/dom.js";

/** The height of the type in CSS pixels, which follows the room that a place has. */
const [SMALLEST, LARGEST] = [8.5, 13];
const MOST_KEPT = 3000;
const LONGEST = 40;

/** @type {Map<string, HTMLCanvasElement>} By look and text. They outlast a scene. */
const sprites = new Map();

/**
 * Write each name under its point, first come first served, leaving out any that would collide.
 * @param {import("../core/stage.js").Stage} stage
 * @param {{text: string, point: number, faint: boolean}[]} names
 * @param {number} across The room that a place has, in device pixels.
 * @param {number} down
 * @param {number} gap From a point to its name, in radii.
 */
export function writeBeneath(stage, names, across, down, gap) {
  const { overlay: pen, theme, ratio } = stage;
  const fitting = Math.max(Math.min(across / 5.2, down / 2.7), SMALLEST * ratio);
  const height = Math.round(Math.min(fitting, LARGEST * theme.scale * ratio));
  const widest = Math.round(Math.max(1.25 * across, 5 * height) / 8) * 8;
  /** @type {{left: number, right: number, top: number}[]} */
  const taken = [];
  for (const { text, point, faint } of names) {
    if (!stage.shows(point)) continue;
    const key = [height, widest, faint, theme.ink, theme.font, text].join();
    if (sprites.size > MOST_KEPT) sprites.clear();
    const image = sprites.get(key) ?? spriteOf(text, height, widest, faint, theme);
    sprites.set(key, image);
    const centred = Math.round(stage.x[point] - image.width / 2);
    const left = Math.min(Math.max(centred, 0), stage.width - image.width);
    const top = Math.round(stage.y[point] + gap * stage.radius);
    const box = { left: left + 1, right: left + image.width - 1, top };
    const collides = taken.some(
      (other) =>
        Math.abs(other.top - top) < height && other.left < box.right && box.left < other.right,
    );
    if (collides) continue;
    taken.push(box);
    pen.drawImage(image, left, top);
  }
}

/**
 * @param {string} text
 * @param {number} height
 * @param {number} widest A longer name is cut short. The tooltip has all of it.
 * @param {boolean} faint
 * @param {Theme} theme
 */
function spriteOf(text, height, widest, faint, theme) {
  const pen = penOf(element("canvas"));
  const font = `${faint ? 400 : 600} ${height}px ${theme.font}`;
  const outline = Math.ceil(height / 6);
  pen.font = font;
  const letters = [...text].slice(0, LONGEST);
  let shown = text;
  while (pen.measureText(shown).width > widest && letters.pop()) shown = `${letters.join("")}…`;
  pen.canvas.width = Math.ceil(pen.measureText(shown).width) + 2 * outline;
  pen.canvas.height = height + 2 * outline;
  Object.assign(pen, { font, textBaseline: "middle", lineJoin: "round", lineWidth: 2 * outline });
  pen.strokeStyle = theme.panel;
  pen.fillStyle = theme.ink;
  pen.strokeText(shown, outline, pen.canvas.height / 2 + 0.5);
  pen.globalAlpha = faint ? 0.6 : 1;
  pen.fillText(shown, outline, pen.canvas.height / 2 + 0.5);
  return pen.canvas;
}
