// A figure as it stands after some round, with nothing that tells how the run goes on.

import { lastAtMost } from "./scene.js";

/**
 * The note and any fixed range go too, as both may have been made from the whole run.
 * @param {Figure} figure
 * @param {number} round
 * @returns {Figure}
 */
export function pastOf(figure, round) {
  const { range, ...yaxis } = figure.layout.yaxis;
  const data = figure.data.map((series) => (isLevel(series) ? series : cut(series, round)));
  return { ...figure, data, note: "", layout: { ...figure.layout, yaxis } };
}

/** A line from before the first round, such as a bound, is known all along. */
function isLevel(/** @type {Series} */ { x }) {
  return x?.[0] === 0;
}

/**
 * @param {Series} series
 * @param {number} round
 * @returns {Series}
 */
function cut(series, round) {
  const { x, y, meta, fillcolor } = series;
  const end = x ? lastAtMost(x, round) + 1 : round;
  // The far side of a shaded gap is made a reference according to where the run ends.
  const reference = meta.reference && !fillcolor;
  const past = { ...series, y: y.slice(0, end), meta: { ...meta, reference } };
  return x ? { ...past, x: x.slice(0, end) } : past;
}
