import { range } from './tensors.js';

function mix(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return (x ^ (x >>> 15)) >>> 0;
}

const GOLDEN = 0x9e3779b9;

/**
 * A seeded stream, keyed by what it serves, as in `new Random(seed, 'dropout', epoch)`. A resumed run then
 * draws what an unbroken one does, with no state to save.
 */
export class Random {
  #counter = 0;
  #key = 0;

  constructor(seed: number, ...keys: (number | string)[]) {
    for (const character of [seed, ...keys].join('/')) {
      this.#counter = mix(this.#counter + GOLDEN + character.charCodeAt(0));
      this.#key = mix(this.#key ^ this.#counter);
    }
  }

  /** 32 random bits. */
  bits(): number {
    this.#counter = (this.#counter + GOLDEN) | 0;
    return mix(mix(this.#counter) ^ this.#key);
  }

  /** In [0, 1). */
  uniform(): number {
    return this.bits() / 2 ** 32;
  }

  below(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** In place. */
  shuffle<T extends { length: number; [i: number]: unknown }>(items: T): T {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const item = items[i];
      items[i] = items[j];
      items[j] = item;
    }
    return items;
  }

  /** The numbers below `count`, shuffled. */
  permutation(count: number): Uint32Array {
    return this.shuffle(range(count));
  }
}
