// Asks the server one question at a time, and always the latest. `_ask` in app/shell/routes.py is
// the other end.

import { unpack } from "./scene.js";

/** In milliseconds: before a request is given up on, and before a failed one is made again. */
const GIVEN_UP = 60000;
const RETRY = 1000;
/** What a proxy says while the server is away. */
const AWAY = [502, 503, 504];

/**
 * @template Question
 * @typedef {object} Asker
 * @property {(question: Question) => [url: string, options?: RequestInit]} request
 * @property {number} patience Milliseconds before a wait is worth telling of.
 * @property {(answer: any, question: Question, latest: boolean) => void} answered
 * @property {(progress: string) => void} waiting
 * @property {(reason: string) => void} refused
 */

/** @template Question */
export class LatestRequest {
  /** Resolves once the latest question has been answered or refused. */
  settled = Promise.resolve();
  #asker;
  #signal;
  /** @type {Question | null} */
  #wanted = null;

  /**
   * @param {Asker<Question>} asker
   * @param {AbortSignal} signal
   */
  constructor(asker, signal) {
    this.#asker = asker;
    this.#signal = signal;
  }

  /** @param {Question} question */
  ask(question) {
    const idle = this.#wanted === null;
    this.#wanted = question;
    if (idle) this.settled = this.#pursue();
  }

  async #pursue() {
    const asker = this.#asker;
    let progress = "Computing";
    while (this.#wanted !== null && !this.#signal.aborted) {
      const question = this.#wanted;
      const timer = setTimeout(() => asker.waiting(progress), asker.patience);
      const reply = await this.#fetch(question).catch(() => null);
      clearTimeout(timer);
      if (this.#signal.aborted) return;
      progress = reply ? "Computing" : "Waiting for the server";
      if (!reply) {
        asker.waiting(progress);
        await new Promise((resume) => setTimeout(resume, RETRY));
        continue;
      }
      const latest = question === this.#wanted;
      if (latest) this.#wanted = null;
      if (!reply.refusal) asker.answered(reply.answer, question, latest);
      else if (latest) asker.refused(reply.refusal);
      // Either of those may have asked again, and so begun another pursuit.
      if (latest) return;
    }
  }

  /**
   * Null if asking again may help.
   * @param {Question} question
   * @returns {Promise<{answer?: unknown, refusal?: string} | null>}
   */
  async #fetch(question) {
    const [url, options] = this.#asker.request(question);
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(GIVEN_UP) });
    if (AWAY.includes(response.status)) return null;
    if (!response.ok) return { refusal: `The server failed to answer (error ${response.status}).` };
    if (response.headers.get("Content-Type")?.includes("json")) return response.json();
    return { answer: unpack(new Uint8Array(await response.arrayBuffer())) };
  }
}
