// The ranker must learn on enrolments that its features have not seen, so trail is first fitted to part of the data.
import { recount, type Catalogue } from '../../data/catalogue.js';
import { courseCount, withEnrolments } from '../../data/dataset.js';
import { selectRows } from '../../data/enrolments.js';
import { listCount, listLength } from '../../core/ragged.js';
import { Random } from '../../core/random.js';
import { holdOut, type Holdout } from '../holdout.js';
import type { Input } from '../method.js';
import type { Attributes } from '../shortcuts.js';

export interface RankerSplit {
  /** Its histories still hold the cold courses. */
  holdout: Holdout;
  /** Courses that play the part of new ones. */
  coldCourses: Uint32Array;
  /** Without the holdout's targets, and without any enrolment in the cold courses. */
  catalogue: Catalogue;
}

/** This many cold courses if that is within these shares of the catalogue. */
const [ENOUGH_COLD, LEAST_COLD, MOST_COLD] = [100, 0.03, 0.1];
/** Of all enrolments. Hiding a course with more would change what the rest look like. */
const COLD_ENROLMENTS = 0.003;

function chooseColdCourses({ learnersOf }: Catalogue, attributes: Attributes, seed: number): Uint32Array {
  const suits = (course: number): boolean =>
    attributes.offsets[course + 1] > attributes.offsets[course] &&
    listLength(learnersOf, course) > 0 &&
    listLength(learnersOf, course) <=
      Math.max(COLD_ENROLMENTS, 2 / listCount(learnersOf)) * learnersOf.values.length;
  const able = new Random(seed, 'newcomers').permutation(listCount(learnersOf)).filter(suits);
  return able.slice(
    0,
    Math.round(Math.min(Math.max(ENOUGH_COLD, LEAST_COLD * able.length), MOST_COLD * able.length)),
  );
}

export function splitForRanker(
  { data, catalogue }: Input,
  attributes: Attributes,
  learners: number,
  seed: number,
): RankerSplit {
  const holdout = holdOut(data, { seed, most: learners, hidden: 0.1 });
  const coldCourses = chooseColdCourses(catalogue, attributes, seed);
  const isCold = new Uint8Array(courseCount(data));
  for (const course of coldCourses) isCold[course] = 1;
  const { enrolments } = holdout.train;
  const warm = selectRows(enrolments, (row) => !isCold[enrolments.courses[row]]);
  return { holdout, coldCourses, catalogue: recount(catalogue, withEnrolments(data, warm)) };
}
