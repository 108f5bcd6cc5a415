// From a state to each course's logit: pretrained with the encoder, and then the high-level agent's policy.
import type { Catalogue } from '../../data/catalogue.js';
import { listCount, listLength, type Lists } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import { normal, Parameters, tf, type Table } from '../../tensor/index.js';
import { residualNetwork, type ResidualNetwork } from '../residual-network.js';
import type { HhcorConfig } from './config.js';

export class Scorer {
  readonly parameters: Parameters;
  readonly #courses: Table;
  readonly #bias: Table;
  readonly #network: ResidualNetwork;

  constructor({ learnersOf }: Catalogue, stateWidth: number, config: HhcorConfig, seed: number) {
    const { dim, hidden, dropout } = config;
    const count = listCount(learnersOf);
    const popularity = new Float32Array(count).map((_, course) =>
      Math.log((count * (listLength(learnersOf, course) + 1)) / (learnersOf.values.length + count)),
    );
    this.parameters = new Parameters(seed, 'scorer');
    this.#courses = this.parameters.table('courses', count, dim, normal(0.05));
    this.#bias = this.parameters.table('bias', count, 1, popularity);
    this.#network = residualNetwork(this.parameters, 'network', {
      inputs: stateWidth,
      hidden,
      outputs: dim,
      dropout,
    });
  }

  /** (states, courses). With `random`, it drops units as training does. */
  logits(states: tf.Tensor, courses: Uint32Array, random?: Random): tf.Tensor {
    const products = tf.matMul(this.#network(states, random), this.#courses.rows(courses), false, true);
    return tf.add(products, tf.reshape(this.#bias.rows(courses), [1, courses.length]));
  }

  /** Parallel to `courses.values`, where each state has its own list. */
  logitsOfLists(states: tf.Tensor, courses: Lists, random?: Random): tf.Tensor {
    const products = this.#courses.dot(this.#network(states, random), courses);
    return tf.add(products, tf.reshape(this.#bias.rows(courses.values), products.shape));
  }
}
