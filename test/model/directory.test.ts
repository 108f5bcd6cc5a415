import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readData } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';
import { Directory } from '../../dist/model/directory.js';
import { Model } from '../../dist/model/model.js';
import { TextSearch } from '../../dist/model/text-search.js';
import { school, Truth } from '../support/school.js';
import { assertRefused } from '../support/scratch.js';

async function search(names: string[], query: string, limit = 10) {
  return (await new TextSearch(names.length, (i) => [names[i]]).find(query, limit)).map((i) => names[i]);
}

test('a search ignores case, accents, width and the order of words', async () => {
  const names = [
    'Größe',
    'Économie',
    'ΟΔΟΣ',
    'İzmir',
    'Физика',
    '数据结构（上）',
    'Ｃ＋＋ Basics',
    'two\nlines',
  ];
  const queries = ['GROSSE', 'econ', 'οδοσ', 'izmir', 'фИЗ', '结构(上', 'basics  c++', 'two lines'];
  for (const [i, query] of queries.entries()) assert.equal(await search(names, query), [names[i]]);
  assert.equal(await search(names, '.*'), []);
  assert.equal(await search(names, ' ', 2), names.slice(0, 2));
});

test('an exact match leads, from however far down, and then those that start with the query', async () => {
  const names = [
    ...Array.from({ length: 9000 }, (_, i) => (i === 7 ? 'Python 7' : `More Python ${i}`)),
    'python',
  ];
  assert.equal(await search(names, 'Python', 3), ['python', 'Python 7', 'More Python 0']);
  assert.equal(await search(names, '4096'), ['More Python 4096']);
  assert.equal(await search(names, '4095 more'), ['More Python 4095']);
});

test('it finds just what a plain filter finds', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'aB 学\t\n'), maxLength: 6 });
  const property = fc.asyncProperty(fc.array(text, { maxLength: 40 }), text, async (names, query) => {
    const words = query.toLowerCase().split(/\s+/);
    const expected = names.filter((name) => words.every((word) => name.toLowerCase().includes(word)));
    assert.equal((await search(names, query, 100)).sort(), expected.sort());
  });
  await fc.assert(property, { seed: 1 });
});

test('the directory agrees with the rows', async () => {
  const rows = school();
  const truth = new Truth(rows);
  const directory = new Directory(await Model.open(await fit(await readData(rows), { method: 'popular' })));

  assert.equal(
    directory.history('learner-7').map(({ course }) => course),
    truth.histories.get('learner-7'),
  );
  await assertRefused(() => directory.history('nobody'), /no learner "nobody"/);
  const [learner] = await directory.findLearners('LEARNER-11', 3);
  assert.equal(learner, { user: 'learner-11', courses: truth.histories.get('learner-11')?.length });

  const retired = { course: 'c5', name: 'Course 5', learners: truth.count('c5', 'c5'), retired: true };
  assert.equal(await directory.findCourses('c5', 1), [retired]);
  const learnersOf = (await directory.findCourses('', 40)).map(({ learners }) => learners);
  assert.equal(
    learnersOf,
    learnersOf.toSorted((a, b) => b - a),
  );

  const columns = await directory.columns();
  assert.equal(columns.toSorted(), ['category', 'concept', 'prerequisite', 'teacher', 'video']);
  assert.equal(await directory.findValues('category', 'ART', 5), [{ value: 'art', name: 'art', courses: 9 }]);
  assert.equal(await directory.findValues('prerequisite', 'course 8', 5), [
    { value: 'c8', name: 'Course 8', courses: 1 },
  ]);
  await assertRefused(() => directory.findValues('covers', '', 5), /no column "covers"/);
});

test.run();
