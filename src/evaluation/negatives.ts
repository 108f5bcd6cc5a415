// Sampled ranking: the targets among a few of the courses that full ranking would set against them.
import { courseCount } from '../data/dataset.js';
import { listAt } from '../core/ragged.js';
import { Random } from '../core/random.js';
import { NONE } from '../core/tensors.js';
import type { Holdout } from '../methods/holdout.js';
import type { Only } from '../methods/validation.js';

/**
 * For each learner of a holdout, the targets and `count` other courses drawn evenly from those that could be
 * recommended, or all of them if there are no more. Every method meets the same ones.
 */
export function sampleNegatives(holdout: Holdout, count: number, seed: number): Only {
  const { train, learners, targets } = holdout;
  const offered = Uint32Array.from(train.retired.keys()).filter((course) => !train.retired[course]);
  const barred = new Uint8Array(courseCount(train));

  return (index) => {
    const wanted = listAt(targets, index).filter((course) => course < barred.length);
    const history = learners[index] === NONE ? [] : listAt(train.histories, learners[index]);
    const own = [...history, ...wanted].filter((course) => !train.retired[course]);
    const courses = new Uint32Array(wanted.length + Math.min(count, offered.length - own.length));
    courses.set(wanted);
    for (const course of own) barred[course] = 1;
    const random = new Random(seed, 'negatives', index);
    for (let i = wanted.length; i < courses.length;) {
      const course = offered[random.below(offered.length)];
      if (!barred[course]) barred[(courses[i++] = course)] = 1;
    }
    for (const course of own) barred[course] = 0;
    for (const course of courses) barred[course] = 0;
    return courses;
  };
}
