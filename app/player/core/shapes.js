// The shape of each class's mark, for the player and for app/scene/marks.py, which reads this list.
// They are corners in units of the radius, with y downward, and of about equal area. In order:
// circle (no corners), square, triangle up, diamond, triangle down, cross, triangle right, star,
// triangle left, flat bar, upright bar.

// biome-ignore format: a shape on each line
export const SHAPES = [
  [],
  [[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]],
  [[0, -1.25], [1.2, 0.85], [-1.2, 0.85]],
  [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
  [[0, 1.25], [1.2, -0.85], [-1.2, -0.85]],
  [[-0.45, -1.1], [0.45, -1.1], [0.45, -0.45], [1.1, -0.45], [1.1, 0.45], [0.45, 0.45],
    [0.45, 1.1], [-0.45, 1.1], [-0.45, 0.45], [-1.1, 0.45], [-1.1, -0.45], [-0.45, -0.45]],
  [[1.25, 0], [-0.85, 1.2], [-0.85, -1.2]],
  [[0, -1.35], [0.42, -0.55], [1.28, -0.42], [0.68, 0.25], [0.8, 1.1],
    [0, 0.72], [-0.8, 1.1], [-0.68, 0.25], [-1.28, -0.42], [-0.42, -0.55]],
  [[-1.25, 0], [0.85, 1.2], [0.85, -1.2]],
  [[-1.2, -0.62], [1.2, -0.62], [1.2, 0.62], [-1.2, 0.62]],
  [[-0.62, -1.2], [0.62, -1.2], [0.62, 1.2], [-0.62, 1.2]],
];
