// kgtrail/engine beside its peers, and against what the machine can do.
import { join } from 'node:path';
import { gemm } from '../../dist/tensor/gemm.js';
import { Graph, trainTransE } from '../../dist/engine/index.js';
import { computeInto } from '../../dist/tensor/elementwise.js';
import { assertClose } from '../../test/support/numbers.js';
import { scratchFolder } from '../../test/support/scratch.js';
import { runPeer } from './peer.js';
import type { Baseline, Measurement, Sheet } from './results.js';
import { time, type Timing } from './timing.js';
import {
  aggregation,
  DIM,
  edgesOf,
  floats,
  scoring,
  search,
  topN,
  type Place,
  type Workload,
} from './workloads.js';

type Rates = { flops: number; bytes: number };

export const ENGINE_WORK = {
  top250: 'Top 250 of 20,000 vectors',
  top10: 'Top 10 of 20,000 vectors',
  million: 'Top 250 of 1,000,000 vectors',
  triples: 'TransE scores of triples',
  rows: 'TransE scores against all nodes',
  pooling: 'Hyperedges without attention',
  attention: 'Hyperedges with 8 heads',
};

/** Shrinks a size for a smoke run. */
export function sized({ settings }: Sheet, size: number): number {
  return settings.smoke ? Math.ceil(Math.sqrt(size)) : size;
}

async function onAllAndOne(sheet: Sheet, run: (place: Place) => unknown): Promise<Measurement> {
  const timing = await time(() => run({}), sheet.patience);
  return { timing, narrowSeconds: (await time(() => run({ threads: 1 }), sheet.patience)).median };
}

/** The best that our own kernels get from all cores: a square product, and a copy far larger than the caches. */
async function measureRates(sheet: Sheet): Promise<Rates> {
  const [side, length] = [sized(sheet, 1536), sized(sheet, 2 ** 26)];
  const [a, b, out] = ['a', 'b', 'out'].map((key) => floats(side ** 2, key));
  const [from, to] = [1, 0].map((value) => ({ values: new Float32Array(length).fill(value), strides: [1] }));
  const [flops, bytes] = [2 * side ** 3, 2 * from.values.byteLength];
  const product = await sheet.row('The machine: GEMM', async () => ({
    ...(await onAllAndOne(sheet, (place) =>
      gemm({ a, b, out, rows: side, depth: side, cols: side, ...place }),
    )),
    amount: [flops / 1e9, 'GFLOP'],
  }));
  const copy = await sheet.row('The machine: memory read and written', async () => ({
    timing: await time(() => computeInto(to, 'copy', [length], from), sheet.patience),
    amount: [bytes / 1e9, 'GB'],
  }));
  return { flops: flops / (product.timing?.median ?? NaN), bytes: bytes / (copy.timing?.median ?? NaN) };
}

/** Holds the fast result to the oracle's and the peer's. The peer is the baseline, where there is one. */
async function checkedBaseline(
  { settings: { python }, patience }: Sheet,
  workload: Workload,
): Promise<Baseline> {
  const { amount, run, plain, peer } = workload;
  const [fast, expected] = [run({}), plain.run()];
  if (expected.length === 0) throw new Error('The oracle gave nothing to compare with.');
  assertClose(fast.subarray(0, expected.length), expected);
  if (python && peer) {
    const { result, baseline } = await runPeer(peer, { python, device: 'cpu', patience });
    assertClose(fast, result);
    return baseline;
  }
  const { median } = await time(plain.run, patience);
  return { name: 'plain TypeScript', kind: 'oracle', seconds: (median * amount[0]) / plain.count };
}

function shareOf({ flops, bytes }: Workload, { median }: Timing, rates: Rates): Measurement['share'] {
  if (flops) return { of: 'GEMM', value: flops / median / rates.flops };
  return bytes ? { of: 'memory', value: bytes / median / rates.bytes } : undefined;
}

async function measureAll(
  sheet: Sheet,
  workloads: Record<string, () => Workload>,
  rates?: Rates,
): Promise<void> {
  for (const [work, make] of Object.entries(workloads)) {
    await sheet.row(work, async () => {
      const workload = make();
      const baseline = await checkedBaseline(sheet, workload);
      const measured = await onAllAndOne(sheet, workload.run);
      const share = rates && shareOf(workload, measured.timing, rates);
      return { ...measured, amount: workload.amount, baseline, share };
    });
  }
}

export async function measureTopN(sheet: Sheet): Promise<void> {
  sheet.result.about = `exact cosine top-N over vectors of ${DIM} floats`;
  const small = { vectors: sized(sheet, 20_000), queries: sized(sheet, 3000) };
  const workloads = {
    [ENGINE_WORK.top250]: () => topN({ ...small, n: 250 }),
    [ENGINE_WORK.top10]: () => topN({ ...small, n: 10 }),
    [ENGINE_WORK.million]: () => topN({ vectors: sized(sheet, 1e6), queries: sized(sheet, 512), n: 250 }),
  };
  await measureAll(sheet, workloads, await measureRates(sheet));
}

export async function measureKernels(sheet: Sheet): Promise<void> {
  const [nodes, triples, heads] = [20_000, 500_000, 500].map((size) => sized(sheet, size));
  sheet.result.about = `${nodes.toLocaleString('en')} nodes, of ${DIM} floats for TransE and 64 for hyperedges`;
  const workloads = {
    [ENGINE_WORK.triples]: () => scoring({ nodes, triples }, 'dot'),
    [`${ENGINE_WORK.triples}, L2`]: () => scoring({ nodes, triples }, 'l2'),
    [ENGINE_WORK.rows]: () => scoring({ nodes, heads }, 'dot'),
    [`${ENGINE_WORK.rows}, L2`]: () => scoring({ nodes, heads }, 'l2'),
    [ENGINE_WORK.pooling]: () => aggregation(nodes, 0),
    [ENGINE_WORK.attention]: () => aggregation(nodes, 8),
  };
  await measureAll(sheet, workloads, await measureRates(sheet));
}

export async function measureGraph(sheet: Sheet): Promise<void> {
  const nodes = sized(sheet, 100_000);
  const edges = edgesOf(nodes);
  const amount: Measurement['amount'] = [edges.heads.length, 'edges'];
  sheet.result.about = `${nodes.toLocaleString('en')} nodes with 20 edges each on average, by a power law`;
  const [graph, file] = [Graph.fromEdges(edges), join(scratchFolder(), 'bench.graph')];
  await sheet.row('Graph.fromEdges', async () => ({
    ...(await onAllAndOne(sheet, (place) => Graph.fromEdges({ ...edges, ...place }))),
    amount,
  }));
  await sheet.row('Graph.save', async () => ({
    timing: await time(() => graph.save(file), sheet.patience),
    amount,
  }));
  await sheet.row('Graph.load', async () => ({
    timing: await time(() => Graph.load(file), sheet.patience),
    amount,
  }));
  await sheet.row('trainTransE, one epoch', async () => ({
    ...(await onAllAndOne(sheet, (place) =>
      trainTransE(graph, { dim: DIM, epochs: 1, triplesPerEpoch: 5 * nodes, ...place }),
    )),
    amount: [5 * nodes, 'triples'],
  }));
  await measureAll(sheet, {
    'Beam search (25, 5, 1) by edge weights': () => search({ nodes, starts: sized(sheet, 4000) }, 'weights'),
    'Beam search (25, 5, 1) by TransE': () => search({ nodes, starts: sized(sheet, 500) }, 'transe'),
  });
}
