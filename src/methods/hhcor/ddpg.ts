// The low-level agent (section 3.3): DDPG, with one action in (0, 1) at each step.
import type { Random } from '../../core/random.js';
import { Adam, evaluate, Parameters, tensorOf, tf, zeros } from '../../tensor/index.js';
import type { Resumable } from '../method.js';
import { residualNetwork, type ResidualWeights } from '../residual-network.js';
import type { HhcorConfig } from './config.js';
import { Noise } from './noise.js';
import { ReplayBuffer, type Transitions } from './replay.js';

/** Episodes side by side. The longest come first, so those that still run are the leading ones. */
export interface Episodes {
  /** A row for each running episode; none once all have ended. */
  observe(): Float32Array;
  /** Takes an action for each running episode, and returns their rewards. */
  step(actions: Float32Array): Float32Array;
}

const HIDDEN = 32;
const BATCH = 256;
/** How many times, on average, a step is learned from. */
const REPLAYS = 3;
/** The share of the way that the target networks move after each update. */
const TAU = 0.02;
/** The actor starts by keeping nearly all of each course, as the scorer was pretrained to expect. */
const FIRST_LOGIT = 3;

class Networks {
  readonly actor: Parameters;
  readonly critic: Parameters;
  /** mu(s) */
  readonly action: (observations: tf.Tensor) => tf.Tensor;
  /** Q(s, a) */
  readonly value: (observations: tf.Tensor, actions: tf.Tensor) => tf.Tensor;

  constructor(inputs: number, seed: number) {
    this.actor = new Parameters(seed, 'actor');
    this.critic = new Parameters(seed, 'critic');
    const shape = { inputs, hidden: HIDDEN, linear: zeros };

    const logit = residualNetwork(this.actor, 'network', { ...shape, outputs: 1 });
    this.actor.weights<{ network: ResidualWeights }>().network.bias.fill(FIRST_LOGIT);
    this.actor.publish();
    this.action = (observations) => tf.sigmoid(logit(observations));

    // A parabola in the action: as one input among hundreds, the action would be all but ignored.
    const terms = residualNetwork(this.critic, 'network', { ...shape, outputs: 3 });
    this.value = (observations, actions) => {
      const cut = tf.sub(1, actions);
      const powers = tf.concat([tf.ones(cut.shape), cut, tf.square(cut)], 1);
      return tf.sum(tf.mul(terms(observations), powers), 1, true);
    };
  }
}

export class Ddpg {
  readonly #live: Networks;
  readonly #target: Networks;
  readonly #actorAdam: Adam;
  readonly #criticAdam: Adam;

  constructor(
    private readonly width: number,
    private readonly settings: HhcorConfig['lowLevel'],
    seed: number,
  ) {
    this.#live = new Networks(width, seed);
    this.#target = new Networks(width, seed);
    this.#actorAdam = new Adam([this.#live.actor], { learningRate: settings.actorLearningRate });
    this.#criticAdam = new Adam([this.#live.critic], { learningRate: settings.learningRate });
  }

  get actor(): Parameters {
    return this.#live.actor;
  }

  get resumables(): Record<string, Resumable> {
    return {
      actor: this.#live.actor,
      critic: this.#live.critic,
      targetActor: this.#target.actor,
      targetCritic: this.#target.critic,
      actorAdam: this.#actorAdam,
      criticAdam: this.#criticAdam,
    };
  }

  act(observations: Float32Array): Float32Array {
    return evaluate(() => this.#live.action(this.#rows(observations)));
  }

  /** Explores each batch of episodes, learning from all so far in between. Returns an episode's mean reward. */
  train(batches: Iterable<Episodes>, random: Random): number {
    const replay = new ReplayBuffer(this.width);
    let count = 0;
    for (const episodes of batches) {
      const before = replay.size;
      count += this.#explore(episodes, replay, random);
      const lessons = REPLAYS * (replay.size - before);
      for (let seen = 0; seen < lessons; seen += BATCH) this.#learn(replay.sample(BATCH, random));
    }
    return replay.totalReward / Math.max(1, count);
  }

  /** Plays the episodes to their ends by a = mu(s) + noise, into `replay`. Returns how many there were. */
  #explore(episodes: Episodes, replay: ReplayBuffer, random: Random): number {
    let observations = episodes.observe();
    const count = observations.length / this.width;
    const noise = new Noise(count, random);
    while (observations.length > 0) {
      const actions = this.act(observations).map((action, episode) =>
        Math.min(1, Math.max(0, action + this.settings.noise * noise.next(episode))),
      );
      const rewards = episodes.step(actions);
      const next = episodes.observe();
      replay.add(observations, actions, rewards, next);
      observations = next;
    }
    return count;
  }

  #learn({ observations, actions, rewards, next, continues }: Transitions): void {
    const [live, target] = [this.#live, this.#target];
    // The critic moves toward y = r + gamma Q'(s', mu'(s')).
    const later = evaluate(() => target.value(this.#rows(next), target.action(this.#rows(next))));
    const returns = rewards.map((reward, i) => reward + this.settings.discount * continues[i] * later[i]);
    this.#criticAdam.step(() => {
      const values = live.value(this.#rows(observations), this.#rows(actions, 1));
      return tf.mean(tf.square(tf.sub(values, this.#rows(returns, 1))));
    });
    // The actor climbs Q(s, mu(s)): the deterministic policy gradient.
    this.#actorAdam.step(() => {
      const seen = this.#rows(observations);
      return tf.neg(tf.mean(live.value(seen, live.action(seen))));
    });
    target.actor.follow(live.actor, TAU);
    target.critic.follow(live.critic, TAU);
  }

  #rows(values: Float32Array, width = this.width): tf.Tensor {
    return tensorOf(values, [values.length / width, width]);
  }
}
