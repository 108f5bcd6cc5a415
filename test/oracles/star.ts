// StAR's states, pruning and search, one path at a time, with the network itself as the policy.
import type { Csr } from '../../dist/engine/csr.js';
import { NONE } from '../../dist/core/tensors.js';
import type { StarConfig } from '../../dist/methods/star/config.js';
import { STATE_TOKENS } from '../../dist/methods/star/environment.js';
import type { ActorCritic } from '../../dist/methods/star/network.js';
import type { Embeddings } from '../../dist/methods/transe/embeddings.js';
import { evaluate } from '../../dist/tensor/index.js';

/** A path's first step has the relation NONE, as a self-loop does. */
export interface Move {
  relation: number;
  node: number;
}

export type Choice = Move & { probability: number };
export type Walk = { moves: Move[]; probability: number };

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}

/** The `most` with the highest worth, in the order that they had. */
function best<T>(items: T[], most: number, worth: (item: T) => number): T[] {
  const worths = new Map(items.map((item) => [item, worth(item)]));
  const kept = new Set(
    [...worths]
      .sort((a, b) => b[1] - a[1])
      .slice(0, most)
      .map(([item]) => item),
  );
  return items.filter((item) => kept.has(item));
}

export class PlainAgent {
  constructor(
    private readonly graph: Csr,
    private readonly embeddings: Embeddings,
    private readonly network: ActorCritic,
    private readonly config: StarConfig,
  ) {}

  tokens(path: Move[]): Float32Array {
    const { dim } = this.config.embedding;
    const rows = [this.#node(path[0].node), this.#node(path[path.length - 1].node)];
    for (let i = path.length - 1; i > 0; i--) {
      const { relation } = path[i];
      rows.push(this.embeddings.relations.subarray(relation * dim, (relation + 1) * dim)); // empty for NONE
      rows.push(this.#node(path[i - 1].node));
    }
    const tokens = new Float32Array(STATE_TOKENS * dim);
    rows.slice(0, STATE_TOKENS).forEach((row, i) => tokens.set(row, i * dim));
    return tokens;
  }

  /** Algorithm 1 without its random drops. `dropout` has a factor for each hidden unit. */
  choices(path: Move[], admits: (move: Move) => boolean = () => true, dropout?: Float32Array): Choice[] {
    const { maxActions, topK, cosineTo, hidden, embedding } = this.config;
    const { offsets, relations, tails } = this.graph;
    const current = path[path.length - 1].node;
    const edges = [];
    for (let edge = offsets[current]; edge < offsets[current + 1]; edge++) {
      if (path.every(({ node }) => node !== tails[edge]))
        edges.push({ relation: relations[edge], node: tails[edge] });
    }
    const anchor = this.#node(cosineTo === 'learner' ? path[0].node : current);
    const cosine = ({ node }: Move): number =>
      dot(anchor, this.#node(node)) / Math.hypot(...this.#node(node));
    const listed = [
      ...best(edges.filter(admits), maxActions, cosine),
      ...[{ relation: NONE, node: current }].filter(admits),
    ];

    const states = {
      tokens: this.tokens(path),
      lengths: Uint32Array.of(Math.min(2 * path.length, STATE_TOKENS)),
      dropout: dropout ?? new Float32Array(hidden.reduce((sum, units) => sum + units)).fill(1),
    };
    const preference = evaluate(() => this.network.apply(states).preferences);
    const score = ({ relation, node }: Move): number =>
      relation === NONE
        ? preference[preference.length - 1]
        : dot(this.#node(node), preference) + preference[embedding.dim + relation];
    const executable = best(listed, topK || Infinity, score);
    const sum = executable.reduce((total, move) => total + Math.exp(score(move)), 0);
    return executable.map((move) => ({ ...move, probability: Math.exp(score(move)) / sum }));
  }

  /** The most probable first. With widths beyond every degree, it is exhaustive. */
  search(start: number, widths: number[], mayEnd: (node: number) => boolean): Walk[] {
    let walks: Walk[] = [{ moves: [{ relation: NONE, node: start }], probability: 1 }];
    widths.forEach((width, hop) => {
      const admits = ({ relation, node }: Move): boolean =>
        !(this.config.patternOnly && relation === NONE) && (hop < widths.length - 1 || mayEnd(node));
      walks = walks.flatMap(({ moves, probability }) =>
        best(this.choices(moves, admits), width, (choice) => choice.probability).map((choice) => ({
          moves: [...moves, choice],
          probability: probability * choice.probability,
        })),
      );
    });
    return walks.sort((a, b) => b.probability - a.probability);
  }

  #node(node: number): Float32Array {
    const { dim } = this.config.embedding;
    return this.embeddings.nodes.subarray(node * dim, (node + 1) * dim);
  }
}
