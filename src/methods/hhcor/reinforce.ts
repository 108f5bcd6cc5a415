// The high-level agent (section 3.4): REINFORCE on the scorer, whose softmax is the policy.
import { evenLists, listAt } from '../../core/ragged.js';
import type { Random } from '../../core/random.js';
import { Adam, crossEntropy, evaluate, tensorOf, tf } from '../../tensor/index.js';
import { sampleOf, type SoftmaxSample } from './sampled-softmax.js';
import type { HhcorConfig } from './config.js';
import type { Examples } from './examples.js';
import { Policy } from './policy.js';
import type { Scorer } from './scorer.js';

/** One step from each of many episodes: the agent picks the course that follows a history. */
export interface Decisions extends Pick<Examples, 'histories' | 'targets'> {
  states: Float32Array;
  columns: SoftmaxSample;
}

/** w_k r_k + w_o r_o */
export type Likeness = (course: number, target: number) => number;

/** The gradient of one state is that of the sum of `weights[i]` log pi(`courses[i]`). */
interface Credit {
  courses: number[];
  weights: number[];
  expectedReward: number;
}

/** Courses tried in each state. */
const TRIES = 8;

export class Reinforce {
  readonly adam: Adam;

  constructor(
    private readonly scorer: Scorer,
    private readonly likeness: Likeness,
    private readonly config: HhcorConfig,
  ) {
    this.adam = new Adam([scorer.parameters], config.highLevel);
  }

  /** One step up the gradient of the expected reward, whose mean it returns. */
  learn(decisions: Decisions, random: Random): number {
    const { targets, histories, columns } = decisions;
    const odds = evaluate(() => {
      const logits = this.#logits(decisions);
      return tf.softmax(columns.logProbabilities ? tf.sub(logits, columns.logProbabilities) : logits);
    });

    const policy = new Policy(columns.courses);
    const credits = Array.from(targets, (target, row) => {
      policy.set(odds.subarray(row * columns.courses.length), listAt(histories, row));
      return this.#credit(policy, target, random);
    });

    const choices = {
      ...sampleOf(columns),
      targets: evenLists(new Uint32Array(credits.flatMap(({ courses }) => courses)), targets.length),
      weights: new Float32Array(credits.flatMap(({ weights }) => weights)),
      history: histories,
    };
    this.adam.step(() => tf.mean(crossEntropy(this.#logits(decisions, random), choices)));
    return credits.reduce((sum, { expectedReward }) => sum + expectedReward, 0) / targets.length;
  }

  /**
   * Each pick's advantage, Q(s, a) less the baseline, and then w_p for the target.
   *
   * The next state holds the true course whatever was picked. So Q(s, a) = r + gamma V(s') and the baseline,
   * its mean over the tries, differ only by the reward: the discounted future drops out, as does r_p. That
   * depends on the policy and not on the pick, and is differentiated directly, through its logarithm.
   */
  #credit(policy: Policy, target: number, random: Random): Credit {
    const { reward, highLevel } = this.config;
    const tries = Array.from({ length: TRIES }, () => policy.sample(random));
    const rewards = tries.map((course) => this.likeness(course, target));
    const baseline = rewards.reduce((sum, value) => sum + value) / TRIES;

    const stochastic = highLevel.policy === 'stochastic';
    const picks = stochastic ? tries : [policy.likeliest()];
    // A try is part of its own baseline, so dividing by one fewer keeps the gradient unbiased.
    const advantages = stochastic
      ? rewards.map((value) => (value - baseline) / (TRIES - 1))
      : [this.likeness(picks[0], target) - baseline];
    return {
      courses: [...picks, target],
      weights: [...advantages, reward.probability],
      expectedReward: baseline + reward.probability * policy.probability(target),
    };
  }

  #logits({ states, targets, columns }: Decisions, random?: Random): tf.Tensor {
    const rows = tensorOf(states, [targets.length, states.length / targets.length]);
    return this.scorer.logits(rows, columns.courses, random);
  }
}
