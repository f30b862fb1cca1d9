// The transport's switch for Guess first, and the phase that the round has come to.

import { element } from "./dom.js";
import { PHASES } from "./phases.js";

export class GuessSwitch {
  #names = PHASES.map((phase) => element("li", {}, phase));
  phases = element("ol", { class: "rw-phases", "aria-label": "Phase" }, ...this.#names);
  #switch = element(
    "button",
    {
      type: "button",
      role: "switch",
      title: "Step through question, forecast and answer, and hide what is to come (G)",
    },
    element("i"),
    "Guess first",
  );
  root = element("div", { class: "rw-guess" }, this.#switch);
  /** @type {string | undefined} */
  #shown;

  /** @param {() => void} flip */
  constructor(flip) {
    this.#switch.addEventListener("click", flip);
  }

  /** @param {import("./playhead.js").Playhead} playhead */
  update({ guess, phase, round }) {
    const current = guess && (round > 0 || phase !== "answer") ? phase : "";
    const shown = `${guess} ${current}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#switch.ariaChecked = `${guess}`;
    this.phases.hidden = !guess;
    for (const [index, name] of this.#names.entries()) {
      name.ariaCurrent = PHASES[index] === current ? "step" : null;
    }
  }
}
