// Reads a feature lane's frames, and the truth that they are judged against.

import { lastAtMost } from "../core/scene.js";

/**
 * @typedef {object} Member One node of the support.
 * @property {number} node
 * @property {number} strength Its weight, against the frame's largest. A connector has 0.
 * @property {number} weight
 * @property {number} parent
 */

/**
 * @param {FeatureLane} lane
 * @param {number} round
 * @returns {Member[]}
 */
export function supportAt(lane, round) {
  const frame = lastAtMost(lane.frameRounds, round);
  const members = [];
  for (let at = lane.offsets[frame]; at < lane.offsets[frame + 1]; at++) {
    const strength = lane.levels[at] / 127;
    const node = lane.nodes ? lane.nodes[at] : at - lane.offsets[frame];
    if (node < 0 || (!lane.nodes && strength === 0)) continue;
    const weight = strength * lane.scales[frame];
    members.push({ node, strength, weight, parent: lane.parents?.[at] ?? -1 });
  }
  return members;
}

/**
 * The support's counts over the whole graph, of which a sample may be drawn.
 * @param {FeatureLane} lane
 * @param {number} round
 */
export function countsAt({ counts, frameRounds }, round) {
  const row = lastAtMost(frameRounds, round) + 1;
  return { selected: counts.selected[row], found: counts.found[row], missed: counts.missed[row] };
}

/**
 * The true support in `round`, or null where it is unknown.
 * @param {FeatureScene} scene
 * @param {number} round
 */
export function truthAt({ truths }, round) {
  return truths.findLast(({ start }) => start < Math.max(round, 1))?.nodes ?? null;
}
