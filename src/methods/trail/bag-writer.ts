import type { Lists } from '../../core/ragged.js';

function copiedInto<T extends Uint32Array | Float32Array>(array: T, grown: T): T {
  grown.set(array);
  return grown;
}

/** Writes weighted lists, step after step, into the same memory. What it gives lasts until `clear`. */
export class BagWriter {
  #offsets = new Uint32Array(1024);
  #values = new Uint32Array(1024);
  #weights = new Float32Array(1024);
  #bags = 0;
  #size = 0;

  get bags(): Lists {
    return {
      offsets: this.#offsets.subarray(0, this.#bags + 1),
      values: this.#values.subarray(0, this.#size),
    };
  }

  get weights(): Float32Array {
    return this.#weights.subarray(0, this.#size);
  }

  clear(): this {
    this.#bags = this.#size = 0;
    return this;
  }

  add(value: number, weight = 1): void {
    if (this.#size === this.#values.length) {
      this.#values = copiedInto(this.#values, new Uint32Array(2 * this.#size));
      this.#weights = copiedInto(this.#weights, new Float32Array(2 * this.#size));
    }
    this.#values[this.#size] = value;
    this.#weights[this.#size++] = weight;
  }

  endBag(): void {
    if (++this.#bags === this.#offsets.length)
      this.#offsets = copiedInto(this.#offsets, new Uint32Array(2 * this.#bags));
    this.#offsets[this.#bags] = this.#size;
  }
}
