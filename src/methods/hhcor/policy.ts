import type { Random } from '../../core/random.js';

/** One state's chances of picking each of some courses. */
export class Policy {
  readonly #columnOf = new Map<number, number>();
  readonly #odds: Float32Array;
  readonly #totals: Float64Array;
  #total = 0;

  constructor(private readonly courses: Uint32Array) {
    courses.forEach((course, column) => this.#columnOf.set(course, column));
    this.#odds = new Float32Array(courses.length);
    this.#totals = new Float64Array(courses.length);
  }

  /** `odds` starts with one for each course. Those that are `taken` cannot be picked. */
  set(odds: Float32Array, taken: Uint32Array): void {
    this.#odds.set(odds.subarray(0, this.courses.length));
    for (const course of taken) {
      const column = this.#columnOf.get(course);
      if (column !== undefined) this.#odds[column] = 0;
    }
    let total = 0;
    for (let column = 0; column < this.#odds.length; column++)
      this.#totals[column] = total += this.#odds[column];
    this.#total = total;
  }

  probability(course: number): number {
    return this.#total && this.#odds[this.#columnOf.get(course) as number] / this.#total;
  }

  sample(random: Random): number {
    const drawn = random.uniform() * this.#total;
    let [low, high] = [0, this.courses.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#totals[middle] > drawn) high = middle;
      else low = middle + 1;
    }
    return this.courses[low];
  }

  likeliest(): number {
    let best = 0;
    for (let column = 1; column < this.#odds.length; column++)
      if (this.#odds[column] > this.#odds[best]) best = column;
    return this.courses[best];
  }
}
