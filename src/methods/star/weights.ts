// What a StAR model holds.
import { NONE, sharedArray } from '../../core/tensors.js';
import type { Embeddings } from '../transe/index.js';

type Dense = { weight: Float32Array; bias: Float32Array };

export type PolicyWeights = {
  attention?: { project: Float32Array; output: Float32Array };
  hidden: Record<number, Dense>;
  /** Its outputs are a preference: `dim` numbers for nodes, one for each relation, one for the self-loop. */
  actor: Dense;
  critic: Dense;
};

export type StarWeights = { embeddings: Embeddings; policy?: PolicyWeights };

/** Renumbers the actor's relations. `from` has each one's previous number; a new one starts at zero. */
export function remapPolicy(policy: PolicyWeights, dim: number, from: Uint32Array): PolicyWeights {
  const width = policy.actor.bias.length;
  const columns = [
    ...Array(dim).keys(),
    ...Array.from(from, (relation) => (relation === NONE ? NONE : dim + relation)),
    width - 1,
  ];
  const remap = (values: Float32Array): Float32Array => {
    const remapped = sharedArray(Float32Array, (values.length / width) * columns.length);
    remapped.forEach((_, i) => {
      const column = columns[i % columns.length];
      if (column !== NONE) remapped[i] = values[Math.floor(i / columns.length) * width + column];
    });
    return remapped;
  };
  return { ...policy, actor: { weight: remap(policy.actor.weight), bias: remap(policy.actor.bias) } };
}
