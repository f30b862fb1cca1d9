// Canvases and Plotly cannot read CSS variables, so the theme is read off the page.

const USUAL_FONT_SIZE = 14;

/**
 * @param {HTMLElement} root
 * @returns {Theme}
 */
export function themeOf(root) {
  const style = getComputedStyle(root);
  return {
    ink: style.color,
    paper: style.backgroundColor,
    panel: style.getPropertyValue("--rw-panel"),
    font: style.fontFamily,
    scale: Number.parseFloat(style.fontSize) / USUAL_FONT_SIZE,
  };
}

/**
 * @param {string} color A computed colour, in the form rgb(r, g, b).
 * @param {number} opacity
 */
export function faded(color, opacity) {
  return color.replace("rgb(", "rgba(").replace(")", `, ${opacity})`);
}
