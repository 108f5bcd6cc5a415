import * as z from '../zod.js';
import { between, positive, whole } from '../numbers.js';

const share = between(0, 1);
const rate = positive(1);

const hyperedgesSchema = z.strictObject({
  concept: z.boolean().default(true).describe("A hyperedge of the concepts of a learner's courses"),
  video: z.boolean().default(true).describe('A hyperedge of the videos watched, where the data has views'),
  feature: z.boolean().default(true).describe('The hyperedge that links the channels'),
});

const pretrainingSchema = z.strictObject({
  epochs: whole(1, 10_000).default(6).describe('Epochs'),
  examples: whole(1, 2 ** 26)
    .default(1_000_000)
    .describe('The most examples in an epoch'),
  learningRate: rate.default(0.004).describe("Adam's learning rate at its peak; it then falls to zero"),
  weightDecay: between(0, 10).default(0.05).describe("Adam's decoupled weight decay"),
  negatives: whole(0, 1000)
    .default(0)
    .describe('Random courses to tell each target from, 4 in the paper; 0 for a softmax over the catalogue'),
});

const lowLevelSchema = z.strictObject({
  enabled: z.boolean().default(true).describe('Whether the agent weighs the history; without it all weigh 1'),
  episodes: whole(1, 100_000).default(8192).describe('The most histories in a round'),
  noise: share.default(0.2).describe('The spread of the Ornstein-Uhlenbeck exploration noise'),
  discount: share.default(0.99).describe('The discount of later rewards'),
  learningRate: rate.default(0.001).describe("Adam's learning rate for the critic"),
  actorLearningRate: rate.default(0.0001).describe("Adam's learning rate for the actor"),
});

const highLevelSchema = z.strictObject({
  enabled: z.boolean().default(true).describe('Whether the agent trains the scorer further'),
  policy: z
    .enum(['stochastic', 'deterministic'])
    .default('stochastic')
    .describe('Whether it samples a course in training or takes the likeliest'),
  steps: whole(1, 2 ** 26)
    .default(50_000)
    .describe('The most steps of its episodes in a round'),
  learningRate: rate.default(0.0002).describe("Adam's learning rate"),
});

const rewardSchema = z.strictObject({
  concept: share
    .default(0.25)
    .describe("w_k, the weight of the chosen course's concept likeness to the target"),
  video: share.default(0.25).describe('w_o, the weight of its video likeness'),
  probability: share.default(0.5).describe("w_p, the weight of the target's probability"),
});

export const hhcorSchema = z
  .strictObject({
    encoder: z
      .enum(['hypergraph', 'gcn', 'gat', 'sequence'])
      .default('hypergraph')
      .describe('How a history becomes a state'),
    hyperedges: hyperedgesSchema.prefault({}),
    conceptRelations: z
      .array(z.string())
      .default(['concept'])
      .describe(
        'The course columns of the concept channel; where the data has none of them, all others stand in',
      ),
    dim: whole(1, 256).default(64).describe('Numbers in each vector'),
    heads: whole(1, 256).default(8).describe('Attention heads; they must divide dim'),
    hidden: whole(1, 2048).default(128).describe("The width of the scorer's hidden layer"),
    dropout: between(0, 0.9).default(0.2).describe('The share of units dropped in training'),
    decays: z
      .array(share)
      .min(1)
      .max(8)
      .default([0, 0.5, 0.9])
      .describe('For each trace of recent courses in the state, the weight kept at each step back'),
    recentFocus: between(0, 4)
      .default(0.5)
      .describe("A learner's n-th last course is trained on in proportion to n to minus this power"),
    maxCourses: whole(1, 128).default(48).describe('The most courses of a history that count'),
    maxMembers: whole(1, 128).default(8).describe('The most vertices in a concept or video hyperedge'),
    batch: whole(1, 4096).default(512).describe('The most examples in a step'),
    pretraining: pretrainingSchema.prefault({}),
    rounds: whole(1, 1000).default(2).describe('How often the two agents take their turns'),
    lowLevel: lowLevelSchema.prefault({}),
    highLevel: highLevelSchema.prefault({}),
    reward: rewardSchema.prefault({}),
    scoreAll: whole(0, 2 ** 15)
      .default(10_000)
      .describe(
        'Up to this many courses, all that a path joins to the history are scored; beyond it, a search proposes some',
      ),
    candidates: whole(1, 10_000).default(300).describe('How many courses that search proposes'),
  })
  .refine(({ dim, heads }) => dim % heads === 0, { path: ['heads'], error: 'it must divide dim' });

export type HhcorConfig = z.infer<typeof hhcorSchema>;
