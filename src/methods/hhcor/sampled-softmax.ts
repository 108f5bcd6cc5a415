// The courses that a batch's softmax runs over: all of a small catalogue, or a sample of a large one.
import type { Catalogue } from '../../data/catalogue.js';
import { listCount, listLength } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import { range } from '../../core/tensors.js';

export interface SoftmaxSample {
  /** Distinct, with the targets among them. */
  courses: Uint32Array;
  /** Of a sample: the log of each course's chance of being in it. */
  logProbabilities?: Float32Array;
}

const WHOLE_CATALOGUE = 1536;
const UNIFORM_DRAWS = 512;

/** The targets are a sample by popularity already, so uniform draws are all that is added. */
export function drawSample({ learnersOf }: Catalogue, targets: Uint32Array, random: Random): SoftmaxSample {
  const count = listCount(learnersOf);
  if (count <= WHOLE_CATALOGUE) return { courses: range(count) };
  const drawn = new Set(targets);
  for (let i = 0; i < UNIFORM_DRAWS; i++) drawn.add(random.below(count));
  const courses = Uint32Array.from(drawn);
  const logProbabilities = new Float32Array(courses.length).map((_, column) => {
    const expected = (targets.length * listLength(learnersOf, courses[column])) / learnersOf.values.length;
    return Math.log(-Math.expm1(-expected - UNIFORM_DRAWS / count));
  });
  return { courses, logProbabilities };
}

/** As `crossEntropy` takes them: it has less to do where column j is course j. */
export function sampleOf(columns: SoftmaxSample): Partial<SoftmaxSample> {
  return columns.logProbabilities ? columns : {};
}
