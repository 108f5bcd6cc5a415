// Hides enrolments from training, for a recommender to find.
import { learnerCount, withHistories, type Dataset } from '../data/dataset.js';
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

/** What a history is cut into. */
export interface Cut {
  kept: ArrayLike<number>;
  targets: ArrayLike<number>;
}

/** Cuts each history in two. Those who are left with no target are not asked. */
export function cutHistories(
  data: Dataset,
  ordered: boolean,
  cut: (history: Uint32Array, learner: number) => Cut,
): Holdout {
  const learners: number[] = [];
  const targets: ArrayLike<number>[] = [];
  const histories = buildLists(learnerCount(data), (learner) => {
    const parts = cut(listAt(data.histories, learner), learner);
    if (parts.targets.length > 0) {
      learners.push(learner);
      targets.push(parts.targets);
    }
    return parts.kept;
  });
  return {
    train: withHistories(data, histories, ordered),
    learners: Uint32Array.from(learners),
    targets: buildLists(targets.length, (i) => targets[i]),
  };
}

/**
 * Hides the last course of some learners, or random courses where order is unknown. Nobody's history is
 * emptied, so `learners` is empty only if nobody has two courses.
 */
export function holdOut(data: Dataset, options: HoldoutOptions): Holdout {
  const { seed, share = 1, most = Infinity, hidden = 0.1 } = options;
  const random = new Random(seed, 'holdOut');
  const able = random.permutation(learnerCount(data)).filter((i) => listLength(data.histories, i) > 1);
  const chosen = new Uint8Array(learnerCount(data));
  for (const learner of able.subarray(0, Math.min(most, Math.ceil(share * able.length)))) chosen[learner] = 1;
  return cutHistories(data, data.ordered, (history, learner) => {
    if (!chosen[learner]) return { kept: history, targets: [] };
    if (data.ordered) return { kept: history.subarray(0, -1), targets: history.subarray(-1) };
    const count = Math.min(Math.max(1, Math.round(hidden * history.length)), history.length - 1);
    const shuffled = random.shuffle(history.slice());
    return { kept: shuffled.subarray(count).sort(), targets: shuffled.subarray(0, count).sort() };
  });
}
