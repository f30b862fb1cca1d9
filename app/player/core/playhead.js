// The current round, and the clock that advances it.

import { stepped } from "./phases.js";

export const SPEEDS = [1, 2, 5, 15, 30, 60, 120, 300, 1000, 5000, 30000];
const SECONDS_PER_RUN = 25;
/** Any faster, and phases would only flicker. */
const FASTEST_PHASES = 5;

export class Playhead {
  playing = false;
  /** Whether Guess first is on: a step is then one phase of a round. */
  guess = false;
  /** The rounds computed so far, and the rounds that the run will have. */
  available = 0;
  planned = 0;
  /** Playing pauses on reaching one of these rounds. @type {number[]} */
  stops = [];
  /** The round asked for. It survives a shorter or unfinished run, so a slider never loses it. */
  #wanted = 0;
  /** @type {Phase} */
  #phase = "answer";
  /** A room that guesses has a pace of its own. @type {{watching: number, guessing?: number}} */
  #speeds = { watching: SPEEDS[0] };
  #frame = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** The rounds played. A round counts once its answer is shown. */
  get round() {
    return Math.min(this.#wanted, this.available);
  }

  get wanted() {
    return Math.min(this.#wanted, this.planned);
  }

  /** The answer of `round`, or the question or the forecast of the round after it. */
  get phase() {
    return this.guess && this.#wanted < this.available ? this.#phase : "answer";
  }

  /** Whether all that tells the ending is held back, as it is until the last answer. */
  get hiding() {
    return this.guess && this.round < this.planned;
  }

  /** Whether playing shows every phase. The speed then counts phases, and otherwise rounds. */
  get phased() {
    return this.guess && this.speed <= FASTEST_PHASES;
  }

  get speed() {
    // Stops may lie hundreds of rounds apart.
    const { watching, guessing = this.stops.length ? watching : SPEEDS[0] } = this.#speeds;
    return this.guess ? guessing : watching;
  }

  set speed(speed) {
    this.#speeds[this.guess ? "guessing" : "watching"] = speed;
  }

  /**
   * Begin afresh, at a speed that suits the run's length.
   * @param {number} round
   */
  reset(round) {
    const ideal = this.planned / SECONDS_PER_RUN;
    const watching = SPEEDS.find((speed) => speed >= ideal / 1.4) ?? SPEEDS[SPEEDS.length - 1];
    this.#speeds = { watching };
    this.#halt();
    this.#wanted = round;
    this.#phase = "answer";
  }

  /**
   * @param {number} round
   * @param {Phase} [phase]
   */
  seek(round, phase = "answer") {
    this.#wanted = Math.max(0, Math.min(round, this.planned));
    this.#phase = round < this.planned ? phase : "answer";
    this.#changed();
  }

  /**
   * @param {number} round
   * @param {Phase} [phase]
   */
  pauseAt(round, phase) {
    this.#halt();
    this.seek(round, phase);
  }

  pause() {
    this.pauseAt(this.round, this.phase);
  }

  /** @param {number} steps Rounds or, with Guess first, phases. Negative ones go back. */
  step(steps) {
    if (this.guess) this.pauseAt(...stepped(this.round, this.phase, steps));
    else this.pauseAt(this.round + steps);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.playFrom(this.round === this.planned ? 0 : this.round, this.phase);
  }

  /** It pauses, or else the run would be given away while the room gets ready. */
  toggleGuess() {
    this.guess = !this.guess;
    this.pauseAt(this.round);
  }

  /** @param {number} steps How many speeds faster, or slower if negative. */
  shift(steps) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + steps] ?? this.speed;
    this.#changed();
  }

  #halt() {
    this.playing = false;
    cancelAnimationFrame(this.#frame);
  }

  /**
   * @param {number} start
   * @param {Phase} [phase]
   */
  playFrom(start, phase) {
    this.#halt();
    this.playing = true;
    this.seek(start, phase);
    let before = performance.now();
    let owed = 0.5;
    const tick = () => {
      const now = performance.now();
      // A hidden tab gets no frames; it resumes where it was.
      owed += (Math.min(now - before, 250) / 1000) * this.speed;
      before = now;
      this.#frame = requestAnimationFrame(tick);
      if (owed < 1) return;
      this.#advance(Math.floor(owed));
      owed %= 1;
    };
    this.#frame = requestAnimationFrame(tick);
  }

  /** @param {number} steps */
  #advance(steps) {
    const { round, available } = this;
    const stop = this.stops.find((each) => each > round) ?? this.planned;
    const [ahead, phase] = this.phased ? stepped(round, this.phase, 1) : [round + steps];
    const next = Math.min(ahead, available);
    if (next >= stop) this.pauseAt(stop);
    else if (round < available) this.seek(next, phase);
  }
}
