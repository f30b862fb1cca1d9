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
}

/** @param {Component} component */
export function unmount({ parentElement }) {
  views.get(parentElement)?.destroy();
  views.delete(parentElement);
}
