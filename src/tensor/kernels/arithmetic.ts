import { operation } from '../../engine/addon.js';
import { gemm } from '../gemm.js';
import { allocate } from '../buffers.js';
import { compute, type Formula } from '../elementwise.js';
import { sizeOf, valuesOf } from '../storage.js';
import { tf } from '../tfjs.js';
import { strided, type Inputs, type Kernel, type Output, type Values } from './kernel.js';

const reduce = operation<{
  reduction: string;
  x: Float32Array;
  count: number;
  inner: number;
  out: Float32Array;
}>('reduce');

const softmaxRows = operation<{ logits: Float32Array; cols: number; out: Float32Array }>('softmaxRows');

function unary(formula: Formula): Kernel {
  return ({ x }) => ({ values: compute(formula, x.shape, strided(x)), shape: x.shape });
}

function binary(formula: Formula, left = 'a', right = 'b'): Kernel {
  return ({ [left]: a, [right]: b }) => {
    const shape = tf.backend_util.assertAndGetBroadcastShape(a.shape, b.shape);
    return { values: compute(formula, shape, strided(a, shape.length), strided(b, shape.length)), shape };
  };
}

function reduction(kind: 'sum' | 'mean' | 'max'): Kernel {
  return ({ x }, attrs: tf.SumAttrs & Partial<tf.MaxAttrs>) => {
    const axes = tf.util.parseAxisParam(attrs.reductionIndices ?? attrs.axis, x.shape);
    const kept = x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
    const shape = attrs.keepDims ? kept : x.shape.filter((_, axis) => !axes.includes(axis));
    const reduced = axes.filter((axis) => x.shape[axis] > 1);
    const [first, end] = reduced.length > 0 ? [Math.min(...reduced), Math.max(...reduced) + 1] : [0, 0];
    if (sizeOf(kept.slice(first, end)) > 1) return undefined;
    const values = allocate(sizeOf(shape));
    const [count, inner] = [sizeOf(x.shape.slice(first, end)), sizeOf(x.shape.slice(end))];
    reduce({ reduction: kind, x: valuesOf(x), count, inner, out: values });
    return { values, shape };
  };
}

function softmax({ logits }: Inputs): Values {
  const { shape } = logits;
  const values = allocate(sizeOf(shape));
  softmaxRows({ logits: valuesOf(logits), cols: shape[shape.length - 1], out: values });
  return { values, shape };
}

function matMul({ a, b }: Inputs, { transposeA, transposeB }: tf.BatchMatMulAttrs): Output {
  const outer = a.shape.slice(0, -2);
  const [a0, a1] = a.shape.slice(-2);
  const [rows, depth] = transposeA ? [a1, a0] : [a0, a1];
  const cols = b.shape[b.shape.length - (transposeB ? 2 : 1)];
  const batch = sizeOf(outer);
  const shared = b.shape.length === 2 && !transposeA;
  if (!shared && !tf.util.arraysEqual(outer, b.shape.slice(0, -2))) return undefined;
  const out = allocate(batch * rows * cols);
  gemm({
    a: valuesOf(a),
    b: valuesOf(b),
    out,
    batch: shared ? 1 : batch,
    rows: shared ? batch * rows : rows,
    depth,
    cols,
    transposeA,
    transposeB,
  });
  return { values: out, shape: [...outer, rows, cols] };
}

export const ARITHMETIC: Record<string, Kernel> = {
  Neg: unary('negate'),
  Exp: unary('exp'),
  Log: unary('log'),
  Sqrt: unary('sqrt'),
  Rsqrt: unary('rsqrt'),
  Relu: unary('relu'),
  Elu: unary('elu'),
  Sigmoid: unary('sigmoid'),
  Tanh: unary('tanh'),
  Step: (inputs, attrs: tf.StepAttrs) =>
    attrs.alpha === 0 ? unary('step')(inputs, attrs as never) : undefined,
  Square: binary('multiply', 'x', 'x'),
  EluGrad: binary('eluSlope', 'dy', 'y'),
  Add: binary('add'),
  Sub: binary('subtract'),
  Multiply: binary('multiply'),
  RealDiv: binary('divide'),
  Maximum: binary('maximum'),
  Minimum: binary('minimum'),
  Sum: reduction('sum'),
  Mean: reduction('mean'),
  Max: reduction('max'),
  Softmax: softmax,
  BatchMatMul: matMul,
};
