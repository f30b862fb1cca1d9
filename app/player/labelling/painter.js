// Draws a labelling session: labels solid, beliefs tinted, and the node in question spotlit.

import { nameable, spotlight, writeNames } from "../core/annotations.js";
import { BELIEVED, codeOf, glyphsIn } from "../core/node-glyphs.js";

/** @typedef {import("../core/stage.js").Stage} Stage */

/** A label's mark is at least this many pixels in radius, to stand out among thousands of tints. */
const LEAST_LABEL = 5.5;

/** @implements {Painter} */
export class LabellingPainter {
  #scene;
  #painted = -1;

  /** @param {LabellingScene} scene */
  constructor(scene) {
    this.#scene = scene;
  }

  /** @param {Stage} stage */
  paint(stage) {
    if (stage.version !== this.#painted) this.#paintNodes(stage);
    this.#painted = stage.version;
    const slot = this.#scene.question?.slot ?? -1;
    if (slot >= 0) spotlight(stage, slot);
    const others = nameable(stage).filter((other) => other !== slot);
    writeNames(stage, stage.overlay, others);
    if (slot >= 0) writeNames(stage, stage.overlay, [slot], 1.5 * stage.radius + 11 * stage.ratio);
  }

  /** @param {number} slot */
  describe(slot) {
    const { classes, labels, believed } = this.#scene;
    if (labels[slot] >= 0) return [`Labelled ${classes[labels[slot]]}`];
    return [believed[slot] < 0 ? "No evidence" : `Predicted ${classes[believed[slot]]}`];
  }

  /** @param {Stage} stage */
  #paintNodes(stage) {
    const { labels, believed, colors, tally } = this.#scene;
    const usual = glyphsIn(colors);
    const few = labels.length - tally.left < 400;
    const size = few ? Math.max(1, (LEAST_LABEL * stage.ratio) / stage.radius) : 1;
    /** @param {number} code */
    const enlarged = (code) => ({ ...usual(code), size });
    stage.wipe(stage.ground);
    stage.wipe(stage.marks);
    for (let slot = 0; slot < labels.length; slot++) {
      if (labels[slot] >= 0) stage.stamp(stage.marks, slot, codeOf(labels[slot]), enlarged);
      else stage.stamp(stage.ground, slot, codeOf(believed[slot], BELIEVED), usual);
    }
  }
}
