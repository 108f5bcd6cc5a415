import type { TypedArray } from '../../core/tensors.js';

/** Numbers that are appended one at a time, kept outside the JavaScript heap. */
export class Growing<T extends TypedArray> {
  readonly #kind: new (length: number) => T;
  #items: T;
  length = 0;

  constructor(kind: new (length: number) => T) {
    this.#kind = kind;
    this.#items = new kind(64);
  }

  push(item: number): void {
    if (this.length === this.#items.length) {
      const grown = new this.#kind(2 * this.length);
      grown.set(this.#items);
      this.#items = grown;
    }
    this.#items[this.length++] = item;
  }

  /** A view, good until the next `push`. */
  get items(): T {
    return this.#items.subarray(0, this.length) as T;
  }
}
