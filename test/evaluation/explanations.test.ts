import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogueOf } from '../../dist/data/catalogue.js';
import { findNode, findRelation } from '../../dist/data/dataset.js';
import { buildLists } from '../../dist/core/ragged.js';
import { NONE } from '../../dist/core/tensors.js';
import { explanationQuality } from '../../dist/evaluation/explanations.js';
import { weakReasons, type Path } from '../../dist/evaluation/weak-reasons.js';
import { readData } from '../../dist/index.js';
import { ENROLLED, LEARNER, TAKEN_NEXT, TAKEN_WITH } from '../../dist/methods/recommender.js';
import { assertClose } from '../support/numbers.js';

const [A, B, C, W, X, Y, Z] = [0, 1, 2, 3, 4, 5, 6];
const data = await readData({
  enrolments: ['a', 'b', 'c'].map((course, position) => ({ user: 'u', course, position })),
  courses: [
    { course: 'a', teacher: 'ada', topic: '' },
    { course: 'b', teacher: '', topic: '' },
    { course: 'c', teacher: 'ada', topic: '' },
    { course: 'w', teacher: 'ada', topic: 'sets|maps|logic' },
    { course: 'x', teacher: 'ada', topic: 'sets' },
    { course: 'y', teacher: '', topic: '' },
    { course: 'z', teacher: '', topic: '' },
  ],
});
const [ada, teacher] = [findNode(data, 'teacher', 'ada'), 2 * findRelation(data, 'teacher')];
const byTeacher = (from, to) => [from, NONE, 0, ada, teacher, 0, to, teacher + 1, 0];

/** Each course's first path, and what a, b and c add to its score. */
const RESULTS = [
  { course: W, path: byTeacher(A, W), weights: [3, 1, 1] },
  { course: X, path: byTeacher(C, X), weights: [1, 2, 1] },
  { course: Y, path: [C, NONE, 0, Y, TAKEN_WITH, 5], weights: [0, 2, 2] },
  { course: Z, path: [], weights: [0, 0, 1] },
];

const recommender = {
  recommend(queries) {
    const all = queries.flatMap(({ history = [A, B, C] }) =>
      RESULTS.map((result) => ({ ...result, score: history.reduce((sum, c) => sum + result.weights[c], 0) })),
    );
    const paths = all.filter(({ path }) => path.length > 0);
    const steps = buildLists(paths.length, (i) => paths[i].path);
    return {
      offsets: buildLists(queries.length, () => RESULTS.map(() => 0)).offsets,
      courses: all.map(({ course }) => course),
      scores: all.map(({ score }) => score),
      reasonOffsets: buildLists(all.length, (i) => all[i].path.slice(0, 1)).offsets,
      pathOffsets: steps.offsets.map((offset) => offset / 3),
      steps: steps.values,
    };
  },
};

const input = { data, catalogue: catalogueOf(data) };

test('each measure is what was worked out on paper', () => {
  const { pathTypes, ...measures } = explanationQuality(recommender, input, Uint32Array.of(0), {
    size: 9,
    seed: 1,
  });
  const expected = {
    withPath: 3 / 4,
    // Most of the catalogue has that teacher, and nobody took y.
    weak: 1,
    // Only w: x rests most on b, y rests as much on b as on c, and z has no path.
    faithfulness: 1 / 4,
    attributePrecision: (1 + 1 + 0) / 3,
    attributeRecall: (1 / 4 + 1 / 2 + 0) / 3,
    attributeF1: 4 / 11,
    typeDiversity: 2 / 3,
    linkRecency: (0 + 1 + 1) / 3,
    sharedNodePopularity: 4 / 7,
  };
  assert.equal(Object.keys(measures).sort(), Object.keys(expected).sort());
  assertClose(
    Object.keys(expected).map((name) => measures[name]),
    Object.values(expected),
  );
  assert.equal(pathTypes, { teacher: 0.5, taken_with: 0.25 });
});

test('each kind of weak reason is caught', async () => {
  // Of 200 learners, 0 to 39 took a, and each other course has the range of learners shown.
  const ranges = { a: [0, 40], b: [20, 60], c: [31, 71], d: [0, 10], e: [38, 70], f: [0, 200] };
  const enrolments = Object.entries(ranges).flatMap(([course, [first, end]]) =>
    Array.from({ length: end - first }, (_, i) => ({ user: `u${first + i}`, course })),
  );
  const catalogue = catalogueOf(await readData({ enrolments }));
  const step = (to: number, relation = TAKEN_WITH, count = 0) => ({
    nodes: [0, to],
    relations: [relation],
    counts: [count],
  });
  const through = (to: number) => ({
    nodes: [0, LEARNER, to],
    relations: [ENROLLED, ENROLLED],
    counts: [0, 0],
  });
  const weak = (...paths: Path[]) => weakReasons(catalogue, paths);
  for (const path of [step, through]) {
    assert.equal(
      [1, 2, 3, 4, 5].flatMap((to) => weak(path(to))),
      [false, true, true, true, true],
    );
  }
  assert.equal(weak(step(1, TAKEN_NEXT, 10), step(1), through(1)), [false, true, true]);
  assert.equal(weak(step(1, TAKEN_NEXT, 9)), [true]);
});

test('newcomers have no history to judge reasons by', () => {
  assert.equal(explanationQuality(recommender, input, Uint32Array.of(NONE), { size: 9, seed: 1 }), {
    pathTypes: {},
  });
});

test.run();
