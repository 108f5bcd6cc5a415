import { operation } from '../engine/addon.js';

export type Activation = 'none' | 'relu' | 'elu' | 'sigmoid' | 'tanh';

export interface Product {
  /** (rows, depth), row-major; (depth, rows) with `transposeA`. */
  a: Float32Array;
  /** (depth, cols); (cols, depth) with `transposeB`. */
  b: Float32Array;
  /** (rows, cols) */
  out: Float32Array;
  rows: number;
  depth: number;
  cols: number;
  /** How many products lie one after another in each array; 1 by default. */
  batch?: number;
  transposeA?: boolean;
  transposeB?: boolean;
  /** One value for each column. */
  bias?: Float32Array;
  activation?: Activation;
}

/** out = activation(a b + bias). A row of the result does not depend on the rows beside it. */
export const gemm = operation<Product>('gemm');
