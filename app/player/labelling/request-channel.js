// The labelling view's line to the server: one request at a time, and none queued. A queued answer would
// land on a node that nobody has seen.

/** A new node must be on screen for this many milliseconds before a press can be about it. */
const GLANCE = 250;
/** A request is sent again this often, since a restarted server drops the first that it gets. */
const PATIENCE = 4000;

export class RequestChannel {
  /** @type {(LabellingRequest & {id: string}) | null} */
  #pending = null;
  #late = false;
  #glancing = true;
  #retries = 0;
  #timer = 0;
  #frame = 0;
  #deliver;
  #changed;

  /**
   * @param {(request: LabellingRequest & {id: string}) => void} deliver
   * @param {() => void} changed
   */
  constructor(deliver, changed) {
    this.#deliver = deliver;
    this.#changed = changed;
  }

  get state() {
    if (this.#pending) return this.#late ? "unanswered" : "waiting";
    return this.#glancing ? "showing" : "ready";
  }

  /**
   * Send a request unless it must be dropped, and say whether it went.
   * @param {LabellingRequest} request
   */
  send(request) {
    const judges = request.act === "answer" || request.act === "skip";
    if (this.#pending || (judges && this.#glancing)) return false;
    const pending = { ...request, id: Math.random().toString(36).slice(2) };
    this.#pending = pending;
    this.#late = false;
    this.#retries = setInterval(() => {
      this.#late = true;
      this.#changed();
      this.#deliver(pending);
    }, PATIENCE);
    this.#changed();
    this.#deliver(pending);
    return true;
  }

  /**
   * A scene has come.
   * @param {string} handled The id of the last request that it reflects.
   * @param {boolean} newNode
   */
  receive(handled, newNode) {
    if (handled === this.#pending?.id) {
      this.#pending = null;
      clearInterval(this.#retries);
    }
    if (newNode) this.#startGlance();
    this.#changed();
  }

  close() {
    clearInterval(this.#retries);
    this.#stopGlance();
  }

  #startGlance() {
    this.#stopGlance();
    this.#glancing = true;
    this.#frame = requestAnimationFrame(() => {
      this.#timer = setTimeout(() => {
        this.#glancing = false;
        this.#changed();
      }, GLANCE);
    });
  }

  #stopGlance() {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
  }
}
