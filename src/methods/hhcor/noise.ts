import type { Random } from '../../core/random.js';

/** How strongly the noise is drawn back to zero. */
const THETA = 0.15;

/** Ornstein-Uhlenbeck noise of variance 1, for each of some episodes. */
export class Noise {
  readonly #values: Float32Array;

  constructor(
    episodes: number,
    private readonly random: Random,
  ) {
    this.#values = new Float32Array(episodes).map(() => random.normal());
  }

  next(episode: number): number {
    const values = this.#values;
    values[episode] += -THETA * values[episode] + Math.sqrt(THETA * (2 - THETA)) * this.random.normal();
    return values[episode];
  }
}
