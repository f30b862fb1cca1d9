// The ranges and ticks of a chart. The canvas and Plotly both take them, so their pictures agree.

/** @typedef {{low: number, high: number, ticks: number[]}} Axis */

/**
 * An axis from `low` to `high`, with ticks at round values about `pixels` apart.
 * @param {number[]} range
 * @param {number} length The axis's length on screen.
 * @param {number} pixels
 * @param {number} [least] The shortest step between ticks.
 * @returns {Axis}
 */
export function axisOver([low, high], length, pixels, least = 0) {
  const rough = (high - low) / Math.max(length / pixels, 1.5);
  const step = Math.max(roundedUp(rough), least);
  const ticks = [];
  for (let at = Math.ceil(low / step); at * step <= high; at++) ticks.push(at * step);
  return { low, high, ticks };
}

/**
 * From zero to the furthest value of these series, with a little room.
 * @param {Series[]} series
 * @param {number} [least] A value that it must reach besides.
 */
export function rangeOf(series, least = 0) {
  const [low, highest] = extremesOf(series);
  const high = Math.max(highest, least);
  const room = (high - low) / 16 || 1;
  return [low < 0 ? low - room : 0, high + room];
}

/**
 * The next round value above these series. An axis that ends there seldom moves as they grow.
 * @param {Series[]} series
 * @param {number} least
 */
export function ceilingOf(series, least) {
  return roundedUp(Math.max(extremesOf(series)[1], least));
}

/** @param {Series[]} series */
function extremesOf(series) {
  let [low, high] = [0, 0];
  for (const { y } of series) {
    for (let at = 0; at < y.length; at++) {
      if (y[at] < low && y[at] > -1e30) low = y[at];
      if (y[at] > high && y[at] < 1e30) high = y[at];
    }
  }
  return [low, high];
}

/** The next of 1, 2, 5, 10 and so on, at any scale. @param {number} size */
function roundedUp(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((each) => each * power >= size) ?? 10);
}

const whole = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 }).format;
const compact = new Intl.NumberFormat("en-US", { notation: "compact" }).format;

/** @param {number} value */
export function tickText(value) {
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return value.toExponential(0);
  return size >= 1e4 ? compact(value) : whole(value || 0);
}
