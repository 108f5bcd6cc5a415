// What the ranker knows of a course alone.
import type { Catalogue } from '../../data/catalogue.js';
import { listCount, listLength } from '../../core/ragged.js';
import { sharedArray } from '../../core/tensors.js';

export const TRAITS = 6;
const [TAKEN, TAKEN_LATELY, TAKEN_LAST, TAKEN_FIRST, HISTORY_LENGTH, UNTAKEN] = Array(TRAITS).keys();

/** Courses x TRAITS. Counts are relative to the average course's, so that they hold as the data grows. */
export function courseTraits({ histories, learnersOf, ordered }: Catalogue): Float32Array {
  const courses = listCount(learnersOf);
  const traits = sharedArray(Float32Array, courses * TRAITS);
  const { offsets, values } = histories;
  for (let learner = 0; learner < listCount(histories); learner++) {
    const [first, last] = [offsets[learner], offsets[learner + 1] - 1];
    const logLength = Math.log(last - first + 1);
    for (let i = last, lately = 1; i >= first; i--, lately *= 0.6) {
      const row = values[i] * TRAITS;
      traits[row + HISTORY_LENGTH] += logLength;
      if (!ordered) continue;
      traits[row + TAKEN_LATELY] += lately;
      if (i === last) traits[row + TAKEN_LAST]++;
      if (i === first) traits[row + TAKEN_FIRST]++;
    }
  }

  const average = Math.max(values.length, 1) / courses;
  const typicalLength = Math.log(1 + values.length / Math.max(listCount(histories), 1));
  for (let course = 0, row = 0; course < courses; course++, row += TRAITS) {
    const taken = listLength(learnersOf, course);
    traits[row + TAKEN] = taken;
    for (const count of [TAKEN, TAKEN_LATELY, TAKEN_LAST, TAKEN_FIRST]) {
      traits[row + count] = Math.log1p((100 * traits[row + count]) / average) / 3;
    }
    traits[row + HISTORY_LENGTH] = (traits[row + HISTORY_LENGTH] - taken * typicalLength) / (taken + 2);
    traits[row + UNTAKEN] = Number(taken === 0);
  }
  return traits;
}
