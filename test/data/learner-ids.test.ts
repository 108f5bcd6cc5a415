import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { wholeData } from '../../dist/data/changes/today.js';
import { readSource, type DataRows } from '../../dist/data/read.js';
import { folderOf, plainData } from '../support/plain-data.js';
import { kgtrail } from '../support/scratch.js';

const rowsOf = (users: unknown[], heading: string, cells: unknown[]) =>
  ({
    enrolments: users.map((user) => ({ user, course: 'C0' })),
    courses: cells.map((cell, i) => ({ course: `C${i}`, [heading]: cell })),
  }) as DataRows;
const counting = (count: number, first = 1) => Array.from({ length: count }, (_, i) => first + i);

const HELD: [string, unknown[], string, unknown[]][] = [
  ['one of whom has left', ['amy_b'], 'helper', ['zed_k', 'zed_k', 'amy_b', 'bo_c']],
  ['plain names', ['amy', 'bob'], 'helper', ['amy', 'bob', 'zed']],
  ['another letter case', ['amy_b'], 'helper', ['AMY_B', 'Zed_K']],
  ['long numbers', counting(50, 20240001), 'helper', [20240007, '20240009.0', 20249999]],
  ['long numbers under a teacher', [88120931, 5], 'teacher_id', [88120931, 70000001]],
  ['small numbers under a heading for people', counting(9), 'rep', [3, 3, 12]],
  ['a list in brackets', ['amy_b'], 'helpers', ["['amy_b', 'zed_k']", '[]']],
  ['a list that looks like a name', ['amy_b'], 'mentor', ['amy_b, zed_k', 'bo_c, cy_d']],
  [
    'a list as long as prose',
    ['u_7'],
    'roster',
    [
      counting(40)
        .map((i) => `u_${i}`)
        .join(' '),
    ],
  ],
  ['ids beside names', ['amy_b'], 'helper', ['Amy (amy_b)', 'Zed (zed_k)']],
];
for (const [form, users, heading, cells] of HELD) {
  test(`a column of learners goes whole: ${form}`, async () => {
    const { data, warnings } = await readSource(rowsOf(users, heading, cells));
    assert.equal([data.rules.kinds[heading], data.relations, data.numericColumns], ['learners', [], []]);
    assert.match(warnings[0], /holds learners' ids.*--keep-columns/);
  });
}

test('numbers that match by chance are no ids', async () => {
  const cases: [string, number[], string][] = [
    ['level', [1, 2, 3], 'attribute'],
    ['teacher_id', [11_000, 11_000, 500], 'attribute'],
    ['points', [150, 2018, 11_500], 'number'],
  ];
  for (const [heading, cells, kind] of cases) {
    const { data, warnings } = await readSource(rowsOf(counting(12_000), heading, cells));
    assert.equal([data.rules.kinds[heading], warnings], [kind, []]);
  }
});

test('one chance match costs that value alone', async () => {
  const concepts = ['Python', ...counting(999).map((i) => `concept ${i}`)];
  const { facts } = plainData((await readSource(rowsOf(['python'], 'concept', concepts))).data);
  assert.is(facts.length, 999);
  assert.not.match(facts.join(), /python/i);
});

test('a type of the edges file is judged and remembered too', async () => {
  const edges = ['Amy_B', 'zed_k'].map((tail) => ({
    ...{ head_type: 'course', head: 'C0', relation: 'led_by' },
    ...{ tail_type: 'guide', tail },
  }));
  const { data } = await readSource({ ...rowsOf(['amy_b'], 'name', []), edges });
  const later = await wholeData(data, { ...rowsOf(['cy_d'], 'name', []), edges }, {});
  assert.equal([data.rules.kinds.guide, data.relations, later.relations], ['learners', [], []]);
});

test("a known column that now holds the model's learners is caught", async () => {
  const { data } = await readSource(rowsOf(['amy_b'], 'helper', ['Ann Lee']));
  const later = await wholeData(data, rowsOf(['cy_d'], 'helper', ['amy_b', 'zed_k']), {});
  assert.equal([data.rules.kinds.helper, later.rules.kinds.helper], ['attribute', 'learners']);
});

test("update does not show a learner's id once that learner has left", () => {
  const courses = 'course,helper\nA,zed_k\nB,zed_k\n';
  const [before, after] = ['zed_k,A\n', ''].map((row) =>
    folderOf({ 'enrolments.csv': `user,course\n${row}u1,A\nu2,B\n`, 'courses.csv': courses }),
  );
  const model = join(folderOf(), 'a.model');
  assert.is(kgtrail('train', before, '--out', model, '--threads', '1').status, 0);
  assert.is(kgtrail('update', model, after, '--out', model, '--threads', '1').status, 0);
  const { stdout } = kgtrail('recommend', model, '--history', 'A');
  assert.match(stdout, 'B');
  assert.not.match(stdout, 'zed_k');
});

test('learners whose ids differ only in letter case stay apart, with a warning', async () => {
  const { data, warnings } = await readSource(rowsOf(['Amy@x.org', 'amy@x.org', 'bo'], 'name', []));
  assert.is(Object.keys(plainData(data).histories).length, 3);
  assert.match(warnings[0], /"user" ids \(1\).*"Amy@x.org" and "amy@x.org"/);
});

test.run();
