// Words that both games use.

export const BEST = "Best smooth labelling";

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {GameBoard} scene */
export function aboutBest({ mostCut, kappa, nouns }) {
  const plural = nouns.label + (nouns.label.endsWith("s") ? "es" : "s");
  const rule = mostCut
    ? `at most ${mostCut} edges join different ${plural}`
    : `every ${nouns.node} has the same ${nouns.label}`;
  return (
    `A labelling is smooth if ${rule} (κ = ${kappa}). ` +
    "The best one is picked in hindsight, to fit the answers so far."
  );
}
