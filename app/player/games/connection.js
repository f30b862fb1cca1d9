// Keeps a game in the address, and asks the server for the scene that the address describes.
// The server remembers nothing, so a reload, Back or a restart needs only the same question again.

import { LatestRequest } from "../core/latest-request.js";

/** Milliseconds before an answer counts as late. */
const LATE = 1500;

export class Connection {
  /** The latest query, whether or not it has been answered. */
  #query = new URLSearchParams();
  #request;
  #paths;
  #listener;
  /** @type {"ready" | "waiting" | "late" | "failed"} */
  state = "waiting";
  failure = "";

  /**
   * @param {GamePaths} paths
   * @param {AbortSignal} signal
   * @param {{answered(scene: GameScene): void, changed(): void}} listener
   */
  constructor(paths, signal, listener) {
    this.#paths = paths;
    /** @type {import("../core/latest-request.js").Asker<URLSearchParams>} */
    const asker = {
      request: (query) => [`${paths.route}?${query}`],
      patience: LATE,
      answered: (scene, _, latest) => this.#answered(scene, latest),
      waiting: () => this.#enter("late"),
      refused: (reason) => {
        this.failure = `${reason} Reload the page to try again.`;
        this.#enter("failed");
      },
    };
    this.#request = new LatestRequest(asker, signal);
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

  #ask() {
    if (this.state !== "late") this.#enter("waiting");
    this.#request.ask(this.#query);
  }

  /**
   * @param {GameScene} scene
   * @param {boolean} latest
   */
  #answered(scene, latest) {
    if (latest) this.#write(scene.link, "replaceState");
    if (latest || this.isIn(scene)) this.#listener.answered(scene);
    this.#enter(latest ? "ready" : "waiting");
  }

  /** @param {Connection["state"]} state */
  #enter(state) {
    this.state = state;
    this.#listener.changed();
  }
}
