// A graph that changes over time: which of a picture's edges and nodes a lane has at a round.

/** The colour of an edge that has just had a contact. */
export const CONTACT = "#f59e0b";
/** A fading edge is drawn for this many half-lives, with one shade for each. */
const SHADES = 4;
/** Under a half-life every frame is drawn afresh, from no more than this many recent contacts. */
const MOST_SEARCHED = 60000;

/**
 * @typedef {object} Arrivals
 * @property {Int32Array} ofEdge The step of each edge's first contact.
 * @property {Int32Array} ofNode
 */

/** @type {WeakMap<Numbers, Arrivals>} By the steps' edges. */
const known = new WeakMap();

/**
 * @param {ContactSteps} steps
 * @param {Picture} picture
 */
function arrivalsOf({ offsets, edges, times }, picture) {
  let arrivals = known.get(edges);
  if (arrivals) return arrivals;
  const ofEdge = new Int32Array(picture.edges.length / 2).fill(times.length);
  const ofNode = new Int32Array(picture.names.length).fill(times.length);
  for (let step = times.length; step >= 1; step--) {
    for (let at = offsets[step - 1]; at < offsets[step]; at++) {
      const edge = edges[at];
      ofEdge[edge] = ofNode[picture.edges[2 * edge]] = ofNode[picture.edges[2 * edge + 1]] = step;
    }
  }
  arrivals = { ofEdge, ofNode };
  known.set(edges, arrivals);
  return arrivals;
}

export class Contacts {
  /** The round on show, from 1, and the step at which the lane's graph stands. */
  round = 1;
  step = 1;
  #arrivals;
  /** The round in which each node is asked about, which shows it even with no contact. */
  #asked;
  /** @type {{step: number, shades: number[][], visible: Set<number>} | null} */
  #faded = null;

  /**
   * @param {ContactSteps} steps
   * @param {LaneTiming} timing
   * @param {Picture} picture
   * @param {Int32Array} asked
   */
  constructor(steps, timing, picture, asked) {
    this.steps = steps;
    this.timing = timing;
    this.#arrivals = arrivalsOf(steps, picture);
    this.#asked = asked;
  }

  /** @param {number} round Round 0 has the graph of the first. */
  moveTo(round) {
    const { length } = this.steps.times;
    this.round = Math.min(Math.max(round, 1), length);
    this.step = { growing: this.round, frozen: 1, final: length }[this.timing.kind];
  }

  /** @param {number} node */
  hasNode(node) {
    const asked = this.#asked[node];
    return this.#arrivals.ofNode[node] <= this.step || (asked > 0 && asked <= this.round);
  }

  /** @param {number} edge */
  hasEdge(edge) {
    if (this.timing.halfLife) return this.#fade().visible.has(edge);
    return this.#arrivals.ofEdge[edge] <= this.step;
  }

  /** The edges that have a contact in a step. @param {number} step */
  activeIn(step) {
    const { offsets, edges } = this.steps;
    return step < 1 ? [] : Array.from(edges.slice(offsets[step - 1], offsets[step]));
  }

  /** The edges that have their first contact in a step. @param {number} step */
  newIn(step) {
    return this.activeIn(step).filter((edge) => this.#arrivals.ofEdge[edge] === step);
  }

  /** The edges still to be seen, by how many whole half-lives ago their last contact was. */
  get shades() {
    return this.#fade().shades;
  }

  #fade() {
    if (this.#faded?.step === this.step) return this.#faded;
    const { times, offsets, edges } = this.steps;
    const shades = Array.from({ length: SHADES }, () => /** @type {number[]} */ ([]));
    const visible = new Set();
    for (let step = this.step; step >= 1; step--) {
      const age = (times[this.step - 1] - times[step - 1]) / this.timing.halfLife;
      if (age >= SHADES || offsets[this.step] - offsets[step] > MOST_SEARCHED) break;
      for (let at = offsets[step - 1]; at < offsets[step]; at++) {
        if (visible.has(edges[at])) continue;
        visible.add(edges[at]);
        shades[Math.floor(age)].push(edges[at]);
      }
    }
    this.#faded = { step: this.step, shades, visible };
    return this.#faded;
  }
}
