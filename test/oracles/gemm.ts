import type { Activation, Product } from '../../dist/tensor/gemm.js';

const ACTIVATIONS: Record<Activation, (x: number) => number> = {
  none: (x) => x,
  relu: (x) => Math.max(x, 0),
  elu: (x) => (x > 0 ? x : Math.expm1(x)),
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  tanh: Math.tanh,
};

export function plainGemm(product: Omit<Product, 'out' | 'batch'>): Float32Array {
  const { a, b, rows, depth, cols, transposeA, transposeB, bias, activation = 'none' } = product;
  const out = new Float32Array(rows * cols);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) {
      let sum = bias?.[j] ?? 0;
      for (let k = 0; k < depth; k++) {
        sum += a[transposeA ? k * rows + i : i * depth + k] * b[transposeB ? j * depth + k : k * cols + j];
      }
      out[i * cols + j] = ACTIVATIONS[activation](sum);
    }
  }
  return out;
}
