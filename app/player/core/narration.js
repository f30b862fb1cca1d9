// Says in words what a lane does in the round on show.

import { count } from "./dom.js";
import { roundShown } from "./phases.js";

/**
 * The lanes of a race share their round, and have less room.
 * @param {Lane[]} lanes
 * @param {TaskView} task
 * @param {number} index
 * @param {import("./playhead.js").Playhead} playhead
 */
export function sentenceOf(lanes, task, index, { round: played, phase, guess }) {
  const { stopped, rounds, mistakes } = lanes[index];
  if (stopped && played >= rounds) return `Stopped. ${stopped}`;
  const round = roundShown(played, phase);
  if (round === 0) return `Nothing is revealed yet.${guess ? " Step on for a question." : ""}`;
  const { outcome, state } = task.account(index, round, phase);
  const wrong = phase === "answer" ? (mistakes?.[round - 1] ?? -1) : -1;
  const parts =
    lanes.length > 1
      ? [["✓", "✗"][wrong], outcome, state]
      : [`Round ${count(round)}:`, outcome, ["Right.", "A mistake."][wrong], state];
  return parts.filter(Boolean).join(" ");
}
