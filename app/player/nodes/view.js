// How a node run is told: its painters, legend, bars and sentence.

import { count, element, write } from "../core/dom.js";
import { legendEntry } from "../core/glyphs.js";
import { BELIEVED, codeOf, GREY, glyphsIn, RINGED } from "../core/node-glyphs.js";
import { lastAtMost } from "../core/scene.js";
import { Thumbnail } from "../core/thumbnail.js";
import { Bars, shareOf } from "./bars.js";
import { NodePainter } from "./painter.js";

/**
 * @param {NodeScene} scene
 * @param {Theme} theme
 * @param {string} view
 * @returns {TaskView}
 */
export function nodeView(scene, theme, view) {
  const [lane] = scene.lanes;
  const { images } = scene;
  const racing = scene.lanes.length > 1;
  const bars = new Bars(scene, lane, theme);
  const thumbnail = images && new Thumbnail("This round's image", images.height, images.width);
  const played = element(
    "span",
    { class: "rw-key" },
    element("i", { class: "rw-p" }),
    "chance of being guessed",
  );
  const card = element(
    "div",
    { class: "rw-card rw-forecast" },
    element(
      "div",
      { class: "rw-heading" },
      element("strong", {}, "The forecast q", element("sub", {}, "t")),
      lane.played ? played : "",
    ),
    element("div", { class: "rw-beside" }, bars.root, thumbnail?.root ?? ""),
  );
  const status = element("span", { class: "rw-remark" });

  return {
    painters: scene.lanes.map((each) => new NodePainter(scene, each, view)),
    legend: [...legendOf(scene, theme, view), status],
    card: racing ? null : card,
    update(round) {
      write(status, statusOf(lane, view, round));
      if (racing) return;
      bars.update(round);
      if (images) thumbnail?.show(images.pixels, round ? lane.node[round - 1] : -1);
    },
    account: (index, round) => ({ outcome: outcomeOf(scene, scene.lanes[index], round) }),
  };
}

/**
 * @param {NodeScene} scene
 * @param {Theme} theme
 * @param {string} view
 */
function legendOf(scene, theme, view) {
  const plain = glyphsIn([GREY]);
  const certified = view === "certificate" && scene.lanes[0].certificate;
  /** @type {[number, string][]} */
  const entries = certified
    ? [
        [codeOf(0), "class in the best smooth labelling found"],
        [codeOf(0, RINGED), "differs from the label revealed"],
      ]
    : [
        view === "beliefs"
          ? [codeOf(0, BELIEVED), "would be predicted"]
          : [codeOf(-1), "not revealed"],
        [codeOf(0), "revealed"],
        [codeOf(0, RINGED), "mistake"],
      ];
  const racing = scene.lanes.length > 1;
  const named = racing ? scene.classes.slice(0, 12) : [];
  return [
    ...entries.map(([code, meaning]) => legendEntry(plain(code), meaning, theme)),
    legendEntry({ cornered: true }, "this round", theme),
    ...(scene.lanes[0].disputed
      ? [legendEntry({ fill: GREY, haloed: true }, "they disagree", theme)]
      : []),
    ...named.map((name, shape) => legendEntry({ fill: scene.colors[shape], shape }, name, theme)),
    element("span", {}, scene.picture.negative ? "dashed: negative edge" : ""),
  ];
}

/**
 * @param {NodeLane} lane
 * @param {string} view
 * @param {number} round
 */
function statusOf({ beliefs, certificate, rounds }, view, round) {
  if (view === "certificate" && !certificate) return "No labelling as smooth as κ was found.";
  if (view !== "beliefs") return "";
  if (!beliefs) return "Computing beliefs…";
  if (beliefs.rounds.length > rounds) return "";
  return `Beliefs as of round ${count(beliefs.rounds[lastAtMost(beliefs.rounds, round)])}`;
}

/**
 * @param {NodeScene} scene
 * @param {NodeLane} lane
 * @param {number} round
 */
function outcomeOf({ classes, picture, images, answer }, lane, round) {
  const row = round - 1;
  const name = `${images ? "image" : "node"} ${lane.names?.[row] ?? picture.names[lane.node[row]]}`;
  const guess = classes[lane.prediction[row]];
  const share = shareOf(lane, round, lane.prediction[row]).toFixed(2);
  const drawn = shareOf(lane, round, lane.prediction[row], lane.played ?? lane.q) < 0.995;
  const act = lane.evidence[row]
    ? `${drawn ? "drew" : "predicted"} “${guess}” (q = ${share})`
    : `no evidence, so it guessed “${guess}”`;
  return `${name}, ${act}, ${answer} “${classes[lane.label[row]]}”.`;
}
