// Ids stay as typed, so `Beginner` and `beginner` are two. That is more often a slip than a wish.
import { NONE } from '../../../core/tensors.js';
import { quote } from '../../cells.js';
import { formatCount } from '../../limits.js';
import { hash } from '../../texts.js';

function folded(id: string): string {
  return (/[^\0-\x7f]/.test(id) ? id.normalize('NFKC') : id).toLowerCase();
}

/** Finds ids whatever their letter case or Unicode form. It keeps no copy of them, since there may be millions. */
export class Lookalikes {
  readonly #idAt: (number: number) => string;
  /** In pairs: an id's number, and the hash of its folded form. */
  readonly #slots: Uint32Array;
  #twins = 0;
  #example: string[] = [];

  constructor(count: number, idAt: (number: number) => string) {
    this.#idAt = idAt;
    this.#slots = new Uint32Array(2 * (Math.ceil(1.5 * count) + 1)).fill(NONE);
    for (let number = 0; number < count; number++) {
      const at = this.#slotOf(idAt(number));
      if (this.#slots[at] === NONE) this.#slots[at] = number;
      else if (this.#twins++ === 0) this.#example = [this.#slots[at], number].map(idAt);
    }
  }

  /** The slot that holds a lookalike, or else an empty one, which is given the hash. */
  #slotOf(id: string): number {
    const slots = this.#slots;
    const look = folded(id);
    const key = hash(look);
    let at = 2 * (key % (slots.length / 2));
    while (slots[at] !== NONE && (slots[at + 1] !== key || folded(this.#idAt(slots[at])) !== look)) {
      at = (at + 2) % slots.length;
    }
    slots[at + 1] = key;
    return at;
  }

  has(id: string): boolean {
    return this.#slots[this.#slotOf(id)] !== NONE;
  }

  /** One warning if some of the ids look alike. */
  warnings(type: string): string[] {
    if (this.#twins === 0) return [];
    return [
      `Some ${quote(type)} ids (${formatCount(this.#twins)}) differ from another only in letter case or Unicode form, ` +
        `such as ${this.#example.map(quote).join(' and ')}. They count as different; spell them alike if they are one.`,
    ];
  }
}
