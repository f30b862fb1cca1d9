// Regret as a subtraction, with which both games end.

import { element } from "../core/dom.js";

/**
 * @param {number} value
 * @param {number} [decimals]
 */
export function signed(value, decimals = 0) {
  return value.toFixed(decimals).replace("-", "−");
}

/**
 * @param {"your" | "expected"} kind
 * @param {number} mistakes
 * @param {number} best Those of the best smooth labelling.
 * @param {number} [decimals]
 */
export function regretSum(kind, mistakes, best, decimals = 0) {
  /**
   * @param {string} value
   * @param {string} meaning
   */
  const term = (value, meaning) =>
    element("span", {}, element("strong", {}, value), " ", element("small", {}, meaning));
  return element(
    "p",
    { class: "rw-sum" },
    term(signed(mistakes, decimals), `${kind} mistakes`),
    element("span", {}, " − "),
    term(signed(best), "the best smooth labelling's"),
    element("span", {}, " = "),
    term(signed(mistakes - best, decimals), `${kind} regret`),
  );
}
