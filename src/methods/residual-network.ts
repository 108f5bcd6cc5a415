// A hidden layer beside a linear one. native/cpu/kernels/residual_network.h serves it.
import type { Random } from '../core/random.js';
import { dense, dropout, tf, zeros, type Initialiser, type Parameters } from '../tensor/index.js';

export type ResidualWeights = Record<'hidden' | 'hiddenBias' | 'output' | 'linear' | 'bias', Float32Array>;

export interface ResidualShape {
  inputs: number;
  hidden: number;
  outputs: number;
  /** The network starts as this linear map, with the hidden layer silent. */
  linear?: Initialiser;
  dropout?: number;
}

/** With `random`, it drops inputs and hidden units as training does. */
export type ResidualNetwork = (x: tf.Tensor, random?: Random) => tf.Tensor;

/** Adds its weights to `parameters` under `name`. */
export function residualNetwork(parameters: Parameters, name: string, shape: ResidualShape): ResidualNetwork {
  const hidden = parameters.add(`${name}.hidden`, [shape.inputs, shape.hidden]);
  const hiddenBias = parameters.add(`${name}.hiddenBias`, [shape.hidden], zeros);
  const output = parameters.add(`${name}.output`, [shape.hidden, shape.outputs], zeros);
  const linear = parameters.add(`${name}.linear`, [shape.inputs, shape.outputs], shape.linear);
  const bias = parameters.add(`${name}.bias`, [shape.outputs], zeros);
  return (x, random) => {
    const drop = (units: tf.Tensor): tf.Tensor =>
      random ? dropout(units, shape.dropout ?? 0, random) : units;
    const inputs = drop(x);
    return tf.add(
      dense(drop(dense(inputs, hidden, hiddenBias, 'relu')), output, bias),
      dense(inputs, linear),
    );
  };
}
