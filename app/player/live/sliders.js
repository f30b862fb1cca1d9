// Sliders that the picture follows while they move: in the player, and in the sidebar.

import { element, icon, write } from "../core/dom.js";
import { moves } from "./moves.js";

const QUESTION =
  "M12 2a10 10 0 1 0 0 20a10 10 0 0 0 0-20M9.1 9a3 3 0 0 1 5.8 1c0 2-3 3-3 3M12 17h.01";
const PRESSES_PER_SLIDER = 20;
const MOST_STOPS_PER_PRESS = 5;

class Slider {
  #input = element("input", { type: "range", min: "0", step: "1" });
  #label = element("span", { class: "rw-name", "aria-hidden": "true" });
  #value = element("b", { "aria-hidden": "true" });
  #about = element("button", { type: "button" }, icon(QUESTION));
  #hint = element("span", { class: "rw-hint", role: "tooltip", hidden: "" });
  #ends = [element("span", { class: "rw-end" }), element("span", { class: "rw-end" })];
  #mark = element("button", { type: "button", class: "rw-tick" });
  root = element(
    "div",
    { class: "rw-slider" },
    element("span", { class: "rw-setting" }, this.#label, this.#about, this.#value),
    this.#ends[0],
    element("span", { class: "rw-rail" }, this.#input, this.#mark),
    this.#ends[1],
    this.#hint,
  );
  #data;
  #released;

  /**
   * @param {SliderData} data
   * @param {() => void} released
   */
  constructor(data, released) {
    this.#data = data;
    this.#released = released;
    const input = this.#input;
    input.addEventListener("input", () => this.#moveTo(input.valueAsNumber));
    input.addEventListener("pointerdown", ({ button }) => {
      if (button !== 0) return;
      moves.hold();
      const lifetime = new AbortController();
      for (const name of ["pointerup", "pointercancel"]) {
        const ended = () => {
          lifetime.abort();
          released();
        };
        window.addEventListener(name, ended, { signal: lifetime.signal });
      }
    });
    this.#mark.addEventListener("click", () => this.#moveTo(this.#markIndex()));
    for (const name of ["focus", "pointerenter"])
      input.addEventListener(name, () => this.#expect());
    const hints = { focus: true, mouseenter: true, blur: false, mouseleave: false, keydown: false };
    for (const [name, shown] of Object.entries(hints)) {
      this.#about.addEventListener(name, () => this.#hint.toggleAttribute("hidden", !shown));
    }
  }

  /** @param {SliderData} data */
  show(data) {
    // The stops include the page's own value, so new ones would shift under the hand.
    if (!moves.held || !(data.name in moves.values)) this.#data = data;
    const { label, help, ends, stops, texts, mark } = this.#data;
    this.#input.ariaLabel = label;
    this.#input.max = `${stops.length - 1}`;
    this.#input.ariaDescription = this.#about.ariaDescription = help;
    this.#about.ariaLabel = `Help for ${label}`;
    this.#about.hidden = !help;
    // Room for the longest value keeps the rail still under the hand.
    this.#value.style.setProperty("--letters", `${Math.max(...texts.map((text) => text.length))}`);
    write(this.#hint, help);
    write(this.#label, label);
    for (const [side, end] of this.#ends.entries()) write(end, ends?.[side] ?? "");
    write(this.#mark, mark ? `${mark.name} = ${mark.text}` : "");
    const at = this.#share(this.#markIndex());
    this.#mark.style.setProperty("--at", `${at}`);
    this.#mark.dataset.words = at > 0.5 ? "left" : "right";
    this.update();
    if (this.#input.matches(":focus, :hover")) this.#expect();
  }

  update() {
    const { name, value, texts } = this.#data;
    const index = this.#indexOf(moves.values[name] ?? value);
    this.#input.value = `${index}`;
    this.#input.ariaValueText = texts[index];
    this.#input.style.setProperty("--played", `${100 * this.#share(index)}%`);
    write(this.#value, texts[index]);
  }

  /** @param {number} direction */
  nudge(direction) {
    const last = this.#data.stops.length - 1;
    const stops = direction * Math.min(Math.ceil(last / PRESSES_PER_SLIDER), MOST_STOPS_PER_PRESS);
    this.#moveTo(Math.min(Math.max(this.#input.valueAsNumber + stops, 0), last));
  }

  /** @param {number} index */
  #moveTo(index) {
    moves.move(this.#data.name, this.#data.stops[index]);
    this.#expect();
    if (!moves.held) this.#released();
  }

  #expect() {
    const { name, stops } = this.#data;
    const index = this.#input.valueAsNumber;
    const nearby = [stops[index + 1], stops[index - 1]];
    moves.expect(name, nearby.filter(Number.isFinite));
  }

  #markIndex() {
    return this.#indexOf(this.#data.mark?.value ?? 0);
  }

  /** The stop that is nearest to `value`. @param {number} value */
  #indexOf(value) {
    const distances = this.#data.stops.map((stop) => Math.abs(stop - value));
    return distances.indexOf(Math.min(...distances));
  }

  /** @param {number} index */
  #share(index) {
    return index / Math.max(this.#data.stops.length - 1, 1);
  }
}

/** Some of a run's sliders. Each keeps its element, and so the hand and the focus. */
export class SliderList {
  /** @type {Host | null} */
  host = null;
  root = element("div", { class: "rw-sliders" });
  /** @type {Map<string, Slider>} */
  #sliders = new Map();
  #check = element("input", { type: "checkbox" });
  #together = element(
    "label",
    { class: "rw-together", title: "Each lane that has this setting moves too, in proportion." },
    this.#check,
    "All lanes",
  );
  #lifetime = new AbortController();

  /**
   * @param {HTMLElement} parent
   * @param {{sliders: SliderData[]}} data
   */
  constructor(parent, data) {
    parent.append(this.root);
    this.#check.addEventListener("change", () => moves.link(this.#check.checked));
    const update = () => {
      this.#check.checked = moves.together;
      for (const slider of this.#sliders.values()) slider.update();
    };
    moves.addEventListener("change", update, { signal: this.#lifetime.signal });
    this.show(data);
  }

  /** @param {{sliders: SliderData[]}} data */
  show({ sliders }) {
    if (sliders.map(({ name }) => name).join() !== [...this.#sliders.keys()].join()) {
      const released = () => moves.release(this.host);
      this.#sliders = new Map(sliders.map((data) => [data.name, new Slider(data, released)]));
      const roots = [...this.#sliders.values()].map(({ root }) => root);
      this.root.replaceChildren(...roots, this.#together);
    }
    for (const data of sliders) this.#sliders.get(data.name)?.show(data);
    this.#check.checked = moves.together;
    this.#together.hidden = !sliders.some(({ shared }) => shared);
    this.root.hidden = !sliders.length;
  }

  /**
   * Move the first slider, as a press of [ or ] does.
   * @param {number} direction
   */
  nudge(direction) {
    this.#sliders.values().next().value?.nudge(direction);
  }

  destroy() {
    this.#lifetime.abort();
    this.root.remove();
  }
}
