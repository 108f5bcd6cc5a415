import { listCount, type Lists } from '../core/ragged.js';
import { poolBags, spreadBags } from './bags.js';
import { fused } from './fused.js';
import { segmentSum } from './segments.js';
import { tf } from './tfjs.js';

/** As `Table.pool`, but of a tensor on the tape: from (rows, dim) to (bags, dim). */
export function poolRows(x: tf.Tensor, bags: Lists, weights: Float32Array): tf.Tensor {
  const [, dim] = x.shape;
  return fused([x], {
    shape: [listCount(bags), dim],
    forward: ({ inputs: [table], output }) => poolBags({ table, dim, bags, weights, out: output }),
    backward: ({ dOutput, dInputs: [out] }) => spreadBags({ bags, weights, vectors: dOutput, dim, out }),
    stock() {
      const rows = tf.gather(x, tf.tensor1d(new Int32Array(bags.values), 'int32'));
      return segmentSum(tf.mul(rows, tf.tensor2d(weights, [weights.length, 1])), bags.offsets);
    },
  });
}
