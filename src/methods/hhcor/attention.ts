// The addon's hyperedge aggregation, on the tape.
import { aggregateInto, differentiateInto, type Hypergraph } from '../../engine/hyperedges.js';
import { listAt, listCount, listLength } from '../../core/ragged.js';
import { fused, MASKED, tf } from '../../tensor/index.js';
import type { Part } from './hypergraph.js';

/** Pads every hyperedge to the longest. */
function stockAggregate(
  [vertices, queries, keys]: tf.Tensor[],
  { members, weights }: Part,
  heads: number,
): tf.Tensor {
  const [count, dim] = [listCount(members), vertices.shape[1] as number];
  const size = Math.max(1, ...Array.from({ length: count }, (_, edge) => listLength(members, edge)));
  const ids = new Int32Array(count * size);
  const padded = new Float32Array(count * size);
  const mask = new Float32Array(count * size).fill(MASKED);
  for (let edge = 0; edge < count; edge++) {
    ids.set(listAt(members, edge), edge * size);
    padded.set(weights.subarray(members.offsets[edge], members.offsets[edge + 1]), edge * size);
    mask.fill(0, edge * size, edge * size + listLength(members, edge));
  }
  const byHead = (table: tf.Tensor): tf.Tensor => {
    const rows = tf.gather(table, tf.tensor1d(ids, 'int32'));
    return tf.transpose(tf.reshape(rows, [count, size, heads, dim / heads]), [0, 2, 1, 3]);
  };
  const logits = tf.mul(tf.matMul(byHead(queries), byHead(keys), false, true), (dim / heads) ** -0.5);
  const attention = tf.softmax(tf.add(logits, tf.tensor(mask, [count, 1, 1, size])));
  const attended = tf.matMul(attention, byHead(vertices));
  return tf.reshape(tf.sum(tf.mul(attended, tf.tensor(padded, [count, 1, size, 1])), 2), [count, dim]);
}

/** From vertices, queries and keys, each (rows, dim), to (hyperedges, dim). The part's members are rows. */
export function attendAndSum(tables: tf.Tensor[], part: Part, heads: number): tf.Tensor {
  const dim = tables[0].shape[1] as number;
  const graphOf = ([vertices, queries, keys]: Float32Array[]): Hypergraph => ({
    vertices,
    queries,
    keys,
    dim,
    heads,
    hyperedges: part.members,
    weights: part.weights,
  });
  return fused(tables, {
    shape: [listCount(part.members), dim],
    forward: ({ inputs, output }) => aggregateInto({ ...graphOf(inputs), out: output }),
    backward({ inputs, dOutput, dInputs: [vertices, queries, keys] }) {
      const out = { vertices, queries, keys, weights: new Float32Array(part.weights.length) };
      differentiateInto({ ...graphOf(inputs), upstream: dOutput, out });
    },
    stock: (...inputs) => stockAggregate(inputs, part, heads),
  });
}
