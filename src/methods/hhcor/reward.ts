// The two agents' rewards (sections 3.3 and 3.4).
import { listLength, type Lists } from '../../core/ragged.js';
import { crossEntropy, evaluate, tf } from '../../tensor/index.js';
import { sampleOf, type SoftmaxSample } from './sampled-softmax.js';
import type { HhcorConfig } from './config.js';
import type { Episodes } from './ddpg.js';
import type { Examples } from './examples.js';
import type { CourseContent } from './course-content.js';
import type { Likeness } from './reinforce.js';
import type { Scorer } from './scorer.js';
import type { HistoryWeighting } from './history-weighting.js';

/** Low level: the target's probability after each action, minus that before it. */
export function rewardedWeighting(
  weighting: HistoryWeighting,
  scorer: Scorer,
  examples: Examples,
  columns: SoftmaxSample,
): Episodes {
  const { offsets, values } = examples.histories;
  const probabilities = (count: number): Float32Array =>
    evaluate(() => {
      const logits = scorer.logits(weighting.leadingStates(count), columns.courses);
      const history = { offsets: offsets.subarray(0, count + 1), values: values.subarray(0, offsets[count]) };
      const targets = examples.targets.subarray(0, count);
      return tf.exp(tf.neg(crossEntropy(logits, { ...sampleOf(columns), targets, history })));
    });
  let before = probabilities(weighting.running);
  return {
    observe: () => weighting.observe(),
    step(weights) {
      weighting.weigh(weights);
      const after = probabilities(weights.length);
      const rewards = after.map((probability, i) => probability - before[i]);
      before = after;
      return rewards;
    },
  };
}

/** The cosine of two courses' sets. It is quickest while the target stays the same. */
function setCosine(sets: Lists): Likeness {
  const { offsets, values } = sets;
  const holder = new Int32Array(values.reduce((most, value) => Math.max(most, value), 0) + 1).fill(-1);
  let marked = -1;
  return (course, target) => {
    if (target !== marked)
      for (let i = offsets[target]; i < offsets[target + 1]; i++) holder[values[i]] = target;
    marked = target;
    let shared = 0;
    for (let i = offsets[course]; i < offsets[course + 1]; i++) if (holder[values[i]] === target) shared++;
    return shared && shared / Math.sqrt(listLength(sets, course) * listLength(sets, target));
  };
}

/** High level: w_k r_k + w_o r_o, the part of the reward that depends on the course picked. */
export function weightedLikeness(content: CourseContent, weights: HhcorConfig['reward']): Likeness {
  const [concepts, videos] = [setCosine(content.concept), setCosine(content.video)];
  return (course, target) =>
    weights.concept * concepts(course, target) + weights.video * videos(course, target);
}
