import type { Random } from '../../core/random.js';

export interface Transitions {
  observations: Float32Array;
  actions: Float32Array;
  rewards: Float32Array;
  /** Zeros where the episode ended. */
  next: Float32Array;
  /** 1, or 0 where it ended. */
  continues: Float32Array;
}

interface Step {
  observation: Float32Array;
  action: number;
  reward: number;
  next?: Float32Array;
}

/** Keeps views of what it is given, so an observation is held once for the two steps that it belongs to. */
export class ReplayBuffer {
  readonly #steps: Step[] = [];

  constructor(private readonly width: number) {}

  get size(): number {
    return this.#steps.length;
  }

  get totalReward(): number {
    return this.#steps.reduce((sum, { reward }) => sum + reward, 0);
  }

  /** One step of several episodes. `next` has rows only for the leading ones, which go on. */
  add(observations: Float32Array, actions: Float32Array, rewards: Float32Array, next: Float32Array): void {
    const { width } = this;
    actions.forEach((action, i) => {
      const row = (rows: Float32Array): Float32Array => rows.subarray(i * width, (i + 1) * width);
      const ended = i * width >= next.length;
      this.#steps.push({
        observation: row(observations),
        action,
        reward: rewards[i],
        next: ended ? undefined : row(next),
      });
    });
  }

  sample(count: number, random: Random): Transitions {
    const [observations, next] = [0, 1].map(() => new Float32Array(count * this.width));
    const [actions, rewards, continues] = [0, 1, 2].map(() => new Float32Array(count));
    for (let i = 0; i < count; i++) {
      const step = this.#steps[random.below(this.#steps.length)];
      observations.set(step.observation, i * this.width);
      if (step.next) next.set(step.next, i * this.width);
      actions[i] = step.action;
      rewards[i] = step.reward;
      continues[i] = step.next ? 1 : 0;
    }
    return { observations, actions, rewards, next, continues };
  }
}
