// Each learned part of each method has a test here that fails if that part alone stops learning.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { range } from '../../dist/core/tensors.js';
import { mean } from '../../dist/evaluation/intervals.js';
import { Model, readData, type StoredModel } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';
import type { StarConfig } from '../../dist/methods/star/config.js';
import { Environment } from '../../dist/methods/star/environment.js';
import { discountedReturns } from '../../dist/methods/star/loss.js';
import { ActorCritic } from '../../dist/methods/star/network.js';
import type { StarWeights } from '../../dist/methods/star/weights.js';
import { evaluate } from '../../dist/tensor/index.js';
import { school, Truth } from '../support/school.js';

/** A learning rate that moves nothing. The schemas refuse 0. */
const STILL = 1e-12;

const data = await readData(school({ learners: 600 }));
const unseen = [...new Truth(school({ learners: 400, seed: 2 })).histories.values()].filter(
  ({ length }) => length > 1,
);
const trained = (method: string, config: object, on = data) => fit(on, { method, config, threads: 1 });

function curveOf({ info }: StoredModel, stage: string, metric: string): number[] {
  return info.log.filter((entry) => entry.stage === stage).map(({ metrics }) => metrics[metric]);
}

/** A metric's last value in a stage, over its first. */
function change(stored: StoredModel, stage: string, metric: string): number {
  const curve = curveOf(stored, stage, metric);
  return curve[curve.length - 1] / curve[0];
}

/** The mean reciprocal rank of the last course of learners who were not trained on. */
async function accuracy(stored: StoredModel): Promise<number> {
  const model = await Model.open(stored, { threads: 1 });
  const ranks = unseen.map((history) =>
    model
      .recommend({ history: history.slice(0, -1), reasons: 0 })
      .findIndex(({ course }) => course === history.at(-1)),
  );
  model.close();
  return mean(ranks.map((rank) => (rank < 0 ? 0 : 1 / (rank + 1))));
}

function assertAbove(value: number, floor: number): void {
  assert.ok(value > floor, `${value} is not above ${floor}`);
}

// Slow enough that the refit has something left to learn.
const trail = await trained('trail', { encoder: { dim: 16, hidden: 16, dropout: 0, learningRate: 0.003 } });

test("trail's encoder learns to find held-out courses", () =>
  assertAbove(0.92, change(trail, 'encoder', 'heldOutLoss')));
test("trail's encoder learns more when it is refitted", () =>
  assertAbove(0.985, change(trail, 'refit', 'loss')));
test("trail's ranker learns to order its lists", () => assertAbove(0.95, change(trail, 'ranker', 'loss')));

const OFF = { enabled: false };
const hhcor = (config: object) =>
  trained('hhcor', {
    dim: 16,
    heads: 2,
    hidden: 16,
    rounds: 3,
    lowLevel: OFF,
    highLevel: OFF,
    pretraining: { epochs: 4, learningRate: 0.02 },
    ...config,
  });

for (const part of ['encoder', 'scorer']) {
  test(`hhcor's ${part} ranks better for its pretraining`, async () => {
    const [stored, untrained] = [
      await hhcor({}),
      await hhcor({ pretraining: { epochs: 1, learningRate: STILL } }),
    ];
    const without = { ...stored, tensors: { ...stored.tensors, [part]: untrained.tensors[part] } };
    assertAbove(await accuracy(stored), 1.1 * (await accuracy(without)));
  });
}

test("hhcor's low-level actor, taught by its critic, learns to earn more", async () => {
  const earned = async (actorLearningRate: number) =>
    mean(
      curveOf(
        await hhcor({ lowLevel: { learningRate: 0.01, actorLearningRate } }),
        'low-level agent',
        'reward',
      ),
    );
  assertAbove(await earned(0.003), (await earned(STILL)) + 0.002);
});

test("hhcor's high-level agent learns to earn more, and to rank better", async () => {
  const pretraining = { epochs: 1, learningRate: 0.001 };
  const stored = await hhcor({ pretraining, highLevel: { learningRate: 0.01 } });
  assertAbove(change(stored, 'high-level agent', 'reward'), 1.5);
  assertAbove(await accuracy(stored), 1.3 * (await accuracy(await hhcor({ pretraining }))));
});

const few = await readData(school());
const STAR = { embedding: { dim: 16 }, hidden: [32], epochs: 30, batchSize: 30, learningRate: 0.01 };

for (const method of ['star', 'pgpr', 'upgpr']) {
  test(`${method}'s actor learns to earn more`, async () => {
    const earned = async (learningRate: number) =>
      mean(curveOf(await trained(method, { ...STAR, learningRate }, few), 'policy', 'reward').slice(-10));
    assertAbove(await earned(STAR.learningRate), 1.15 * (await earned(STILL)));
  });
}

test("star's critic forecasts returns better than their mean does", async () => {
  const { catalogue, tensors, info } = await trained('star', STAR, few);
  const [config, { embeddings, policy }] = [info.config as StarConfig, tensors as Required<StarWeights>];
  const { dim } = config.embedding;
  const network = new ActorCritic({ ...config, dim, relations: embeddings.relations.length / dim }, 1);
  network.parameters.restore(policy);
  const episodes = new Environment({ catalogue, embeddings, policy, config }).play(range(120), 1);
  const returns = [...discountedReturns(episodes, config.discount)];
  const values = evaluate(() => network.apply(episodes).values);
  const error = (forecast: (state: number) => number) =>
    mean(returns.map((value, state) => (value - forecast(state)) ** 2));
  assertAbove(
    error(() => mean(returns)),
    1.1 * error((state) => values[state]),
  );
});

test("TransE's vectors, and those fitted to new learners, rank better than popularity", async () => {
  const stored = await trained('transe', { dim: 16, epochs: 10 });
  assertAbove(0.9, change(stored, 'transe', 'loss'));
  assertAbove(await accuracy(stored), 1.5 * (await accuracy(await trained('popular', {}))));
});

test.run();
