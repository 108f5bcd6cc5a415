import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Model, readData, type Query, type Reason, type Templates } from '../../dist/index.js';
import { packTexts } from '../../dist/data/texts.js';
import { fit } from '../../dist/jobs/fit.js';
import { assertRefused } from '../support/scratch.js';

/** Each key is a history, and its value how many learners have it. */
function learners(histories: Record<string, number>) {
  return Object.entries(histories).flatMap(([history, count]) =>
    Array.from({ length: count }, (_, i) =>
      history.split(' ').map((course, position) => ({ user: `${history} ${i}`, course, position })),
    ).flat(),
  );
}

const stored = await fit(
  await readData({
    enrolments: learners({ 'a with': 3, a: 2, with: 2, crowd: 100 }),
    courses: [
      { course: 'a', name: 'Basics {to}', concept: 'lambdas', teacher: 'T', prerequisite: '' },
      { course: 'concept', name: 'Closures', concept: 'lambdas' },
      { course: 'teacher', name: 'Tiles', teacher: 'T|U' },
      { course: 'after', name: 'Advanced', prerequisite: 'a' },
      { course: 'far', name: 'Glazes', teacher: 'U' },
    ],
  }),
  { method: 'ease' },
);

/** The list as objects. Its JSON must agree. */
async function listOf(model: Model, query: Query) {
  const list = model.recommend(query);
  assert.equal(await model.recommendJson([query]), [JSON.stringify(list)]);
  return list;
}

async function reason(course: string, templates: Templates = {}): Promise<Reason> {
  const model = await Model.open(stored, { templates });
  return (await listOf(model, { history: ['a'], only: [course] }))[0].reasons[0];
}

test('a shared attribute', async () => {
  assert.equal(await reason('concept'), {
    text: 'Like Basics {to}, it covers lambdas.',
    path: [
      { type: 'course', id: 'a', name: 'Basics {to}' },
      { relation: 'concept', type: 'concept', id: 'lambdas' },
      { relation: 'concept', type: 'course', id: 'concept', name: 'Closures' },
    ],
  });
  assert.is((await reason('teacher')).text, 'Same teacher as Basics {to}: T.');
});

test('a step against a prerequisite is marked', async () => {
  const { text, path } = await reason('after');
  assert.is(text, 'It builds on Basics {to}, which is its prerequisite.');
  assert.is(path[1].reversed, true);
});

test('a step that stands for learners carries counts', async () => {
  const { text, path } = await reason('with');
  assert.is(text, '3 of the 5 learners who took Basics {to} also took with.');
  assert.equal(path[1], {
    relation: 'taken_with',
    type: 'course',
    id: 'with',
    name: 'with',
    count: 3,
    of: 5,
  });
});

test('a longer path names what lies between', async () => {
  assert.is((await reason('far', { chain: '"{via}"' })).text, '"T, Tiles, U"');
});

test('templates can be replaced, and leave no English behind', async () => {
  assert.is((await reason('concept', { shared: '{to}：{via}' })).text, 'Closures：lambdas');
  assert.is((await reason('teacher', { 'shared.teacher': 'By {via}.' })).text, 'By T.');
});

test('a misspelt template or field is refused', async () => {
  await assertRefused(() => reason('with', { takenwith: '' }), /no template "takenwith"/);
  await assertRefused(() => reason('with', { shared: '{form}' }), /has \{form\}/);
});

test('a template may spell its type as the heading does, and pad its fields', async () => {
  assert.is((await reason('teacher', { 'shared.Teacher': 'By { via }.' })).text, 'By T.');
});

test('JSON is what JSON.stringify gives, for any name and score', async () => {
  const courses = (await Model.open(stored)).courses;
  const name = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'binary-ascii', maxLength: 40 }));
  const edges = [0, -0, 1, 1200, 1e-7, 2 ** -19, 2 ** -20, 2 ** 69, 2 ** 70].map(Math.fround);
  const score = fc.oneof(fc.float({ noNaN: true, noDefaultInfinity: true }), fc.constantFrom(...edges));
  const each = { minLength: courses, maxLength: courses };
  const property = fc.asyncProperty(fc.array(name, each), fc.array(score, each), async (names, scores) => {
    const weights = Float32Array.from({ length: courses ** 2 }, (_, i) => scores[i % courses]);
    const model = await Model.open({
      ...stored,
      vocabulary: { ...stored.vocabulary, names: packTexts(names) },
      tensors: { ...stored.tensors, weights },
    });
    await listOf(model, { history: ['a'] });
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('every learner has the same list as a line of JSON', async () => {
  const model = await Model.open(stored, { threads: 3 });
  let [lines, expected] = ['', ''];
  for await (const bytes of model.recommendAllJson()) lines += bytes;
  for await (const slice of model.recommendAll())
    expected += slice.map((list) => `${JSON.stringify(list)}\n`).join('');
  assert.is(lines.split('\n').length, model.learners + 1);
  assert.is(lines, expected);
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
