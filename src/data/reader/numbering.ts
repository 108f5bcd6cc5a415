import { NONE } from '../../core/tensors.js';
import { quote } from '../cells.js';
import { LIMITS, pastLimit } from '../limits.js';
import { hash, packIds, type Ids } from '../texts.js';

/** A copy of a cell. V8 makes a cell a slice of the text around it, and keeping it would keep all of that. */
export function detach(cell: string): string {
  return ` ${cell}`.slice(1);
}

/** A slot holds an id's number, its hash, and its key in two words. */
const NUMBER = 0;
const HASH = 1;
const LOW = 2;
const HIGH = 3;
const SLOT = 4;
/** In place of a key's low word for a longer id. The high word then says where it is stored. */
const LONG = 0;

/**
 * Numbers ids in the order they are first met.
 *
 * With a million ids, reading is mostly waiting for memory, and a Map waits several times for each look-up. This
 * table waits once for an id of up to eight bytes, which it keeps in the slot, and twice for a longer one.
 */
export class Numbering {
  readonly ids: string[] = [];
  #slots = new Uint32Array(16 * SLOT).fill(NONE);
  /** Each long id's length and then its UTF-16 units. */
  #units = new Uint16Array(64);
  #unitCount = 0;
  /** The id last looked for, as a slot would hold it. */
  readonly #key = new Uint32Array(SLOT);

  #setKey(id: string): void {
    let low = 0;
    let high = 0;
    let bits = id.length > 8 ? 0xffff : 0;
    for (let i = 0; i < id.length && bits <= 0xff; i++) {
      const unit = id.charCodeAt(i) || 0xffff;
      bits |= unit;
      if (i < 4) low |= unit << (8 * i);
      else high |= unit << (8 * (i - 4));
    }
    this.#key[HASH] = hash(id);
    this.#key[LOW] = bits <= 0xff ? low : LONG;
    this.#key[HIGH] = high;
  }

  #isStoredAt(start: number, id: string): boolean {
    const units = this.#units;
    if (units[start] !== id.length) return false;
    for (let i = 0; i < id.length; i++) if (units[start + 1 + i] !== id.charCodeAt(i)) return false;
    return true;
  }

  /** The slot that holds the id, or the empty one where it belongs. */
  #slotOf(id: string): number {
    this.#setKey(id);
    const slots = this.#slots;
    const key = this.#key;
    const mask = slots.length - 1;
    for (let at = (key[HASH] * SLOT) & mask; ; at = (at + SLOT) & mask) {
      if (slots[at + NUMBER] === NONE) return at;
      if (slots[at + HASH] !== key[HASH] || slots[at + LOW] !== key[LOW]) continue;
      if (key[LOW] === LONG ? this.#isStoredAt(slots[at + HIGH], id) : slots[at + HIGH] === key[HIGH])
        return at;
    }
  }

  /** Returns where it starts. */
  #store(id: string): number {
    const start = this.#unitCount;
    this.#unitCount += 1 + id.length;
    if (this.#unitCount > this.#units.length) {
      const grown = new Uint16Array(2 * this.#unitCount);
      grown.set(this.#units);
      this.#units = grown;
    }
    this.#units[start] = id.length;
    for (let i = 0; i < id.length; i++) this.#units[start + 1 + i] = id.charCodeAt(i);
    return start;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Uint32Array(2 * old.length).fill(NONE));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + NUMBER] === NONE) continue;
      let to = (old[from + HASH] * SLOT) & mask;
      while (slots[to + NUMBER] !== NONE) to = (to + SLOT) & mask;
      for (let word = 0; word < SLOT; word++) slots[to + word] = old[from + word];
    }
  }

  add(id: string): number {
    const at = this.#slotOf(id);
    if (this.#slots[at + NUMBER] !== NONE) return this.#slots[at + NUMBER];
    if (id.length > LIMITS.id) throw pastLimit('id', 'characters in an id', `Shorten ${quote(id)}.`);
    if (this.ids.length === LIMITS.ids) throw pastLimit('ids', 'ids of one kind', 'Leave out the oldest.');
    const number = (this.#key[NUMBER] = this.ids.push(detach(id)) - 1);
    if (this.#key[LOW] === LONG) this.#key[HIGH] = this.#store(id);
    this.#slots.set(this.#key, at);
    if (this.ids.length * SLOT > 0.6 * this.#slots.length) this.#grow();
    return number;
  }

  /** An id's number, or NONE. */
  find(id: string): number {
    return this.#slots[this.#slotOf(id) + NUMBER];
  }

  /** The ids to keep, sorted, and for each number here its place among them or NONE. */
  sort(keep: (number: number) => boolean): { ids: Ids; places: Uint32Array } {
    const sorted = this.ids.filter((_, number) => keep(number)).sort();
    const places = new Uint32Array(this.ids.length).fill(NONE);
    sorted.forEach((id, place) => (places[this.find(id)] = place));
    return { ids: packIds(sorted), places };
  }
}
