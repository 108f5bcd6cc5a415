import * as assert from 'uvu/assert';
import { Random } from '../../dist/core/random.js';
import { SIMD_LEVELS, simd, type SimdLevel } from '../../dist/engine/addon.js';

export const AWKWARD_SIZES = [1, 33, 1025];

export function normals(length: number, seed: number, scale = 1): Float32Array {
  const random = new Random(seed);
  return Float32Array.from({ length }, () => scale * random.normal());
}

/** Within `tolerance`, which is relative for values above 1. */
export function assertClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-4): void {
  assert.is(actual.length, expected.length, 'lengths differ');
  for (let i = 0; i < expected.length; i++) {
    const error = Math.abs(actual[i] - expected[i]) / Math.max(1, Math.abs(expected[i]));
    if (actual[i] !== expected[i] && !(error <= tolerance)) {
      assert.unreachable(`[${i}] is ${actual[i]}, not ${expected[i]}`);
    }
  }
}

/** Runs `check` on each instruction set that this machine has. */
export async function onEachSimdLevel(check: (level: SimdLevel) => unknown): Promise<void> {
  const { detected } = simd({});
  try {
    for (const limit of SIMD_LEVELS.slice(0, SIMD_LEVELS.indexOf(detected) + 1)) {
      await check(simd({ limit }).active);
    }
  } finally {
    simd({ limit: detected });
  }
}
