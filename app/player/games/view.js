// The games' view: the choice of game and graph, the graph itself, and the cards of one game.

import { Camera } from "../core/camera.js";
import { contain, element, write } from "../core/dom.js";
import { Panel } from "../core/panel.js";
import { themeOf } from "../core/theme.js";
import { AdversaryGame } from "./adversary.js";
import { Connection } from "./connection.js";
import { Options } from "./controls.js";
import { BoardPainter } from "./painter.js";
import { PredictGame } from "./predict.js";

const STARTING = "Setting up the game…";
const LATE = "Waiting for the server. Your moves so far are kept in this page's link.";

export class GameView {
  /** @type {Host | null} Unused: moves go by a route of their own, and cause no rerun. */
  host = null;
  /** @type {{scene: GameScene, game: Game, panel: Panel} | null} */
  #shown = null;
  #lifetime = new AbortController();
  #frame = 0;
  #connection;
  #paths;
  #games = new Options("Game", (game) => this.#connection.go({ game }, "pushState"));
  #graphs = new Options("Graph", (graph) => this.#start({ graph }));
  #options = element("div");
  #rules = element("p", { class: "rw-game" });
  #about = element("span", { class: "rw-about" });
  #notices = element("p", { class: "rw-notice rw-warning", role: "alert" });
  #status = element("p", { class: "rw-status", role: "status" });
  #legend = element("div", { class: "rw-legend" });
  #main = element("div", { class: "rw-main" });
  #side = element("div", { class: "rw-side" });
  root = element("section", { class: "rw rw-games", "aria-label": "Game", tabindex: "-1" });

  /**
   * @param {HTMLElement} parent
   * @param {GamePaths} paths
   */
  constructor(parent, paths) {
    const settings = element("div", { class: "rw-settings" }, this.#graphs.root, this.#options);
    this.root.append(
      element("div", { class: "rw-top" }, this.#games.root, settings),
      this.#notices,
      this.#rules,
      element("div", { class: "rw-body" }, this.#main, this.#side),
      this.#status,
    );
    parent.append(this.root);
    const { signal } = this.#lifetime;
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
    this.#paths = paths;
    this.#connection = new Connection(paths, signal, {
      answered: (scene) => this.#receive(scene),
      changed: () => this.#tell(),
    });
    this.#connection.follow();
  }

  /** The page has run again, perhaps with another theme. */
  show() {
    this.#draw();
  }

  destroy() {
    this.#lifetime.abort();
    cancelAnimationFrame(this.#frame);
    this.#shown?.panel.destroy();
    this.root.remove();
  }

  /** @param {GameScene} scene */
  #receive(scene) {
    const shown = this.#shown;
    const same = shown?.scene.game === scene.game && shown.scene.link.graph === scene.link.graph;
    this.#shown = same ? { ...shown, scene } : this.#setUp(scene);
    this.#draw();
  }

  /** @param {GameScene} scene */
  #setUp(scene) {
    /** @type {GameTable} */
    const table = {
      moves: () => this.#connection.link.moves ?? "",
      play: (moves) => this.#play(moves),
      start: (changes) => this.#start(changes),
      redraw: () => this.#draw(),
      runUrl: (query) => `${this.#paths.home}?${query}`,
    };
    /** @type {Game} */
    const game =
      scene.game === "predict" ? new PredictGame(scene, table) : new AdversaryGame(scene, table);
    this.#shown?.panel.destroy();
    const camera = new Camera(() => this.#paintSoon());
    const panel = new Panel(scene.picture, camera, themeOf(this.root), (node) => {
      if (node !== null) game.pick(node);
    });
    panel.stage.root.ariaLabel = "The graph, with the labels revealed so far";
    // The player's keys for zooming are not in use here.
    for (const zoom of panel.root.querySelectorAll(".rw-zoom button")) {
      zoom.setAttribute("title", zoom.ariaLabel ?? "");
    }
    write(panel.footer, scene.credit && `Data: ${scene.credit}`);
    this.#main.replaceChildren(panel.root, this.#legend);
    this.#side.replaceChildren(...game.cards);
    return { scene, game, panel };
  }

  #draw() {
    if (!this.#shown) return;
    const { scene, game, panel } = this.#shown;
    const theme = themeOf(this.root);
    const display = game.show(scene, theme);
    this.root.dataset.game = scene.game;
    this.root.dataset.round = `${scene.nodes.length}`;
    this.#games.show(scene.games, scene.game);
    this.#graphs.show(scene.graphs, scene.link.graph);
    contain(this.#options, display.options);
    write(this.#notices, scene.notices.join(" "));
    this.#notices.hidden = !scene.notices.length;
    write(this.#rules, display.rules);
    write(this.#about, scene.about);
    contain(panel.heading, display.heading ?? this.#about);
    this.#legend.replaceChildren(...display.legend);
    panel.show(scene.picture, theme, new BoardPainter(display.marks));
    panel.paint(0, null);
  }

  /**
   * A move may follow one that awaits its answer, but only in the game on show, and not blindly.
   * @param {string} moves
   */
  #play(moves) {
    const { link, state } = this.#connection;
    const blind = state === "late" || state === "failed";
    if (!this.#shown || !this.#connection.isIn(this.#shown.scene) || blind) return;
    this.#connection.go({ ...link, moves }, "replaceState");
  }

  /** @param {GameLink} changes */
  #start(changes) {
    const { link } = this.#connection;
    if (link.game !== this.#shown?.scene.game) return;
    const wanted = { ...link, ...changes, moves: "" };
    const unchanged = Object.entries(wanted).every(([name, value]) => (link[name] ?? "") === value);
    if (!unchanged) this.#connection.go(wanted, "pushState");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
    if (target.closest("input:not([type=checkbox]), textarea, [role=menu], [role=dialog]")) return;
    // A held key, be it Enter on a button, would run through the rounds unseen.
    if (event.repeat && key === "Enter" && this.root.contains(target)) event.preventDefault();
    const action = this.#shown?.game.actionFor(key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  }

  #paintSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#shown?.panel.paint(0, null));
  }

  #tell() {
    const { state, failure } = this.#connection;
    const usual = state === "late" ? LATE : "";
    const text = state === "failed" ? failure : this.#shown ? usual : STARTING;
    this.root.dataset.state = state;
    this.#status.hidden = !text;
    write(this.#status, text);
  }
}
