// Bootstrap intervals of means over learners.
import { Random } from '../core/random.js';

export interface Interval {
  mean: number;
  low: number;
  high: number;
}

const RESAMPLES = 1000;
const MAX_GROUPS = 1000;

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/**
 * Gives 95% percentile intervals for any measure of the same learners, from the same resamples. Past a
 * thousand learners it resamples random groups of them, which estimates the same spread at a fixed cost.
 */
export function bootstrap(learners: number, seed: number): (values: ArrayLike<number>) => Interval {
  const random = new Random(seed, 'bootstrap');
  const groups = Math.min(learners, MAX_GROUPS);
  const groupOf = random.permutation(learners).map((place) => place % groups);
  const draws = new Uint16Array(RESAMPLES * groups).map(() => random.below(groups));

  const resampledSums = (value: (learner: number) => number): Float64Array => {
    const groupSums = new Float64Array(groups);
    groupOf.forEach((group, learner) => (groupSums[group] += value(learner)));
    return new Float64Array(RESAMPLES).map((_, resample) => {
      let sum = 0;
      for (let i = resample * groups; i < (resample + 1) * groups; i++) sum += groupSums[draws[i]];
      return sum;
    });
  };

  const sizes = resampledSums(() => 1);
  return (values) => {
    const means = resampledSums((learner) => values[learner]).map((sum, i) => sum / sizes[i]);
    means.sort();
    const centre = mean(values);
    // Rounding can leave the mean of equal values a hair outside.
    return {
      mean: centre,
      low: Math.min(centre, means[0.025 * RESAMPLES]),
      high: Math.max(centre, means[0.975 * RESAMPLES - 1]),
    };
  };
}
