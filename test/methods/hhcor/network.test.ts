// The addon's forward pass against the networks that train.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogueOf } from '../../../dist/data/catalogue.js';
import { buildLists, listAt } from '../../../dist/core/ragged.js';
import { Random } from '../../../dist/core/random.js';
import { readData } from '../../../dist/index.js';
import { TrainingRun } from '../../../dist/jobs/run.js';
import { weightedStates } from '../../../dist/methods/hhcor/agents.js';
import { attendAndSum } from '../../../dist/methods/hhcor/attention.js';
import { hhcorSchema } from '../../../dist/methods/hhcor/config.js';
import { Ddpg } from '../../../dist/methods/hhcor/ddpg.js';
import { rewardedWeighting } from '../../../dist/methods/hhcor/reward.js';
import { Training } from '../../../dist/methods/hhcor/training.js';
import { observationWidth, HistoryWeighting } from '../../../dist/methods/hhcor/history-weighting.js';
import { Recommender } from '../../../dist/methods/recommender.js';
import { evaluate, tensorOf, useBackend } from '../../../dist/tensor/index.js';
import { assertMatchesStock, normalTensor } from '../../support/gradients.js';
import { assertClose, normals, onEachSimdLevel } from '../../support/numbers.js';
import { school } from '../../support/school.js';

await useBackend('native');
const ALL = Uint32Array.from({ length: 40 }, (_, course) => course);

/** With random weights throughout, so that no layer is silent. */
async function untrained(settings: object, ordered = true) {
  const data = await readData(school({ ordered, learners: 40 }));
  const config = hhcorSchema.parse({
    dim: 12,
    heads: 3,
    hidden: 17,
    maxCourses: 6,
    maxMembers: 5,
    ...settings,
  });
  const training = new Training(
    { data, catalogue: catalogueOf(data) },
    config,
    new TrainingRun(1, 'native', {}),
  );
  training.lowLevel = new Ddpg(observationWidth(training.encoder), config.lowLevel, 1);
  for (const network of [training.encoder.parameters, training.scorer.parameters, training.lowLevel.actor]) {
    network.all.forEach(({ values }, i) => values.set(normals(values.length, i, 0.3)));
  }
  const { catalogue } = training;
  const lengthOf = (learner: number) => listAt(catalogue.histories, learner).length;
  const learners = ALL.slice().sort((a, b) => lengthOf(b) - lengthOf(a));
  const histories = buildLists(40, (i) => listAt(catalogue.histories, learners[i]));
  const open = () => Recommender.open({ catalogue, config, ranker: 'hhcor', tensors: training.weights() });
  return { training, open, examples: { learners, histories, targets: new Uint32Array(40).fill(39) } };
}

const VARIANTS = [
  {},
  { encoder: 'gcn' },
  { encoder: 'gat' },
  { encoder: 'sequence' },
  { hyperedges: { feature: false } },
  { hyperedges: { concept: false } },
  { hyperedges: { concept: false, video: false } },
  { conceptRelations: ['teacher', 'category'] },
];

test('the native ranker scores as the networks do, in every variant, with order and without', async () => {
  const seen = new Set<number>();
  for (const [settings, ordered] of [...VARIANTS.map((variant) => [variant, true]), [{}, false]]) {
    const { training, examples, open } = await untrained(settings, ordered);
    const { encoder, scorer } = training;
    assertClose(
      new HistoryWeighting(encoder, examples).states,
      evaluate(() => encoder.state(encoder.sums(examples))),
    );

    const states = weightedStates(training, examples);
    const logits = evaluate(() => scorer.logits(tensorOf(states, [40, encoder.width]), ALL));
    seen.add(logits[0]);
    await onEachSimdLevel(async () => {
      const queries = Array.from(examples.learners, (learner) => ({ learner, k: 40 }));
      const { offsets, courses, scores } = (await open()).recommend(queries);
      queries.forEach((_, i) => {
        const expected = Array.from(
          courses.subarray(offsets[i], offsets[i + 1]),
          (course) => logits[40 * i + course],
        );
        assertClose(scores.subarray(offsets[i], offsets[i + 1]), expected, 1e-3);
      });
    });
  }
  assert.is(seen.size, VARIANTS.length + 1, 'each variant is a different model');
});

test('the first reason starts from the course without which the score is lowest', async () => {
  const recommender = await (await untrained({})).open();
  // Courses twelve apart share a teacher, so every course of the history has a path there.
  for (const taught of [0, 1, 2, 3].map((first) => [24, 0, 36, 12].map((number) => first + number))) {
    for (const course of taught) {
      const history = taught.filter((other) => other !== course);
      const ask = (courses: number[], reasons = 0) =>
        recommender.recommend([
          { history: courses.map(numberOf), only: Uint32Array.of(numberOf(course)), k: 1, reasons },
        ]);
      const without = history.map((gone) => ask(history.filter((other) => other !== gone)).scores[0]);
      assert.is(ask(history, 1).steps[0], numberOf(history[without.indexOf(Math.min(...without))]));
    }
  }
});

/** Courses are numbered in the order of their ids, in which c10 comes before c2. */
function numberOf(course: number): number {
  return Array.from(ALL, String).sort().indexOf(String(course));
}

test("the low-level rewards add up to the change in the target's probability, and a weight of 1 earns none", async () => {
  const { training, examples } = await untrained({});
  const { encoder, scorer } = training;
  const probability = (weighting: HistoryWeighting) => {
    const logits = evaluate(() => scorer.logits(weighting.leadingStates(1), ALL));
    const open = ALL.filter((course) => course === 39 || !listAt(examples.histories, 0).includes(course));
    return Math.exp(logits[39]) / open.reduce((sum, course) => sum + Math.exp(logits[course]), 0);
  };
  const weighting = new HistoryWeighting(encoder, examples);
  const before = probability(weighting);
  const episodes = rewardedWeighting(weighting, scorer, examples, { courses: ALL });
  assert.ok(episodes.step(new Float32Array(40).fill(1)).every((reward) => reward === 0));
  let total = 0;
  while (weighting.running > 0) total += episodes.step(new Float32Array(weighting.running).fill(0.2))[0];
  assert.is.not(total, 0);
  assertClose([total / before], [probability(weighting) / before - 1], 1e-3);
});

test('attention on the tape matches its form in stock ops', () => {
  const random = new Random(3);
  const members = buildLists(5, (i) => Array.from({ length: [3, 0, 1, 19, 2][i] }, () => random.below(7)));
  const part = { members, weights: normals(members.values.length, 4) };
  assertMatchesStock(
    (...tables) => attendAndSum(tables, part, 2),
    [1, 2, 3].map((seed) => normalTensor([7, 6], seed)),
  );
});

test.run();
