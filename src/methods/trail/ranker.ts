// The network that turns a course's features into its score, and its training.
import type { Catalogue } from '../../data/catalogue.js';
import { operation } from '../../engine/addon.js';
import { listCount, type Lists } from '../../core/ragged.js';
import { Random } from '../../core/random.js';
import { Adam, Parameters, segmentLogSoftmax, tf } from '../../tensor/index.js';
import type { Run } from '../method.js';
import { residualNetwork, type ResidualNetwork, type ResidualWeights } from '../residual-network.js';
import type { RankerConfig } from './config.js';
import type { RankerLists } from './ranker-lists.js';
import type { Sources } from './sources.js';
import { startingWeights } from './features.js';

const LISTS_PER_STEP = 64;
/** Small data gets more passes, to make up for epochs of fewer steps than this. */
const [ENOUGH_STEPS, MOST_REPEATS] = [100, 3];

const computeFeatures = operation<{
  catalogue: Catalogue;
  sources: Sources;
  histories: Lists & { ties?: Uint8Array };
  courses: Lists;
  features: Float32Array;
}>('trailFeatures');

/** A row for each course of each list. */
export function rankerFeatures(
  catalogue: Catalogue,
  sources: Sources,
  histories: Lists & { ties?: Uint8Array },
  courses: Lists,
): Float32Array {
  const features = new Float32Array(courses.values.length * startingWeights(catalogue.ordered).length);
  computeFeatures({ catalogue, sources, histories, courses, features });
  return features;
}

/** Takes each column's mean from it, since Adam learns slowly from features that are all positive. */
function centre(features: Float32Array, width: number): Float64Array {
  const means = new Float64Array(width);
  const share = width / features.length;
  for (let row = 0; row < features.length; row += width) {
    for (let i = 0; i < width; i++) means[i] += share * features[row + i];
  }
  for (let row = 0; row < features.length; row += width) {
    for (let i = 0; i < width; i++) features[row + i] -= means[i];
  }
  return means;
}

/** Makes a network that learned on centred features take them as they come. */
function uncentre({ hidden, hiddenBias, linear, bias }: ResidualWeights, means: Float64Array): void {
  means.forEach((mean, input) => {
    hiddenBias.forEach((_, unit) => (hiddenBias[unit] -= mean * hidden[input * hiddenBias.length + unit]));
    bias[0] -= mean * linear[input];
  });
}

/** Minus the log-probability of the targets, each within its own list, for one batch of lists. */
function listLoss(
  network: ResidualNetwork,
  features: Float32Array,
  lists: RankerLists,
  batch: number,
): tf.Tensor {
  const width = features.length / lists.labels.length;
  const offsets = lists.courses.offsets.subarray(batch * LISTS_PER_STEP, (batch + 1) * LISTS_PER_STEP + 1);
  const [first, end] = [offsets[0], offsets[offsets.length - 1]];
  const segments = offsets.map((offset) => offset - first);
  const rows = tf.tensor2d(features.subarray(first * width, end * width), [end - first, width]);
  const logits = tf.add(tf.reshape(network(rows), [-1]), lists.logWeights.subarray(first, end));
  const ofTargets = tf.mul(segmentLogSoftmax(logits, segments), lists.labels.subarray(first, end));
  return tf.div(tf.sum(ofTargets), -LISTS_PER_STEP);
}

export function trainRanker(
  catalogue: Catalogue,
  sources: Sources,
  lists: RankerLists,
  config: RankerConfig,
  run: Run,
): ResidualWeights {
  const linear = startingWeights(catalogue.ordered);
  const width = linear.length;
  const features = rankerFeatures(catalogue, sources, lists.histories, lists.courses);
  const means = centre(features, width);
  const parameters = new Parameters(run.seed, 'ranker');
  const shape = { inputs: width, hidden: config.hidden, outputs: 1, linear };
  const network = residualNetwork(parameters, 'network', shape);
  const adam = new Adam([parameters], { learningRate: config.learningRate });

  const steps = Math.ceil(listCount(lists.courses) / LISTS_PER_STEP);
  const epochs = config.epochs * Math.min(Math.ceil(ENOUGH_STEPS / steps), MOST_REPEATS);
  const total = epochs * steps;
  for (const epoch of run.epochs(epochs, { parameters, adam })) {
    let sum = 0;
    for (const batch of new Random(run.seed, 'ranker', epoch).permutation(steps)) {
      adam.learningRate = config.learningRate * (1 - adam.steps / total);
      sum += adam.step(() => listLoss(network, features, lists, batch));
      run.report({ stage: 'ranker', done: adam.steps, total });
    }
    run.log({ stage: 'ranker', epoch, metrics: { loss: sum / Math.max(steps, 1) } });
  }
  const weights = parameters.weights<{ network: ResidualWeights }>().network;
  uncentre(weights, means);
  return weights;
}
