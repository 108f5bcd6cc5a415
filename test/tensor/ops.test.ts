import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { buildLists } from '../../dist/core/ragged.js';
import { Random } from '../../dist/core/random.js';
import {
  crossEntropy,
  dense,
  dropout,
  evaluate,
  poolRows,
  segmentLogSoftmax,
  segmentSum,
  tf,
} from '../../dist/tensor/index.js';
import { assertGradients, assertMatchesStock, normalTensor, type Op } from '../support/gradients.js';
import { assertClose, AWKWARD_SIZES, normals, onEachSimdLevel } from '../support/numbers.js';

const listsOf = (lists: number[][]) => buildLists(lists.length, (i) => lists[i]);

async function check(op: Op, inputs: tf.Tensor[]) {
  await onEachSimdLevel(() => assertMatchesStock(op, inputs));
  assertGradients(op, inputs, 2e-2);
}

test('a dense layer, with each activation', async () => {
  for (const activation of ['none', 'relu', 'elu', 'sigmoid', 'tanh'] as const) {
    const inputs = [normalTensor([2, 2, 5], 1), normalTensor([5, 33], 2), normalTensor([33], 3)];
    await check((x, weight, bias) => dense(x, weight, bias, activation), inputs);
  }
  await check((x, weight) => dense(x, weight), [normalTensor([1, 33], 1), normalTensor([33, 1], 2)]);
});

test('segment ops, with empty segments and long ones', async () => {
  const offsets = Uint32Array.of(0, 0, 1, 34, 34, 1059);
  await check((x) => segmentLogSoftmax(x, offsets), [normalTensor([1059], 1)]);
  await check((x) => segmentSum(x, offsets), [normalTensor([1059, 3], 1)]);
  assertClose(
    evaluate(() => segmentLogSoftmax(tf.tensor([900, 900, -900]), Uint32Array.of(0, 2, 3))),
    [-Math.LN2, -Math.LN2, 0],
  );
});

test('cross-entropy over every course, with weighted targets', async () => {
  for (const cols of AWKWARD_SIZES) {
    const choices = {
      targets: listsOf([[0], [], [cols - 1, 0, 0]]),
      weights: Float32Array.of(1, -2, 0.5, 0.25),
      history: listsOf([[0, cols >> 1], [], [cols >> 2]]),
      logProbabilities: normals(cols, 2),
    };
    await check((logits) => crossEntropy(logits, choices), [normalTensor([3, cols], 1)]);
  }
});

test('a sampled softmax is corrected, and leaves out the history and copies of the target', () => {
  const losses = evaluate(() =>
    crossEntropy(tf.zeros([2, 4]), {
      courses: Uint32Array.of(70, 80, 70, 90),
      logProbabilities: Float32Array.of(1 / 2, 1 / 4, 1 / 2, 1 / 8).map(Math.log),
      targets: Uint32Array.of(70, 80),
      history: listsOf([[90, 5], []]),
    }),
  );
  assertClose(losses, [-Math.log(2 / (2 + 4)), -Math.log(4 / (2 + 4 + 2 + 8))]);
});

test('a target that is not in the sample is refused', () => {
  const choices = { courses: Uint32Array.of(1, 2), targets: Uint32Array.of(3) };
  assert.throws(() => crossEntropy(tf.zeros([1, 2]), choices), /targets/);
});

test('dropout keeps the mean, and its mask follows the stream alone', async () => {
  const draw = (step: number) => evaluate(() => dropout(tf.ones([10_001]), 0.25, new Random(1, step)));
  const mask = draw(0);
  assertClose([...new Set(mask)].sort(), [0, 4 / 3]);
  assertClose([mask.reduce((a, b) => a + b) / mask.length], [1], 0.02);
  assertClose([draw(1).filter((value, i) => value === mask[i]).length / mask.length], [0.625], 0.02);
  await onEachSimdLevel(() => assertClose(draw(0), mask, 0));
});

test('pooling the rows of a tensor, with an empty bag and an unused row', async () => {
  const bags = listsOf([[2, 0, 2], [], [3]]);
  await check((x) => poolRows(x, bags, normals(4, 2)), [normalTensor([4, 33], 1)]);
});

test.run();
