// Carries the views' messages to the server, in order, until it acknowledges them.
// app/shell/widgets/inbox.py is the other end, and says why one sending is not enough.

/** Milliseconds before messages are sent again. The wait doubles, since each sending is a rerun. */
const FIRST_WAIT = 1000;
const LONGEST_WAIT = 4000;

/** @typedef {{id: number, sender: string, name: string, value: unknown}} Message */

class Outbox {
  /** @type {Map<Message, () => void>} Each with what to call once it is acknowledged. */
  #unacknowledged = new Map();
  /** Ids rise, from one load of the page to the next too. */
  #lastId = Date.now();
  #timer = 0;
  /** @type {(name: string, value: Message[]) => void} */
  #trigger = () => {};

  /**
   * Resolves once the server has handled the message.
   * @param {string} sender The view's address.
   * @param {string} name
   * @param {unknown} value
   * @returns {Promise<void>}
   */
  send(sender, name, value) {
    return new Promise((resolve) => {
      this.#unacknowledged.set({ id: ++this.#lastId, sender, name, value }, resolve);
      this.#transmit(FIRST_WAIT);
    });
  }

  /**
   * Give up the messages of a view that has left the page.
   * @param {string} sender
   */
  discard(sender) {
    for (const message of this.#unacknowledged.keys()) {
      if (message.sender === sender) this.#unacknowledged.delete(message);
    }
  }

  /**
   * The inbox's component calls this on every change.
   * @param {{data: Record<string, number>, setTriggerValue(name: string, value: unknown): void}} inbox
   *   `data` has the id of the last message handled from each sender.
   */
  connect({ data, setTriggerValue }) {
    this.#trigger = setTriggerValue;
    for (const [message, resolve] of this.#unacknowledged) {
      if (message.id <= (data[message.sender] ?? 0)) {
        this.#unacknowledged.delete(message);
        resolve();
      }
    }
  }

  /** @param {number} wait */
  #transmit(wait) {
    clearTimeout(this.#timer);
    if (!this.#unacknowledged.size) return;
    this.#trigger("messages", [...this.#unacknowledged.keys()]);
    this.#timer = setTimeout(() => this.#transmit(Math.min(2 * wait, LONGEST_WAIT)), wait);
  }
}

export const outbox = new Outbox();
