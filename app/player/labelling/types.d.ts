// The labelling view's scene, as app/labelling/scene.py packs it, and the requests of app/labelling/controller.py.
// A slot is a place in the picture; a node is a place in the whole graph. A class of -1 is none.

interface LabellingScene {
  picture: Picture;
  /** The node in each slot, when only a sample is drawn. */
  nodes: Numbers | null;
  classes: string[];
  colors: string[];
  /** The key that answers with each class, or "". */
  keys: string[];
  labels: Numbers;
  believed: Numbers;
  /** How many answers and skips there are to undo. */
  steps: number;
  /** Differs whenever the stored session does. */
  revision: string;
  tally: { answered: number; predicted: number; right: number; left: number };
  /** Null once every node has a label. */
  question: Question | null;
  /** The id of the last request, and what came of it. */
  handled: string;
  message: string;
  failed: boolean;
  /** Asked in place of carrying the request out. The button named `action` sends `request`. */
  confirmation: { question: string; action: string; request: LabellingRequest } | null;
}

interface Question {
  node: number;
  slot: number;
  name: string;
  reason: "uncertain" | "skipped" | "chosen";
  label: number;
  prediction: number;
  /** The class with the next best score. */
  second: number;
  q: Numbers;
  image: { height: number; width: number; pixels: Numbers } | null;
  attributes: [string, string][];
  degree: number;
  labelledNeighbours: number;
  neighbours: { node: number; name: string; label: number; weight: number }[];
}

type LabellingRequest =
  | { act: "answer"; node: number; label: number; replacing?: number }
  | { act: "skip" | "choose"; node: number }
  | { act: "undo"; revision: string; confirmed?: boolean }
  | { act: "add" | "find"; name: string }
  | { act: "propose" | "follow" };
