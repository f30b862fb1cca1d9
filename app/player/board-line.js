// The board's line to the server: one request at a time, and none queued. A queued answer would
// land on a node that nobody has seen.

/** A new node must be on screen for this many milliseconds before a press can be about it. */
const GLANCE = 250;
/** A request may be sent again after this long, in case the server was restarted. */
const PATIENCE = 6000;

export class Line {
  /** @type {"ready" | "waiting" | "showing" | "unanswered"} */
  state = "showing";
  #awaited = "";
  #timer = 0;
  #frame = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /**
   * Take the line, and return the id for a request; or null, if it must be dropped.
   * @param {boolean} aboutNode Whether the request judges the node on show.
   */
  take(aboutNode) {
    if (this.state === "waiting" || (aboutNode && this.state === "showing")) return null;
    this.#awaited = Math.random().toString(36).slice(2);
    this.#enter("waiting");
    this.#timer = setTimeout(() => this.#enter("unanswered"), PATIENCE);
    return this.#awaited;
  }

  /**
   * A scene has come.
   * @param {string} handled The id of the last request that it reflects.
   * @param {boolean} newNode
   */
  receive(handled, newNode) {
    if (newNode) {
      this.#enter("showing");
      this.#frame = requestAnimationFrame(() => {
        this.#timer = setTimeout(() => this.#enter("ready"), GLANCE);
      });
    } else if (handled === this.#awaited && this.state !== "showing") this.#enter("ready");
  }

  close() {
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#frame);
  }

  /** @param {Line["state"]} state */
  #enter(state) {
    this.close();
    this.state = state;
    this.#changed();
  }
}
