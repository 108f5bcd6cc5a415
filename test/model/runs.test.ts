// Courses with one name and the same attributes count as one.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Model, readData, type Query } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';

const courses = [
  ['A23', 'Pottery', 'One'],
  ['A24', 'POTTERY', 'One'],
  ['A25', 'Pottery', 'Two'],
  ['B23', 'Tiles', 'Two', 'A23'],
  ['B24', 'Tiles', 'Two', 'A24'],
  ['X', '', 'One'],
  ['Y', '', 'One'],
].map(([course, name, teacher, prerequisite]) => ({ course, name, teacher, prerequisite }));
const enrolments = Array.from({ length: 12 }, (_, user) =>
  [user % 3 ? 'A23' : 'A24', user % 2 ? 'B23' : 'B24'].map((course) => ({ user: `u${user}`, course })),
).flat();
const data = await readData({ enrolments, courses });

for (const method of ['trail', 'ease', 'popular', 'transe']) {
  test(`${method} lists one run of a course, and none of one that was taken`, async () => {
    const model = await Model.open(await fit(data, { method }));
    const listed = (query: Query) =>
      model
        .recommend(query)
        .map(({ course }) => course.replace(/^B../, 'B').replace(/^A2[34]/, 'A'))
        .sort();
    assert.equal(listed({ history: ['A23'] }), ['A25', 'B', 'X', 'Y']);
    assert.equal(listed({ history: [] }), ['A', 'A25', 'B', 'X', 'Y']);
    assert.equal(listed({ history: ['X'], only: ['B23', 'B24'] }), ['B']);
    assert.equal(listed({ history: ['A23'], only: ['B24'], eligibleOnly: true }), ['B']);
    assert.ok(model.recommend({ history: ['A23'], exclude: ['B23'] }).some(({ course }) => course === 'B24'));
  });
}

test.run();
