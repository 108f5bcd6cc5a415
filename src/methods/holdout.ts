// Hides enrolments from training, for a recommender to find.
import { learnerCount, withEnrolments, type Dataset } from '../data/dataset.js';
import {
  compareTimes,
  findRows,
  Outcome,
  selectRows,
  withoutOrder,
  type Enrolments,
} from '../data/enrolments.js';
import { buildLists, listAt, listLength, type Lists } from '../core/ragged.js';
import { Random } from '../core/random.js';

export interface Holdout {
  /** The data without the targets. */
  train: Dataset;
  /** Who is asked, by number in `train`; NONE for someone it has never seen. */
  learners: Uint32Array;
  /** For each of `learners`, the courses to be found: at least one. */
  targets: Lists;
}

export interface HoldoutOptions {
  seed: number;
  /** The share of learners that give up courses, among those who have two or more. All, by default. */
  share?: number;
  /** The most learners that do. */
  most?: number;
  /** Where order is unknown, the share of a history that is hidden: at least one course, and never all. */
  hidden?: number;
}

/** Rows of one learner's enrolments. */
export interface Cut {
  targets: ArrayLike<number>;
  /** Kept from training too, though nobody is asked for them. */
  hidden?: ArrayLike<number>;
}

/** Of all enrolments, the most that are held out in sets, where one from each learner would be fewer. */
const MOST_IN_SETS = 0.2;

/**
 * Takes rows out of each history. `cut` gets the learner's rows that are evidence, oldest first. Those who
 * are left with no target are not asked.
 */
export function cutHistories(
  data: Dataset,
  ordered: boolean,
  cut: (rows: Uint32Array, learner: number) => Cut,
): Holdout {
  const { enrolments } = data;
  const evidence = findRows(enrolments, (row) => enrolments.outcomes[row] === Outcome.taken);
  const isOut = new Uint8Array(enrolments.courses.length);
  const learners: number[] = [];
  const targets: Uint32Array[] = [];
  for (let learner = 0; learner < learnerCount(data); learner++) {
    const { targets: asked, hidden = [] } = cut(listAt(evidence, learner), learner);
    for (const rows of [asked, hidden]) for (let i = 0; i < rows.length; i++) isOut[rows[i]] = 1;
    if (asked.length === 0) continue;
    learners.push(learner);
    targets.push(Uint32Array.from(asked, (row) => enrolments.courses[row]));
  }
  const kept = selectRows(enrolments, (row) => !isOut[row]);
  return {
    train: withEnrolments(data, ordered || !data.ordered ? kept : withoutOrder(kept)),
    learners: Uint32Array.from(learners),
    targets: buildLists(targets.length, (i) => targets[i]),
  };
}

/** The rows of the latest time. Where that is all of them, nothing came last, so one is drawn. */
export function latestRows(enrolments: Enrolments, rows: Uint32Array, random: Random): Uint32Array {
  let first = rows.length - 1;
  while (first > 0 && compareTimes(enrolments, rows[first - 1], rows[first]) === 0) first--;
  if (first > 0 || rows.length < 2) return rows.subarray(first);
  return Uint32Array.of(rows[random.below(rows.length)]);
}

/**
 * Hides the latest courses of some learners, or random courses where order is unknown. Nobody's history is
 * emptied, so `learners` is empty only if nobody has two courses.
 */
export function holdOut(data: Dataset, options: HoldoutOptions): Holdout {
  const { seed, share = 1, most = Infinity, hidden = 0.1 } = options;
  const { offsets, ties } = data.histories;
  const random = new Random(seed, 'holdOut');
  const able = random.permutation(learnerCount(data)).filter((i) => listLength(data.histories, i) > 1);
  const wanted = able.subarray(0, Math.min(most, Math.ceil(share * able.length)));
  const chosen = new Uint8Array(learnerCount(data));
  let room = Math.max(wanted.length, MOST_IN_SETS * ties.length);
  for (const learner of wanted) {
    if (room <= 0) break;
    chosen[learner] = 1;
    const first = ties.lastIndexOf(0, offsets[learner + 1] - 1);
    room -= first > offsets[learner] ? offsets[learner + 1] - first : 1;
  }

  return cutHistories(data, data.ordered, (rows, learner) => {
    if (!chosen[learner]) return { targets: [] };
    if (data.ordered) return { targets: latestRows(data.enrolments, rows, random) };
    const count = Math.min(Math.max(1, Math.round(hidden * rows.length)), rows.length - 1);
    return { targets: random.shuffle(rows.slice()).subarray(0, count).sort() };
  });
}
