// Starts the player in an exported page, where Plotly and the scene are gzip in base 64.

import { element } from "./core/dom.js";
import { unpack } from "./core/scene.js";
import { Player } from "./player.js";

/** @param {string} text */
function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/**
 * @param {HTMLElement} parent
 * @param {string} plotly
 * @param {string} scene
 */
export async function standAlone(parent, plotly, scene) {
  document.head.append(element("script", {}, await inflate(plotly).text()));
  const player = new Player(parent, unpack(new Uint8Array(await inflate(scene).arrayBuffer())));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.refresh());
}
