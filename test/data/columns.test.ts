import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { wholeData } from '../../dist/data/changes/today.js';
import { inspect } from '../../dist/data/inspect.js';
import { readData, readSource, type ReadOptions, type Row } from '../../dist/data/read.js';
import { typeName } from '../../dist/data/reader/rows/headings.js';
import { writeData } from '../../dist/data/write.js';
import { train } from '../../dist/index.js';
import { folderOf, plainData } from '../support/plain-data.js';
import { assertRefused, kgtrail } from '../support/scratch.js';

const enrolments = [{ user: 'u1', course: 'A' }];
const rowsOf = (heading: string, cells: Row[string][]) =>
  cells.map((cell, i) => ({ course: 'ABCDEFGH'[i], [heading]: cell }));

/** What became of one column: its kind, each course's values, and so on. */
async function column(heading: string, cells: Row[string][], options?: ReadOptions) {
  const { data, warnings } = await readSource({ enrolments, courses: rowsOf(heading, cells) }, options);
  const { facts, retired } = plainData(data);
  const values = cells.map((_, i) =>
    facts
      .filter((fact) => fact.startsWith(`course:${'ABCDEFGH'[i]} `))
      .map((fact) => fact.slice(fact.indexOf(':', 7) + 1))
      .join('+'),
  );
  const kind = data.rules.kinds[typeName(heading)];
  return { kind, values, numbers: [...data.numbers], retired: retired.join(''), warnings };
}

const LISTS: [string, string[], string[]][] = [
  ['skills', ["['Clay', 'Glaze']", '["Glaze","a, b|c"]', '[]'], ['Clay+Glaze', 'Glaze+a, b|c', '']],
  ['stuff', [`["Mum's pots", 'caf\\u00e9']`, "['x' 'None']", '[null, 7]'], ["Mum's pots+café", 'x', '7']],
  ['stuff', ['{Clay,"Wet glaze",NULL}', '{}', '{Clay}'], ['Clay+Wet glaze', '', 'Clay']],
  ['genres', ["[{'id': 1, 'name': 'Craft'}, {'id': 2, 'name': 'Art'}]", '[]'], ['Art+Craft', '']],
  ['skills', ['Clay, Glaze', 'Knots, Wind (north, south)'], ['Clay+Glaze', 'Knots+Wind (north, south)']],
  ['stuff', ['Clay, Glaze', 'Glaze, Grout', 'Wind, N/A'], ['Clay+Glaze', 'Glaze+Grout', 'Wind']],
  ['tags', ['craft;kiln', 'R&amp;D', 'sea'], ['craft+kiln', 'R&amp;D', 'sea']],
  ['teacher', ['Lee, Ann; Chan, Bo', 'Lee, Ann'], ['Chan, Bo+Lee, Ann', 'Lee, Ann']],
  [
    'instructors',
    ['Ann Lee, PhD, Bo Chan', 'Cy Young, Di Ross'],
    ['Ann Lee, PhD+Bo Chan', 'Cy Young+Di Ross'],
  ],
  ['topic', ['Clay, wet|Glaze', 'Clay, wet', 'null|Glaze'], ['Clay, wet+Glaze', 'Clay, wet', 'Glaze']],
  ['skills', ['Clay\nGlaze', '• Knots • Wind'], ['Clay+Glaze', 'Knots+Wind']],
  ['level', ['Not found', 'k.A.', '暂无', 'Uncategorized', 'easy'], ['', '', '', '', 'easy']],
  ['level', ['N/A', 'None', 'null', 'NA', '-', 'easy'], ['', '', '', '', '', 'easy']],
];
const WHOLE: [string, string[]][] = [
  ['teacher', ['Smith, Jane', 'Smith, John', 'Lee, Jane', 'Van Dam, Jo']],
  ['category', ['Arts, Crafts and Sewing', 'Arts', 'Health, Safety & Environment']],
  ['categories', ['Arts, Crafts and Sewing', 'Law']],
  ['school', ['University of Clay, North', 'University of Clay, South', 'University of Clay', 'Kiln, Inc.']],
  ['stuff', ['[New] Clay [2024]', '3D', '101 Glazes']],
  ['level', ['1', '0', '1']],
  ['level', ['100', '200', '200']],
  ['teacher_id', ['4711', '4711', '12']],
  ['PROGRAMID', ['11', '11', '12']],
  ['professor', ['4711', '12']],
  ['Year Group', ['7', '8']],
  ['Niveau', ['1', '2']],
  ['Taught by', ['Smith,Jane', 'Lee,Ann']],
  ['price', ['Free', 'Paid']],
  ['format', ['Live', 'Online', 'Private']],
  ['instructor_status', ['Active', 'Retired']],
  ['room_id', ['11', '11', '12']],
  ['language', ['no', 'en']],
  ['state', ['Ohio', 'Utah']],
  ['duration', ['short', 'long']],
];
for (const [heading, cells, values] of [...LISTS, ...WHOLE]) {
  test(`${heading}: ${cells.join(' / ')}`, async () => {
    const read = await column(heading, cells);
    assert.equal([read.values, read.warnings], [values ?? cells, []]);
  });
}

const NUMBERS: [string, string, string[], number[]][] = [
  ['price', 'number', ['$1,299.00', 'Free', '20', 'N/A', 'USD 5'], [1299, 0, 20, NaN, 5]],
  ['price', 'number', ['FREE-Add a certificate for $49', 'From $20 a month', '１２'], [0, 20, 12]],
  ['preis', 'decimal-comma', ['19,99 €', '1.299 €', '1 000,50 €'], [19.99, 1299, 1000.5]],
  ['nb_views', 'number', ['467.0', '5.3k', '8.2m', '1,200'], [467, 5300, 8_200_000, 1200]],
  ['num_reviews', 'number', ['0', '1', '1'], [0, 1, 1]],
  ['published', 'number', ['2018', '2019'], [2018, 2019]],
  ['offset', 'number', ['-1.5', '1e3', '85%', '#DIV/0!'], [-1.5, 1000, 85, NaN]],
  ['content', 'hours', ['1.5 hours', '30 mins', '2h 15m', '3 hours'], [1.5, 0.5, 2.25, 3]],
  ['duration', 'minutes', ['1:30:00', '45m', '12'], [90, 45, 12]],
  ['duration', 'hours', ['PT1H30M', 'PT45M', 'PT2H'], [1.5, 0.75, 2]],
  ['pace', 'hours', ['4-6 hours per week', '2 to 3 hours a week'], [4, 2]],
  ['时长', 'hours', ['3小时', '45分钟', '2小时30分钟'], [3, 0.75, 2.5]],
  ['学习人数', 'number', ['1.2万', '3456人'], [12_000, 3456]],
  ['videos', 'number', ['12', '29', '29'], [12, 29, 29]],
  ['course number', 'number', ['101', '101', '240'], [101, 101, 240]],
  ['credit hours', 'hours', ['3 hours.', '3 OR 4 hours.'], [3, 3]],
  ['verdict', 'number', ['4.5/5', '3/5'], [4.5, 3]],
  ['length', 'weeks', ['4-6 weeks', 'Approx. 2 weeks, 3 hours a week', '14 days'], [4, 2, 2]],
];
for (const [heading, kind, cells, numbers] of NUMBERS) {
  test(`${heading} holds numbers, and no facts`, async () => {
    const values = cells.map(() => '');
    assert.equal(await column(heading, cells), { kind, values, numbers, retired: '', warnings: [] });
  });
}

test('numbers follow their courses, a column after another', async () => {
  const courses = [
    { course: 'C', year: 2020, price: 5, prerequisite: 'B' },
    { course: 'A', year: 2021 },
  ];
  const { numericColumns, numbers } = await readData({ enrolments, courses });
  assert.equal(numericColumns, ['price', 'year']);
  assert.equal([...numbers], [NaN, NaN, 5, 2021, NaN, 2020]);
});

test('a yes is a fact, however it is spelled, and a no is none', async () => {
  for (const cells of [
    [1, 0, 1],
    [true, false, true],
    ['Yes', 'no', 'Y'],
    ['x', '', 'X'],
    ['Sim', 'Não', 'sim'],
    ['✓', '✗', '✓'],
    ['1.0', '0.0', '1'],
  ]) {
    const { kind, values } = await column('Craft', cells);
    assert.equal([kind, values], ['flag', ['true', '', 'true']]);
  }
});

test('a no is no fact beside other answers, or under a heading that sounds like a measure', async () => {
  assert.equal((await column('certificate', ['Yes', 'No', 'No', 'Maybe'])).values, ['true', '', '', '']);
  for (const heading of ['Time Management', 'Beginner Level'])
    assert.equal((await column(heading, [1, 0])).values, ['true', '']);
});

test('a shared yes reads as a sentence', async () => {
  const courses = [
    { course: 'A', name: 'Pottery', Language: 1, Hybrid: 0 },
    { course: 'B', name: 'Tiles', Language: 1, Hybrid: 0 },
    { course: 'C', name: 'Sailing', Language: 0, Hybrid: 1 },
  ];
  const model = await train(await readData({ enrolments, courses }), { threads: 1 });
  const [first] = model.recommend({ user: 'u1' });
  assert.equal(
    [first.course, first.reasons.map(({ text }) => text)],
    ['B', ['Like Pottery, it is marked language.']],
  );
});

test('a status retires courses, and is never a relation', async () => {
  const cases: [string, Row[string][]][] = [
    ['status', ['Published', 'archived', 'DRAFT', '']],
    ['workflow_state', ['available', 'unpublished', 'deleted', 'available']],
    ['visible', [1, 0, 0, null]],
    ['is_published', [true, false, false, true]],
    ['hidden', ['no', 'yes', 'yes', '']],
    ['visibility', ['public', 'private', 'hidden', 'public']],
    ['Lifecycle Stage', ['Live', 'Retired', 'Draft', 'Live']],
    ['Statut', ['Publié', 'Brouillon', 'Archivé', 'Actif']],
    ['Estado', ['Activo', 'Inactivo', 'Borrador', 'Publicado']],
    ['状态', ['已发布', '草稿', '已下架', '已发布']],
    ['active_flag', ['Y', 'N', 'N', 'Y']],
    ['show_in_catalog', [1, 0, 0, 1]],
    ['Hide from catalog', [0, 1, 1, 0]],
    ['deleted_at', ['', '2024-01-05', '2023-03-01', 'NULL']],
  ];
  for (const [heading, cells] of cases) {
    const { retired, values, warnings } = await column(heading, cells);
    assert.equal([heading, retired, values.join(''), warnings], [heading, 'BC', '', []]);
  }
});

test('a status of something else is no reason, and retires nothing', async () => {
  const { values, retired } = await column('Enrollment Status', ['Open', 'Closed']);
  assert.equal([values, retired], [['', ''], '']);
});

test('what is ambiguous gets a warning, whose remedy settles it', async () => {
  const status = await column('status', [1, 0]);
  assert.match(status.warnings[0], /"0", "1".*not a known status.*--column-kind status=visible/);
  assert.equal([status.retired, status.values], ['', ['', '']]);
  assert.is((await column('status', [1, 0], { columnKinds: { Status: 'visible' } })).retired, 'B');

  const cells = ['red, round', 'red, square'];
  assert.match((await column('looks', cells)).warnings[0], '--column-kind looks=comma-list');
  const split = await column('looks', cells, { columnKinds: { looks: 'comma-list' } });
  assert.equal([split.values, split.warnings], [['red+round', 'red+square'], []]);

  assert.match((await column('price', ['1.299', '20'])).warnings[0], '--column-kind price=decimal-comma');
  assert.match((await column('price', ['5', '6', 'Ask us'])).warnings[0], /"Ask us".*count as blank/);
});

test('the user overrules a kind', async () => {
  assert.equal((await column('year', [2020], { columnKinds: { year: 'attribute' } })).values, ['2020']);
  assert.equal((await column('year', [2020], { keepColumns: ['year'] })).values, ['2020']);
  assert.equal((await column('level', [2], { columnKinds: { level: 'number' } })).numbers, [2]);
  await assertRefused(() => column('year', [1], { columnKinds: { yaer: 'number' } }), /no column "yaer"/);
  await assertRefused(() => column('year', [1], { columnKinds: { year: 'int' as never } }), /comma-list/);
});

test("a file of changes is read by the model's kinds, as the whole file was", async () => {
  const courses = [
    { course: 'A', stuff: 'Clay, Glaze', size: '1,5', free: 'yes', takes: '2 hours', code2: 'x1' },
    { course: 'B', stuff: 'Glaze, Grout', size: '2,5', free: 'no', takes: '3 hours', code2: 'x1' },
    { course: 'C', stuff: 'Knots, Wind', size: '1.200', free: 'yes', takes: '30 min', code2: '7' },
  ];
  const whole = await readData({ enrolments, courses });
  const changes = { enrolments: [{ user: 'u2', course: 'C' }], courses: [{ ...courses[2], year: 2024 }] };
  const data = await wholeData(whole, changes, {});
  const facts = plainData(whole).facts.filter((fact) => fact.startsWith('course:C'));
  assert.equal([plainData(data).facts, [...data.numbers]], [facts, [1200, 0.5, 2024]]);
  assert.equal(data.rules.kinds, { ...whole.rules.kinds, year: 'number' });
  const chosen = await wholeData(whole, changes, { columnKinds: { stuff: 'attribute' } });
  assert.ok(plainData(chosen).facts.includes('course:C stuff stuff:Knots, Wind'));
});

test('arrays are written so that their commas and brackets read back as they were', () => {
  const value = fc.stringMatching(/^[a[{(][ab,; '"\]]{0,5}[b\]})]$/).filter((text) => /[ab]/.test(text));
  const lists = fc.array(fc.uniqueArray(value, { minLength: 1, maxLength: 2 }), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.asyncProperty(lists, async (cells) => {
    const folder = folderOf();
    await writeData(folder, { enrolments, courses: rowsOf('skills', cells) });
    const facts = cells.flatMap((own, i) =>
      own.toSorted().map((id) => `course:${'ABC'[i]} skills skills:${id}`),
    );
    assert.equal(plainData(await readData(folder)).facts, facts);
  });
  return fc.assert(property, { seed: 1, numRuns: 60 });
});

test('inspect shows each kind, and the files that it did not read', async () => {
  const folder = folderOf({
    'enrolments-0.csv': 'user,course\nu1,A\n',
    'enrolments-1.csv': 'user,course\nu2,A\n',
    'courses/part-0.csv':
      'course,name,skills,price,summary,status\nA,Pottery,"Clay, Glaze",20,Make pots,live\n',
    'catalogue.csv': 'course\nB\n',
  });
  const { files, unread, warnings } = await inspect(folder);
  const kinds = files[1].columns.map(({ kind }) => kind);
  assert.equal(kinds, [undefined, undefined, 'comma-list', 'number', 'text', 'status']);
  assert.equal([unread, warnings], [[`${folder}/catalogue.csv`], []]);
  const { stdout } = kgtrail('inspect', folder, '--column-kind', 'price=attribute');
  assert.match(stdout, /"price" +attribute +relation price/);
  assert.match(stdout, /Not read:\n.*catalogue.csv/);
});

test('prerequisites may be any kind of list, and a cycle gets a warning', async () => {
  const courses = rowsOf('prerequisites', ['[]', "['A']", 'A, B', 'B;C']);
  const { data, warnings } = await readSource({ enrolments, courses });
  assert.equal([plainData(data).facts.length, warnings], [5, []]);
  const cyclic = await readSource({ enrolments, courses: rowsOf('prerequisite', ['B', 'C', 'D', 'B']) });
  assert.match(cyclic.warnings[0], '"B" requires "C" requires "D" requires "B"');
});

test('prerequisites may be joined by "and", and prose among them is no course', async () => {
  const courses = rowsOf('prerequisites', ['', 'A', 'A and B', 'A or consent of the teacher']);
  const { data, warnings } = await readSource({ enrolments, courses });
  assert.equal([plainData(data).facts.length, plainData(data).retired], [3, []]);
  assert.match(warnings[0], /left out some prerequisites.*"A or consent/);
});

const named = async (courses: string, ids: string[], options?: ReadOptions) => {
  const files = {
    'enrolments.csv': `user,course\n${ids.map((id) => `u,${id}\n`).join('')}`,
    'courses.csv': courses,
  };
  return plainData(await readData(folderOf(files), options)).names;
};

test('the column that holds the enrolled ids is the id, whatever its heading', async () => {
  const names = { 0: 'Pots', 1: 'Tiles' };
  assert.equal(await named('course_index,name,level\n0,Pots,1\n1,Tiles,1\n', ['0', '1']), names);
  assert.equal(await named('Catalogue\n\n;name;topic\n0;Pots;a\n1;Tiles;a\n', ['1']), names);
  assert.equal(await named('id,slug,name\n8,0,Pots\n9,1,Tiles\n', ['0', '1']), names);
  assert.equal(await named('nr,name\n0,Pots\n1,Tiles\n', ['7'], { columnKinds: { nr: 'id' } }), {
    ...names,
    7: '',
  });
  assert.equal(await named('id,name,after\n0,Pots,7\n1,Tiles,7\n', ['7']), { ...names, 7: '' });
  await assertRefused(() => named('nr,name\n0,Pots\n', ['7']), /no course column.*--column-kind NAME=id/);
});

test('a name and a description are known under other headings, and in other languages', async () => {
  for (const [name, text] of [
    ['Training Title', 'Summary'],
    ['Titel', 'Beschreibung'],
    ['课程名称', '课程简介'],
  ]) {
    const courses = [{ course: 'A', [name]: 'Pots', [text]: 'Clay' }];
    const { columns } = (await inspect({ enrolments, courses })).files[1];
    assert.equal(
      columns.map(({ takenAs }) => takenAs),
      ['course', 'name', 'description'],
    );
  }
});

test('runs of one course differ in their term, and courses of one name in their teacher', async () => {
  const courses = [
    ['A', 'Pots', 'Fall 2023', 'Ann'],
    ['B', 'Pots', 'Fall 2024', 'Ann'],
    ['C', 'Pots', 'Fall 2024', 'Bo'],
  ].map(([course, name, term, teacher]) => ({ course, name, term, teacher }));
  const model = await train(await readData({ enrolments, courses }), { method: 'popular' });
  assert.equal(
    model.recommend({ user: 'u1' }).map(({ course }) => course),
    ['C'],
  );
});

test('a row of data with the cell "Course" is not the header', async () => {
  const courses = 'course_title,kind\nPots,Programme\nTiles,Course\nSails,Course\n';
  assert.equal(await named(courses, ['Pots', 'Sails']), { Pots: 'Pots', Sails: 'Sails', Tiles: 'Tiles' });
});

test('a file with no header is told so, and the remedy works', async () => {
  const read = (text: string) => readData(folderOf({ 'enrolments.txt': text }));
  const rows = '11\t501\t881250949\n12\t501\t891717742\n';
  await assertRefused(() => read(rows), /no header.*"11", "501".*Add a first line.*user and course/);
  await assertRefused(() => read(rows.replaceAll('\t', '::')), /"::".*Replace each :: with a tab/);
  assert.equal(plainData(await read(`user\tcourse\ttime\n${rows}`)).histories, { 11: ['501'], 12: ['501'] });
});

test.run();
