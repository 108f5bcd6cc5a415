// Popularity that fades with time, for someone of whom nothing is known.
import { range, share } from '../core/tensors.js';
import { Outcome, type Enrolments } from './enrolments.js';

export type RecentPopularity = {
  /** One number, in days. */
  halfLife: Float32Array;
  /** Each course's enrolments, halved for every half-life from their day to the data's last. */
  weights: Float32Array;
  /** Every course, the heaviest first. */
  order: Uint32Array;
};

const DAY = 86_400_000;
/** In days. A shorter one must do better to be chosen. */
const HALF_LIVES = [Infinity, 730, 365, 180, 90, 45, 21, 10];
/** The latest enrolments are predicted in this many turns, each of this share of them all. */
const [FOLDS, FOLD_SHARE] = [10, 0.02];
const LIST_LENGTH = 20;
const MOST_SAMPLED = 1_000_000;
/** What is left of the oldest enrolment, so that courses that nobody takes now keep their old order. */
const LEAST_WEIGHT = 1e-6;

interface Sample {
  /** Ascending. */
  days: Float64Array;
  courses: Uint32Array;
}

function weightOf(age: number, halfLife: number): number {
  return Math.max(2 ** -(Math.max(age, 0) / halfLife), LEAST_WEIGHT);
}

function sampleOf({ courses, outcomes }: Enrolments, times: Float64Array, courseCount: number): Sample {
  const keys: number[] = [];
  for (let row = 0; row < times.length; row += Math.ceil(times.length / MOST_SAMPLED)) {
    // One number for both, since a typed array sorts several times as fast without a comparator.
    if (outcomes[row] === Outcome.taken && times[row] > 0)
      keys.push(Math.floor(times[row] / DAY) * courseCount + courses[row]);
  }
  const sorted = new Float64Array(keys).sort();
  return {
    days: sorted.map((key) => Math.floor(key / courseCount)),
    courses: Uint32Array.from(sorted, (key) => key % courseCount),
  };
}

/** A few dates far beyond the rest are slips or plans, and would make every other enrolment look old. */
function lastDayOf({ days }: Sample): number {
  const [middle, late] = [0.5, 0.99].map((part) => days[Math.floor(part * (days.length - 1))]);
  return days.findLast((day) => day <= 2 * late - middle) ?? late;
}

function heaviest(weights: Float64Array, retired: Uint8Array): number[] {
  const best: number[] = [];
  for (let course = 0; course < weights.length; course++) {
    if (retired[course] || weights[course] <= (weights[best[LIST_LENGTH - 1]] ?? 0)) continue;
    best.splice(best.findLastIndex((other) => weights[other] >= weights[course]) + 1, 0, course);
    best.length = Math.min(best.length, LIST_LENGTH);
  }
  return best;
}

/** The discounted gain of lists that are made from the days before each fold. */
function replay({ days, courses }: Sample, retired: Uint8Array, last: number, halfLife: number): number {
  const weights = new Float64Array(retired.length);
  let [gain, row] = [0, 0];
  for (let left = FOLDS; left >= 0; left--) {
    const gains = new Map(
      heaviest(weights, retired).map((course, rank) => [course, 1 / Math.log2(rank + 2)]),
    );
    const until = left > 0 ? days[Math.floor((1 - left * FOLD_SHARE) * days.length)] : Infinity;
    for (; days[row] < until; row++) {
      gain += gains.get(courses[row]) ?? 0;
      weights[courses[row]] += 2 ** -(Math.max(last - days[row], 0) / halfLife);
    }
  }
  return gain;
}

/** Nothing, if there are no calendar times or all-time counts foretell the latest enrolments as well. */
export function recentPopularity(enrolments: Enrolments, retired: Uint8Array): RecentPopularity | undefined {
  const { times, courses, outcomes } = enrolments;
  const sample = times && sampleOf(enrolments, times, retired.length);
  if (!times || !sample?.days.length) return undefined;
  const last = lastDayOf(sample);
  const gains = HALF_LIVES.map((halfLife) => replay(sample, retired, last, halfLife));
  const halfLife = HALF_LIVES[gains.indexOf(Math.max(...gains))];
  if (halfLife === Infinity) return undefined;

  const sums = new Float64Array(retired.length);
  times.forEach((time, row) => {
    if (outcomes[row] === Outcome.taken)
      sums[courses[row]] += weightOf(last - Math.floor(time / DAY), halfLife);
  });
  const weights = Float32Array.from(sums);
  const order = range(retired.length).sort((a, b) => weights[b] - weights[a] || a - b);
  return share({ halfLife: Float32Array.of(halfLife), weights, order });
}
