// A quick check that a GPU computes what the CPU does.
import { beamSearch } from '../engine/beam-search.js';
import type { Device } from '../engine/device.js';
import { Graph } from '../engine/graph.js';
import { aggregateHyperedges } from '../engine/hyperedges.js';
import { Random } from '../core/random.js';
import { cosineTopN } from '../engine/top-n.js';
import { transeScores } from '../engine/transe.js';

const [NODES, DIM, EDGES] = [200, 36, 2000];
const TOLERANCE = 1e-3;

/** The names of the paths whose results differ between the devices. */
export function parityFailures(): string[] {
  const random = new Random(1);
  const floats = (rows: number): Float32Array =>
    Float32Array.from({ length: rows * DIM }, () => random.normal());
  const ids = (length: number): Uint32Array => Uint32Array.from({ length }, () => random.below(NODES));
  const embeddings = { dim: DIM, nodes: floats(NODES), relations: floats(1) };
  const [queries, starts] = [floats(4), ids(4)];
  const graph = Graph.fromEdges({ nodes: NODES, heads: ids(EDGES), tails: ids(EDGES) });
  const hyperedges = { offsets: Uint32Array.of(0, 5, 40), values: ids(40) };

  const paths: Record<string, (device: Device) => Float32Array> = {
    'TransE scoring': (device) => transeScores({ embeddings, heads: starts, device }),
    'cosine top-N': (device) =>
      cosineTopN({ vectors: embeddings.nodes, queries, dim: DIM, n: 20, device }).scores,
    'hyperedge aggregation': (device) =>
      aggregateHyperedges({ vertices: embeddings.nodes, dim: DIM, hyperedges, heads: 4, device }),
    'beam search': (device) =>
      beamSearch(graph, { starts, widths: [4, 2], scorer: embeddings, device }).scores,
  };
  return Object.keys(paths).filter((name) => {
    const [cpu, cuda] = [paths[name]('cpu'), paths[name]('cuda')];
    return cpu.length !== cuda.length || !cpu.every((value, i) => Math.abs(value - cuda[i]) <= TOLERANCE);
  });
}
