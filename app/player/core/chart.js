// A Plotly chart of the whole run. It is drawn once; the rounds still to come are faded.

import { element, icon, segments, write } from "./dom.js";
import { CONFIG, dressed, INK, saveButtons } from "./plotting.js";
import { lastAtMost } from "./scene.js";

/** @type {Record<string, string>} */
const DASHES = { solid: "none", dot: "1 5", dash: "7 6", dashdot: "9 5 1 5", longdash: "14 6" };

export class Chart {
  #heading = element("div", { class: "rw-heading" });
  #legend = element("div", { class: "rw-legend" });
  #plot = element("div", { class: "rw-plot" });
  #future = element("div", { class: "rw-future" });
  #area = element("div", { class: "rw-area" }, this.#future);
  #frame = element("div", { class: "rw-frame" }, this.#plot, this.#area);
  #note = element("p", { class: "rw-note" });
  root = element(
    "div",
    { class: "rw-card rw-chart" },
    this.#heading,
    this.#legend,
    this.#frame,
    this.#note,
  );
  /** @type {Figure[]} */
  #figures = [];
  /** @type {HTMLElement[]} */
  #values = [];
  #chosen = 0;
  #round = 0;
  #theme;
  #drawnSize = "";
  #observer = new ResizeObserver(() => {
    if (this.#size().join() !== this.#drawnSize) this.#draw();
  });

  /**
   * @param {Theme} theme
   * @param {(round: number) => void} seek
   */
  constructor(theme, seek) {
    this.#theme = theme;
    this.#observer.observe(this.#frame);
    // Plotly covers the page during a press, so no click ever reaches the chart.
    this.#frame.addEventListener("pointerdown", (event) => {
      const { left, width } = this.#area.getBoundingClientRect();
      if (event.button === 0) seek(Math.round(((event.clientX - left) / width) * this.#lastRound));
    });
  }

  get #figure() {
    return this.#figures[Math.min(this.#chosen, this.#figures.length - 1)];
  }

  /** @returns {number} */
  get #lastRound() {
    return this.#figure.layout.xaxis.range[1];
  }

  /**
   * @param {Figure[]} figures
   * @param {Theme} theme
   */
  show(figures, theme) {
    this.#figures = figures;
    this.#theme = theme;
    const titles = figures.map(({ title }) => title);
    const choice = segments("Curves", titles, figures.indexOf(this.#figure), (index) => {
      this.#chosen = index;
      this.#fill();
    });
    this.#heading.replaceChildren(
      figures.length > 1 ? choice : element("strong", {}, titles[0]),
      saveButtons(() => this.#whole()),
    );
    this.#fill();
  }

  /** @param {number} round */
  update(round) {
    this.#round = round;
    this.#future.style.transform = `translateX(${(100 * round) / this.#lastRound}%)`;
    for (const [index, { x, y, meta }] of this.#figure.data.entries()) {
      const value = y[x ? lastAtMost(x, round) : Math.min(round, y.length) - 1];
      if (meta !== null) write(this.#values[index], brief(value, meta));
    }
  }

  destroy() {
    this.#observer.disconnect();
    Plotly.purge(this.#plot);
    this.root.remove();
  }

  #fill() {
    const { data, note } = this.#figure;
    this.#values = data.map(() => element("b"));
    this.#legend.replaceChildren(
      ...data.map(({ name, line }, index) => {
        const look = {
          stroke: line.color.replace(INK, "currentColor"),
          "stroke-dasharray": DASHES[line.dash],
          "stroke-width": "3",
        };
        return element("span", {}, icon("M0 12h24", look), name, this.#values[index]);
      }),
    );
    write(this.#note, note);
    this.update(this.#round);
    this.#draw();
  }

  #size() {
    return [this.#frame.clientWidth, this.#frame.clientHeight];
  }

  #draw() {
    const [width, height] = this.#size();
    this.#drawnSize = [width, height].join();
    if (!width || !height) return;
    const { scale } = this.#theme;
    const [l, r, t, b] = [36, 14, 4, 18].map((side) => Math.round(side * scale));
    this.#area.style.inset = `${t}px ${r}px ${b}px ${l}px`;
    const { data, layout } = dressed(lettered(this.#figure), this.#theme);
    for (const { line } of data) line.width *= scale;
    const margin = { l, r, t, b, autoexpand: false };
    Plotly.react(this.#plot, {
      data,
      layout: { ...layout, width, height, margin, showlegend: false },
      config: CONFIG,
    });
  }

  /** The figure as it is saved: with the title and the legend that the page draws itself. */
  #whole() {
    const { title, data, layout } = lettered(this.#figure);
    const xaxis = { ...layout.xaxis, title: { text: "Round" } };
    const whole = { ...layout, xaxis, title: { text: title }, showlegend: true };
    return { name: title, drawing: { data, layout: whole }, theme: this.#theme };
  }
}

/**
 * The figure with names that Plotly shows letter for letter, rather than as its own markup.
 * @param {Figure} figure
 * @returns {Figure}
 */
function lettered(figure) {
  /** @param {string} text */
  const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const data = figure.data.map((series) => ({ ...series, name: plain(series.name) }));
  return { ...figure, title: plain(figure.title), data };
}

/**
 * @param {number} value
 * @param {number} decimals
 */
function brief(value, decimals) {
  if (!Number.isFinite(value)) return "–";
  return Math.abs(value) < 1e5 ? value.toFixed(decimals) : value.toExponential(1);
}
