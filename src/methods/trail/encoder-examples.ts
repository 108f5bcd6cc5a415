// What the encoder learns from: part of a history, and the courses to be found from it.
import type { Catalogue } from '../../data/catalogue.js';
import { listAt, listCount, listLength } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import type { Holdout } from '../holdout.js';
import { COUNTED_HISTORY } from '../shortcuts.js';

export interface Example {
  history: Uint32Array;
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

/** Each of the latest courses from those before it. */
function addNextCourses(history: Uint32Array, examples: Example[]): void {
  for (let place = history.length - targetCount(history.length); place < history.length; place++) {
    const before = history.subarray(Math.max(0, place - COUNTED_HISTORY), place);
    examples.push({ history: before, targets: history.subarray(place, place + 1) });
  }
}

/** Some courses from the others, until most have been hidden once. */
function addHiddenCourses(history: Uint32Array, examples: Example[], random: Random): void {
  const count = targetCount(history.length);
  for (let hidden = 0, size; hidden < count; hidden += size) {
    size = Math.ceil(count * (LEAST_HIDDEN + (MOST_HIDDEN - LEAST_HIDDEN) * random.uniform()));
    const shuffled = random.shuffle(history.slice());
    examples.push({
      history: shuffled.subarray(size, size + COUNTED_HISTORY),
      targets: shuffled.subarray(0, size),
    });
  }
}

export function* trainingExamples({ histories, ordered }: Catalogue, random: Random): Generator<Example> {
  const examples: Example[] = [];
  for (const learner of random.permutation(listCount(histories))) {
    (ordered ? addNextCourses : addHiddenCourses)(listAt(histories, learner), examples, random);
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
    const history = listAt(histories, learners[i]).subarray(-COUNTED_HISTORY);
    const known = listAt(targets, i).filter((course) => listLength(learnersOf, course) > 0);
    if (history.length > 0 && known.length > 0) examples.push({ history, targets: known });
  }
  return examples;
}
