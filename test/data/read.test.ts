import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inspect } from '../../dist/data/inspect.js';
import { readData, readSource } from '../../dist/data/read.js';
import { Numbering } from '../../dist/data/reader/numbering.js';
import { folderOf, plainData } from '../support/plain-data.js';
import { assertRefused, kgtrail } from '../support/scratch.js';

const read = async (...args: Parameters<typeof readData>) => plainData(await readData(...args));
const pairs = (text: string) =>
  text.split(' ').map((pair) => ({ user: pair.split(':')[0], course: pair.split(':')[1] }));
const edge = (text: string) => {
  const [head_type, head, relation, tail_type, tail] = text.split(' ');
  return { head_type, head, relation, tail_type, tail };
};
const catalogue = (count: number, row: (i: number) => object) =>
  Array.from({ length: count }, (_, i) => ({ course: `C${i}`, ...row(i) }));
const relationsOf = async (courses: object[], options = {}) =>
  (await readData({ enrolments: pairs('u1:C0'), courses } as never, options)).relations.map(
    ({ name }) => name,
  );

const FOLDER = {
  'enrolments.csv':
    'user,course,time\n007,B,2024-03-01\n007,A,2024-02-01\n007,B,2024-01-01\n7,X,2024-01-05\n7,,\n',
  'courses.csv':
    'course,name,teacher,prerequisite,retired,video\nA,Algebra,Ann|Bo,,TRUE,v1\nB,Biology,Ann,A,false,v2\nC,Alone,,,,\n',
  'edges.csv': 'head_type,head,relation,tail_type,tail\nvideo,v1,covers,concept,sums\n',
  'views.csv': 'user,video\n007,v2\n007,v1\n007,v1\n7,v1\nnobody,v1\n',
};

test('reads every part of a folder', async () => {
  assert.equal(await read(folderOf(FOLDER)), {
    histories: { '007': ['B', 'A'], '7': ['X'] },
    ordered: true,
    times: ['2024-01-01', '2024-02-01', '2024-01-05'].map((day) => `${day}T00:00:00.000Z`),
    views: { '007': ['v1', 'v2'], '7': [] },
    names: { A: 'Algebra', B: 'Biology', C: 'Alone', X: '' },
    retired: ['A'],
    facts: [
      'course:A teacher teacher:Ann',
      'course:A teacher teacher:Bo',
      'course:A video video:v1',
      'course:B prerequisite course:A',
      'course:B teacher teacher:Ann',
      'course:B video video:v2',
      'video:v1 covers concept:sums',
    ],
  });
});

test('inspect accounts for each row and names the courses that nothing links to', async () => {
  const folder = folderOf(FOLDER);
  const report = await inspect(folder);
  assert.equal([report.learners, report.courses, report.enrolments, report.views], [2, 4, 3, 2]);
  assert.equal(report.unlinked, ['C', 'X']);
  assert.equal(report.files[0].notes, [
    { action: 'dropped', reason: 'no course', rows: 1, line: 6 },
    { action: 'merged', reason: 'a repeated enrolment', rows: 1, line: undefined },
  ]);
  const json = kgtrail('inspect', folder, '--json', '--min-enrolments', '2');
  assert.is(JSON.parse(json.stdout).learners, 1);
  assert.match(json.stderr, /enrolments.csv, line 6: left out 1 row \(no course\)/);
  assert.match(kgtrail('inspect', folder).stdout, /teacher +course → teacher +3 +2/);
});

test('histories match a plain oracle, whatever the order of rows', () => {
  const id = fc.constantFrom('a', 'b', '07', '7', 'é', '__proto__x', 'a-much-longer-id', '课');
  const rows = fc.array(fc.record({ user: id, course: id, position: fc.nat(4) }), {
    minLength: 1,
    maxLength: 40,
  });
  const property = fc.asyncProperty(rows, async (enrolments) => {
    const sorted = enrolments.toSorted((a, b) => a.position - b.position || (a.course < b.course ? -1 : 1));
    const expected: Record<string, string[]> = {};
    for (const { user, course } of sorted) expected[user] = [...new Set([...(expected[user] ?? []), course])];
    const data = await readData({ enrolments });
    assert.equal(plainData(data).histories, expected);
    assert.equal(await readData({ enrolments: sorted }), data);
  });
  return fc.assert(property, { seed: 1, numRuns: 50 });
});

test('numbers ids as a Map does, short or long, and tells apart ids whose hashes collide', () => {
  const kinds = (i: number) => [`${i}`, `learner-${i}`, `课${i}`, `ÿÿÿÿ${i}`, `${i}\0`];
  const ids = ['costarring', 'liquid', 'declinate', 'macallums', ...[...Array(3000).keys()].flatMap(kinds)];
  const numbering = new Numbering();
  for (let pass = 0; pass < 2; pass++) assert.ok(ids.every((id, number) => numbering.add(id) === number));
  assert.is(numbering.find('learner-3000'), 0xffffffff);
});

test('with no time or position, a history is a set', async () => {
  const data = await read({ enrolments: pairs('u:B u:A u:B') });
  assert.equal([data.histories, data.ordered], [{ u: ['A', 'B'] }, false]);
});

test('a blank time is the oldest, unless most are blank', async () => {
  const timed = (...times: unknown[]) =>
    ({ enrolments: times.map((time, i) => ({ user: 'u', course: 'ABC'[i], time })) }) as never;
  assert.equal((await read(timed(new Date(2e12), 1.9e9, null))).histories.u, ['C', 'B', 'A']);
  assert.is((await read(timed(1.9e9, '', 'n/a'))).ordered, false);
});

test('a relation that a column and the edges share is one, and directed', async () => {
  const data = await readData({
    enrolments: pairs('u:A'),
    courses: [{ course: 'A', Concept: ['x|y', 'z'], level: 1 }],
    edges: ['concept z concept course B', 'Course A concept concept z', 'course A next course A'].map(edge),
  });
  assert.equal(data.relations.slice(0, 2), [
    { name: 'concept', directed: true },
    { name: 'level', directed: false },
  ]);
  assert.equal(plainData(data).facts, [
    'course:A concept concept:x|y',
    'course:A concept concept:z',
    'course:A level level:1',
    'concept:z concept course:B',
  ]);
});

test("no learner's id and no reserved name enters the graph", async () => {
  const { data, warnings } = await readSource({
    enrolments: pairs('u1:A u2:B 3:B'),
    courses: [{ course: 'A', students: 'u1', reviewer: 'u1|u2', enrolled: 5, taken_with: 'B', level: 3 }],
    edges: [
      'User u1 likes course A',
      'course A by learner u2',
      'person 3 rated course B',
      'course A taken_next course B',
    ].map(edge),
  });
  assert.equal(plainData(data).facts, ['course:A level level:3']);
  assert.equal(
    data.types.map(({ name }) => name),
    ['course', 'level'],
  );
  assert.is(warnings.length, 4);
});

test("one learner's id among other values is left out", async () => {
  const rows = {
    enrolments: pairs('bob:C0'),
    courses: catalogue(3, (i) => ({ mentor: ['bob', 'Ann', 'Cy'][i] })),
  };
  const { data, warnings } = await readSource(rows);
  assert.equal(plainData(data).facts, ['course:C1 mentor mentor:Ann', 'course:C2 mentor mentor:Cy']);
  assert.match(warnings[0], '--keep-columns');
  assert.is((await read(rows, { keepColumns: ['mentor'] })).facts.length, 3);
});

test("a relation's letter case does not matter", async () => {
  const edges = ['Prerequisite', 'PREREQUISITE', 'partOf', 'PartOf'].map((name) =>
    edge(`course A ${name} course B`),
  );
  const { facts } = await read({ enrolments: pairs('u:A'), edges });
  assert.equal(facts, ['course:A partOf course:B', 'course:A prerequisite course:B']);
});

test("the catalogue's id column is the one with the enrolled ids", async () => {
  const rows = [
    { id: 'A', name: 'Art', module: 'M1' },
    { ID: 'A', Course: 'Art', Teacher: 'Ann' },
    { id: 'A', course_code: 'ART-1', name: 'Art' },
    { id: '1', course_code: 'A', name: 'Art' },
    { id: '1', module: 'A', name: 'Art' },
  ];
  for (const row of rows)
    assert.equal((await read({ enrolments: pairs('u:A'), courses: [row] })).names, { A: 'Art' });
});

test('videos and prerequisites go by their usual other headings', async () => {
  const courses = (header: string) => FOLDER['courses.csv'].replace('prerequisite,retired,video', header);
  for (const header of ['prerequisite_id,retired,Videos', 'Prerequisite IDs,retired,Video ID']) {
    assert.equal(
      await read(folderOf({ ...FOLDER, 'courses.csv': courses(header) })),
      await read(folderOf(FOLDER)),
    );
  }
});

test('an unknown prerequisite is a retired course, and prose is no prerequisite', async () => {
  const withCells = (...cells: string[]) =>
    read({ enrolments: pairs('u:C0'), courses: catalogue(2, (i) => ({ prerequisite: cells[i] })) });
  const data = await withCells('None', 'C0|OLD');
  assert.equal([data.retired, data.facts.length], [['OLD'], 2]);
  assert.equal(Object.keys((await withCells('Basic maths', 'A laptop')).names), ['C0', 'C1']);
});

test('free text and unique columns stay out of the graph', async () => {
  const courses = catalogue(60, (i) => ({
    description: 'Coming soon',
    essay: i ? 'short' : 'long '.repeat(300),
    pitch: `Learn all about subject ${i % 3} today.`,
    page: `https://example.org/${i % 2}`,
    updated: `2024-01-0${1 + (i % 4)}`,
    barcode_of_box: 1000 + i,
    format: ['video', 'live'][i % 2],
    teacher: `Teacher ${i}`,
  }));
  assert.equal(await relationsOf(courses), ['format', 'teacher']);
  assert.equal(await relationsOf(courses, { keepColumns: ['Page'], ignoreColumns: ['teacher'] }), [
    'format',
    'page',
  ]);
  await assertRefused(() => relationsOf(courses, { keepColumns: ['pgae'] }), /no column "pgae"/);
});

test('a small catalogue keeps attributes that no two courses share', async () => {
  const courses = catalogue(20, (i) => ({ mentor: `Dr. M. Number ${i}`, sku: `S${i}`, url: `/c/${i}` }));
  assert.equal(await relationsOf(courses), ['mentor']);
});

test("the papers' filters count distinct courses", async () => {
  const rows = {
    enrolments: pairs('u:A u:B v:A v:A'),
    courses: [
      { course: 'A', concept: 'common|rare|rare' },
      { course: 'B', concept: 'common' },
    ],
    edges: [edge('concept rare before concept common')],
  };
  const data = await read(rows, { minEnrolments: 2, minConceptCourses: 2 });
  assert.equal(data.histories, { u: ['A', 'B'] });
  assert.equal(data.facts, ['course:A concept concept:common', 'course:B concept concept:common']);
  await assertRefused(() => read(rows, { minEnrolments: 3 }), /Lower --min-enrolments/);
});

test('ids that only look alike stay apart, with a warning', async () => {
  const levels = ['débutant', 'Débutant', 'débutant'.normalize('NFD'), 'avancé'];
  const courses = catalogue(4, (i) => ({ level: levels[i], topic: 'maths' }));
  const { data, warnings } = await readSource({ enrolments: pairs('u:C0 u:c1'), courses } as never);
  assert.is(plainData(data).facts.filter((fact) => fact.includes(' level ')).length, 4);
  assert.is(warnings.length, 2);
  assert.match(warnings[0], /"course" ids \(1\).*letter case.*"C1" and "c1"/);
  assert.match(warnings[1], /"level" ids \(2\)/);
});

test('refuses bad rows and options in words', async () => {
  const enrolments = pairs('u:A');
  const cases: [unknown, object, RegExp][] = [
    [{ enrolments: [] }, {}, /enrolments is empty/],
    [{ courses: [] }, {}, /needs enrolments/],
    [{ enrolments, course_list: [] }, {}, /Unknown table course_list/],
    [{ enrolments: [...enrolments, null] }, {}, /enrolments, row 2: expected an object/],
    [{ enrolments, courses: [{ course: 'A', retired: 'soon' }] }, {}, /courses, row 1: retired is "soon"/],
    [enrolments, {}, /must be a path/],
    [{ enrolments }, { minEnrollments: 2 }, /no option "minEnrollments"/],
    [{ enrolments }, { minEnrolments: NaN }, /a whole number.* for minEnrolments/],
  ];
  for (const [source, options, message] of cases)
    await assertRefused(() => readData(source as never, options), message);
});

test.run();
