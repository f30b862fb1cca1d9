// Keeps one view alive inside a Streamlit component, which calls in again on every change.

import { outbox } from "./outbox.js";
import { unpack } from "./scene.js";

/** The data ends in this many letters, which name the view to the server. */
const ADDRESS_LENGTH = 16;

/**
 * @typedef {object} Component What Streamlit passes to a component's script.
 * @property {HTMLElement} parentElement
 * @property {Uint8Array} data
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
export function mount({ parentElement, data }, Kind) {
  if (!parentElement.isConnected) return;
  const scene = unpack(data.subarray(0, -ADDRESS_LENGTH));
  const address = addressIn(data);
  const existing = views.get(parentElement);
  const view = existing ?? new Kind(parentElement, scene);
  views.set(parentElement, view);
  view.host = {
    send: (name, value) => outbox.send(address, name, value),
    report: (value) => outbox.send(address, "report", value),
    release: (sliders) => outbox.send(address, "release", sliders),
  };
  existing?.show(scene);
}

/** @param {Component} component */
export function unmount({ parentElement, data }) {
  views.get(parentElement)?.destroy();
  views.delete(parentElement);
  outbox.discard(addressIn(data));
}

/** @param {Uint8Array} data */
function addressIn(data) {
  return String.fromCharCode(...data.subarray(-ADDRESS_LENGTH));
}
