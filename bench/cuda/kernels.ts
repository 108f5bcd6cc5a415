// The engine's kernels, in batches large enough to fill a GPU.
import { aggregateHyperedges, hyperedgeGradients } from '../../dist/engine/index.js';
import { assertClose } from '../../test/support/numbers.js';
import { ENGINE_WORK, sized } from '../speed/engine.js';
import type { Sheet } from '../speed/results.js';
import { aggregation, floats, hyperedgePeer, hypergraphOf, scoring, topN } from '../speed/workloads.js';
import type { Contest } from './contest.js';

type Kernel = Omit<Contest<Float32Array>, 'compare'>;

/** Every gradient is computed and brought to the host; those of the vertices are compared. */
function training(count: number, heads: number): Kernel {
  const graph = hypergraphOf(count, heads);
  if (heads > 0)
    [graph.queries, graph.keys] = ['queries', 'keys'].map((key) => floats(graph.vertices.length, key));
  const upstream = floats(count * graph.dim, 'upstream');
  return {
    amount: [count, 'hyperedges'],
    run(place) {
      aggregateHyperedges({ ...graph, ...place });
      return hyperedgeGradients({ ...graph, ...place }, upstream).vertices;
    },
    peer: hyperedgePeer(graph, upstream),
  };
}

export function kernelContests(sheet: Sheet): [string, () => Contest<Float32Array>][] {
  const [nodes, hyperedges] = [sized(sheet, 20_000), sized(sheet, 100_000)];
  const top = (vectors: number, queries: number, n: number): Kernel =>
    topN({ vectors: sized(sheet, vectors), queries: sized(sheet, queries), n }, 'cosine_top_n_torch');
  const kernels: Record<string, () => Kernel> = {
    [ENGINE_WORK.triples]: () => scoring({ nodes, triples: sized(sheet, 8e6) }, 'dot'),
    [ENGINE_WORK.rows]: () => scoring({ nodes, heads: sized(sheet, 2048) }, 'dot'),
    [ENGINE_WORK.top250]: () => top(20_000, 16_384, 250),
    [ENGINE_WORK.top10]: () => top(20_000, 16_384, 10),
    [ENGINE_WORK.million]: () => top(1e6, 4096, 250),
    [ENGINE_WORK.pooling]: () => aggregation(hyperedges, 0),
    [ENGINE_WORK.attention]: () => aggregation(hyperedges, 8),
    [`${ENGINE_WORK.pooling}, forward and backward`]: () => training(hyperedges, 0),
    [`${ENGINE_WORK.attention}, forward and backward`]: () => training(hyperedges, 8),
  };
  return Object.entries(kernels).map(([work, make]) => [work, () => ({ ...make(), compare: assertClose })]);
}
