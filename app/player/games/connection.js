// Keeps a game in the address, and asks the server for the scene that the address describes.
// The server remembers nothing, so a reload, Back or a restart needs only the same question again.

import { unpack } from "../core/scene.js";

/** In milliseconds: before an answer counts as late, is given up on, and is asked for again. */
const LATE = 1500;
const GIVEN_UP = 60000;
const RETRY = 1000;

export class Connection {
  /** The latest query, whether or not it has been answered. */
  #query = new URLSearchParams();
  #asking = false;
  #paths;
  #signal;
  #listener;
  /** @type {"ready" | "waiting" | "late"} */
  state = "waiting";

  /**
   * @param {GamePaths} paths
   * @param {AbortSignal} signal
   * @param {{answered(scene: GameScene): void, changed(): void}} listener
   */
  constructor(paths, signal, listener) {
    this.#paths = paths;
    this.#signal = signal;
    this.#listener = listener;
    window.addEventListener("popstate", () => this.follow(), { signal });
  }

  /** @returns {GameLink} */
  get link() {
    return Object.fromEntries(this.#query);
  }

  /**
   * Whether the latest query is of this scene's game, after whatever moves.
   * @param {GameScene} scene
   */
  isIn(scene) {
    const { moves: _, ...settings } = scene.link;
    return Object.entries(settings).every(([name, value]) => this.#query.get(name) === value);
  }

  /** Take up whichever game is in the address. */
  follow() {
    if (!this.#onPage) return;
    this.#query = new URLSearchParams(location.search);
    this.#ask();
  }

  /**
   * A move amends the history's entry, and a new game adds one.
   * @param {GameLink} link
   * @param {"replaceState" | "pushState"} how
   */
  go(link, how) {
    this.#write(link, how);
    this.#ask();
  }

  get #onPage() {
    return location.pathname.replace(/\/$/, "") === this.#paths.page;
  }

  /**
   * @param {GameLink} link
   * @param {"replaceState" | "pushState"} how
   */
  #write(link, how) {
    this.#query = new URLSearchParams(Object.entries(link).filter(([, value]) => value));
    // Browsers limit how often a page may write its history.
    if (this.#onPage && location.search !== `?${this.#query}`)
      history[how]({}, "", `${this.#paths.page}?${this.#query}`);
  }

  /** One request is in flight at a time, and the next asks for the latest query. */
  async #ask() {
    if (this.#asking) return;
    this.#asking = true;
    this.#enter("waiting");
    while (!this.#signal.aborted) {
      const asked = this.#query;
      const timer = setTimeout(() => this.#enter("late"), LATE);
      const scene = await this.#fetch(asked);
      clearTimeout(timer);
      if (this.#signal.aborted) return;
      if (!scene) {
        this.#enter("late");
        await new Promise((resolve) => setTimeout(resolve, RETRY));
      } else if (asked === this.#query) {
        this.#asking = false;
        this.#write(scene.link, "replaceState");
        this.#listener.answered(scene);
        return this.#enter("ready");
      } else if (this.isIn(scene)) this.#listener.answered(scene);
    }
  }

  /**
   * @param {URLSearchParams} query
   * @returns {Promise<GameScene | null>}
   */
  async #fetch(query) {
    try {
      const signal = AbortSignal.timeout(GIVEN_UP);
      const response = await fetch(`${this.#paths.route}?${query}`, { signal });
      return response.ok ? unpack(new Uint8Array(await response.arrayBuffer())) : null;
    } catch {
      return null;
    }
  }

  /** @param {Connection["state"]} state */
  #enter(state) {
    this.state = state;
    this.#listener.changed();
  }
}
