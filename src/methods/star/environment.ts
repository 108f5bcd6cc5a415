// The graph that the agent walks in training. Pruning, sampling and the reward are native: see agent.cpp,
// rollout.cpp and reward.cpp in native/cpu/methods/star.
import type { Catalogue } from '../../data/catalogue.js';
import { close, operation, type Handle } from '../../engine/addon.js';
import type { Lists } from '../../core/ragged.js';
import type { Embeddings } from '../transe/index.js';
import type { StarConfig } from './config.js';
import type { PolicyWeights } from './weights.js';

/** The learner, the current node, and the last two relations and nodes. */
export const STATE_TOKENS = 6;

export interface States {
  /** (states, STATE_TOKENS, dim), with zeros for the tokens that the first hops lack. */
  tokens: Float32Array;
  /** How many tokens each has. */
  lengths: Uint32Array;
  /** (states, units of all hidden layers): the factors that dropout gave the rollout. */
  dropout: Float32Array;
}

export interface Decisions {
  /** For each state, the nodes of the actions that survived pruning. */
  actions: Lists;
  /** Parallel to `actions.values`. A self-loop has NONE, and comes last. */
  actionRelations: Uint32Array;
  /** For each state, a place among its actions. */
  chosen: Uint32Array;
}

interface Walks {
  /** (episodes, hops + 1): the paths, each relation being the one that led to its node. */
  nodes: Uint32Array;
  relations: Uint32Array;
  /** For leaving each state. */
  rewards: Float32Array;
  /** Parallel to `actions.values`. */
  probabilities: Float32Array;
}

/** Episode e's state at hop h is number e * hops + h. */
export interface Episodes extends States, Decisions, Walks {
  hops: number;
}

export interface World {
  catalogue: Catalogue;
  embeddings: Embeddings;
  /** Shared arrays, which each rollout reads as they then are. */
  policy: PolicyWeights;
  config: StarConfig;
}

const open = operation<World, { handle: Handle<'environment'> }>('openEnvironment');
const rollOut = operation<
  { handle: Handle<'environment'>; learners: Uint32Array; seed: number } & Omit<States, 'lengths'>,
  Walks & Omit<Decisions, 'actions'> & { actionOffsets: Uint32Array; actionNodes: Uint32Array }
>('rollOut');

export class Environment {
  readonly #handle: Handle<'environment'>;
  readonly #config: StarConfig;
  #states?: States;

  constructor(world: World) {
    this.#handle = open(world).handle;
    this.#config = world.config;
  }

  /** One episode from each learner. The next call overwrites its states. */
  play(learners: Uint32Array, seed: number): Episodes {
    const hops = this.#config.widths.length;
    const states = this.#statesFor(learners.length * hops);
    const played = rollOut({ handle: this.#handle, learners, seed, ...states });
    return {
      ...played,
      ...states,
      hops,
      actions: { offsets: played.actionOffsets, values: played.actionNodes },
    };
  }

  close(): void {
    close({ handle: this.#handle });
  }

  #statesFor(count: number): States {
    if (this.#states?.lengths.length === count) return this.#states;
    const { embedding, hidden, widths } = this.#config;
    return (this.#states = {
      tokens: new Float32Array(count * STATE_TOKENS * embedding.dim),
      lengths: new Uint32Array(count).map((_, state) =>
        Math.min(2 + 2 * (state % widths.length), STATE_TOKENS),
      ),
      dropout: new Float32Array(count * hidden.reduce((sum, units) => sum + units)),
    });
  }
}
