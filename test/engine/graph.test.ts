import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { beamSearch, Graph } from '../../dist/engine/index.js';
import { writeTensorFile } from '../../dist/core/safetensors.js';
import { scratchFolder } from '../support/scratch.js';

const ENGINE = new URL('../../dist/engine/index.js', import.meta.url).href;
const folder = scratchFolder();
const edges = {
  heads: Uint32Array.of(2, 0, 0, 0),
  tails: Uint32Array.of(0, 3, 1, 2),
  relations: Uint32Array.of(4, 0, 1, 0),
  weights: Float32Array.of(1, 2, 2, 5),
};
const graph = Graph.fromEdges(edges);

test('counts what it was given, and puts heavy edges first', async () => {
  assert.equal([graph.nodes, graph.edges, graph.relations], [4, 4, 5]);
  assert.equal([...graph.share().offsets], [0, 3, 3, 4, 4]);
  assert.equal([...graph.share().tails], [2, 1, 3, 0]);
  assert.equal((await Graph.fromEdgesAsync(edges)).share(), graph.share());
  assert.is(Graph.fromEdges({ heads: new Uint32Array(), tails: new Uint32Array() }).nodes, 0);
});

test('saves and loads, with weights or without', async () => {
  for (const saved of [graph, Graph.fromEdges({ ...edges, nodes: 9, weights: undefined })]) {
    await saved.save(join(folder, 'graph'));
    assert.equal((await Graph.load(join(folder, 'graph'))).share(), saved.share());
  }
});

test('refuses a file whose edges lead outside it', async () => {
  const tensors = { ...graph.share(), tails: Uint32Array.of(0, 1, 2, 4) };
  await writeTensorFile(join(folder, 'bad'), { kind: 'graph', version: 1 }, { metadata: {}, tensors });
  assert.match(await Graph.load(join(folder, 'bad')).catch((error) => error.message), /is damaged/);
});

test('is searched in a worker thread, on the same memory', async () => {
  const options = { starts: Uint32Array.of(2), widths: [1, 2] };
  const code = `
    const { parentPort, workerData: { shared, options } } = require('node:worker_threads');
    import('${ENGINE}').then(({ Graph, beamSearch }) => {
      const graph = Graph.open(shared);
      parentPort.postMessage([beamSearch(graph, options), graph.share().tails.buffer]);
    });`;
  const worker = new Worker(code, {
    eval: true,
    execArgv: [],
    workerData: { shared: graph.share(), options },
  });
  const [[paths, buffer]] = await once(worker, 'message');
  assert.equal(paths, beamSearch(graph, options));
  assert.instance(buffer, SharedArrayBuffer);
});

test('refuses bad edges', () => {
  const refused = (change: object, message: RegExp) =>
    assert.throws(() => Graph.fromEdges({ ...edges, ...change }), message);
  refused({ nodes: 3 }, /values below 3 for tails/);
  refused({ heads: [2, 0, 0, 0] }, /a Uint32Array for heads/);
  refused({ relations: Uint32Array.of(0) }, /4 values for relations/);
  refused({ weights: edges.weights.with(1, NaN) }, /finite numbers for weights/);
  refused({ directed: false }, /no option "directed"/);
});

test('the engine loads no package', () => {
  const hook = `export function resolve(name, context, next) {
    if (!/^(node:|file:|\\.)/.test(name)) throw new Error(name);
    return next(name, context);
  }`;
  const code = `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    console.log(typeof (await import('${ENGINE}')).beamSearch);`;
  assert.is(
    execFileSync(process.execPath, ['--input-type=module', '-e', code], { encoding: 'utf8' }),
    'function\n',
  );
});

test.run();
