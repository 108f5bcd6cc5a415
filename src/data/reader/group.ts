import type { Lists } from '../../core/ragged.js';
import { NONE } from '../../core/tensors.js';

/** For each key below `bound`, the rows that have it, in order. Rows whose key is NONE are left out. */
export function groupRows(keys: Uint32Array, bound: number): Lists {
  const offsets = new Uint32Array(bound + 1);
  for (let row = 0; row < keys.length; row++) if (keys[row] !== NONE) offsets[keys[row] + 1]++;
  for (let key = 0; key < bound; key++) offsets[key + 1] += offsets[key];
  const values = new Uint32Array(offsets[bound]);
  const next = offsets.slice();
  for (let row = 0; row < keys.length; row++) if (keys[row] !== NONE) values[next[keys[row]]++] = row;
  return { offsets, values };
}

/** Replaces each number with its place, in place. */
export function renumber(numbers: Uint32Array, places: Uint32Array): Uint32Array {
  for (let i = 0; i < numbers.length; i++) numbers[i] = places[numbers[i]];
  return numbers;
}
