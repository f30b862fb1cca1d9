// The three phases into which Guess first splits a round.

/** @type {Phase[]} */
export const PHASES = ["question", "forecast", "answer"];

/**
 * The round that is on show. Until its answer, it is not one of the rounds played.
 * @param {number} played
 * @param {Phase} phase
 */
export function roundShown(played, phase) {
  return phase === "answer" ? played : played + 1;
}

/**
 * The rounds played and the phase, some phases later or earlier. The start is round 0's answer.
 * @param {number} played
 * @param {Phase} phase
 * @param {number} steps
 * @returns {[played: number, phase: Phase]}
 */
export function stepped(played, phase, steps) {
  const { length } = PHASES;
  const taken = Math.max(length * played + ((PHASES.indexOf(phase) + 1) % length) + steps, 0);
  return [Math.floor(taken / length), PHASES[(taken + length - 1) % length]];
}

/**
 * The phase of a lane. One that has stopped is asked nothing more.
 * @param {Lane} lane
 * @param {number} played
 * @param {Phase} phase
 * @returns {Phase}
 */
export function phaseIn(lane, played, phase) {
  return played < lane.rounds ? phase : "answer";
}

/**
 * What the room is asked. A few classes are named.
 * @param {string[]} classes
 */
export function questionAbout(classes) {
  if (classes.length > 3) return `Which of the ${classes.length} classes is it?`;
  const quoted = classes.map((name) => `“${name}”`);
  return `Is it ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(quoted)}?`;
}
