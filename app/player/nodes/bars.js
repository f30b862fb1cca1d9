// The q_t bars of one round, with the distribution played and the true class.

import { element, write } from "../core/dom.js";
import { swatch } from "../core/glyphs.js";

/** Shares arrive as whole ten-thousandths. */
const WHOLE = 10000;

/**
 * The q, or other share, that `label` had in `round`.
 * @param {NodeLane} lane
 * @param {number} round
 * @param {number} label
 * @param {Numbers} [shares]
 */
export function shareOf({ bars, barClass, q }, round, label, shares = q) {
  const first = (round - 1) * bars;
  let bar = 0;
  while (bar < bars - 1 && (barClass?.[first + bar] ?? bar) !== label) bar++;
  return shares[first + bar] / WHOLE;
}

/** @typedef {{classes: string[], colors: string[], answer: string, rows: number}} Labels */

export class Bars {
  root = element("div", { class: "rw-bars" });
  #labels;
  /** @type {NodeLane | null} */
  #lane = null;
  #theme;
  #rows;
  /** The left end of the axis: below zero only if minimax's q goes negative. */
  #lowest = 0;

  /**
   * @param {Labels} labels
   * @param {Theme} theme
   */
  constructor(labels, theme) {
    this.#labels = labels;
    this.#theme = theme;
    this.#rows = Array.from({ length: labels.rows }, () => {
      const name = element("span", { class: "rw-bar-name" });
      const [q, played] = [element("i", { class: "rw-q" }), element("i", { class: "rw-p" })];
      const value = element("span", { class: "rw-bar-value" });
      const tag = element("span", { class: "rw-bar-tag" });
      const track = element("span", { class: "rw-track" }, q, played);
      const row = element("div", { class: "rw-bar" }, name, track, value, tag);
      this.root.append(row);
      return { row, name, q, played, value, tag, label: -1 };
    });
  }

  /** @param {NodeLane} lane */
  take(lane) {
    this.#lane = lane;
    this.#lowest = 0;
    if (lane.stopped) for (const q of lane.q) this.#lowest = Math.min(this.#lowest, q / WHOLE);
  }

  /** @param {number} round */
  update(round) {
    const lane = this.#lane;
    if (!lane) return;
    const first = Math.max(round - 1, 0) * lane.bars;
    for (const [bar, parts] of this.#rows.entries()) {
      const label = lane.barClass?.[first + bar] ?? bar;
      if (label !== parts.label) {
        const [title, fill] = [this.#labels.classes[label], this.#labels.colors[label]];
        const mark = swatch({ fill, shape: label }, this.#theme);
        parts.name.replaceChildren(mark, element("span", { title }, title));
        parts.q.style.background = fill;
        parts.label = label;
      }
      const q = round ? lane.q[first + bar] / WHOLE : 0;
      const truth = round > 0 && lane.label[round - 1] === label;
      const guessed = round > 0 && lane.prediction[round - 1] === label;
      this.#stretch(parts.q, q);
      this.#stretch(parts.played, round && lane.played ? lane.played[first + bar] / WHOLE : 0);
      write(parts.value, round ? q.toFixed(2).replace("-", "−") : "");
      const revealed = `${guessed ? "✓" : "◀"} ${this.#labels.answer}`;
      write(parts.tag, truth ? revealed : guessed ? "✗ guess" : "");
      parts.row.classList.toggle("rw-truth", truth);
    }
  }

  /**
   * @param {HTMLElement} bar
   * @param {number} share
   */
  #stretch(bar, share) {
    const span = 1 - this.#lowest;
    const zero = (-100 * this.#lowest) / span;
    bar.style.transform = `translateX(${zero}%) scaleX(${Math.min(share, 1) / span})`;
  }
}
