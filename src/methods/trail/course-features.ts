// What the ranker knows of a course alone. features.ts names each, and gives it its constants.
import { listCount, listLength } from '../../core/ragged.js';
import type { Catalogue } from '../../data/catalogue.js';

type Constants = Record<string, number>;
/** Gives a value for each course. */
export type CourseFeature = (catalogue: Catalogue, constants: Constants) => Float32Array;

function enrolmentCounts({ learnersOf }: Catalogue): Float32Array {
  return new Float32Array(listCount(learnersOf)).map((_, course) => listLength(learnersOf, course));
}

/** Relative to the average course's count, so that it holds as the data grows. */
function logRelative(counts: Float32Array, { gain, scale }: Constants, total: number): Float32Array {
  const average = Math.max(total, 1) / counts.length;
  return counts.map((count) => scale * Math.log1p((gain * count) / average));
}

/** Calls `add` with each history's rows, from `first` up to `end`. */
function sumOverHistories(
  { histories: { offsets }, learnersOf }: Catalogue,
  add: (sums: Float32Array, first: number, end: number) => void,
): Float32Array {
  const sums = new Float32Array(listCount(learnersOf));
  for (let i = 1; i < offsets.length; i++) add(sums, offsets[i - 1], offsets[i]);
  return sums;
}

export const popularity: CourseFeature = (catalogue, constants) =>
  logRelative(enrolmentCounts(catalogue), constants, catalogue.histories.values.length);

/** Enrolments, each weighing `decay` for every step that its learner has taken since. */
export const takenLate: CourseFeature = (catalogue, constants) => {
  const { values, ties } = catalogue.histories;
  const counts = sumOverHistories(catalogue, (sums, first, end) => {
    for (let row = end - 1, weight = Number(catalogue.ordered); row >= first && weight > 0; row--) {
      sums[values[row]] += weight;
      if (!ties[row]) weight *= constants.decay;
    }
  });
  return logRelative(counts, constants, values.length);
};

export const takenFirst: CourseFeature = (catalogue, constants) => {
  const { values, ties } = catalogue.histories;
  const counts = sumOverHistories(catalogue, (sums, first, end) => {
    for (let row = first; catalogue.ordered && row < end && (row === first || ties[row]); row++)
      sums[values[row]]++;
  });
  return logRelative(counts, constants, values.length);
};

/** How much longer than usual its learners' histories are, as a log, shrunk by `prior` usual learners. */
export const learnersHistoryLength: CourseFeature = (catalogue, { prior }) => {
  const { histories, learnersOf } = catalogue;
  const usual = Math.log(1 + histories.values.length / Math.max(listCount(histories), 1));
  return sumOverHistories(catalogue, (sums, first, end) => {
    const excess = Math.log(end - first) - usual;
    for (let row = first; row < end; row++) sums[histories.values[row]] += excess;
  }).map((sum, course) => sum / (listLength(learnersOf, course) + prior));
};

export const cold: CourseFeature = (catalogue) =>
  enrolmentCounts(catalogue).map((count) => Number(count === 0));
