// Keeps the address on the drawing. An edit adds a history entry, and a new round only amends it.

/** Browsers limit how often a page may write its history. */
const WRITE_EVERY = 350;
/** Writing it takes time that the edit's picture should not wait for. */
const AFTER_PAINTING = 60;

export class DrawingAddress {
  #path = location.pathname;
  #link = "";
  #position = "";
  /** @type {"pushState" | "replaceState" | null} */
  #owed = null;
  #timer = 0;

  /**
   * @param {(query: string) => void} returned Called when Back or Forward leads to another drawing.
   * @param {AbortSignal} signal
   */
  constructor(returned, signal) {
    const moved = () => {
      this.#owed = null;
      if (location.pathname === this.#path) returned(location.search.slice(1));
    };
    window.addEventListener("popstate", moved, { signal });
    // A click may lead off the page.
    document.addEventListener(
      "click",
      ({ target }) => {
        if (target instanceof Element && target.closest("a")) this.flush();
      },
      { signal, capture: true },
    );
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** The whole address, also where the browser still shows the shorter one that was opened. */
  get href() {
    return `${location.origin}${this.#path}?${this.#link}${this.#position}`;
  }

  /**
   * Note what the address already means.
   * @param {string} link
   * @param {string} position
   */
  opened(link, position) {
    this.#link = link;
    this.#position = position;
  }

  /**
   * @param {string} link
   * @param {string} position
   */
  follow(link, position) {
    if (link === this.#link && position === this.#position) return;
    this.#owed = link === this.#link ? (this.#owed ?? "replaceState") : "pushState";
    this.opened(link, position);
    this.#timer ||= setTimeout(() => this.flush(), AFTER_PAINTING);
  }

  flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.#owed || location.pathname !== this.#path) return;
    history[this.#owed](null, "", this.href);
    this.#owed = null;
    this.#timer = setTimeout(() => this.flush(), WRITE_EVERY);
  }
}
