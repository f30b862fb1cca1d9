// The whole graph in a corner of the module, with the module's nodes lit where they lie in it.

import { element, penOf } from "../core/dom.js";
import { GREY } from "../core/node-glyphs.js";
import { faded } from "../core/theme.js";

/** The shares of the stage that app/features/module.py keeps clear of places. */
const [ACROSS, DOWN] = [0.19, 0.235];

/** @type {WeakMap<Numbers, {key: string, image: HTMLCanvasElement}>} By a picture's positions. */
const grounds = new WeakMap();

/**
 * @param {import("../core/stage.js").Stage} stage
 * @param {FeatureScene} scene
 * @param {import("./supports.js").Member[]} members The strongest first.
 * @param {number | null} selected
 */
export function drawInset(stage, { picture: { positions }, colors }, members, selected) {
  const { overlay: pen, theme, ratio } = stage;
  const side = Math.floor(Math.min(ACROSS * stage.width, DOWN * stage.height));
  if (side < 24 * ratio) return;
  /** A layout lies between -1 and 1. @param {number} at */
  const along = (at) => side * (0.5 + 0.46 * positions[at]);
  const key = [side, ratio, theme.ink].join();
  let ground = grounds.get(positions);
  if (ground?.key !== key) {
    ground = { key, image: groundOf(side, positions.length / 2, along, theme, ratio) };
    grounds.set(positions, ground);
  }
  /** @param {number} node @param {number} radius */
  const circle = (node, radius) => {
    pen.beginPath();
    pen.arc(along(2 * node), along(2 * node + 1), radius * ratio, 0, 2 * Math.PI);
  };
  pen.save();
  pen.translate(Math.round(8 * ratio), Math.round(stage.height - side - 2 * ratio));
  pen.drawImage(ground.image, 0, 0);
  for (const { node, strength } of members.toReversed()) {
    pen.fillStyle = strength > 0 ? colors.positive : strength < 0 ? colors.negative : GREY;
    circle(node, 1.5);
    pen.fill();
  }
  if (selected !== null) {
    pen.strokeStyle = theme.ink;
    pen.lineWidth = 1.5 * ratio;
    circle(selected, 4);
    pen.stroke();
  }
  pen.restore();
}

/**
 * @param {number} side
 * @param {number} nodes
 * @param {(at: number) => number} along
 * @param {Theme} theme
 * @param {number} ratio
 */
function groundOf(side, nodes, along, theme, ratio) {
  const pen = penOf(element("canvas", { width: `${side}`, height: `${side}` }));
  pen.roundRect(0.5, 0.5, side - 1, side - 1, 7 * ratio);
  pen.fillStyle = theme.paper;
  pen.fill();
  pen.strokeStyle = faded(theme.ink, 0.16);
  pen.stroke();
  const dot = Math.min(Math.max((0.25 * side) / Math.sqrt(nodes), 0.5), 2 * ratio);
  pen.fillStyle = GREY;
  pen.globalAlpha = 0.7;
  for (let node = 0; node < nodes; node++) {
    pen.fillRect(along(2 * node) - dot / 2, along(2 * node + 1) - dot / 2, dot, dot);
  }
  return pen.canvas;
}
