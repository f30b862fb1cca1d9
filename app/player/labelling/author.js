// Tells this tab's steps from another's.

import { randomId } from "./pacing.js";

const KEY = "roundwise-labelling-author";

/**
 * The id is stored only between a page's end and the next one's start. So it outlasts a reload,
 * while a duplicated tab, which copies the storage, gets one of its own.
 */
function claim() {
  try {
    const id = sessionStorage.getItem(KEY) ?? randomId();
    sessionStorage.removeItem(KEY);
    addEventListener("pagehide", () => sessionStorage.setItem(KEY, id));
    addEventListener("pageshow", () => sessionStorage.removeItem(KEY));
    return id;
  } catch {
    // The browser keeps no storage for this site.
    return randomId();
  }
}

export const AUTHOR = claim();
