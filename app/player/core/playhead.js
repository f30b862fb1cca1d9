// The current round, and the clock that advances it.

export const SPEEDS = [1, 2, 5, 15, 30, 60, 120, 300, 1000, 5000, 30000];
const SECONDS_PER_RUN = 25;

export class Playhead {
  playing = false;
  speed = SPEEDS[0];
  /** The rounds computed so far, and the rounds that the run will have. */
  available = 0;
  planned = 0;
  /** Playing pauses on reaching one of these rounds. @type {number[]} */
  stops = [];
  /** The round asked for. It survives a shorter or unfinished run, so a slider never loses it. */
  #wanted = 0;
  #frame = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  get round() {
    return Math.min(this.#wanted, this.available);
  }

  get wanted() {
    return Math.min(this.#wanted, this.planned);
  }

  /**
   * Begin afresh, at a speed that suits the run's length.
   * @param {number} round
   */
  reset(round) {
    const ideal = this.planned / SECONDS_PER_RUN;
    this.speed = SPEEDS.find((speed) => speed >= ideal / 1.4) ?? SPEEDS[SPEEDS.length - 1];
    this.#halt();
    this.#wanted = round;
  }

  /** @param {number} round */
  seek(round) {
    this.#wanted = Math.max(0, Math.min(round, this.planned));
    this.#changed();
  }

  /** @param {number} round */
  pauseAt(round) {
    this.#halt();
    this.seek(round);
  }

  toggle() {
    if (this.playing) this.pauseAt(this.round);
    else this.playFrom(this.round === this.planned ? 0 : this.round);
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

  /** @param {number} start */
  playFrom(start) {
    this.#halt();
    this.playing = true;
    this.seek(start);
    let before = performance.now();
    let owed = 0.5;
    const tick = () => {
      const now = performance.now();
      // A hidden tab gets no frames; it resumes where it was.
      owed += (Math.min(now - before, 250) / 1000) * this.speed;
      before = now;
      this.#frame = requestAnimationFrame(tick);
      if (owed < 1) return;
      const stop = this.stops.find((round) => round > this.round) ?? this.planned;
      const next = Math.min(this.round + Math.floor(owed), this.available);
      owed %= 1;
      if (next >= stop) this.pauseAt(stop);
      else if (next > this.round) this.seek(next);
    };
    this.#frame = requestAnimationFrame(tick);
  }
}
