import { Refusal } from "../../platform/values/refusal.ts";
import { say } from "../messages.ts";

const MAX_WAITING = 1000;
const WAIT_MS = 10_000;

const busy = () => new Refusal(503, "overloaded", say.too_many_writes());

/**
 * One server's writers of one merchant's books, in line. They wait here and not on a connection, so that a busy merchant
 * leaves the pool to the others.
 */
export class Turns {
  readonly #waiting: (() => void)[] = [];
  #isTaken = false;

  /** `isUrgent` goes to the front, and is never turned away. */
  async run<T>(work: () => Promise<T>, isUrgent: boolean): Promise<T> {
    if (this.#isTaken) await this.#wait(isUrgent);
    this.#isTaken = true;
    try {
      return await work();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#isTaken = false;
    }
  }

  #wait(isUrgent: boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      if (isUrgent) return void this.#waiting.unshift(resolve);
      if (this.#waiting.length >= MAX_WAITING) throw busy();
      const timer = setTimeout(() => {
        this.#waiting.splice(this.#waiting.indexOf(begin), 1);
        reject(busy());
      }, WAIT_MS);
      const begin = () => {
        clearTimeout(timer);
        resolve();
      };
      this.#waiting.push(begin);
    });
  }
}
