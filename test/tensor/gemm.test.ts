import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { gemm, type Product } from '../../dist/tensor/gemm.js';
import { plainGemm } from '../oracles/gemm.js';
import { assertClose, AWKWARD_SIZES, normals, onEachSimdLevel } from '../support/numbers.js';

type Sizes = Omit<Product, 'a' | 'b' | 'out'>;

function productOf(sizes: Sizes): Product {
  const { rows, depth, cols } = sizes;
  const out = new Float32Array(rows * cols).fill(NaN);
  return {
    a: normals(rows * depth, 1),
    b: normals(depth * cols, 2, 0.2),
    bias: normals(cols, 3),
    out,
    ...sizes,
  };
}

function assertMatchesOracle(sizes: Sizes) {
  const product = productOf(sizes);
  gemm(product);
  assertClose(product.out, plainGemm(product));
}

test('awkward sizes match the oracle', () =>
  onEachSimdLevel(() => {
    for (const rows of AWKWARD_SIZES) {
      for (const depth of [0, ...AWKWARD_SIZES]) {
        for (const cols of AWKWARD_SIZES.filter((cols) => rows * depth * cols < 1e6)) {
          assertMatchesOracle({ rows, depth, cols });
        }
      }
    }
  }));

test('so does every tile shape, transposition and activation', () => {
  const sizes = fc.record({
    rows: fc.nat(20),
    depth: fc.constantFrom(1, 16, 24, 257),
    cols: fc.oneof(fc.constant(1), fc.nat(130)),
    transposeA: fc.boolean(),
    transposeB: fc.boolean(),
    activation: fc.constantFrom('none', 'relu', 'elu', 'sigmoid', 'tanh'),
  });
  return onEachSimdLevel(() => fc.assert(fc.property(sizes, assertMatchesOracle), { seed: 1, numRuns: 120 }));
});

test('a row is the same bytes alone or among others, on any number of threads', () =>
  onEachSimdLevel(() => {
    const [depth, cols] = [600, 100];
    const whole = productOf({ rows: 131, depth, cols, activation: 'elu' });
    gemm({ ...whole, threads: 3 });
    for (const [first, rows] of [
      [0, 131],
      [77, 1],
      [5, 14],
    ]) {
      const out = new Float32Array(rows * cols);
      gemm({ ...whole, a: whole.a.subarray(first * depth, (first + rows) * depth), rows, out, threads: 1 });
      assertClose(out, whole.out.subarray(first * cols, (first + rows) * cols), 0);
    }
  }));

test('sizes that do not fit the arrays are refused, however large', () => {
  const product = productOf({ rows: 2, depth: 3, cols: 4 });
  assert.throws(() => gemm({ ...product, depth: 4 }), /for a but/);
  const empty = new Float32Array();
  const wrapping = {
    a: empty,
    b: empty,
    out: empty,
    batch: 2 ** 22,
    rows: 2 ** 21,
    depth: 2 ** 21,
    cols: 2 ** 21,
  };
  assert.throws(() => gemm(wrapping), /for a but/);
});

test.run();
