// Keeps the address on the run that is shown. A new setting adds a history entry, and a new round,
// node or view only amends it. app/shell/address.py is the other end.

import { outbox } from "../core/outbox.js";

/** Browsers limit how often a page may write its history. */
const NOTE_EVERY = 250;

/**
 * @typedef {object} Entry What the page shows.
 * @property {string} page
 * @property {string} path
 * @property {string} link
 * @property {string} setting The link without the player's position.
 * @property {string} placement
 * @property {number} returned The number of the last Back or Forward that it reflects.
 */

class Address {
  /** @type {Entry | null} Null until the history's current entry has been written. */
  #entry = null;
  /** The number of a Back or Forward whose run has yet to be shown, or 0. */
  #awaited = 0;
  #reached = { placement: "", round: 0 };
  #timer = 0;

  constructor() {
    const returned = () => {
      const url = new URL(location.href);
      if (history.state?.round !== undefined) url.searchParams.set("round", history.state.round);
      history.replaceState(history.state, "", url);
      this.#entry = null;
      this.#ask();
    };
    // Before Streamlit reads the address.
    window.addEventListener("popstate", returned, { capture: true });
  }

  /** @param {Entry} entry */
  show(entry) {
    // Streamlit's own entries, such as a click in the top bar makes, name no page.
    const ours = Boolean(history.state?.page);
    if (entry.path !== location.pathname || (ours && entry.returned < this.#awaited)) return;
    const url = `${entry.path}?${entry.link}`;
    if (ours && this.#entry && entry.setting !== this.#entry.setting) {
      this.#note();
      history.pushState({ page: entry.page }, "", url);
    } else history.replaceState({ ...history.state, page: entry.page }, "", url);
    this.#awaited = 0;
    this.#entry = entry;
    this.#note();
  }

  /**
   * The link has the round of the last pause. The history entry also keeps the round on screen.
   * @param {string} placement
   * @param {number} round
   */
  follow(placement, round) {
    this.#reached = { placement, round };
    this.#timer ||= setTimeout(() => this.#note(), NOTE_EVERY);
  }

  /** A restarted server has forgotten what it was asked. */
  askAgain() {
    if (this.#awaited) this.#ask();
  }

  #ask() {
    const page = history.state?.page;
    outbox.discard("address");
    this.#awaited = page ? Date.now() : 0;
    const link = location.search.slice(1);
    if (page) outbox.send("address", "return", { page, link, number: this.#awaited });
  }

  #note() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const { placement, round } = this.#reached;
    if (this.#entry?.placement === placement && this.#entry.page === history.state?.page) {
      history.replaceState({ page: this.#entry.page, round }, "");
    }
  }
}

export const address = new Address();
