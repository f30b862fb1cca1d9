// How a node of each class and standing looks. A number codes the pair, to key its sprite.

/** @typedef {import("./glyphs.js").Glyph} Glyph */

export const GREY = "#8b93a3";
export const RINGED = 1;
export const HALOED = 2;
export const BELIEVED = 4;

/**
 * @param {number} label A class, or -1 for none.
 * @param {number} [standing] A sum of RINGED, HALOED and BELIEVED.
 */
export function codeOf(label, standing = 0) {
  return 8 * (label + 1) + standing;
}

/**
 * @param {string[]} colors
 * @returns {(code: number) => Glyph}
 */
export function glyphsIn(colors) {
  return (code) => {
    const label = (code >> 3) - 1;
    if (label < 0) return { fill: GREY, size: 0.62, opacity: 0.6 };
    const fill = colors[label];
    if (code & BELIEVED) return { fill, shape: label, size: 0.8, opacity: 0.45 };
    const [ringed, haloed] = [Boolean(code & RINGED), Boolean(code & HALOED)];
    return { fill, shape: label, ringed, haloed };
  };
}
