// A chart on a canvas. It stands in for Plotly, which is too slow to follow a slider.

import { tickText } from "./axes.js";
import { count } from "./dom.js";
import { INK } from "./plotting.js";
import { faded } from "./theme.js";

/**
 * @typedef {object} Frame Where a chart lies, in CSS pixels, and its axes.
 * @property {number} width
 * @property {number} height
 * @property {{l: number, r: number, t: number, b: number}} margin
 * @property {import("./axes.js").Axis} x
 * @property {import("./axes.js").Axis} y
 * @property {import("./axes.js").Axis | null} counts The second axis, in whole mistakes.
 */

/** Plotly's dashes, in units of a line's width or of 3 pixels. @type {Record<string, number[]>} */
const DASHES = { solid: [], dot: [1, 1], dash: [3, 3], dashdot: [3, 1, 1, 1], longdash: [5, 5] };

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Series[]} series
 * @param {Frame} frame
 * @param {Theme} theme
 */
export function drawCurves(pen, series, frame, theme) {
  const { width, height, margin, x, y, counts } = frame;
  const ratio = window.devicePixelRatio;
  const [left, right, top, bottom] = [margin.l, width - margin.r, margin.t, height - margin.b];
  const across = scaleOf(x, left, right);
  const up = scaleOf(y, bottom, top);
  const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (pen.canvas.width === size.width && pen.canvas.height === size.height) pen.reset();
  else Object.assign(pen.canvas, size);
  pen.scale(ratio, ratio);

  pen.fillStyle = faded(theme.ink, 0.09);
  for (const tick of y.ticks) pen.fillRect(left, up(tick) - 0.5, right - left, 1);
  pen.font = `${11 * theme.scale}px ${theme.font}`;
  pen.fillStyle = faded(theme.ink, 0.8);
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  for (const tick of y.ticks) pen.fillText(tickText(tick), left - 4, up(tick));
  pen.textAlign = "left";
  for (const tick of counts?.ticks ?? []) {
    pen.fillText(tickText(tick), right + 4, scaleOf(counts ?? y, bottom, top)(tick));
  }
  pen.textAlign = "center";
  for (const tick of x.ticks) pen.fillText(count(tick), across(tick), bottom + 11 * theme.scale);

  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  const points = series.map((each) => pointsOf(each, right - left, across, up));
  for (const [index, { fillcolor }] of series.entries()) {
    if (!fillcolor) continue;
    pen.fillStyle = fillcolor;
    pen.fill(pathThrough([...points[index], ...points[index - 1].toReversed()]));
  }
  for (const [index, { line }] of series.entries()) {
    pen.strokeStyle = line.color === INK ? theme.ink : line.color;
    pen.lineWidth = line.width * theme.scale;
    pen.setLineDash(DASHES[line.dash].map((part) => part * Math.max(pen.lineWidth, 3)));
    pen.stroke(pathThrough(points[index]));
  }
}

/**
 * @param {import("./axes.js").Axis} axis
 * @param {number} from
 * @param {number} to
 * @returns {(value: number) => number}
 */
function scaleOf({ low, high }, from, to) {
  return (value) => from + ((value - low) / (high - low)) * (to - from);
}

/**
 * About one point for each pixel across, the last included.
 * @param {Series} series
 * @param {number} pixels
 * @param {(round: number) => number} across
 * @param {(value: number) => number} up
 */
function pointsOf({ x, y }, pixels, across, up) {
  const points = [];
  const stride = Math.max(Math.floor(y.length / pixels), 1);
  for (let at = (y.length - 1) % stride; at >= 0 && at < y.length; at += stride) {
    if (Number.isFinite(y[at])) points.push([across(x ? x[at] : at + 1), clamped(up(y[at]))]);
  }
  return points;
}

/** A canvas drops a dashed line that runs very far out of sight. @param {number} pixel */
function clamped(pixel) {
  return Math.min(Math.max(pixel, -1e4), 1e4);
}

/** @param {number[][]} points */
function pathThrough(points) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  return path;
}
