// Teaches the encoder to find a learner's other courses, by a sampled softmax.
import { Random } from '../../core/random.js';
import type { Tensors } from '../../core/tensors.js';
import { Adam, crossEntropy, evaluate, tf } from '../../tensor/index.js';
import type { Metrics, Resumable, Run } from '../method.js';
import { Batcher, type Batch } from './encoder-batches.js';
import { epochLength, trainingExamples, type Example } from './encoder-examples.js';
import type { Encoder } from './encoder.js';

export interface Plan {
  stage: string;
  epochs: number;
  learningRate: number;
  /** If there are any, they can end the training early. */
  heldOut: Example[];
}

const PATIENCE = 3;

/** The learning rate falls in a line to zero. Once the held-out loss stalls, it does so in one last epoch. */
class Schedule implements Resumable {
  #best = Infinity;
  #stale = 0;

  constructor(
    private rate: number,
    public epochs: number,
  ) {}

  /** At a share of the way through an epoch. */
  rateAt(epoch: number, share: number): number {
    return this.rate * (1 - share / (this.epochs - epoch));
  }

  endEpoch(epoch: number, heldOutLoss?: number): void {
    this.rate = this.rateAt(epoch, 1);
    if (heldOutLoss === undefined) return;
    this.#stale = heldOutLoss < this.#best ? 0 : this.#stale + 1;
    this.#best = Math.min(this.#best, heldOutLoss);
    if (this.#stale >= PATIENCE) this.epochs = Math.min(this.epochs, epoch + 2);
  }

  snapshot(): Tensors {
    return { state: Float64Array.of(this.rate, this.epochs, this.#best, this.#stale) };
  }

  restore(saved: Tensors): void {
    [this.rate, this.epochs, this.#best, this.#stale] = saved.state as Float64Array;
  }
}

function meanLoss(encoder: Encoder, batch: Batch, random?: Random): tf.Tensor {
  const { courses, logProbabilities, histories, targets, taken } = batch;
  const logits = encoder.logits(courses, logProbabilities.length, histories, random);
  const losses = crossEntropy(logits, { targets, logProbabilities, history: taken });
  return tf.div(tf.sum(losses), targets.values.length);
}

function heldOutLoss(encoder: Encoder, batcher: Batcher, examples: Example[], seed: number): number {
  let [sum, seen] = [0, 0];
  for (const batch of batcher.batches(examples, new Random(seed, 'held out'))) {
    sum += batch.targets.values.length * evaluate(() => meanLoss(encoder, batch))[0];
    seen += batch.targets.values.length;
  }
  return sum / seen;
}

/** Returns how many epochs it ran. */
export function trainEncoder(encoder: Encoder, plan: Plan, run: Run): number {
  const { catalogue, config } = encoder;
  const { stage, learningRate, heldOut } = plan;
  const adam = new Adam([encoder.parameters], { learningRate, weightDecay: config.weightDecay });
  const schedule = new Schedule(learningRate, plan.epochs);
  const batcher = new Batcher(catalogue);
  const length = Math.min(epochLength(catalogue), config.targetsPerEpoch);

  for (const epoch of run.epochs(plan.epochs, { weights: encoder.parameters, adam, schedule })) {
    if (epoch === schedule.epochs) break;
    const random = new Random(run.seed, stage, epoch);
    let [sum, seen] = [0, 0];
    for (const batch of batcher.batches(trainingExamples(catalogue, random), random)) {
      adam.learningRate = schedule.rateAt(epoch, seen / length);
      sum += batch.targets.values.length * adam.step(() => meanLoss(encoder, batch, random));
      seen += batch.targets.values.length;
      const done = epoch + Math.min(seen / length, 1);
      run.report({ stage, done, total: schedule.epochs, metrics: { loss: sum / seen } });
      if (seen >= length) break;
    }
    const metrics: Metrics = { loss: sum / Math.max(seen, 1) };
    if (heldOut.length > 0) metrics.heldOutLoss = heldOutLoss(encoder, batcher, heldOut, run.seed);
    run.log({ stage, epoch, metrics });
    schedule.endEpoch(epoch, metrics.heldOutLoss);
  }
  return schedule.epochs;
}
