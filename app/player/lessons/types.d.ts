// A lesson, as app/lessons/steps.py gives it to the player.

interface LessonStep {
  round: number;
  view: string;
  guess: boolean;
  heading: string;
  /** Null unless the runs on screen are this step's own, as it would not be true of others. */
  caption: string | null;
  question: string;
}

/** One setup of an exported page, with a scene for each stop of its slider. */
interface Ladder {
  slider: SliderData | null;
  /** The digest of each stop's scene, and the index of the setup's own. */
  scenes: string[];
  own: number;
  /** Why there are few stops, or none. */
  note: string;
}

/** All that an exported page holds. Plotly and the files are gzip in base 64. */
interface Exported {
  plotly: string;
  /** Packed scenes, and the large parts that they name, by digest. */
  files: Record<string, string>;
  ladders: Ladder[];
  /** What each ladder's dataset is, and whom it is from. */
  credits: string[];
  steps: (LessonStep & { ladder: number })[];
  opening: PlayerState;
}
