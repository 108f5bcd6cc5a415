// What a model holds, as native/binding/hhcor.cpp reads it.
import type { Lists } from '../../core/ragged.js';
import type { ResidualWeights } from '../residual-network.js';

export type ChannelName = 'course' | 'concept' | 'video';

/** Which hyperedges and traces a history makes. A channel that the model lacks has no lists. */
export type HypergraphPlan = { decays: Float32Array; concept?: Lists; video?: Lists };

export type EncoderWeights = {
  /** A row for each node. */
  vertices: Float32Array;
  projections?: Partial<Record<ChannelName, Float32Array>>;
};

export type ScorerWeights = { courses: Float32Array; bias: Float32Array; network: ResidualWeights };

/** Course -> the courses that it proposes, the strongest first. */
export type Proposals = { targets: Lists; strengths: Float32Array };

export type HhcorWeights = {
  hypergraph: HypergraphPlan;
  encoder: EncoderWeights;
  /** The feature hyperedge, as one matrix from all the channels to all. */
  links?: Float32Array;
  /** The low-level agent. */
  actor?: ResidualWeights;
  /** The high-level agent. */
  scorer: ScorerWeights;
  shortcuts?: Proposals;
  /** 1 for each course that training saw taken. The others get a cold start from those, anew at each update. */
  trained: Uint8Array;
};
