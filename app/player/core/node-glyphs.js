// How a node of each class and standing looks. A number codes the pair, to key its sprite.

/** @typedef {import("./glyphs.js").Glyph} Glyph */

export const GREY = "#8b93a3";
export const RINGED = 1;
export const BELIEVED = 2;

/**
 * @param {number} label A class, or -1 for none.
 * @param {number} [standing] RINGED or BELIEVED.
 */
export function codeOf(label, standing = 0) {
  return 4 * (label + 1) + standing;
}

/**
 * @param {string[]} colors
 * @param {boolean} [onGrid] Whether a ring must stay within its pixel.
 * @returns {(code: number) => Glyph}
 */
export function glyphsIn(colors, onGrid = false) {
  return (code) => {
    const label = (code >> 2) - 1;
    if (label < 0) return { fill: GREY, size: 0.62, opacity: 0.6 };
    const fill = colors[label];
    if (code & BELIEVED) return { fill, shape: label, size: 0.8, opacity: 0.55 };
    const ringed = Boolean(code & RINGED);
    return { fill, shape: label, ringed, size: ringed && onGrid ? 0.7 : 1 };
  };
}
