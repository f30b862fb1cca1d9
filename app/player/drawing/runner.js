// Asks for the run of the latest sketch, one request at a time. app/lessons/drawing/route.py is
// the other end.

import { unpack } from "../core/scene.js";

/** Milliseconds before a wait is worth telling of, and before a failed request is made again. */
const NOTICEABLE = 500;
const RETRY = 1000;

/** @typedef {Sketch | string} Question A sketch to run, or the query of a link to open. */

/**
 * @typedef {object} Listener
 * @property {(outcome: Outcome, question: Question, latest: boolean) => void} answered
 * @property {(progress: string, refusal?: string) => void} waiting
 */

export class Runner {
  #route;
  #listener;
  #signal;
  /** @type {Question | null} Null once it has been answered. */
  #wanted = null;

  /**
   * @param {string} route
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(route, listener, signal) {
    this.#route = route;
    this.#listener = listener;
    this.#signal = signal;
    /** Resolves once the latest question has been answered. */
    this.settled = Promise.resolve();
  }

  /** @param {Question} question */
  ask(question) {
    const idle = this.#wanted === null;
    this.#wanted = question;
    if (idle) this.settled = this.#pursue();
  }

  async #pursue() {
    const listener = this.#listener;
    let progress = "Computing";
    while (this.#wanted !== null) {
      const question = this.#wanted;
      const timer = setTimeout(() => listener.waiting(progress), NOTICEABLE);
      const reply = await this.#fetch(question).catch(() => null);
      clearTimeout(timer);
      if (this.#signal.aborted) return;
      if (!reply || reply.busy) {
        progress = reply ? "Waiting for a turn" : "Waiting for the server";
        listener.waiting(progress);
        await new Promise((resume) => setTimeout(resume, RETRY));
        continue;
      }
      progress = "Computing";
      const latest = question === this.#wanted;
      if (latest) this.#wanted = null;
      if (reply.outcome) listener.answered(reply.outcome, question, latest);
      else if (latest) listener.waiting("", reply.refusal);
      if (latest) return;
    }
  }

  /**
   * @param {Question} question
   * @returns {Promise<{outcome?: Outcome, refusal?: string, busy?: boolean} | null>}
   */
  async #fetch(question) {
    const isLink = typeof question === "string";
    const response = await fetch(`${this.#route}/${isLink ? "open" : "run"}`, {
      method: "POST",
      body: isLink ? question : JSON.stringify(question),
      signal: this.#signal,
    });
    if (!response.ok) return null;
    if (response.headers.get("Content-Type")?.includes("json")) return response.json();
    return { outcome: unpack(new Uint8Array(await response.arrayBuffer())) };
  }
}
