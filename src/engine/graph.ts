import { operation, type Handle, type Threads } from './addon.js';
import { checkFields, checkRecord, reject } from '../core/checks.js';
import { buildCsr, type Csr, type Edges } from './csr.js';
import { InputError } from '../core/errors.js';
import { damaged, readTensorFile, writeTensorFile, type FileFormat } from '../core/safetensors.js';
import { share } from '../core/tensors.js';

export interface EdgeList extends Threads {
  /** How many there are. By default, one more than the highest that an edge names. */
  nodes?: number;
  /** Edge i leads from `heads[i]` to `tails[i]`. */
  heads: Uint32Array;
  tails: Uint32Array;
  /** Each below 65,536. By default, 0. */
  relations?: Uint32Array;
  /** By default, 1. */
  weights?: Float32Array;
}

const FORMAT: FileFormat = { kind: 'graph', version: 1 };

const openGraph = operation<{ graph: Csr }, { handle: Handle<'graph'>; relations: number }>('openGraph');
const handles = new WeakMap<Graph, Handle<'graph'>>();

export function graphHandle(graph: Graph): Handle<'graph'> {
  return handles.get(graph) ?? reject('graph', 'a Graph', graph);
}

function complete(edges: EdgeList): Edges & Threads & { nodes: number } {
  checkFields('fromEdges', edges, ['nodes', 'heads', 'tails', 'relations', 'weights', 'threads']);
  const { heads, tails } = edges;
  if (!(heads instanceof Uint32Array)) reject('heads', 'a Uint32Array', heads);
  if (!(tails instanceof Uint32Array)) reject('tails', 'a Uint32Array', tails);
  const highest = (ids: Uint32Array): number => ids.reduce((a, b) => Math.max(a, b), -1);
  const { nodes = 1 + Math.max(highest(heads), highest(tails)), relations = new Uint32Array(heads.length) } =
    edges;
  return { ...edges, nodes, relations };
}

/** A directed graph with typed, weighted edges. It never changes, and lives in shared memory. */
export class Graph {
  readonly nodes: number;
  readonly edges: number;
  /** One more than the highest relation. */
  readonly relations: number;
  readonly #arrays: Csr;

  private constructor({ offsets, tails, relations, weights }: Csr) {
    this.#arrays = { offsets, tails, relations, weights };
    const opened = openGraph({ graph: this.#arrays });
    handles.set(this, opened.handle);
    this.nodes = offsets.length - 1;
    this.edges = tails.length;
    this.relations = opened.relations;
  }

  static fromEdges(edges: EdgeList): Graph {
    return new Graph(share(buildCsr(complete(edges))));
  }

  /** The same, with the sorting off the event loop. */
  static async fromEdgesAsync(edges: EdgeList): Promise<Graph> {
    return new Graph(share(await buildCsr.async(complete(edges))));
  }

  /** From what `share()` gave, in this thread or another, without copying it. */
  static open(shared: Csr): Graph {
    checkRecord('a shared graph', shared);
    return new Graph(shared);
  }

  static async load(path: string): Promise<Graph> {
    if (typeof path !== 'string') reject('the graph', 'a path', path);
    const { tensors } = await readTensorFile(path, FORMAT);
    try {
      return new Graph(tensors as Csr);
    } catch (error) {
      throw error instanceof InputError ? damaged(path, FORMAT, error.message) : error;
    }
  }

  /** The old file stays until the new one is whole. */
  async save(path: string): Promise<void> {
    if (typeof path !== 'string') reject('the graph', 'a path', path);
    await writeTensorFile(path, FORMAT, { metadata: {}, tensors: this.#arrays });
  }

  /** Its arrays, each node's edges heaviest first, for `Graph.open` in a worker thread. They must not be changed. */
  share(): Csr {
    return { ...this.#arrays };
  }
}
