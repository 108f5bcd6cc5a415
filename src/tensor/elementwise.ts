import { operation } from '../engine/addon.js';
import type { Activation } from './gemm.js';
import { allocate } from './buffers.js';
import { sizeOf } from './storage.js';

export const MAX_RANK = 6;

type Curve = Exclude<Activation, 'none'>;
type Unary = Curve | 'copy' | 'negate' | 'exp' | 'log' | 'sqrt' | 'rsqrt' | 'step';
type Binary = 'add' | 'subtract' | 'multiply' | 'divide' | 'maximum' | 'minimum';

/** A slope is a times the activation's derivative, given its output b. */
export type Formula = Unary | Binary | `${Curve}Slope`;

/** The value at (i, j, ...) is `values[start + i * strides[0] + j * strides[1] + ...]`. */
export interface Strided {
  values: Float32Array;
  strides: number[];
  start?: number;
}

const elementwise = operation<{
  formula: Formula;
  layout: Uint32Array;
  a: Float32Array;
  b: Float32Array;
  out: Float32Array;
}>('elementwise');

const layout = new Uint32Array(MAX_RANK + 3 * (MAX_RANK + 1));

/** Row-major strides for reading `shape` as an array of `rank` axes, repeating along those that it lacks. */
export function stridesOf(shape: number[], rank: number = shape.length): number[] {
  const strides = new Array<number>(rank).fill(0);
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]) {
    if (shape[axis] > 1) strides[rank - shape.length + axis] = stride;
  }
  return strides;
}

function describe(which: number, { strides, start = 0 }: Strided): void {
  const end = MAX_RANK + which * (MAX_RANK + 1) + MAX_RANK;
  for (let axis = 0; axis < strides.length; axis++) layout[end - strides.length + axis] = strides[axis];
  layout[end] = start;
}

export function computeInto(
  out: Strided,
  formula: Formula,
  shape: number[],
  a: Strided,
  b: Strided = a,
): void {
  for (let axis = 1; axis <= MAX_RANK; axis++) layout[MAX_RANK - axis] = shape.at(-axis) ?? 1;
  describe(0, a);
  describe(1, b);
  describe(2, out);
  elementwise({ formula, layout, a: a.values, b: b.values, out: out.values });
}

export function compute(formula: Formula, shape: number[], a: Strided, b?: Strided): Float32Array {
  const values = allocate(sizeOf(shape));
  computeInto({ values, strides: stridesOf(shape) }, formula, shape, a, b);
  return values;
}
