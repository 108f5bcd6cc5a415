import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { findNode, findRelation } from '../../dist/data/dataset.js';
import { NONE } from '../../dist/core/tensors.js';
import { Model, readData } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';
import { ENROLLED, LEARNER, TAKEN_NEXT, TAKEN_WITH } from '../../dist/methods/recommender.js';
import { JsonLists } from '../../dist/model/json-lists.js';
import { Labels } from '../../dist/model/labels.js';
import { ObjectLists } from '../../dist/model/lists.js';
import { Sentences } from '../../dist/model/sentences.js';
import { assertRefused } from '../support/scratch.js';

const data = await readData({
  enrolments: ['u1', 'u2', 'u3', 'u4'].map((user) => ({ user, course: 'a' })),
  courses: [
    { course: 'a', name: 'Basics {to}', concept: 'lambdas', teacher: 'T' },
    { course: 'b', name: 'Advanced', concept: 'lambdas', teacher: 'T', prerequisite: 'a' },
  ],
});
const stored = await fit(data, { method: 'popular' });
const [a, b] = [0, 1];
const relation = (name) => 2 * findRelation(data, name);

/** The reason for a path that starts at a. Its JSON form must agree. */
function reason(rest: number[], templates = {}) {
  const steps = Uint32Array.of(a, NONE, 0, ...rest);
  const lists = {
    offsets: [0, 1],
    courses: [b],
    scores: [1],
    reasonOffsets: [0, 1],
    pathOffsets: [0, steps.length / 3],
    steps,
  };
  const labels = new Labels(stored);
  const objects = new ObjectLists(labels, new Sentences(stored, labels, templates)).list(lists, 0, true);
  const json = new JsonLists(stored, labels, templates).list(lists, 0, true);
  assert.is(json, JSON.stringify(objects));
  return objects[0].reasons[0];
}

const through = (type, id) => [findNode(data, type, id), relation(type), 0, b, relation(type) + 1, 0];

test('a shared attribute', () => {
  assert.equal(reason(through('concept', 'lambdas')), {
    text: 'Like Basics {to}, it covers lambdas.',
    path: [
      { type: 'course', id: 'a', name: 'Basics {to}' },
      { relation: 'concept', type: 'concept', id: 'lambdas' },
      { relation: 'concept', type: 'course', id: 'b', name: 'Advanced' },
    ],
  });
  assert.is(reason(through('teacher', 'T')).text, 'Same teacher as Basics {to}: T.');
});

test('a step against a prerequisite is marked', () => {
  const { text, path } = reason([b, relation('prerequisite') + 1, 0]);
  assert.is(text, 'It builds on Basics {to}, which is its prerequisite.');
  assert.is(path[1].reversed, true);
});

test('steps that stand for learners carry counts and no id', () => {
  assert.is(reason([b, TAKEN_WITH, 3]).text, '3 of the 4 learners who took Basics {to} also took Advanced.');
  assert.equal(reason([b, TAKEN_NEXT, 3]).path[1], {
    relation: 'taken_next',
    type: 'course',
    id: 'b',
    name: 'Advanced',
    count: 3,
    of: 4,
  });
  assert.equal(reason([LEARNER, ENROLLED, 0, b, ENROLLED, 0]).path[1], {
    relation: 'enrolled',
    type: 'learner',
  });
});

test('a longer path names what lies between', () => {
  const { text } = reason([...through('teacher', 'T'), LEARNER, ENROLLED, 0, b, ENROLLED, 0], {
    chain: '"{via}"',
  });
  assert.is(text, '"T, Advanced, a learner"');
});

test('templates can be replaced, and leave no English behind', () => {
  assert.is(reason(through('concept', 'lambdas'), { shared: '{to}：{via}' }).text, 'Advanced：lambdas');
  assert.is(reason(through('teacher', 'T'), { 'shared.teacher': 'By {via}.' }).text, 'By T.');
});

test('a misspelt template or field is refused', async () => {
  await assertRefused(() => reason([b, TAKEN_WITH, 3], { takenwith: '' }), /no template "takenwith"/);
  await assertRefused(() => reason([b, TAKEN_WITH, 3], { shared: '{form}' }), /has \{form\}/);
});

test('a template may spell its type as the heading does, and pad its fields', () => {
  assert.is(reason(through('teacher', 'T'), { 'shared.Teacher': 'By { via }.' }).text, 'By T.');
});

test('a fact of the edges file is worded by its relation, and once', async () => {
  const fact = (head, relation, tail_type, tail) => ({
    head_type: 'course',
    head,
    relation,
    tail_type,
    tail,
  });
  const linked = await readData({
    enrolments: ['a', 'b', 'c'].map((course) => ({ user: `of-${course}`, course })),
    edges: [
      fact('a', 'requires', 'concept', 'z'),
      fact('b', 'requires', 'concept', 'z'),
      fact('a', 'follows', 'course', 'c'),
      fact('c', 'follows', 'course', 'a'),
    ],
  });
  for (const method of ['ease', 'star']) {
    const model = await Model.open(await fit(linked, { method }));
    const texts = (course) =>
      model
        .similar('a')
        .find((result) => result.course === course)
        .reasons.map(({ text }) => text);
    assert.is(texts('b')[0], 'Like a, it is linked to z by "requires".');
    assert.equal(texts('c'), ['It is linked to a by "follows".']);
  }
});

test.run();
