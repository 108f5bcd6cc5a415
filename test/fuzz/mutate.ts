import type { Random } from '../../dist/core/random.js';

const EDGE_NUMBERS = [
  -1,
  0,
  1,
  2,
  0.5,
  1e-30,
  3e38,
  NaN,
  Infinity,
  2 ** 31,
  2 ** 32 - 17,
  2 ** 32 - 1,
  2 ** 53,
];
const STRANGERS = [
  undefined,
  null,
  'text',
  true,
  7,
  [],
  {},
  new Int8Array(3),
  new Float32Array(0),
  new Uint32Array(1),
];

function pick<T>(random: Random, items: readonly T[]): T {
  return items[random.below(items.length)];
}

function mutateNumber(random: Random, value: number): number {
  return pick(random, random.below(2) ? EDGE_NUMBERS : [value - 1, value + 1, 2 * value, value >> 1, -value]);
}

function mutateArray(random: Random, array: Uint32Array): Uint32Array {
  const resized = random.below(4) === 0;
  const length = resized
    ? pick(random, [0, 1, array.length - 1, array.length + 1, array.length >> 1, 2 * array.length])
    : array.length;
  // On an ArrayBuffer, which the addon copies where it must keep it, and on a shared one, which it pins.
  const buffer = new (random.below(2) ? SharedArrayBuffer : ArrayBuffer)(
    Math.max(length, 0) * array.BYTES_PER_ELEMENT,
  );
  const copy: Uint32Array = new array.constructor(buffer);
  copy.set(array.subarray(0, copy.length));
  if (resized) return copy;
  if (random.below(4) === 0)
    return pick(random, [() => copy.reverse(), () => copy.fill(mutateNumber(random, copy[0]))])();
  for (let changes = 1 + random.below(3); changes > 0; changes--) {
    const at = random.below(copy.length);
    copy[at] = random.below(2) ? mutateNumber(random, copy[at]) : copy[random.below(copy.length)];
  }
  return copy;
}

/** A copy of `value` with one part made wrong, or nearly wrong. The other parts are shared with it. */
export function mutate(random: Random, value: unknown, depth = 0): unknown {
  if (depth > 0 && random.below(25) === 0) return pick(random, STRANGERS);
  if (typeof value === 'number') return mutateNumber(random, value);
  if (typeof value === 'boolean') return !value;
  if (ArrayBuffer.isView(value)) return mutateArray(random, value as Uint32Array);
  if (Array.isArray(value) && random.below(3) === 0)
    return random.below(2) ? value.slice(1) : [...value, ...value];
  const keys = typeof value === 'object' && value ? Object.keys(value) : [];
  if (keys.length === 0) return pick(random, STRANGERS);
  const key = pick(random, keys);
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: mutate(random, value[key], depth + 1),
  });
}
