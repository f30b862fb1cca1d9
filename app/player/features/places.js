// Who stands where in the module. Places are dealt frame by frame from the start of the run, so a
// round looks the same however it is reached, and few nodes ever move.

import { lastAtMost } from "../core/scene.js";
import { stableIn } from "./stability.js";
import { strongestIn, truthAt } from "./supports.js";

/** A support of up to this many nodes is drawn whole, and a larger one by its strongest. */
const [MOST_WHOLE, STRONGEST] = [100, 60];
/** What an owner's place costs a guest, on top of its squared distance in widths of the picture. */
const DEFERENCE = 0.25;
/**
 * A guest that found its home taken tries again once in this many frames. If it never did, two
 * similar runs would drift apart, and the picture would jump while a slider moves.
 */
const HOMING = 10;
const EMPTY = -1;
/** CSS pixels around the places, for the names. */
const MARGIN = 50;

/** @implements {Arrangement} */
export class Places {
  #scene;
  #lane;
  #plan;
  #owned;
  /** @type {Int32Array[]} The node in each place: at the start, and then in each frame. */
  #dealt;
  /** @type {Int32Array} The same for the round on show. */
  #shown = new Int32Array();
  /** Each node's place in the last frame dealt, or -1. */
  #placeOf;

  /**
   * @param {FeatureScene} scene
   * @param {FeatureLane} lane
   * @param {ModulePlan} plan
   */
  constructor(scene, lane, plan) {
    const { homes, ranks, owners, places } = plan;
    this.#scene = scene;
    this.#lane = lane;
    this.#plan = plan;
    this.#owned = new Uint8Array(places.length / 2);
    for (let node = 0; node < homes.length; node++) {
      if (ranks[node] < owners) this.#owned[homes[node]] = 1;
    }
    this.#dealt = [new Int32Array(this.#owned.length).fill(EMPTY)];
    this.#placeOf = new Int16Array(homes.length).fill(-1);
  }

  /**
   * The places, stretched to fill a stage of this size.
   * @param {number} width
   * @param {number} height
   * @returns {Picture}
   */
  pictureFor(width, height) {
    const spans = [width, height].map((side) => (2 * (side - MARGIN)) / Math.max(width, height));
    const positions = Array.from(this.#plan.places, (share, at) => share * spans[at % 2]);
    const names = Array(positions.length / 2).fill("");
    return { key: "places", names, positions, edges: [], negative: null, grid: null, note: "" };
  }

  /** @param {number} place */
  nodeIn(place) {
    return this.#shown[place] >= 0 ? this.#shown[place] : null;
  }

  /**
   * Each node's place in a round, and how many of the support are `drawn`. After the support
   * come the true nodes that it misses, where their homes are free, the stable ones that it
   * misses, and then `chosen`, so that choosing a node moves no other.
   * @param {number} round
   * @param {number | null} chosen
   */
  turnTo(round, chosen) {
    const { homes, ranks, owners } = this.#plan;
    const row = lastAtMost(this.#lane.frameRounds, round) + 1;
    while (this.#dealt.length <= row) this.#dealt.push(this.#deal(this.#dealt.length - 1));
    const nodes = this.#dealt[row].slice();
    for (const node of truthAt(this.#scene, round) ?? []) {
      const waiting = ranks[node] < owners && !nodes.includes(node);
      if (waiting && nodes[homes[node]] === EMPTY) nodes[homes[node]] = node;
    }
    for (const node of stableIn(this.#lane)) {
      if (nodes.includes(EMPTY) && !nodes.includes(node))
        nodes[this.#nearestFree(node, nodes)] = node;
    }
    if (chosen !== null && !nodes.includes(chosen)) {
      // With every place taken, it has that of a missed node.
      const taken = nodes.includes(EMPTY) ? nodes : this.#dealt[row];
      nodes[this.#nearestFree(chosen, taken)] = chosen;
    }
    this.#shown = nodes;
    const places = new Map(Array.from(nodes, (node, place) => [node, place]));
    places.delete(EMPTY);
    return { places, drawn: this.#dealt[row].filter((node) => node !== EMPTY).length };
  }

  /**
   * Owners take their homes. Guests stay where they were, or else take the nearest free place.
   * @param {number} frame
   */
  #deal(frame) {
    const { homes, ranks, owners } = this.#plan;
    const before = this.#placeOf;
    const nodes = new Int32Array(this.#owned.length).fill(EMPTY);
    let waiting = strongestIn(this.#lane, frame, MOST_WHOLE, STRONGEST);
    waiting.sort((a, b) => ranks[a] - ranks[b]);
    /** @param {(node: number) => number} wanted The place that a node asks for, or -1. */
    const offer = (wanted) => {
      waiting = waiting.filter((node) => {
        const place = wanted(node);
        if (nodes[place] !== EMPTY) return true;
        nodes[place] = node;
        return false;
      });
    };
    offer((node) => (ranks[node] < owners ? homes[node] : -1));
    offer((node) => ((frame + node) % HOMING ? before[node] : -1));
    offer((node) => (before[node] >= 0 ? homes[node] : -1));
    offer((node) => before[node]);
    offer((node) => homes[node]);
    offer((node) => this.#nearestFree(node, nodes));
    for (const node of this.#dealt[frame]) if (node !== EMPTY) before[node] = -1;
    for (const [place, node] of nodes.entries()) if (node !== EMPTY) before[node] = place;
    return nodes;
  }

  /**
   * @param {number} node
   * @param {Int32Array} nodes The node in each place.
   */
  #nearestFree(node, nodes) {
    const { homes, places } = this.#plan;
    const home = homes[node];
    if (nodes[home] === EMPTY) return home;
    let [nearest, least] = [0, Number.POSITIVE_INFINITY];
    for (let place = 0; place < nodes.length; place++) {
      if (nodes[place] !== EMPTY) continue;
      const dx = places[2 * place] - places[2 * home];
      const dy = places[2 * place + 1] - places[2 * home + 1];
      const cost = dx * dx + dy * dy + DEFERENCE * this.#owned[place];
      if (cost < least) [nearest, least] = [place, cost];
    }
    return nearest;
  }
}
