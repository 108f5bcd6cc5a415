import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { catalogueOf } from '../../dist/data/catalogue.js';
import { inspect } from '../../dist/data/inspect.js';
import { readData } from '../../dist/data/read.js';
import { demoCatalogue } from '../../dist/data/synthetic/demo.js';
import { syntheticRows, writeSynthetic } from '../../dist/data/synthetic/generator.js';
import { csvLine } from '../../dist/data/write-csv.js';
import { writeData } from '../../dist/data/write.js';
import { listAt, listLength } from '../../dist/core/ragged.js';
import { folderOf, plainData } from '../support/plain-data.js';
import { assertRefused } from '../support/scratch.js';

test('text that a spreadsheet would run stays text, and numbers stay numbers', () => {
  assert.is(
    csvLine(['=1+1', '+1', '-a', '@x', ' =1', -1.5, "it's", null]),
    "'=1+1,'+1,'-a,'@x,' =1,-1.5,it's,\n",
  );
  assert.is(csvLine(['a,b', 'a;=1', 'say "x"', 'a\nb', ['p', 'q']]), '"a,b","a;=1","say ""x""","a\nb",p|q\n');
});

test('whatever is written reads back as it was', () => {
  const unit = fc.constantFrom(...'=+-@\'",;|\\ \t\n0aé课');
  const id = fc.string({ unit, maxLength: 6 }).filter((text) => text !== '' && text === text.trim());
  const property = fc.asyncProperty(id, id, id, async (user, course, value) => {
    const folder = folderOf();
    await writeData(folder, {
      enrolments: [{ user, course }],
      courses: [{ course, name: value, concept: [value, 'zz'] }],
    });
    const { histories, names, facts } = plainData(await readData(folder));
    assert.equal([histories, names], [{ [user]: [course] }, { [course]: value }]);
    assert.equal(
      facts,
      [value, 'zz'].sort().map((concept) => `course:${course} concept concept:${concept}`),
    );
  });
  return fc.assert(property, { seed: 1, numRuns: 150 });
});

test('the demo is clean, and its learners mostly take prerequisites first', async () => {
  const rows = demoCatalogue();
  const report = await inspect(rows);
  assert.equal(
    [report.courses, report.learners, report.retired, report.unlinked, report.warnings],
    [100, 1500, 0, [], []],
  );
  const { histories } = plainData(await readData(rows));
  const required = new Map(
    rows.courses.map(({ course, prerequisite }) => [course, prerequisite.split('|')[0]]),
  );
  const ready = Object.values(histories).flatMap((history) =>
    history.flatMap((course, i) =>
      required.get(course) ? [history.slice(0, i).includes(required.get(course) ?? '')] : [],
    ),
  );
  assert.ok(ready.filter(Boolean).length > 0.8 * ready.length);
});

test('the generator makes exactly the size asked for, in memory or on disk, the same for a seed', async () => {
  for (const size of [
    { courses: 100, learners: 300, enrolments: 2999 },
    { courses: 7, learners: 5, enrolments: 15 },
  ]) {
    const folder = folderOf();
    await writeSynthetic(folder, size);
    const { courses, learners, enrolments, warnings } = await inspect(folder);
    assert.equal([{ courses, learners, enrolments }, warnings], [size, []]);
    const { access, ...content } = await readData(folder);
    assert.equal(content, await readData(syntheticRows(size)));
    assert.not.equal(syntheticRows({ ...size, seed: 2 }), syntheticRows(size));
  }
  await assertRefused(
    () => syntheticRows({ courses: 10, learners: 2, enrolments: 20 }),
    /at most half the courses/,
  );
});

test('generated data has hubs, a long tail, and an order to learn', async () => {
  const data = await readData(syntheticRows({ courses: 1000 }));
  const { learnersOf, popular, histories } = catalogueOf(data);
  assert.ok(listLength(learnersOf, popular[0]) > 10 * listLength(learnersOf, popular[500]));
  const followers = Array.from(listAt(learnersOf, popular[20]), (learner) => {
    const history = listAt(histories, learner);
    return history[history.indexOf(popular[20]) + 1];
  });
  const commonest = Math.max(
    ...followers.map((a) => followers.filter((b) => a !== undefined && a === b).length),
  );
  assert.ok(commonest > 0.15 * followers.length);
});

test.run();
