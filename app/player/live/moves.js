// The sliders' values that the server's page has not yet taken in. All sliders share these.

/** A slider that the keys move counts as let go after this many milliseconds. */
const KEY_PAUSE = 300;

class Moves extends EventTarget {
  /** @type {Record<string, number>} */
  values = {};
  /** Whether the other lanes of a race follow. */
  together = true;
  held = false;
  /** Milliseconds for which a crowded server has asked that a release be put off. */
  crowdWait = 0;
  /** @type {Record<string, number>[]} The values one step away, which may be wanted next. */
  nearby = [];
  /** The number of the last release that was sent, or 0 while there are moves that were not. */
  #sent = 0;
  #timer = 0;
  /** @type {Host | null} */
  #host = null;

  /**
   * @param {string} name
   * @param {number} value
   */
  move(name, value) {
    this.values = { ...this.values, [name]: value };
    this.#sent = 0;
    this.#changed();
  }

  /** @param {boolean} together */
  link(together) {
    this.together = together;
    this.#changed();
  }

  hold() {
    this.held = true;
    clearTimeout(this.#timer);
  }

  /**
   * Tell the page where the sliders stand, once they have stood there for a moment.
   * @param {Host | null} host
   */
  release(host) {
    const wait = Math.max(this.held ? 0 : KEY_PAUSE, this.crowdWait);
    this.held = false;
    this.#host = host;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), wait);
    this.#changed();
  }

  /** Tell the page now of any release that is waiting. */
  send() {
    if (this.held || this.#sent || !Object.keys(this.values).length) return;
    this.#sent = Date.now();
    this.#host?.release({ values: this.values, together: this.together, number: this.#sent });
  }

  /**
   * @param {string} name
   * @param {number[]} values
   */
  expect(name, values) {
    this.nearby = values.map((value) => ({ ...this.values, [name]: value }));
    this.dispatchEvent(new Event("expect"));
  }

  /** Whether `lastRelease` is the number of the last release, with nothing moved since. */
  takenIn(/** @type {number} */ lastRelease) {
    return this.#sent > 0 && lastRelease === this.#sent;
  }

  /** Leave the sliders to the page again. */
  clear() {
    this.values = {};
    this.nearby = [];
    this.#sent = 0;
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const moves = new Moves();

// Whoever turns to anything else on the page expects it to know where the sliders stand.
document.addEventListener("pointerdown", ({ target }) => {
  if (!(target instanceof Element && target.closest(".rw-slider"))) moves.send();
});
