// Keeps the player and the page at one round, node and view. app/shell/placement.py is the other end.

import { address } from "./address.js";

/** Telling the page costs a rerun, so it waits until the person has stopped stepping. */
const REPORT_DELAY = 250;
/** @type {Map<string, PlayerState>} By placement, where a player was when it left the page. */
const left = new Map();
/** @type {number | undefined} After a reload, the round that was on screen before it. */
let reloadedAt = history.state?.round;

export class Position {
  /** Names the last time that the page placed the player. */
  placement = "";
  /** @type {PlayerState | null} */
  #state = null;
  #timer = 0;
  #report;

  /** @param {(report: PlayerState & {placement: string}) => void} report */
  constructor(report) {
    this.#report = report;
  }

  /**
   * Go where the page says, unless the player has since gone on from there.
   * @param {import("../player.js").Player} player
   * @param {string} placement
   * @param {PlayerState} placed
   * @param {PlayerState} [before] Where an earlier player had come to.
   */
  place(player, placement, placed, before = left.get(placement)) {
    const { playing, planned } = player.playhead;
    const still = !playing && matchMedia("(prefers-reduced-motion: reduce)").matches;
    const round = reloadedAt ?? (placed.playing && still ? Math.floor(planned / 3) : undefined);
    clearTimeout(this.#timer);
    reloadedAt = undefined;
    this.placement = placement;
    this.#state = before ? null : placed;
    player.place(before ?? (round === undefined ? placed : { ...placed, round, playing: false }));
  }

  /** @param {PlayerState} state */
  moved(state) {
    const { placement } = this;
    const known = this.#state && summary(this.#state) === summary(state);
    this.#state = state;
    address.follow(placement, state.round);
    if (known) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#report({ ...state, placement }), REPORT_DELAY);
  }

  destroy() {
    clearTimeout(this.#timer);
    if (this.#state) left.set(this.placement, { ...this.#state, playing: false });
  }
}

/** The page does not follow the rounds of a run that is playing. @param {PlayerState} state */
function summary({ round, node, view, playing, guess, step }) {
  return `${playing || round} ${node} ${view} ${guess} ${step}`;
}
