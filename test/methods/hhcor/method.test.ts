import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Model, readData } from '../../../dist/index.js';
import { fit, updateModel } from '../../../dist/jobs/fit.js';
import { school } from '../../support/school.js';

const SMALL = { dim: 16, heads: 2, hidden: 16, rounds: 1, pretraining: { epochs: 6, learningRate: 0.02 } };
const rows = school();
const data = await readData(rows);
const trained = (config = {}, on = data) =>
  fit(on, { method: 'hhcor', config: { ...SMALL, ...config }, threads: 1 });
const stored = await trained();

/** In the school, course c is mostly followed by c + 4 or c + 8. How many of those eight are in the top two. */
function successorsFound(model: Model): number {
  const found = [8, 9, 10, 11].flatMap((c) =>
    model
      .recommend({ history: [`c${c - 4}`, `c${c}`], k: 2 })
      .filter(({ course }) => [`c${c + 4}`, `c${c + 8}`].includes(course)),
  );
  return found.length;
}

test('learns what follows, and logs its accuracy after each stage', async () => {
  assert.is(successorsFound(await Model.open(stored)), 8);
  const validated = stored.info.log.filter(({ metrics }) => metrics['ndcg@10'] > 0).map(({ stage }) => stage);
  assert.equal([...new Set(validated)], ['pretraining', 'low-level agent', 'high-level agent']);
});

test('each agent, each of their settings and each encoder changes what is served', async () => {
  const variants = [
    { lowLevel: { enabled: false } },
    { lowLevel: { noise: 0.02 } },
    { highLevel: { enabled: false } },
    { highLevel: { policy: 'deterministic' } },
    { reward: { concept: 1 } },
    ...['sequence', 'gcn', 'gat'].map((encoder) => ({ encoder })),
  ];
  const quick = { pretraining: { epochs: 1 }, batch: 64, rounds: 1 };
  const scores = new Set<number>();
  for (const variant of [{}, ...variants]) {
    const model = await Model.open(await trained({ ...quick, ...variant }));
    scores.add(model.recommend({ history: ['c0', 'c4'], only: ['c8'] })[0].score);
  }
  assert.is(scores.size, variants.length + 1);
});

test("learns from the paper's four negatives", async () => {
  const pretraining = { ...SMALL.pretraining, negatives: 4 };
  assert.ok(successorsFound(await Model.open(await trained({ pretraining }))) >= 6);
});

test('on a large catalogue it samples its softmax and takes candidates from the graph', async () => {
  const idle = Array.from({ length: 2000 }, (_, i) => ({ course: `idle${i}` }));
  const large = await trained(
    { scoreAll: 100 },
    await readData({ ...rows, courses: [...rows.courses, ...idle] }),
  );
  assert.ok(large.tensors.shortcuts);
  assert.ok(successorsFound(await Model.open(large)) >= 6);
});

test('an update places a new course by its attributes, and leaves the old scores alone', async () => {
  const courses = [...rows.courses, { course: 'new', category: 'law', teacher: 't10' }];
  const [before, after] = await Promise.all([
    Model.open(stored),
    Model.open(await updateModel(stored, await readData({ ...rows, courses }))),
  ]);
  const scoreOf = (model: Model, course: string, history: string[]) =>
    model.recommend({ history, only: [course] })[0].score;
  const [law, art] = [
    ['c2', 'c6'],
    ['c1', 'c9'],
  ];
  assert.ok(scoreOf(after, 'new', law) > scoreOf(after, 'new', art) + 1);
  assert.ok(scoreOf(after, 'c14', ['new']) > scoreOf(after, 'c13', ['new']));
  assert.is(scoreOf(after, 'c14', law), scoreOf(before, 'c14', law));
});

test.run();
