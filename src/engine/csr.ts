import { operation } from './addon.js';
import { sharedArray } from '../core/tensors.js';

export type Edges = {
  heads: Uint32Array;
  relations: Uint32Array;
  tails: Uint32Array;
  /** 1 each, if left out. */
  weights?: Float32Array;
};

/** Node n's edges are numbered `offsets[n]` up to `offsets[n + 1]`. */
export type Csr = {
  offsets: Uint32Array;
  tails: Uint32Array;
  relations: Uint32Array;
  weights?: Float32Array;
};

/** Each node's edges come out heaviest first, then by tail, then by relation. */
export const buildCsr = operation<Edges & { nodes: number }, Csr>('buildGraph');

export function edgesOf({ offsets, tails, relations, weights }: Csr): Edges {
  const heads = sharedArray(Uint32Array, tails.length);
  for (let node = 0; node < offsets.length - 1; node++) heads.fill(node, offsets[node], offsets[node + 1]);
  return { heads, relations, tails, weights };
}
