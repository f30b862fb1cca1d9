// The player on the served page. It shows the page's scene or, where the sliders have moved on
// from that, the scene that the route gives for their values.

import { element } from "../core/dom.js";
import { Player } from "../player.js";
import { address } from "./address.js";
import { removeOncePerDoubleClick } from "./double-click.js";
import { freeKeysAfterChoices } from "./focus.js";
import { moves } from "./moves.js";
import { closeOpening } from "./opening.js";
import { Position } from "./position.js";
import { fetchScene, wholeScene } from "./route.js";
import { SliderList } from "./sliders.js";

/** Runs that come within this many milliseconds are worth fetching ahead. */
const QUICK = 300;
const RETRY = 1000;
const MOST_PREVIEWS = 150;

export class HostedPlayer {
  root = element("div", { class: "rw-hosted" });
  /** @type {Host | null} */
  #host = null;
  /** @type {Player | null} */
  #player = null;
  #hosted;
  #sliders;
  #position = new Position((report) => this.#host?.report(report));
  /** @type {Map<string, Scene>} By query. They hold only until the page's next scene. */
  #previews = new Map();
  #fetching = false;
  #quick = true;
  #refusal = "";
  #frame = 0;
  #lifetime = new AbortController();

  /**
   * @param {HTMLElement} parent
   * @param {HostedData} hosted
   */
  constructor(parent, hosted) {
    const { signal } = this.#lifetime;
    parent.append(this.root);
    this.#hosted = hosted;
    this.#sliders = new SliderList(element("div"), hosted);
    moves.clear();
    moves.addEventListener("change", () => this.#follow(), { signal });
    moves.addEventListener("expect", () => this.#fetch(), { signal });
    window.addEventListener("popstate", () => moves.clear(), { signal });
    freeKeysAfterChoices(signal);
    removeOncePerDoubleClick(signal);
    this.show(hosted);
  }

  /** @param {Host | null} host */
  set host(host) {
    this.#host = host;
    this.#sliders.host = host;
  }

  /** @param {HostedData} hosted */
  async show(hosted) {
    if (hosted.route !== this.#hosted.route) address.askAgain();
    this.#hosted = hosted;
    this.#previews = new Map();
    const scene = await wholeScene(hosted.route, hosted.scene).catch(() => null);
    if (hosted !== this.#hosted || this.#lifetime.signal.aborted) return;
    if (!scene) return void setTimeout(() => hosted === this.#hosted && this.show(hosted), RETRY);
    const replaced = scene.key !== this.#player?.scene.key;
    const renamed = this.#player?.scene.lanes[0].method !== scene.lanes[0].method;
    const placed = this.#position.placement !== hosted.placement;
    if (moves.takenIn(hosted.lastRelease) || replaced || renamed) moves.clear();
    this.#sliders.show(hosted);
    const opened = closeOpening(scene);
    this.#player ??= this.#newPlayer(scene);
    if (this.#moved) this.#follow();
    else if (replaced || placed) this.#present(scene);
    else this.#presentOnceReady(scene, hosted.awaited);
    if (placed) this.#position.place(this.#player, hosted.placement, hosted.placed, opened);
    if (hosted.outdated && !this.#moved) this.#player.outdate(hosted.outdated);
  }

  destroy() {
    this.#lifetime.abort();
    cancelAnimationFrame(this.#frame);
    this.#player?.destroy();
    this.#position.destroy();
    this.#sliders.destroy();
    this.root.remove();
  }

  get #moved() {
    return Object.keys(moves.values).length > 0;
  }

  /** @param {Scene} scene */
  #newPlayer(scene) {
    const player = new Player(this.root, scene, this.#sliders.root);
    player.host = {
      moved: (state) => this.#position.moved(state),
      stepPrimary: (direction) => this.#sliders.nudge(direction),
      openStep: (step) => this.#openStep(step),
      leaveLesson: () => this.#openStep(null),
    };
    return player;
  }

  /** @param {number | null} step */
  async #openStep(step) {
    moves.clear();
    await this.#host?.send("step", step);
  }

  /**
   * A run replaces the last picture once it has all that the view on show needs.
   * @param {Scene} scene
   * @param {boolean} awaited Whether the view on show needs something that has yet to come.
   */
  #presentOnceReady(scene, awaited) {
    const player = /** @type {Player} */ (this.#player);
    if (!awaited || !player.showsOverlay) this.#present(scene);
    else if (scene.shown !== player.scene.shown) player.outdate("Computing");
  }

  /** @param {Scene} scene */
  #present(scene) {
    const player = /** @type {Player} */ (this.#player);
    cancelAnimationFrame(this.#frame);
    if (scene !== player.scene) player.show(scene);
    player.outdate("", this.#refusal);
  }

  #follow() {
    this.#player?.hold(moves.held);
    if (!this.#moved) return;
    this.#refusal = "";
    const scene = this.#previews.get(this.#query(moves.values));
    if (scene) this.#presentSoon(scene);
    this.#fetch();
  }

  /** Several scenes may come within one frame. @param {Scene} scene */
  #presentSoon(scene) {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#present(scene));
  }

  /** @param {Record<string, number>} values */
  #query(values) {
    const query = new URLSearchParams({ values: JSON.stringify(values) });
    const { view, playhead, showsOverlay } = /** @type {Player} */ (this.#player);
    if (moves.together) query.set("together", "");
    query.set("view", view);
    if (showsOverlay && !playhead.playing) query.set("round", `${playhead.wanted}`);
    return `${query}`;
  }

  /** One request at a time: for the latest values, or else for those that may come next. */
  async #fetch() {
    if (this.#fetching || !this.#player || this.#lifetime.signal.aborted) return;
    const previews = this.#previews;
    const missing = (/** @type {Record<string, number>} */ values) =>
      !previews.has(this.#query(values));
    const ahead = !(this.#moved && missing(moves.values));
    const values = ahead ? this.#quick && moves.nearby.find(missing) : moves.values;
    if (!values) return;
    const query = this.#query(values);
    const started = performance.now();
    this.#fetching = true;
    const asked = new URLSearchParams(ahead ? `${query}&ahead` : query);
    /** @type {import("./route.js").Reply} */
    const reply = await fetchScene(this.#hosted.route, asked).catch(() => ({}));
    if (reply.scene) {
      this.#quick = performance.now() - started < QUICK;
      if (previews.size === MOST_PREVIEWS) previews.clear();
      previews.set(query, reply.scene);
    } else if (ahead) moves.nearby = [];
    if (!ahead) await this.#take(reply, query, previews);
    this.#fetching = false;
    if (ahead) this.#follow();
    this.#fetch();
  }

  /**
   * @param {import("./route.js").Reply} reply
   * @param {string} query
   * @param {Map<string, Scene>} previews Those of the page's scene when it was asked for.
   */
  async #take({ scene, progress, refusal }, query, previews) {
    if (!this.#moved || previews !== this.#previews) return;
    const latest = this.#query(moves.values);
    // Any run that the hand has passed is nearer than the one on screen.
    if (scene) return this.#presentSoon(previews.get(latest) ?? scene);
    if (refusal && query === latest && !moves.held) {
      moves.clear();
      this.#refusal = `That setting was not taken. ${refusal}`;
      return this.show(this.#hosted);
    }
    this.#quick &&= !progress;
    this.#player?.outdate(progress ?? (refusal ? "" : "Waiting for the server"), refusal);
    if (progress || query !== latest) return;
    await new Promise((resume) => {
      moves.addEventListener("change", resume, { once: true });
      setTimeout(resume, RETRY);
    });
  }
}
