// A small picture made of one value per pixel: a digit, or a sample on the grid.

import { element, penOf } from "./dom.js";

export class Thumbnail {
  #pen;
  #image;

  /**
   * @param {string} name
   * @param {number} height
   * @param {number} width
   */
  constructor(name, height, width) {
    this.root = element("canvas", { class: "rw-thumbnail", role: "img", "aria-label": name });
    Object.assign(this.root, { height, width });
    this.#pen = penOf(this.root);
    this.#image = this.#pen.createImageData(width, height);
  }

  /**
   * Show picture `index` of a stack of grey levels, or nothing for a negative index.
   * @param {Numbers} stack
   * @param {number} index
   */
  show(stack, index) {
    const { data } = this.#image;
    const pixels = data.length / 4;
    for (let pixel = 0; pixel < pixels; pixel++) {
      data.fill(index < 0 ? 0 : stack[index * pixels + pixel], 4 * pixel, 4 * pixel + 3);
      data[4 * pixel + 3] = index < 0 ? 24 : 255;
    }
    this.#pen.putImageData(this.#image, 0, 0);
  }
}
