// The games' buttons. They last from round to round, so that the focus stays where it was.

import { element, segments, write } from "../core/dom.js";
import { swatch } from "../core/glyphs.js";

/**
 * A button that shows its key.
 * @param {string} name
 * @param {string} key
 * @param {string} title
 * @param {() => void} act
 */
export function keyed(name, key, title, act) {
  const made = element(
    "button",
    { type: "button", title, "aria-keyshortcuts": key },
    keyCap(key),
    name,
  );
  made.addEventListener("click", act);
  return made;
}

/** @param {string} key */
function keyCap(key) {
  return element("kbd", { "aria-hidden": "true" }, key);
}

/** One of several named options, of which the scene says which is chosen. */
export class Options {
  root = element("div", { class: "rw-options" });
  #name;
  #choose;
  #offered = "";
  #chosen = "";

  /**
   * @param {string} name
   * @param {(option: string) => void} choose
   */
  constructor(name, choose) {
    this.#name = name;
    this.#choose = choose;
  }

  /**
   * @param {Record<string, string>} titles
   * @param {string} chosen
   */
  show(titles, chosen) {
    const names = Object.keys(titles);
    if (this.#offered !== names.join()) {
      this.#offered = names.join();
      const choose = (/** @type {number} */ index) => {
        if (names[index] === this.#chosen) return;
        this.#chosen = names[index];
        this.#choose(this.#chosen);
      };
      this.root.replaceChildren(segments(this.#name, Object.values(titles), 0, choose));
    }
    this.#chosen = chosen;
    for (const [index, button] of this.root.querySelectorAll("button").entries()) {
      button.ariaPressed = String(names[index] === chosen);
    }
  }
}

/** A button for each class, with its key, its mark and a remark. */
export class ClassButtons {
  root = element("div", { class: "rw-classes", role: "group" });
  #rows;

  /**
   * @param {string} name
   * @param {GameBoard} scene
   * @param {(label: number) => void} choose
   */
  constructor(name, { classes, colors, keys }, choose) {
    this.root.ariaLabel = name;
    this.#rows = classes.map((title, label) => {
      const [mark, remark] = [element("span", { class: "rw-mark" }), element("small")];
      const button = element(
        "button",
        { type: "button", "aria-keyshortcuts": keys[label] },
        element("span", {}, mark, element("b", {}, title)),
        remark,
      );
      if (title !== keys[label]) button.prepend(keyCap(keys[label]));
      button.style.setProperty("--class", colors[label]);
      button.addEventListener("click", () => choose(label));
      this.root.append(button);
      return { mark, remark, fill: colors[label] };
    });
  }

  /**
   * @param {string[]} remarks
   * @param {Theme} theme
   */
  show(remarks, theme) {
    for (const [label, { mark, remark, fill }] of this.#rows.entries()) {
      if (!mark.firstChild) mark.append(swatch({ fill, shape: label }, theme));
      write(remark, remarks[label]);
    }
  }
}
