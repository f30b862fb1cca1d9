// How a feature run is told: its painters, legend, sample and sentence.

import { count, element, write } from "../core/dom.js";
import { CIRCLE, legendEntry, SQUARE } from "../core/glyphs.js";
import { GREY } from "../core/node-glyphs.js";
import { lastAtMost } from "../core/scene.js";
import { Thumbnail } from "../core/thumbnail.js";
import { ModulePainter } from "./module.js";
import { FeaturePainter } from "./painter.js";
import { countsAt } from "./supports.js";

/**
 * @param {FeatureScene} scene
 * @param {Theme} theme
 * @param {string} view
 * @returns {TaskView}
 */
export function featureView(scene, theme, view) {
  const [lane] = scene.lanes;
  const {
    samples,
    picture: { grid },
  } = scene;
  const plan = view === "run" && scene.module;
  const racing = scene.lanes.length > 1;
  const thumbnail = samples && grid && new Thumbnail("This round's sample", ...grid);
  const names = scene.truths.length ? ["selected", "found", "missed", "false"] : ["selected"];
  const figures = names.map(() => element("strong"));
  const tiles = names.map((name, index) => element("div", {}, figures[index], name));
  const card = element(
    "div",
    { class: "rw-card rw-beside rw-tally" },
    thumbnail ? element("figure", {}, thumbnail.root, element("figcaption", {}, "sample")) : "",
    ...(lane.hasWeights ? tiles : [element("p", {}, "It shows no weights, so it has no support.")]),
  );
  const status = element("span", { class: "rw-remark" });

  return {
    painters: scene.lanes.map((each) =>
      plan ? new ModulePainter(scene, each, plan) : new FeaturePainter(scene, each),
    ),
    legend: [...legendOf(scene, theme), status],
    card: racing ? null : card,
    update(round) {
      const asOf = lane.frameRounds[lastAtMost(lane.frameRounds, round)] ?? 0;
      write(
        status,
        lane.frameRounds.length < lane.rounds ? `Weights as of round ${count(asOf)}` : "",
      );
      if (racing) return;
      if (samples && thumbnail) thumbnail.show(samples, round - 1);
      const { selected, found, missed } = countsAt(lane, round);
      const values = [selected, found, missed, selected - found];
      for (const [index, figure] of figures.entries()) write(figure, count(values[index]));
    },
    account: (index, round) => accountOf(scene, scene.lanes[index], round),
  };
}

/**
 * @param {FeatureScene} scene
 * @param {Theme} theme
 */
function legendOf({ colors, signs, lanes, truths, picture }, theme) {
  const outline = picture.grid ? { boxed: true } : { ringed: true };
  if (!lanes.some((lane) => lane.hasWeights)) {
    return truths.length ? [legendEntry(outline, "the true support", theme)] : [];
  }
  const lit = { fill: colors.positive, shape: SQUARE };
  const entries = [
    legendEntry(lit, signs.positive, theme),
    legendEntry({ fill: colors.negative, shape: CIRCLE }, signs.negative, theme),
  ];
  if (lanes.some((lane) => lane.parents)) {
    entries.push(legendEntry({ fill: GREY, size: 0.6 }, "connector", theme));
  }
  if (truths.length) {
    entries.push(
      legendEntry({ ...lit, ...outline }, "found", theme),
      legendEntry(outline, "missed", theme),
      legendEntry({ ...lit, crossed: true }, "false", theme),
    );
  }
  if (lanes.length > 1) entries.push(legendEntry({ ...lit, haloed: true }, "they disagree", theme));
  return entries;
}

/**
 * @param {FeatureScene} scene
 * @param {FeatureLane} lane
 * @param {number} round
 */
function accountOf(scene, lane, round) {
  const [margin, target] = [lane.margin[round - 1], lane.target[round - 1]];
  let outcome = `predicted ${margin.toPrecision(3)}, truth ${target.toPrecision(3)}.`;
  if (scene.classes) {
    const wrong = lane.mistakes?.[round - 1];
    const truth = Number(target > 0);
    const guess = scene.classes[wrong ? 1 - truth : truth];
    outcome = `predicted “${guess}” (score ${margin.toFixed(2)}), truth “${scene.classes[truth]}”.`;
  }
  if (!lane.hasWeights) return { outcome };
  const { selected, found } = countsAt(lane, round);
  const share = scene.truths.length ? `, ${count(found)} of them true` : "";
  return { outcome, state: `The support has ${count(selected)} nodes${share}.` };
}
