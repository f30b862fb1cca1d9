// The time of the round on show, above a graph that changes.

import { CONTACT } from "./contacts.js";
import { element, write } from "./dom.js";

/** @param {Intl.DateTimeFormatOptions} parts */
const formatOf = (parts) => new Intl.DateTimeFormat("en-GB", { ...parts, timeZone: "UTC" });
const DAY = formatOf({ weekday: "short", day: "numeric", month: "short", year: "numeric" });
const MINUTE = formatOf({ hour: "2-digit", minute: "2-digit" });
const SECOND = formatOf({ hour: "2-digit", minute: "2-digit", second: "2-digit" });
const NUMBER = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 12, useGrouping: false });

const EDGES = {
  growing: "contacts just made",
  frozen: "edges frozen at round 1",
  final: "all edges, with hindsight",
};

export class Clock {
  #large = element("strong");
  #small = element("span");
  #edges = element("span");
  #line = element("i");
  root = element(
    "div",
    { class: "rw-clock", hidden: "" },
    this.#large,
    this.#small,
    element("span", {}, this.#line, this.#edges),
  );

  /** @param {import("./contacts.js").Contacts | null} contacts */
  show(contacts) {
    this.root.hidden = !contacts;
    if (!contacts) return;
    const { times, dates } = contacts.steps;
    const time = times[contacts.round - 1];
    const hour = times[times.length - 1] - times[0] < 3600 ? SECOND : MINUTE;
    const date = new Date(dates ? 1000 * time : 0);
    write(this.#large, dates ? hour.format(date) : NUMBER.format(time));
    write(this.#small, dates ? DAY.format(date).replace(",", "") : "time");
    this.#line.style.color = CONTACT;
    this.#line.style.display = contacts.timing.kind === "growing" ? "" : "none";
    write(this.#edges, EDGES[contacts.timing.kind]);
  }
}
