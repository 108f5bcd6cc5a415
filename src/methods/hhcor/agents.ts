// The two agents take turns, each adapting to the other, while the encoder stays as it was pretrained.
import { Random } from '../../core/random.js';
import { BestWeights } from './best-weights.js';
import { drawSample } from './sampled-softmax.js';
import type { Ddpg, Episodes } from './ddpg.js';
import type { Examples } from './examples.js';
import { Reinforce } from './reinforce.js';
import { rewardedWeighting, weightedLikeness } from './reward.js';
import type { Training } from './training.js';
import { HistoryWeighting } from './history-weighting.js';

const LOW_LEVEL = 'low-level agent';
const HIGH_LEVEL = 'high-level agent';

/** The high-level agent's states: each history as the low-level agent weighs it. */
export function weightedStates({ encoder, lowLevel }: Training, examples: Examples): Float32Array {
  const weighting = new HistoryWeighting(encoder, examples);
  while (lowLevel && weighting.running > 0) weighting.weigh(lowLevel.act(weighting.observe()));
  return weighting.states;
}

/** One turn's batches, moving the progress bar. */
function* batchesOf(
  { source, run }: Training,
  stage: string,
  most: number,
  random: Random,
): Generator<Examples> {
  let done = 0;
  for (const examples of source.batches(most, random)) {
    yield examples;
    run.report({ stage, done: ++done, total: source.steps(most) });
  }
}

function lowLevelTurn(training: Training, agent: Ddpg, random: Random): number {
  const { encoder, scorer, catalogue, config } = training;
  function* episodes(): Generator<Episodes> {
    for (const examples of batchesOf(training, LOW_LEVEL, config.lowLevel.episodes, random)) {
      const columns = drawSample(catalogue, examples.targets, random);
      yield rewardedWeighting(new HistoryWeighting(encoder, examples), scorer, examples, columns);
    }
  }
  return agent.train(episodes(), random);
}

function highLevelTurn(training: Training, agent: Reinforce, random: Random): number {
  const { catalogue, source, config } = training;
  let reward = 0;
  for (const examples of batchesOf(training, HIGH_LEVEL, config.highLevel.steps, random)) {
    const columns = drawSample(catalogue, examples.targets, random);
    const states = weightedStates(training, examples);
    reward += agent.learn({ ...examples, states, columns }, random) / source.steps(config.highLevel.steps);
  }
  return reward;
}

/** Leaves the agents as they were at the end of their best round. */
export async function trainAgents(training: Training): Promise<void> {
  const { scorer, lowLevel, content, config, run } = training;
  const highLevel = new Reinforce(scorer, weightedLikeness(content, config.reward), config);
  const best = new BestWeights(training.agentNetworks());
  const state = { ...lowLevel?.resumables, scorer: scorer.parameters, scorerAdam: highLevel.adam, best };

  for (const round of run.epochs(config.rounds, state)) {
    let score = 0;
    if (lowLevel) {
      const reward = lowLevelTurn(training, lowLevel, new Random(run.seed, LOW_LEVEL, round));
      score = await training.validate(LOW_LEVEL, round, { reward });
    }
    if (config.highLevel.enabled) {
      const reward = highLevelTurn(training, highLevel, new Random(run.seed, HIGH_LEVEL, round));
      score = await training.validate(HIGH_LEVEL, round, { reward });
    }
    best.offer(score);
  }
  best.reinstate();
}
