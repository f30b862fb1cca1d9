// The player in an exported page. Its slider moves over scenes that were computed beforehand.
// app/exports/page.py is the other end.

import { element, write } from "./core/dom.js";
import { unpack } from "./core/scene.js";
import { moves } from "./live/moves.js";
import { SliderList } from "./live/sliders.js";
import { Player } from "./player.js";

/** @param {string} text Gzip in base 64. */
function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** A reload keeps a lesson's step, as #3. A frame's address is not its own to write. */
function keepStep(/** @type {number} */ step) {
  const hash = `#${step + 1}`;
  if (window === window.top && (step || location.hash) && location.hash !== hash) {
    history.replaceState(null, "", hash);
  }
}

class ExportedPage {
  #exported;
  #parent;
  #credit;
  /** @type {Player | null} */
  #player = null;
  #sliders = new SliderList(element("div"), { sliders: [] });
  #note = element("p", { class: "rw-stops" });
  /** @type {Map<string, Promise<any>>} By digest. */
  #files = new Map();
  /** The ladder and the stop on it that were last asked for. */
  #wanted = { ladder: 0, stop: 0 };

  /**
   * @param {HTMLElement} parent
   * @param {HTMLElement} credit
   * @param {Exported} exported
   */
  constructor(parent, credit, exported) {
    this.#parent = parent;
    this.#credit = credit;
    this.#exported = exported;
    moves.addEventListener("change", () => this.#follow());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
      this.#player?.refresh(),
    );
  }

  /** Show the runs of this state's step, or the page's only ones. @param {PlayerState} state */
  async open(state) {
    const { steps, ladders, credits } = this.#exported;
    const ladder = steps[state.step ?? 0]?.ladder ?? 0;
    const { slider, own, note } = ladders[ladder];
    this.#wanted = { ladder, stop: own };
    moves.clear();
    this.#sliders.show({ sliders: slider ? [slider] : [] });
    write(this.#note, note);
    write(this.#credit, credits[ladder]);
    (await this.#show())?.place(state);
  }

  #follow() {
    this.#player?.hold(moves.held);
    const { ladder } = this.#wanted;
    const { slider } = this.#exported.ladders[ladder];
    const stop = slider?.stops.indexOf(moves.values[slider.name]) ?? -1;
    if (stop < 0 || stop === this.#wanted.stop) return;
    this.#wanted = { ladder, stop };
    this.#show();
  }

  /** Resolves to the player, unless another scene has been asked for meanwhile. */
  async #show() {
    const wanted = this.#wanted;
    const { scenes, own } = this.#exported.ladders[wanted.ladder];
    const { parts, ...scene } = await this.#file(scenes[wanted.stop]);
    for (const key of Object.keys(parts)) scene[key] = (await this.#file(parts[key])).part;
    if (wanted !== this.#wanted) return null;
    scene.steps = this.#exported.steps.map((step) =>
      step.ladder === wanted.ladder && wanted.stop === own ? step : { ...step, caption: null },
    );
    if (this.#player) this.#player.show(scene);
    else this.#player = this.#newPlayer(scene);
    return this.#player;
  }

  /** @param {Scene} scene */
  #newPlayer(scene) {
    const player = new Player(this.#parent, scene, this.#sliders.root);
    this.#credit.before(this.#note);
    player.host = {
      moved: ({ step }) => keepStep(step ?? 0),
      stepPrimary: (direction) => this.#sliders.nudge(direction),
      openStep: (step) => this.open({ ...this.#exported.steps[step], step, playing: false }),
    };
    return player;
  }

  /** @param {string} digest */
  #file(digest) {
    const file =
      this.#files.get(digest) ??
      inflate(this.#exported.files[digest])
        .arrayBuffer()
        .then((buffer) => unpack(new Uint8Array(buffer)));
    this.#files.set(digest, file);
    return file;
  }
}

/**
 * @param {HTMLElement} parent
 * @param {HTMLElement} credit Where the data on show is described.
 * @param {Exported} exported
 */
export async function standAlone(parent, credit, exported) {
  document.head.append(element("script", {}, await inflate(exported.plotly).text()));
  const step = Number(location.hash.slice(1)) - 1;
  const linked = exported.steps[step] && { ...exported.steps[step], step, playing: false };
  await new ExportedPage(parent, credit, exported).open(linked ?? exported.opening);
}
