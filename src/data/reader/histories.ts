// From rows of enrolments to each learner's distinct courses in order.
import { InputError } from '../../core/errors.js';
import { listAt, listLength, type Lists } from '../../core/ragged.js';
import { NONE, sharedArray } from '../../core/tensors.js';
import { quote } from '../cells.js';
import type { Dataset } from '../dataset.js';
import { LIMITS, pastLimit } from '../limits.js';
import { located } from '../tables/table.js';
import type { Enrolments } from './enrolments.js';
import { groupRows, renumber } from './group.js';

export type Histories = Pick<Dataset, 'learners' | 'histories' | 'ordered' | 'times'>;

function sortRows(rows: Uint32Array, compare: (a: number, b: number) => number): void {
  for (let i = 1; i < rows.length; i++) {
    if (compare(rows[i - 1], rows[i]) > 0) return void rows.sort(compare);
  }
}

/** Each learner's rows, oldest first, with only the first for each course. */
function distinctRows(enrolments: Enrolments, courseCount: number): Lists {
  const { learnerIds, learners, courses, times, positions } = enrolments;
  // Ties fall to the course's number, so that the order of the file's rows means nothing.
  const compare = (a: number, b: number): number =>
    (times && times[a] - times[b]) || (positions && positions[a] - positions[b]) || courses[a] - courses[b];
  const grouped = groupRows(learners, learnerIds.ids.length);
  const offsets = new Uint32Array(grouped.offsets.length);
  const lastLearner = new Uint32Array(courseCount).fill(NONE);
  let kept = 0;
  learnerIds.ids.forEach((id, learner) => {
    const rows = listAt(grouped, learner);
    sortRows(rows, compare);
    for (const row of rows) {
      if (lastLearner[courses[row]] !== learner) grouped.values[kept++] = row;
      lastLearner[courses[row]] = learner;
    }
    offsets[learner + 1] = kept;
    if (kept - offsets[learner] > LIMITS.history) {
      const remedy = `${quote(id)} has more. Remove that account if it is not a person's.`;
      throw located(pastLimit('history', 'courses for one learner', remedy), enrolments.report.summary.file);
    }
  });
  return { offsets, values: grouped.values.subarray(0, kept) };
}

/** `coursePlaces` gives each course's final number. */
export function buildHistories(
  enrolments: Enrolments,
  coursePlaces: Uint32Array,
  minEnrolments = 1,
): Histories {
  const { report, learnerIds } = enrolments;
  const courses = renumber(enrolments.courses, coursePlaces);
  const rows = distinctRows(enrolments, coursePlaces.length);
  const { ids, places } = learnerIds.sort((learner) => listLength(rows, learner) >= minEnrolments);

  const offsets = sharedArray(Uint32Array, ids.offsets.length);
  places.forEach((place, learner) => place !== NONE && (offsets[place + 1] = listLength(rows, learner)));
  for (let place = 1; place < offsets.length; place++) offsets[place] += offsets[place - 1];
  const total = offsets[offsets.length - 1];
  if (total === 0) throw new InputError(`No learner has ${minEnrolments} courses. Lower --min-enrolments.`);
  report.merge('a repeated enrolment', courses.length - rows.values.length);
  report.drop(`a learner with fewer than ${minEnrolments} courses`, rows.values.length - total);

  const values = sharedArray(Uint32Array, total);
  const times = enrolments.times && sharedArray(Float64Array, total);
  places.forEach((place, learner) => {
    if (place === NONE) return;
    for (let from = rows.offsets[learner], to = offsets[place]; to < offsets[place + 1]; from++, to++) {
      values[to] = courses[rows.values[from]];
      if (times && enrolments.times) times[to] = enrolments.times[rows.values[from]];
    }
  });
  return {
    learners: ids,
    histories: { offsets, values },
    ordered: Boolean(times ?? enrolments.positions),
    times,
  };
}
