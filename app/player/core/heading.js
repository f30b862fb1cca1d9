// The heading of a lane's panel: its name, a remark on its run, and the choice of a view.

import { element, reusing, segments, write } from "./dom.js";

export class LaneHeading {
  #title = element("strong");
  #detail = element("span", { class: "rw-remark" });
  #choiceOf;

  /** @param {(index: number) => void} choose */
  constructor(choose) {
    this.#choiceOf = reusing((/** @type {string[]} */ views, /** @type {number} */ chosen) =>
      views.length > 1 ? [segments("View", views, chosen, choose)] : [],
    );
  }

  /**
   * @param {{title: string, detail: string}} lane
   * @param {string[]} views
   * @param {number} chosen
   */
  parts({ title, detail }, views, chosen) {
    write(this.#title, title);
    write(this.#detail, detail);
    this.#title.title = title;
    this.#detail.title = detail;
    return [this.#title, this.#detail, ...this.#choiceOf(views, chosen)];
  }
}
