// The Draw page: an editor, and beside it the run of whatever has been drawn.

import { contain, element, write } from "../core/dom.js";
import { LatestRequest } from "../core/latest-request.js";
import { moves } from "../live/moves.js";
import { DrawingAddress } from "./address.js";
import { GraphEditor } from "./graph-editor.js";
import { DrawingHeader } from "./header.js";
import { SketchHistory } from "./history.js";
import { Results } from "./results.js";
import { ShapeEditor } from "./shape-editor.js";

const SEEDS = 2 ** 32;
/** Milliseconds before a wait is worth telling of. */
const NOTICEABLE = 500;

/** @typedef {Sketch | string} Question A sketch to run, or the query of a link to open. */

export class DrawingView {
  /** @type {Host | null} Unused: no edit reruns the page. */
  host = null;
  #setup;
  /** @type {Partial<Record<DrawingKind, SketchHistory>>} Each kind keeps its own drawing. */
  #histories = {};
  /** @type {SketchHistory | null} Null until the link has been opened. */
  #history = null;
  /** @type {{sketch: Sketch, outcome: Outcome} | null} The run on show, and what it is of. */
  #shown = null;
  /** @type {Record<DrawingKind, DrawingEditor>} */
  #editors;
  #header;
  #runner;
  #address;
  #results = new Results(() => this.#publish());
  #notice = element("p", { class: "rw-notice rw-warning", role: "alert", hidden: "" });
  #desk = element("div", { class: "rw rw-desk" });
  #lifetime = new AbortController();

  /**
   * @param {HTMLElement} parent
   * @param {DrawingSetup} setup
   */
  constructor(parent, setup) {
    const { signal } = this.#lifetime;
    this.#setup = setup;
    /** @type {EditorHost} */
    const host = {
      change: (drawing) => this.#change({ drawing }),
      finish: () => this.#finish(),
      revert: () => this.#restore((history) => history.revert()),
    };
    this.#editors = {
      graph: new GraphEditor(setup.graph, host),
      shape: new ShapeEditor(setup.shape, host),
    };
    this.#header = new DrawingHeader(setup.presets, this.#actions(signal));
    /** @type {import("../core/latest-request.js").Asker<Question>} */
    const asker = {
      request: (question) =>
        typeof question === "string"
          ? [`${setup.route}/open`, { method: "POST", body: question }]
          : [`${setup.route}/run`, { method: "POST", body: JSON.stringify(question) }],
      patience: NOTICEABLE,
      answered: (outcome, question, latest) => this.#answered(outcome, question, latest),
      waiting: (progress) => this.#results.outdate(progress),
      refused: (reason) => this.#results.outdate("", reason),
    };
    this.#runner = new LatestRequest(asker, signal);
    this.#address = new DrawingAddress((query) => this.#runner.ask(query), signal);
    this.#followSliders(signal);
    const parts = [this.#header.root, this.#notice, this.#desk, this.#results.root];
    this.root = element("div", { class: "rw-draw" }, ...parts);
    parent.append(this.root);
    this.#runner.ask(location.search.slice(1));
  }

  /** The page has been drawn again, perhaps in another theme. */
  show() {
    if (this.#shown) this.#results.show(this.#shown.outcome);
  }

  destroy() {
    this.#lifetime.abort();
    this.#results.destroy();
    moves.clear();
    this.root.remove();
  }

  /**
   * @param {AbortSignal} signal
   * @returns {import("./header.js").HeaderActions}
   */
  #actions(signal) {
    const undo = () => this.#restore((history) => history.undo());
    const redo = () => this.#restore((history) => history.redo());
    /** @param {KeyboardEvent} event */
    const pressed = (event) => {
      const act = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
      if (!act || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      act();
    };
    document.addEventListener("keydown", pressed, { signal });
    /** @param {(settings: Sketch["settings"]) => Sketch["settings"]} changed */
    const resettle = (changed) => {
      const sketch = this.#history?.sketch;
      if (sketch) this.#replace({ ...sketch, settings: changed(sketch.settings) });
    };
    return {
      undo,
      redo,
      turnTo: (kind) =>
        this.#replace(this.#histories[kind]?.sketch ?? Object.values(this.#setup.presets[kind])[0]),
      startFrom: (preset) => this.#replace(preset),
      reseed: () => resettle((old) => ({ ...old, seed: ((old.seed ?? 0) + 1) % SEEDS })),
      resetSliders: () => resettle(({ seed }) => Object.fromEntries(seed ? [["seed", seed]] : [])),
      link: () => this.#runner.settled.then(() => this.#address.href),
    };
  }

  /** @param {AbortSignal} signal */
  #followSliders(signal) {
    moves.clear();
    const unheard = async () => {};
    this.#results.sliders.host = { send: unheard, report: unheard, release: () => this.#finish() };
    const moved = () => {
      const settings = this.#history?.sketch.settings ?? {};
      const differs = Object.entries(moves.values).some(([name, at]) => settings[name] !== at);
      if (differs) this.#change({ settings: { ...settings, ...moves.values } });
      this.#results.holdCharts();
    };
    moves.addEventListener("change", moved, { signal });
  }

  /** A part of a gesture. @param {Partial<Sketch>} changes */
  #change(changes) {
    if (!this.#history) return;
    this.#history.sketch = { ...this.#history.sketch, ...changes };
    this.#runner.ask(this.#history.sketch);
  }

  #finish() {
    if (!this.#history) return;
    this.#history.finish();
    this.#header.show(this.#history);
    this.#publish();
  }

  /** Make another sketch the next step of its kind's history. @param {Sketch} sketch */
  #replace(sketch) {
    this.#adopt(sketch);
    this.#runner.ask(sketch);
  }

  /** @param {Sketch} sketch */
  #adopt(sketch) {
    const { kind } = sketch.drawing;
    this.#history?.finish();
    this.#histories[kind] ??= new SketchHistory(sketch);
    this.#history = this.#histories[kind];
    this.#history.sketch = sketch;
    this.#history.finish();
    this.#display(this.#history);
  }

  /** @param {(history: SketchHistory) => void} step */
  #restore(step) {
    if (!this.#history) return;
    step(this.#history);
    this.#display(this.#history);
    this.#runner.ask(this.#history.sketch);
  }

  /** @param {SketchHistory} history */
  #display(history) {
    const { drawing } = history.sketch;
    moves.clear();
    this.root.dataset.kind = drawing.kind;
    this.#editors[drawing.kind].show(drawing);
    contain(this.#desk, this.#editors[drawing.kind].root);
    this.#header.show(history);
  }

  /**
   * @param {Outcome} outcome
   * @param {Question} question
   * @param {boolean} latest
   */
  #answered(outcome, question, latest) {
    const opened = typeof question === "string";
    const sketch = opened ? outcome.sketch : question;
    const { kind } = sketch.drawing;
    // Any run that the hand has passed is nearer than the one on screen.
    if (!latest && (opened || kind !== this.#history?.sketch.drawing.kind)) return;
    if (opened) this.#adopt(sketch);
    this.#shown = { sketch, outcome };
    this.#results.show(outcome);
    if (opened) {
      write(this.#notice, outcome.notices.join(" "));
      this.#notice.hidden = !outcome.notices.length;
      this.#results.standAt(new URLSearchParams(question));
      this.#address.opened(outcome.link, this.#results.position);
      this.#offerPage(outcome);
    } else this.#publish();
  }

  /** The address follows a finished edit, once its run is on show. */
  #publish() {
    const [history, shown] = [this.#history, this.#shown];
    if (!history || history.unfinished || shown?.sketch !== history.sketch) return;
    this.#notice.hidden = true;
    this.#address.follow(shown.outcome.link, this.#results.position);
    this.#offerPage(shown.outcome);
  }

  /** @param {Outcome} outcome */
  #offerPage({ sketch, run }) {
    const page = this.#setup.pages[sketch.drawing.kind];
    this.#header.exploreAt(run && `${page}?${run.link}${this.#results.position}`);
  }
}
