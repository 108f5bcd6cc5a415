// From rows in any order to each learner's distinct courses, oldest first.
import { InputError } from '../../../core/errors.js';
import { listAt, listLength, type Lists } from '../../../core/ragged.js';
import { NONE, sharedArray } from '../../../core/tensors.js';
import { quote } from '../../cells.js';
import type { Dataset } from '../../dataset.js';
import { compareTimes, Outcome, takeRows } from '../../enrolments.js';
import { LIMITS, pastLimit } from '../../limits.js';
import { located } from '../../tables/table.js';
import type { EnrolmentRows } from './enrolments.js';
import { groupRows, renumber } from '../group.js';

function sortRows(rows: Uint32Array, compare: (a: number, b: number) => number): void {
  for (let i = 1; i < rows.length; i++) {
    if (compare(rows[i - 1], rows[i]) > 0) return void rows.sort(compare);
  }
}

/** Each learner's rows, oldest first. Of those for one course, the first with the best outcome stands. */
function distinctRows(table: EnrolmentRows, courseCount: number): Lists {
  const { learnerIds, learners, courses, outcomes, report } = table;
  const compare = (a: number, b: number): number => compareTimes(table, a, b) || courses[a] - courses[b];
  const grouped = groupRows(learners, learnerIds.ids.length);
  const offsets = new Uint32Array(grouped.offsets.length);
  const standing = new Uint32Array(courseCount).fill(NONE);
  let [kept, repeats] = [0, 0];
  learnerIds.ids.forEach((id, learner) => {
    const rows = listAt(grouped, learner);
    sortRows(rows, compare);
    for (const row of rows) {
      if (outcomes[row] === Outcome.notTaken) continue;
      const rival = standing[courses[row]];
      if (rival === NONE || learners[rival] !== learner || outcomes[row] < outcomes[rival]) {
        standing[courses[row]] = row;
      }
    }
    for (const row of rows) {
      if (outcomes[row] === Outcome.notTaken) continue;
      if (standing[courses[row]] === row) grouped.values[kept++] = row;
      else repeats++;
    }
    offsets[learner + 1] = kept;
    if (kept - offsets[learner] > LIMITS.history) {
      const remedy = `${quote(id)} has more. Remove that account if it is not a person's.`;
      throw located(pastLimit('history', 'courses for one learner', remedy), report.summary.file);
    }
  });
  report.merge('a repeated enrolment', repeats);
  return { offsets, values: grouped.values.subarray(0, kept) };
}

/** `coursePlaces` gives each course's final number. */
export function buildEnrolments(
  table: EnrolmentRows,
  coursePlaces: Uint32Array,
  minEnrolments = 1,
): Pick<Dataset, 'learners' | 'enrolments'> {
  renumber(table.courses, coursePlaces);
  const rows = distinctRows(table, coursePlaces.length);
  const least = Math.max(minEnrolments, 1);
  const { ids, places } = table.learnerIds.sort((learner) => listLength(rows, learner) >= least);

  const offsets = sharedArray(Uint32Array, ids.offsets.length);
  places.forEach((place, learner) => place !== NONE && (offsets[place + 1] = listLength(rows, learner)));
  for (let place = 1; place < offsets.length; place++) offsets[place] += offsets[place - 1];
  const values = new Uint32Array(offsets[offsets.length - 1]);
  if (values.length === 0) {
    throw new InputError(
      rows.values.length
        ? `No learner has ${least} courses. Lower --min-enrolments.`
        : `No enrolment is left. ${table.report.drops.join(' ')} If they were taken, say so with --outcome.`,
    );
  }
  table.report.drop(`a learner with fewer than ${least} courses`, rows.values.length - values.length);

  places.forEach((place, learner) => place !== NONE && values.set(listAt(rows, learner), offsets[place]));
  return { learners: ids, enrolments: takeRows(table, { offsets, values }) };
}
