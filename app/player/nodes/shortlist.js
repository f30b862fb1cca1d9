// Which classes have a bar in a round. Where there are too many for all, a scene holds those of
// the likeliest few, the guess and the truth: so the choice itself must wait for the answer.

/** @typedef {{label: number, at: number}} Entry A class, and its place among the lane's shares. */

/**
 * @param {NodeLane} lane
 * @param {number} round From 1 on.
 * @param {Phase} phase At the question, the entries are the first classes, and have no shares.
 * @returns {Entry[]}
 */
export function shortlist({ bars, barClass, q, prediction }, round, phase) {
  const first = (round - 1) * bars;
  const entries = Array.from({ length: bars }, (_, bar) => ({ label: bar, at: first + bar }));
  if (!barClass) return entries;
  if (phase === "question") return entries.slice(0, -1);
  for (const entry of entries) entry.label = barClass[entry.at];
  if (phase === "answer") return entries;
  // The least likely rival may be here only for being true, and so may any that ties with the next.
  const guess = prediction[round - 1];
  const rivals = entries.filter(({ label }) => label !== guess).map(({ at }) => q[at]);
  const [, doubtful] = rivals.sort((a, b) => a - b);
  return entries.filter(({ label, at }) => label === guess || q[at] > doubtful);
}
