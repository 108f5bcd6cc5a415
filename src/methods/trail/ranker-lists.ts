// The ranker's examples: lists of courses, some of which their learner went on to take.
import type { Catalogue } from '../../data/catalogue.js';
import { buildLists, listAt, listCount, listLength, type Lists } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import type { RankerSplit } from './ranker-split.js';
import { WINDOW } from './features.js';
import type { Histories } from '../../data/enrolments.js';
import {
  asSet,
  withoutCourse,
  historyAt,
  packHistories,
  setStart,
  sliceHistory,
  type History,
} from '../../data/history.js';
import { searchShortcuts, type Shortcuts } from '../shortcuts.js';

export interface RankerLists {
  histories: Histories;
  courses: Lists;
  /** Parallel to `courses.values`: 1 for a target. */
  labels: Float32Array;
  /** Parallel too: the log of the number of courses that each stands for. */
  logWeights: Float32Array;
}

interface Question {
  history: History;
  /** The whole history, of which only part may be shown. */
  taken: Uint32Array;
  targets: Uint32Array;
  amongCold?: boolean;
}

const [SAMPLED, SAMPLED_COLD] = [12, 32];
const MOST_TARGETS = 8;
/** The share of learners who are also asked from one or two courses, as `similar` and a new learner ask. */
const SHORT_SHARE = 0.08;

/** The latest course or two, drawn where several could be that. */
function shortened(history: History, ordered: boolean, random: Random): History {
  const start = ordered ? setStart(history, history.courses.length - 1) : 0;
  const set = history.courses.subarray(start);
  const latest = set.length > 1 ? asSet(random.shuffle(set.slice())) : history;
  return sliceHistory(latest, -1 - random.below(2));
}

function questionsOf({ holdout, coldCourses }: RankerSplit, random: Random): Question[] {
  const { histories, ordered } = holdout.train;
  const isNew = new Set(coldCourses);
  const questions: Question[] = [];
  holdout.learners.forEach((learner, i) => {
    const whole = historyAt(histories, learner);
    const taken = whole.courses;
    const targets = random.shuffle(listAt(holdout.targets, i).slice()).subarray(0, MOST_TARGETS);
    questions.push({ history: whole, taken, targets });
    if (random.uniform() < SHORT_SHARE)
      questions.push({ history: shortened(whole, ordered, random), taken, targets });
    // A cold course could have appeared at any time, so it is asked from all the rest.
    const cold = taken.filter((course) => isNew.has(course));
    if (cold.length > 0 && cold.length < taken.length) {
      const history = cold.reduce((rest, course) => withoutCourse(rest, rest.courses.indexOf(course)), whole);
      questions.push({ history, taken, targets: cold.subarray(-MOST_TARGETS), amongCold: true });
    }
  });
  return random.shuffle(questions);
}

/** Half the time uniformly, and half by enrolments. */
function drawCourse({ histories, learnersOf }: Catalogue, random: Random): number {
  const byEnrolments = histories.values.length > 0 && random.below(2) === 0;
  return byEnrolments
    ? histories.values[random.below(histories.values.length)]
    : random.below(listCount(learnersOf));
}

function chanceOfDraw({ histories, learnersOf }: Catalogue, course: number): number {
  return (
    (1 / listCount(learnersOf) + listLength(learnersOf, course) / Math.max(histories.values.length, 1)) / 2
  );
}

/**
 * A list is what the search reaches, a sample of the rest, and the targets. Its softmax estimates that over the
 * whole catalogue, so a score means the same whether or not a search reached the course. A target that was not
 * reached is weighted as if drawn, or the ranker would learn that a lack of paths marks a target.
 */
export function rankerLists(
  split: RankerSplit,
  shortcuts: Shortcuts,
  candidates: number,
  random: Random,
): RankerLists {
  const { catalogue, coldCourses } = split;
  const questions = questionsOf(split, random);
  const histories = packHistories(questions.map(({ history }) => sliceHistory(history, -WINDOW)));
  const most = Math.min(candidates, listCount(catalogue.learnersOf));
  const searched = searchShortcuts({ catalogue, shortcuts, histories, most });
  const [labels, logWeights]: number[][] = [[], []];

  const courses = buildLists(questions.length, (i) => {
    const { taken, targets, amongCold } = questions[i];
    const reached = amongCold ? new Uint32Array() : listAt(searched, i);
    const list: number[] = [];
    const add = (course: number, isDrawn: boolean): void => {
      list.push(course);
      labels.push(Number(list.length <= targets.length));
      logWeights.push(isDrawn && !amongCold ? -Math.log(SAMPLED * chanceOfDraw(catalogue, course)) : 0);
    };
    const isRival = (course: number): boolean => !targets.includes(course) && !taken.includes(course);
    for (const target of targets) add(target, !reached.includes(target));
    for (const course of reached) if (isRival(course)) add(course, false);
    for (let n = 0; n < (amongCold ? SAMPLED_COLD : SAMPLED); n++) {
      const course = amongCold
        ? coldCourses[random.below(coldCourses.length)]
        : drawCourse(catalogue, random);
      if (isRival(course) && !reached.includes(course)) add(course, true);
    }
    return list;
  });
  return { histories, courses, labels: new Float32Array(labels), logWeights: new Float32Array(logWeights) };
}
