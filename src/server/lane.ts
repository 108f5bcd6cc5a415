import pLimit, { type LimitFunction } from 'p-limit';
import { overloaded } from './errors.js';

/** One kind of work, with its own share of the threads and its own bound on waiting. */
export class Lane {
  /** Runs a step when its turn comes. */
  readonly run: LimitFunction;
  readonly #capacity: number;
  #requests = 0;

  constructor(concurrency: number, capacity: number) {
    this.run = pLimit(concurrency);
    this.#capacity = capacity;
  }

  /** Waiting or at work. */
  get requests(): number {
    return this.#requests;
  }

  async admit<T>(request: () => Promise<T>): Promise<T> {
    if (this.#requests >= this.#capacity) throw overloaded();
    this.#requests++;
    try {
      return await request();
    } finally {
      this.#requests--;
    }
  }
}
