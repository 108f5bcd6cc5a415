// The reasons of the methods that score by TransE.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { range } from '../../../dist/core/tensors.js';
import { explanationQuality } from '../../../dist/evaluation/explanations.js';
import { Model, readData } from '../../../dist/index.js';
import { fit } from '../../../dist/jobs/fit.js';
import { Recommender } from '../../../dist/methods/recommender.js';
import { school, Truth } from '../../support/school.js';

const embedding = { dim: 16 };
const star = { embedding, hidden: [16], epochs: 2 };
const VARIANTS: [method: string, config: object][] = [
  ['star', star],
  ['star', { ...star, widths: [9, 3, 3, 3, 9] }],
  ['pgpr', star],
  ['upgpr', star],
  ['transe', embedding],
];

// Two people took Latin, and one of them Debt Advice. Four took both Greek and Logic.
const rows = school({ learners: 60, ordered: false });
const enrol = (user: string, ...courses: string[]) =>
  rows.enrolments.push(...courses.map((course) => ({ user, course })));
enrol('ann', 'latin', 'c0');
enrol('bob', 'latin', 'debt', 'c1');
for (let i = 0; i < 12; i++) enrol(`u${i}`, ...(i < 8 ? ['greek'] : []), ...(i >= 4 ? ['logic'] : []));
rows.courses.push(...['latin', 'debt', 'greek', 'logic'].map((course) => ({ course })));
const [data, truth] = [await readData(rows), new Truth(rows)];

for (const [method, config] of VARIANTS) {
  test(`${method} ${JSON.stringify(config)}: every step rests on reasonLearners learners`, async () => {
    for (const reasonLearners of [3, 5]) {
      const model = await Model.open(await fit(data, { method, config, reasonLearners, threads: 1 }));
      // Given a history, the beam may also walk through the node of the very learner who asks.
      const queries = [...truth.histories].flatMap(([user, history]) => [
        { user },
        { user, history: history.slice(0, 1) },
      ]);
      const lists = await model.recommendMany(queries.map((query) => ({ ...query, k: 50 })));
      const pairs = lists
        .flatMap((list) => list.flatMap(({ reasons }) => reasons))
        .flatMap(({ path }) =>
          path.flatMap(({ id, relation, count }, i) => {
            const from = count ? path[i - 1] : id && relation === 'enrolled' && path[i - 2];
            return from ? [[`${from.id}`, `${id}`]] : [];
          }),
        );
      const distinct = new Map(pairs.map((pair) => [pair.join(), pair]));
      for (const [from, to] of distinct.values())
        assert.ok(truth.count(from, to) >= reasonLearners, `${from} ${to}`);
      assert.is(distinct.has('greek,logic'), reasonLearners <= 4);
    }
  });
}

test('the first reason starts at the most influential course, and no reason is weak', async () => {
  const data = await readData(school({ learners: 600 }));
  for (const [method, config] of [VARIANTS[0], VARIANTS[4]]) {
    const { catalogue, tensors, info } = await fit(data, { method, config, threads: 1 });
    const recommender = await Recommender.open({ ...info, catalogue, tensors });
    const quality = explanationQuality(recommender, { data, catalogue }, range(600), { size: 100, seed: 1 });
    assert.ok(Number(quality.faithfulness) >= 0.7, `${method}: ${quality.faithfulness}`);
    assert.is(quality.weak, 0);
  }
});

test('in a history of any length, a reason starts at a course that counted', async () => {
  const rows = school({ learners: 600 });
  const idle = Array.from({ length: 300 }, (_, i) => `idle${i}`);
  rows.courses.push(...idle.map((course) => ({ course })));
  const model = await Model.open(await fit(await readData(rows), { method: 'transe', config: embedding }));
  for (const length of [10, 100, 300]) {
    // c0 and c4 have paths to c12 too, but a fit does not read that far back.
    const history = ['c1', ...(length > 256 ? ['c0', 'c4'] : []), ...idle.slice(0, length), 'c8', 'c2'];
    assert.is(model.recommend({ history, only: ['c12'] })[0].reasons[0].path[0].id, 'c8');
  }
});

test.run();
