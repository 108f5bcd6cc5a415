// What filters mean, how they are typed, and which courses a learner has left behind.
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { load, Model, readData, type Query } from '../../dist/index.js';
import { fit, updateModel } from '../../dist/jobs/fit.js';
import { assertRefused, kgtrail, scratchFolder } from '../support/scratch.js';

// a <- b <- c <- d, and e and f require each other.
const REQUIRES: Record<string, string> = { b: 'a', c: 'b', d: 'c', e: 'f', f: 'e' };
const courses = [...'abcdefgh'].map((course, i) => ({
  course,
  prerequisite: REQUIRES[course] ?? '',
  software: ['Excel', 'excel', 'Word', 'Word'][i % 4],
  level: `${1 + (i % 3)}`,
  year: `${2018 + i}`,
  certificate: i < 3 ? 'Yes' : 'No',
}));
const took = (user: string, ids: string, status = 'completed') =>
  [...ids].map((course) => ({ user, course, status }));
const enrolments = [
  ...took('all', 'abcdefgh'),
  ...took('retaker', 'd'),
  ...took('retaker', 'b', 'failed'),
  ...took('stuck', 'h'),
  ...took('stuck', 'c', 'failed'),
];
const stored = await fit(await readData({ enrolments, courses }), { method: 'popular' });
const model = await Model.open(stored);
const file = join(scratchFolder(), 'model');
await model.save(file);

const ids = (query: Query): string =>
  model
    .recommend(query)
    .map(({ course }) => course)
    .sort()
    .join('');
const kept = (where: Query['where']): string => ids({ history: [], where });
const run = (...flags: string[]) =>
  kgtrail('recommend', file, '--history', '--format', 'csv', '--reasons', '0', ...flags);
const rowsOf = (csv: string): string[][] =>
  csv
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));

test('prerequisites of what was taken are left out, at any depth and in a cycle, unless named', () => {
  assert.is(ids({ history: ['c'] }), 'defgh');
  assert.is(ids({ history: ['e'] }), 'abcdgh');
  assert.is(ids({ history: ['c'], only: ['a', 'c', 'h'] }), 'ah');
});

test('a failed course surpasses nothing, and comes back only as the prerequisite of one that was taken', () => {
  assert.is(ids({ user: 'stuck' }), 'abdefg');
  assert.is(ids({ user: 'retaker' }), 'befgh');
  assert.is(ids({ user: 'retaker', exclude: ['b'] }), 'efgh');
});

test('append keeps failures, and a failed course that is appended is taken', () => {
  assert.is(ids({ user: 'stuck', append: ['g', 'unknown'] }), 'abdef');
  assert.is(ids({ user: 'stuck', append: ['c'], eligibleOnly: true }), 'dg');
  assert.is(ids({ history: ['g'], append: ['b'] }), 'cdefh');
});

test('values match in any letter case, and numbers and yes or no as they were written', () => {
  assert.is(kept({ software: 'EXCEL' }), 'abef');
  assert.is(kept({ Year: ['2020', '1999'] }), 'c');
  assert.equal([kept({ certificate: 'Yes' }), kept({ certificate: 'no' })], ['abc', 'defgh']);
  assert.equal(
    [kept({ certificate: { not: 'no' } }), kept({ certificate: ['y', 'n'] })],
    ['abc', 'abcdefgh'],
  );
  assert.equal(
    ['2020', '1999', ''].map((year) => model.hasValue('year', year)),
    [true, false, false],
  );
});

test('a range works on an attribute of small numbers too', () => {
  assert.equal(stored.vocabulary.numericColumns, ['year']);
  assert.is(kept({ level: { min: 2, max: 2.5 } }), 'beh');
});

test('a bad rule is refused by name', async () => {
  const cases: [object, RegExp][] = [
    [{ where: { software: { min: 1 } } }, /"software", which is not a numeric column/],
    [{ where: { year: { min: '2020' } } }, /a number for where.year.min/],
    [{ where: { year: { max: NaN } } }, /a number for where.year.max/],
    [{ where: { year: { min: 2, max: 1 } } }, /min above its max/],
    [{ where: { year: { above: 2 } } }, /no option "above"/],
    [{ where: { year: null } }, /for where.year/],
    [{ boost: [{ where: {} }] }, /for boost.by/],
    [{ boost: [{ where: { colour: 'red' }, by: 1 }] }, /boost names the column "colour".*year/],
    [{ offset: -1 }, /for offset/],
  ];
  for (const [query, message] of cases)
    await assertRefused(() => model.recommend({ history: [], ...query }), message);
});

test('the command line takes conditions and JSON', () => {
  const listed = (...conditions: string[]): string =>
    rowsOf(run(...conditions.flatMap((condition) => ['--where', condition])).stdout)
      .slice(1)
      .map((row) => row[2])
      .sort()
      .join('');
  assert.is(listed('software!=word', 'year>2018', 'year<=2022'), 'be');
  assert.is(listed('year=2020..2023', '{"level":{"not":["3"]}}'), 'de');
  assert.match(run('--where', 'year>=soon').stderr, /"soon" is not a number/);
});

test('the command line counts ranks from the offset, and shows boosts', () => {
  const [header, ...rows] = rowsOf(run('--boost', 'year>=2024:9.5', '--offset', '1', '-k', '2').stdout);
  assert.is(header.at(-1), 'boost');
  assert.equal(
    rows.map((row) => [row[1], row[2], row.at(-1)]),
    [
      ['2', 'g', '9.5'],
      ['3', 'd', '0'],
    ],
  );
});

test('the command line says what left a list empty', () => {
  assert.match(
    run('--where', 'software=paint', '--where', 'level=1').stderr,
    /^No course has the software "paint".\n--where software leaves no course to recommend.\n$/,
  );
  assert.match(
    run('--where', 'year=2018', '--exclude', 'h', '--only', 'b').stderr,
    /Together, --where year and --only leave/,
  );
  assert.match(run('--offset', '8').stderr, /ends before --offset 8/);
});

test("a model's id follows from its content", async () => {
  assert.match(model.id, /^[0-9a-f]{8}$/);
  const loaded = await load(file);
  assert.equal([loaded.id, (await Model.open({ ...loaded.share() })).id], [model.id, model.id]);
  const today = await readData({ enrolments: [...enrolments, ...took('stuck', 'a')], courses });
  assert.is.not((await Model.open(await updateModel(loaded.share(), today))).id, model.id);
});

test.run();
