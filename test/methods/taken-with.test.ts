import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Random } from '../../dist/core/random.js';
import { Model, readData } from '../../dist/index.js';
import { fit } from '../../dist/jobs/fit.js';
import { onEachSimdLevel } from '../support/numbers.js';

test('a reason counts the learners who took both, whatever the sizes of the courses', async () => {
  const random = new Random(1);
  const sizes = [1, 2, 15, 16, 17, 31, 32, 33, 64, 65, 1025, 1999];
  // From everyone, and from the first and last few, so that lists overlap in the middle and at either end.
  const learnersOf = sizes.flatMap((size) => {
    const few = random.permutation(Math.min(2 * size, 2000)).subarray(0, size);
    return [random.permutation(2000).subarray(0, size), few, few.map((learner) => 1999 - learner)];
  });
  const enrolments = learnersOf.flatMap((learners, course) =>
    Array.from(learners, (learner) => ({ user: `u${1e4 + learner}`, course: `c${course}` })),
  );
  // Two more learners for each course, and a crowd beside them, make every count one that may be shown.
  for (let i = 0; i < 2 * learnersOf.length; i++) enrolments.push({ user: `own${i}`, course: `c${i >> 1}` });
  for (let i = 0; i < 50_000; i++) enrolments.push({ user: `other${i}`, course: 'crowd' });
  const stored = await fit(await readData({ enrolments }), { method: 'rp3beta', reasonLearners: 1 });
  const model = await Model.open(stored);
  await onEachSimdLevel(() => {
    learnersOf.forEach((first, a) => {
      const took = new Set(first);
      learnersOf.forEach((second, b) => {
        if (a === b) return;
        const [{ path }] = model.similar(`c${a}`, { only: [`c${b}`] })[0].reasons;
        const counted = path.length === 2 ? path[1].count : 0;
        assert.is(counted, second.filter((learner) => took.has(learner)).length);
      });
    });
  });
});

test.run();
