// Draws a support apart from its graph: each node named and joined to the others, with the whole
// graph in an inset. The stage's points are the plan's places, and not the graph's nodes.

import { spotlight } from "../core/annotations.js";
import { count } from "../core/dom.js";
import { edgesAmong } from "../core/edges.js";
import { CIRCLE, SQUARE } from "../core/glyphs.js";
import { GREY } from "../core/node-glyphs.js";
import { faded } from "../core/theme.js";
import { drawInset } from "./inset.js";
import { writeBeneath } from "./names.js";
import { Places } from "./places.js";
import { stampGauge } from "./stability.js";
import { countsAt, disputedIn, standingOf, supportAt, truthAt } from "./supports.js";

/** @typedef {import("../core/stage.js").Stage} Stage */
/** @typedef {import("./supports.js").Member} Member */

/** A code is a shade from 0 to SHADES - 1, plus these flags. */
const SHADES = 8;
const [NEGATIVE, FALSE, CONNECTOR, ABSENT, TRUE] = [8, 16, 32, 64, 128];
/** More edges than this, besides the projection's own, would hide the names. */
const MOST_EDGES = 220;
/** An edge bows by this share of its length, so that it misses the places in line with its ends. */
const BOW = 0.11;
const GAUGE_SIZE = 0.62;

/** @implements {Painter} */
export class ModulePainter {
  #scene;
  #lane;
  #plan;

  /**
   * @param {FeatureScene} scene
   * @param {FeatureLane} lane
   * @param {ModulePlan} plan
   */
  constructor(scene, lane, plan) {
    this.#scene = scene;
    this.#lane = lane;
    this.#plan = plan;
    this.arrangement = new Places(scene, lane, plan);
    this.glyphs = `module ${Object.values(scene.colors)}`;
  }

  /**
   * @param {Stage} stage
   * @param {number} round
   * @param {number | null} selected
   */
  paint(stage, round, selected) {
    const [scene, lane, pen] = [this.#scene, this.#lane, stage.overlay];
    const { places, drawn } = this.arrangement.turnTo(round, selected);
    const placeOf = (/** @type {number} */ node) => places.get(node) ?? -1;
    const support = supportAt(lane, round);
    const members = support
      .filter(({ node }) => places.has(node))
      .sort((a, b) => Math.abs(b.strength) - Math.abs(a.strength));
    const lit = new Set(members.map(({ node }) => node));
    const absent = [...places.keys()].filter((node) => !lit.has(node));
    const known = truthAt(scene, round);
    const truth = new Set(known);

    this.#paintEdges(stage, members, placeOf, selected);
    for (const node of absent) {
      pen.globalAlpha = node === selected ? 1 : 0.4;
      stage.stamp(pen, placeOf(node), ABSENT + (truth.has(node) ? TRUE : 0), this.#glyphOf);
    }
    pen.globalAlpha = 1;
    for (const [node, place] of places) stampGauge(stage, lane, node, place, GAUGE_SIZE);
    const disputed = disputedIn(scene, lane, members, round);
    for (const { node, strength } of members) {
      let code = strength ? Math.round(Math.abs(strength) * (SHADES - 1)) : CONNECTOR;
      if (strength < 0) code += NEGATIVE;
      if (known) code += truth.has(node) ? TRUE : FALSE;
      stage.stamp(pen, placeOf(node), code, this.#glyphOf);
      if (disputed.has(node)) stage.halo(pen, placeOf(node), 0.7);
    }
    if (selected !== null) spotlight(stage, placeOf(selected), "dashes");

    const [columns, rows] = this.#plan.lattice;
    const first = selected === null ? [] : [selected];
    const names = [...new Set([...first, ...lit, ...absent])].map((node) => ({
      text: scene.picture.names[node],
      point: placeOf(node),
      faint: !lit.has(node) && node !== selected,
    }));
    const { zoom } = stage.camera;
    const [across, down] = [(zoom * stage.width) / columns, (zoom * stage.height) / rows];
    writeBeneath(stage, names, across, down, lane.stability ? 1.2 : 0.85);
    drawInset(stage, scene, members, selected);
    this.#caption(stage, round, drawn);
  }

  /**
   * @param {number} node
   * @param {number} round
   */
  describe(node, round) {
    return standingOf(this.#scene, this.#lane, node, round);
  }

  /** @type {(code: number) => import("../core/glyphs.js").Glyph} */
  #glyphOf = (code) => {
    const marks = { ringed: Boolean(code & TRUE), crossed: Boolean(code & FALSE) };
    if (code & ABSENT) return code & TRUE ? { size: 0.5, ...marks } : { fill: GREY, size: 0.35 };
    if (code & CONNECTOR) return { fill: GREY, size: 0.5, ...marks };
    const strength = (code % SHADES) / (SHADES - 1);
    const { positive, negative } = this.#scene.colors;
    return {
      fill: code & NEGATIVE ? negative : positive,
      shape: code & NEGATIVE ? CIRCLE : SQUARE,
      size: (code & TRUE ? 0.44 : 0.52) + 0.3 * strength,
      opacity: 0.6 + 0.4 * strength,
      inkOpacity: 0.75,
      ...marks,
    };
  };

  /**
   * The graph's edges faintly, the projection's tree over them, and the chosen node's on top.
   * @param {Stage} stage
   * @param {Member[]} members
   * @param {(node: number) => number} placeOf
   * @param {number | null} selected
   */
  #paintEdges(stage, members, placeOf, selected) {
    const { overlay: pen, theme, ratio, x, y } = stage;
    /** @param {number[][]} edges @param {number} opacity @param {number} width */
    const stroke = (edges, opacity, width) => {
      pen.strokeStyle = faded(theme.ink, opacity);
      pen.lineWidth = width;
      for (const ends of edges) {
        const [from, to] = ends.map(placeOf).sort((a, b) => a - b);
        const [dx, dy] = [x[to] - x[from], y[to] - y[from]];
        pen.beginPath();
        pen.moveTo(x[from], y[from]);
        pen.quadraticCurveTo(
          x[from] + dx / 2 + BOW * dy,
          y[from] + dy / 2 - BOW * dx,
          x[to],
          y[to],
        );
        pen.stroke();
      }
    };
    const nodes = members.map(({ node }) => node);
    const tree = members
      .filter(({ parent }) => nodes.includes(parent))
      .map(({ node, parent }) => [node, parent]);
    const { picture } = this.#scene;
    stroke(edgesAmong(picture, nodes).slice(0, MOST_EDGES), tree.length ? 0.07 : 0.2, 1);
    stroke(tree, selected === null ? 0.34 : 0.2, 1.2 * ratio);
    if (selected === null) return;
    const own = edgesAmong(picture, [...new Set([selected, ...nodes])]);
    stroke(
      own.filter((ends) => ends.includes(selected)),
      0.8,
      1.5 * ratio,
    );
  }

  /**
   * Say how much of the support is drawn.
   * @param {Stage} stage
   * @param {number} round
   * @param {number} shown
   */
  #caption(stage, round, shown) {
    const { overlay: pen, theme, ratio } = stage;
    const { selected } = countsAt(this.#lane, round);
    const text =
      shown < selected
        ? `The ${shown} strongest of ${count(selected)} selected`
        : `${count(selected)} selected of ${count(this.#plan.nodes)}`;
    stage.root.ariaDescription = text;
    pen.font = `${11.5 * theme.scale * ratio}px ${theme.font}`;
    pen.textBaseline = "top";
    pen.lineJoin = "round";
    pen.lineWidth = 4 * ratio;
    pen.strokeStyle = theme.panel;
    pen.fillStyle = faded(theme.ink, 0.78);
    pen.strokeText(text, 10 * ratio, ratio);
    pen.fillText(text, 10 * ratio, ratio);
  }
}
