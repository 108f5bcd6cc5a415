// Sizes and allocates the arrays that the addon fills in place.
import { reject } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { whole } from '../core/options.js';
import { sharedArray } from '../core/tensors.js';

const MAX_RESULTS = 2 ** 30;
const DIM = whole(1, 2 ** 16);

/** An asynchronous call can write only to shared memory. */
export type Form = 'sync' | 'async';

export function resultArray(kind: Float32ArrayConstructor, length: number, form: Form): Float32Array;
export function resultArray(kind: Uint32ArrayConstructor, length: number, form: Form): Uint32Array;
export function resultArray(
  kind: Float32ArrayConstructor | Uint32ArrayConstructor,
  length: number,
  form: Form,
): Float32Array | Uint32Array {
  if (length > MAX_RESULTS) {
    throw new InputError(
      `One call gives at most ${MAX_RESULTS} results, not ${length}. Split it into batches.`,
    );
  }
  if (form === 'async') return sharedArray<Float32Array | Uint32Array>(kind, length);
  // Clearing the memory would take longer than some kernels do, and each of them writes every entry.
  return new kind(Buffer.allocUnsafeSlow(length * kind.BYTES_PER_ELEMENT).buffer);
}

export function rowCount(name: string, matrix: Float32Array, dim: number): number {
  if (!(matrix instanceof Float32Array)) reject(name, 'a Float32Array', matrix);
  const rows = matrix.length / DIM.check('dim', dim);
  return Number.isInteger(rows) ? rows : reject(name, `rows of ${dim} values`, matrix.length);
}
