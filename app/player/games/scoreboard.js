// The scoreboard of You predict, and the regret that it ends on.

import { counted, element } from "../core/dom.js";
import { regretSum, signed } from "./regret.js";
import { aboutBest, BEST } from "./words.js";

/** @type {Record<Contestant, string>} */
export const CONTESTANTS = { you: "You", learner: "The learner", best: BEST };

/**
 * @param {PredictScene} scene
 * @param {Contestant} who
 */
function mistakesOf({ guesses, labels }, who) {
  return labels.filter((label, row) => guesses[who][row] !== label).length;
}

/** @param {PredictScene} scene */
export function scoreboardOf(scene) {
  const rows = /** @type {Contestant[]} */ (Object.keys(CONTESTANTS)).map((who) => {
    const cells = scene.picture.names.map((_, row) => {
      const right = scene.guesses[who][row] === scene.labels[row];
      return element("i", row < scene.labels.length ? { class: right ? "rw-hit" : "rw-miss" } : {});
    });
    return element(
      "div",
      { class: "rw-score", "data-who": who },
      element("span", {}, CONTESTANTS[who]),
      element("strong", {}, `${mistakesOf(scene, who)}`),
      element("span", { class: "rw-rounds", "aria-hidden": "true" }, ...cells),
    );
  });
  return [
    element("h2", {}, "Mistakes"),
    ...rows,
    element("p", { class: "rw-note" }, aboutBest(scene)),
  ];
}

/** @param {PredictScene} scene */
export function regretOf(scene) {
  const [you, learner] = [mistakesOf(scene, "you"), mistakesOf(scene, "learner")];
  const best = mistakesOf(scene, "best");
  const outcome =
    you === learner
      ? "You drew with the learner."
      : `${you < learner ? "You" : "The learner"} won by ${counted(Math.abs(you - learner), "mistake")}.`;
  const meaning = element(
    "p",
    {},
    element("b", {}, "Regret"),
    " is how many more mistakes you made than if you had known the best smooth labelling from " +
      `the start. The learner's is ${learner} − ${best} = ${signed(learner - best)}. `,
    remarkOn(scene, you, best),
  );
  return [element("h2", {}, outcome), regretSum("your", you, best), meaning];
}

/**
 * @param {PredictScene} scene
 * @param {number} you
 * @param {number} best
 */
function remarkOn({ surprises }, you, best) {
  if (you < best) return "Yours is negative: you did better than every smooth labelling.";
  if (best) return "Hindsight errs too, and regret does not hold that against you.";
  const advice = surprises ? "" : " Turn on Surprises to see them differ.";
  return `Here hindsight made no mistake, so regret and mistakes are equal.${advice}`;
}
