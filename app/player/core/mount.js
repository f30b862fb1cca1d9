// Keeps one view alive inside a Streamlit component, which calls in again on every change.

import { unpack } from "./scene.js";

/**
 * @typedef {object} Component What Streamlit passes to a component's script.
 * @property {HTMLElement} parentElement
 * @property {Uint8Array} data
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

/**
 * @typedef {object} View
 * @property {HTMLElement} root
 * @property {Host | null} host
 * @property {(scene: any) => void} show
 * @property {() => void} destroy
 */

/** @type {WeakMap<HTMLElement, View>} */
const views = new WeakMap();

/**
 * @param {Component} component
 * @param {new (parent: HTMLElement, scene: any) => View} Kind
 */
export function mount({ parentElement, data, setTriggerValue }, Kind) {
  if (!parentElement.isConnected) return;
  const scene = unpack(data);
  const existing = views.get(parentElement);
  const view = existing ?? new Kind(parentElement, scene);
  views.set(parentElement, view);
  view.host = {
    report: (state) => setTriggerValue("report", state),
    nudge: (direction) => setTriggerValue("nudge", direction),
  };
  existing?.show(scene);
  if (!existing) rerunOnReconnection(view);
}

/**
 * Streamlit does not rerun the page for a restarted server, which would then miss the first thing
 * that it is told. A nudge of nothing gives it that first run.
 * @param {View} view
 */
function rerunOnReconnection(view) {
  const STATE = "data-test-connection-state";
  const app = view.root.closest(`[${STATE}]`);
  if (!app || !view.root.matches(".rw-player")) return;
  const observer = new MutationObserver(() => {
    if (!view.root.isConnected) observer.disconnect();
    else if (app.getAttribute(STATE) === "CONNECTED") view.host?.nudge(0);
  });
  observer.observe(app, { attributeFilter: [STATE] });
}

/** @param {Component} component */
export function unmount({ parentElement }) {
  views.get(parentElement)?.destroy();
  views.delete(parentElement);
}
