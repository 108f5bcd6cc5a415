// Ragged arrays: many lists of numbers in two typed arrays.
import { share, sharedArray } from './tensors.js';

/** List i is `values[offsets[i]]` up to `values[offsets[i + 1]]`. */
export type Lists = { offsets: Uint32Array; values: Uint32Array };

export function listCount(lists: Lists): number {
  return lists.offsets.length - 1;
}

export function listLength(lists: Lists, i: number): number {
  return lists.offsets[i + 1] - lists.offsets[i];
}

/** A view, not a copy. */
export function listAt(lists: Lists, i: number): Uint32Array {
  return lists.values.subarray(lists.offsets[i], lists.offsets[i + 1]);
}

/** Cuts `values` into `count` lists of one length. */
export function evenLists(values: Uint32Array, count: number): Lists {
  return { offsets: new Uint32Array(count + 1).map((_, i) => (i * values.length) / count), values };
}

/** Packs `count` lists into shared memory, asking for each once, in order. */
export function buildLists(count: number, list: (i: number) => ArrayLike<number>): Lists {
  const offsets = sharedArray(Uint32Array, count + 1);
  let values = new Uint32Array(count);
  for (let i = 0; i < count; i++) {
    const items = list(i);
    offsets[i + 1] = offsets[i] + items.length;
    if (offsets[i + 1] > values.length) {
      const grown = new Uint32Array(2 * offsets[i + 1]);
      grown.set(values);
      values = grown;
    }
    values.set(items, offsets[i]);
  }
  return { offsets, values: share(values.subarray(0, offsets[count])) };
}
