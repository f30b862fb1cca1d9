// Fetches scenes, and the large parts that they name. app/shell/live.py is the other end.

import { unpack } from "../core/scene.js";
import { moves } from "./moves.js";

/** @typedef {{scene?: Scene, progress?: string, refusal?: string}} Reply Empty if it has none. */

const MOST_PARTS = 12;
/** @type {Map<string, Promise<unknown>>} By digest, the least recently used first. */
const parts = new Map();

/**
 * @param {string} route
 * @param {URLSearchParams} query
 * @returns {Promise<Reply>}
 */
export async function fetchScene(route, query) {
  const response = await fetch(`${route}/scene?${query}`);
  if (response.status !== 200) return {};
  if (response.headers.get("Content-Type")?.includes("json")) return response.json();
  moves.crowdWait = 1000 * Number(response.headers.get("Roundwise-Wait"));
  return { scene: await wholeScene(route, new Uint8Array(await response.arrayBuffer())) };
}

/**
 * Unpack a scene, and put its parts in their places.
 * @param {string} route
 * @param {Uint8Array} bytes
 * @returns {Promise<Scene>}
 */
export async function wholeScene(route, bytes) {
  const { parts: digests, ...scene } = unpack(bytes);
  const fetching = Object.entries(digests).map(async ([key, digest]) => {
    scene[key] = await partOf(route, digest);
  });
  await Promise.all(fetching);
  return scene;
}

/**
 * @param {string} route
 * @param {string} digest
 */
function partOf(route, digest) {
  const part =
    parts.get(digest) ??
    fetch(`${route}/${digest}`)
      .then(async (response) => unpack(new Uint8Array(await response.arrayBuffer())).part)
      .catch((error) => {
        parts.delete(digest);
        throw error;
      });
  parts.delete(digest);
  parts.set(digest, part);
  for (const old of [...parts.keys()].slice(0, -MOST_PARTS)) parts.delete(old);
  return part;
}
