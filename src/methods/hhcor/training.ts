// What the stages of one training share: the data, the networks, and the measure of them.
import { recount, type Catalogue } from '../../data/catalogue.js';
import { listCount, listLength } from '../../core/ragged.js';
import type { Parameters } from '../../tensor/index.js';
import { holdOut, type Holdout } from '../holdout.js';
import type { Input, Metrics, Run } from '../method.js';
import type { ResidualWeights } from '../residual-network.js';
import { validationNdcg } from '../validation.js';
import type { HhcorConfig } from './config.js';
import type { Ddpg } from './ddpg.js';
import { Encoder } from './encoder.js';
import { ExampleSource } from './examples.js';
import { contentOf, type CourseContent } from './course-content.js';
import { MoocHypergraph, planHypergraph } from './hypergraph.js';
import { Scorer } from './scorer.js';
import type { HhcorWeights, Proposals, ScorerWeights } from './weights.js';

/** Small, since each learner's last course is their most valuable example. */
const HELD_OUT = { share: 0.1, most: 2000 };
/** Fewer learners than this cannot tell one checkpoint from another. */
const LEAST_JUDGES = 200;

export class Training {
  /** Without the held-out enrolments. */
  readonly catalogue: Catalogue;
  readonly content: CourseContent;
  readonly source: ExampleSource;
  readonly encoder: Encoder;
  readonly scorer: Scorer;
  shortcuts?: Proposals;
  /** From when it joins in, after the pretraining. */
  lowLevel?: Ddpg;
  readonly #holdout: Holdout;

  constructor(
    input: Input,
    readonly config: HhcorConfig,
    readonly run: Run,
  ) {
    this.#holdout = holdOut(input.data, { ...HELD_OUT, seed: run.seed });
    const catalogue = (this.catalogue = recount(input.catalogue, this.#holdout.train));
    this.content = contentOf(input, config);
    this.source = new ExampleSource(catalogue, config);
    const hypergraph = new MoocHypergraph(catalogue, planHypergraph(catalogue, this.content, config), config);
    this.encoder = new Encoder(hypergraph, config, run.seed);
    this.scorer = new Scorer(catalogue, this.encoder.width, config, run.seed);
  }

  pretrainedNetworks(): Record<string, Parameters> {
    return { encoder: this.encoder.parameters, scorer: this.scorer.parameters };
  }

  /** The networks of the agents that are served. */
  agentNetworks(): Record<string, Parameters> {
    return { scorer: this.scorer.parameters, ...(this.lowLevel && { actor: this.lowLevel.actor }) };
  }

  /** Live, not copies. */
  weights(): HhcorWeights {
    const { learnersOf } = this.catalogue;
    return {
      hypergraph: this.encoder.hypergraph.plan,
      encoder: this.encoder.vertexWeights(),
      links: this.encoder.linkWeights(),
      actor: this.lowLevel?.actor.weights<{ network: ResidualWeights }>().network,
      scorer: this.scorer.parameters.weights<ScorerWeights>(),
      shortcuts: this.shortcuts,
      trained: new Uint8Array(listCount(learnersOf)).map((_, course) =>
        Number(listLength(learnersOf, course) > 0),
      ),
    };
  }

  /** Logs the served model's accuracy on the held-out enrolments, and returns a score to choose checkpoints by. */
  async validate(stage: string, epoch: number, metrics: Metrics): Promise<number> {
    const { catalogue, config } = this;
    const source = { catalogue, config, ranker: 'hhcor', tensors: this.weights() };
    const ndcg = await validationNdcg(source, this.#holdout);
    this.run.log({ stage, epoch, metrics: { ...metrics, 'ndcg@10': ndcg } });
    return this.#holdout.learners.length < LEAST_JUDGES ? 0 : ndcg;
  }
}
