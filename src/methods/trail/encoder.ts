// From a history to a learner's vector. native/cpu/methods/trail/encoder.h serves it.
import type { Catalogue } from '../../data/catalogue.js';
import { listCount, listLength, type Lists } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import { sharedArray } from '../../core/tensors.js';
import { evaluate, normal, Parameters, poolRows, tf, type Table } from '../../tensor/index.js';
import { residualNetwork, type ResidualNetwork, type ResidualWeights } from '../residual-network.js';
import { BagWriter } from './bag-writer.js';
import type { EncoderConfig } from './config.js';
import type { Attributes } from '../shortcuts.js';

type Tied = Lists & { ties?: ArrayLike<number> };

export type EncoderWeights = {
  /** Courses x dim. */
  vectors: Float32Array;
  /** Each attribute's and keyword's part in them, kept for courses yet to come. */
  attributes: Float32Array;
  decays: Float32Array;
  network: ResidualWeights;
};

/** A pool weighs a course by its decay for each step back in time: all alike, the recent ones, the last alone. */
const DECAYS = [1, 0.6, 0];

/** The network starts by passing on the mean of the pools. */
function meanOfPools(pools: number, dim: number): Float32Array {
  const linear = new Float32Array(pools * dim * dim);
  for (let input = 0; input < pools * dim; input++) linear[input * dim + (input % dim)] = 1 / pools;
  return linear;
}

export class Encoder {
  readonly parameters: Parameters;
  readonly #decays: Float32Array;
  readonly #nodes: Table;
  readonly #network: ResidualNetwork;
  readonly #parts = new BagWriter();
  readonly #pools = new BagWriter();

  constructor(
    /** What it learns from. Another of the same courses may take its place. */
    public catalogue: Catalogue,
    readonly attributes: Attributes,
    readonly config: EncoderConfig,
    seed: number,
  ) {
    const { dim, hidden, dropout } = config;
    this.#decays = Float32Array.from(catalogue.ordered ? DECAYS : [1]);
    this.parameters = new Parameters(seed, 'encoder');
    this.#nodes = this.parameters.table(
      'nodes',
      catalogue.facts.offsets.length - 1 + catalogue.keywords.words.length,
      dim,
      normal(0.03),
    );
    const [inputs, linear] = [this.#decays.length * dim, meanOfPools(this.#decays.length, dim)];
    this.#network = residualNetwork(this.parameters, 'network', {
      inputs,
      hidden,
      outputs: dim,
      linear,
      dropout,
    });
  }

  /**
   * (histories, columns): each learner's vector times those of the first `columns` courses. The histories hold
   * places in `courses`. With `random`, it drops units as training does.
   */
  logits(courses: number[], columns: number, histories: Tied, random?: Random): tf.Tensor {
    const vectors = this.#vectorsOf(courses);
    const learners = this.#network(this.#pool(vectors, histories), random);
    return tf.matMul(learners, tf.slice(vectors, 0, columns), false, true);
  }

  weights(): EncoderWeights {
    const { dim } = this.config;
    const count = listCount(this.catalogue.learnersOf);
    const vectors = sharedArray(Float32Array, count * dim);
    for (let first = 0, piece = 4096; first < count; first += piece) {
      const courses = Array.from({ length: Math.min(piece, count - first) }, (_, i) => first + i);
      vectors.set(
        evaluate(() => this.#vectorsOf(courses)),
        first * dim,
      );
    }
    const { nodes, network } = this.parameters.weights<{ nodes: Float32Array; network: ResidualWeights }>();
    return { vectors, attributes: nodes.slice(vectors.length), decays: this.#decays, network };
  }

  /** A course's vector is the sum of its attributes' and, once it has been taken, its own. */
  #vectorsOf(courses: number[]): tf.Tensor {
    const { learnersOf } = this.catalogue;
    const { offsets, tails, weights } = this.attributes;
    const firstAttribute = listCount(learnersOf);
    const parts = this.#parts.clear();
    for (const course of courses) {
      if (listLength(learnersOf, course) > 0) parts.add(course);
      for (let edge = offsets[course]; edge < offsets[course + 1]; edge++) {
        if (tails[edge] >= firstAttribute) parts.add(tails[edge], weights[edge]);
      }
      parts.endBag();
    }
    return this.#nodes.pool(parts.bags, parts.weights);
  }

  /** (histories, pools x dim). The squares of a pool's weights add up to 1. */
  #pool(vectors: tf.Tensor, { offsets, values, ties }: Tied): tf.Tensor {
    const pools = this.#pools.clear();
    for (let i = 1; i < offsets.length; i++) {
      const [first, last] = [offsets[i - 1], offsets[i] - 1];
      for (const decay of this.#decays) {
        let squares = 0;
        for (let at = first; at <= last; at++) squares = squares * (ties?.[at] ? 1 : decay * decay) + 1;
        let weight = 1 / Math.sqrt(squares);
        for (let at = last; at >= first && weight > 1e-6; weight *= ties?.[at] ? 1 : decay, at--)
          pools.add(values[at], weight);
        pools.endBag();
      }
    }
    return tf.reshape(poolRows(vectors, pools.bags, pools.weights), [offsets.length - 1, -1]);
  }
}
