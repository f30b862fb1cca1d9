// How steadily each node is selected, once a lane has been tested against shuffled labels.

const [UNSTABLE, STABLE, HUB] = [0, 1, 2];
const FINDINGS = ["Not stable", "Stable", "A hub, which almost any labels select"];
/** A gauge's code is its share in percent, plus this for its standing and once more. */
const CODES = 1024;

/** @type {WeakMap<Stability, number[]>} */
const stableNodes = new WeakMap();

/** @param {FeatureLane} lane */
export function stableIn({ stability }) {
  if (!stability) return [];
  const { standings } = stability;
  const nodes =
    stableNodes.get(stability) ??
    Array.from(standings).flatMap((standing, node) => (standing === STABLE ? [node] : []));
  stableNodes.set(stability, nodes);
  return nodes;
}

/**
 * Ring a node as far round as the share of the halves that select it.
 * @param {import("../core/stage.js").Stage} stage
 * @param {FeatureLane} lane
 * @param {number} node
 * @param {number} point Where it stands on the stage.
 * @param {number} size
 */
export function stampGauge(stage, { stability }, node, point, size) {
  if (!stability) return;
  const [percent, standing] = [stability.selected[node], stability.standings[node]];
  const gauge = { share: percent / 100, color: stability.colors[standing] };
  stage.stamp(stage.overlay, point, CODES * (standing + 1) + percent, () => ({ gauge, size }));
}

/**
 * What a tooltip says of a node's stability.
 * @param {FeatureLane} lane
 * @param {number} node
 */
export function stabilityOf({ stability }, node) {
  if (!stability) return [];
  const { selected, shuffled, standings } = stability;
  return [
    `Selected in ${selected[node]}% of halves, ${shuffled[node]}% under shuffled labels`,
    FINDINGS[standings[node]],
  ];
}

/**
 * @param {FeatureLane[]} lanes
 * @param {boolean} everyNode Whether every node drawn has a ring, or only the stable ones.
 * @returns {TaskView["legend"]}
 */
export function stabilityLegend(lanes, everyNode) {
  const tested = lanes.flatMap(({ stability }) => stability ?? []);
  if (!tested.length) return [];
  /** @type {(standing: number, meaning: string) => TaskView["legend"][number]} */
  const entry = (standing, meaning) => [
    { gauge: { share: 0.75, color: tested[0].colors[standing] } },
    meaning,
  ];
  /** @type {TaskView["legend"]} */
  const entries = everyNode ? [entry(UNSTABLE, "selection share")] : [];
  if (everyNode && tested.some(({ standings }) => Array.from(standings).includes(HUB))) {
    entries.push(entry(HUB, "hub: any labels pick it"));
  }
  const found = tested.some(({ stable }) => stable);
  entries.push(
    found ? entry(STABLE, "stable") : [null, "Nothing stands out from shuffled labels."],
  );
  return entries;
}
