// What the encoder learns from: part of a history, and the courses to be found from it.
import type { Catalogue } from '../../data/catalogue.js';
import { listAt, listCount, listLength } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import type { Holdout } from '../holdout.js';
import { WINDOW } from './features.js';
import { asSet, historyAt, setStart, sliceHistory, type History } from '../../data/history.js';

export interface Example {
  history: History;
  targets: Uint32Array;
}

/** In one epoch, so that a few long histories do not drown the rest. */
const MOST_TARGETS = 32;
/** The least and the greatest share of a history that is hidden, where order is unknown. */
const [LEAST_HIDDEN, MOST_HIDDEN] = [0.1, 0.5];
/** Enough learners' examples are mixed that a batch seldom has two of one learner's. */
const MIXED = 16384;
const MOST_HELD_OUT = 6000;

function targetCount(length: number): number {
  return Math.max(0, Math.min(length - 1, MOST_TARGETS));
}

/** About how many targets an epoch has. */
export function epochLength({ histories }: Catalogue): number {
  let count = 0;
  for (let learner = 0; learner < listCount(histories); learner++)
    count += targetCount(listLength(histories, learner));
  return count;
}

/** Each of the latest sets of courses from those before it. The first set has only itself to go by. */
function addNextCourses(history: History, examples: Example[], random: Random): void {
  const first = examples.length;
  for (let end = history.courses.length, room = MOST_TARGETS, start; end > 0 && room > 0; end = start) {
    start = setStart(history, end - 1);
    const set = history.courses.subarray(start, end);
    if (start === 0) return addHiddenCourses({ courses: set }, examples, random);
    const targets = set.length > room ? random.shuffle(set.slice()).subarray(0, room) : set;
    examples.splice(first, 0, {
      history: sliceHistory(history, Math.max(0, start - WINDOW), start),
      targets,
    });
    room -= targets.length;
  }
}

/** Some courses from the others, until most have been hidden once. */
function addHiddenCourses({ courses }: History, examples: Example[], random: Random): void {
  const count = targetCount(courses.length);
  for (let hidden = 0, size; hidden < count; hidden += size) {
    size = Math.ceil(count * (LEAST_HIDDEN + (MOST_HIDDEN - LEAST_HIDDEN) * random.uniform()));
    const shuffled = random.shuffle(courses.slice());
    examples.push({
      history: asSet(shuffled.subarray(size, size + WINDOW)),
      targets: shuffled.subarray(0, size),
    });
  }
}

export function* trainingExamples({ histories, ordered }: Catalogue, random: Random): Generator<Example> {
  const examples: Example[] = [];
  for (const learner of random.permutation(listCount(histories))) {
    (ordered ? addNextCourses : addHiddenCourses)(historyAt(histories, learner), examples, random);
    if (examples.length >= MIXED) yield* random.shuffle(examples.splice(0));
  }
  yield* random.shuffle(examples);
}

export function heldOutExamples(
  { histories, learnersOf }: Catalogue,
  { learners, targets }: Holdout,
): Example[] {
  const examples: Example[] = [];
  for (let i = 0; i < learners.length; i += Math.ceil(learners.length / MOST_HELD_OUT)) {
    const history = sliceHistory(historyAt(histories, learners[i]), -WINDOW);
    const known = listAt(targets, i).filter((course) => listLength(learnersOf, course) > 0);
    if (history.courses.length > 0 && known.length > 0) examples.push({ history, targets: known });
  }
  return examples;
}
